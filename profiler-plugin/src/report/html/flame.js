// The call tree as a flame graph, with callers above. Only boxes wide enough to see are made.

import { byId, element, onKeys } from "./dom.js";
import { count, counted, figure, isModelledKind, percent, share } from "./figures.js";

/** @import { Kind, Tree } from "./data.d.ts" */

/**
 * @typedef {object} Box
 * @property {string} name
 * @property {Kind | "all"} kind
 * @property {number} routine -1 for the box above the roots.
 * @property {number} calls
 * @property {number} own
 * @property {number} total
 * @property {number} modelled The part of the total that is modelled.
 * @property {number} idle The part of the total that is idle.
 * @property {number} [change] In a comparison, how much `own` grew.
 * @property {number} depth
 * @property {Box | undefined} parent
 * @property {Box[]} children
 */

/** As a part of the graph's width. */
const NARROWEST_BOX = 1 / 1000;
const MOST_BOXES = 2500;

/** @param {Tree} profile */
function boxesOf({ tree, routines }) {
  /** @type {Box} */
  const root = {
    name: "all",
    kind: "all",
    routine: -1,
    calls: 0,
    own: 0,
    total: 0,
    modelled: 0,
    idle: 0,
    depth: 0,
    parent: undefined,
    children: [],
  };
  const stack = [root];
  const boxes = tree.map(([depth, routine, calls, own, thread, change]) => {
    const { name, kind } = routines[routine];
    /** @type {Box} */
    const box = {
      name: thread ? `${thread}: ${name}` : name,
      kind,
      routine,
      calls,
      own,
      change,
      total: own,
      modelled: isModelledKind(kind) ? own : 0,
      idle: kind === "idle" ? own : 0,
      depth: depth + 1,
      parent: stack[depth],
      children: [],
    };
    stack[depth].children.push(box);
    stack[depth + 1] = box;
    return box;
  });
  for (const { parent = root, total, modelled, idle } of boxes.reverse()) {
    parent.total += total;
    parent.modelled += modelled;
    parent.idle += idle;
  }
  return root;
}

export class FlameGraph {
  #graph = byId("flame");
  /** A comparison has none. */
  #withIdle = /** @type {HTMLInputElement | null} */ (byId("flame-idle"));
  /** @type {Map<Box, HTMLElement>} */
  #drawn = new Map();
  /** @type {WeakMap<EventTarget, Box>} */
  #boxOf = new WeakMap();
  #search = "";
  #largestChange = 0;
  #root = boxesOf({ tree: [], routines: [] });
  #zoomed = this.#root;
  #chosen = this.#root;

  /**
   * @param {Tree} profile
   * @param {(routine: number) => void} onChoose
   */
  constructor(profile, onChoose) {
    const choose = (/** @type {Box | undefined} */ box) => {
      if (!box) return;
      this.#choose(box);
      if (box.routine >= 0) onChoose(box.routine);
    };
    const reset = () => this.#zoom(this.#root);
    onKeys(this.#graph, {
      ArrowUp: () => choose(this.#chosen.parent),
      ArrowDown: () => choose(this.#callees(this.#chosen)[0]),
      ArrowLeft: () => choose(this.#neighbour(-1)),
      ArrowRight: () => choose(this.#neighbour(1)),
      Enter: () => this.#zoom(this.#chosen),
      Escape: reset,
    });
    this.#graph.addEventListener("click", ({ target }) => {
      const box = target && this.#boxOf.get(target);
      if (!box) return;
      this.#zoom(box);
      choose(box);
    });
    this.#graph.addEventListener("mouseover", ({ target }) =>
      this.#describe((target && this.#boxOf.get(target)) ?? this.#chosen),
    );
    this.#graph.addEventListener("mouseleave", () => this.#describe(this.#chosen));
    byId("flame-reset").addEventListener("click", reset);
    this.#withIdle?.addEventListener("change", reset);
    this.show(profile);
  }

  /** @param {Tree} profile */
  show(profile) {
    const sizes = profile.tree.map(([, , , , , change = 0]) => Math.abs(change));
    this.#largestChange = sizes.reduce((most, size) => Math.max(most, size), 0);
    this.#root = boxesOf(profile);
    this.#zoom(this.#root);
  }

  /**
   * Dims the boxes whose names lack `search`, which is in lower case.
   * @param {string} search
   */
  highlight(search) {
    this.#search = search;
    for (const [{ name }, made] of this.#drawn) {
      made.classList.toggle("dim", !name.toLowerCase().includes(search));
    }
  }

  /** @param {Box} box */
  #width(box) {
    return this.#withIdle?.checked ? box.total : box.total - box.idle;
  }

  /**
   * Widest first.
   * @param {Box} box
   */
  #callees({ children }) {
    const callees = children.filter((child) => this.#width(child) > 0);
    return callees.sort((a, b) => this.#width(b) - this.#width(a));
  }

  /** @param {number} step */
  #neighbour(step) {
    const row = this.#chosen.parent ? this.#callees(this.#chosen.parent) : [];
    return row[row.indexOf(this.#chosen) + step];
  }

  /** @param {Box} box */
  #choose(box) {
    if (!this.#drawn.has(box)) this.#zoom(box);
    this.#drawn.get(this.#chosen)?.classList.remove("chosen");
    this.#chosen = box;
    const made = this.#drawn.get(box);
    made?.classList.add("chosen");
    if (document.activeElement === this.#graph) made?.scrollIntoView({ block: "nearest" });
    this.#describe(box);
  }

  /** @param {Box} box */
  #describe(box) {
    const width = this.#width(box);
    const of = this.#withIdle?.checked ? "all time" : "busy time";
    byId("flame-status").replaceChildren(
      element("b", "", box.name),
      " ",
      figure(counted(width, "cycle"), box.modelled > 0),
      `, ${share(width, this.#width(this.#root))} of ${of}`,
      ...(box.parent
        ? [
            "; self ",
            figure(count(box.own), isModelledKind(/** @type {Kind} */ (box.kind))),
            box.change ? ` (${box.change > 0 ? "+" : ""}${count(box.change)})` : "",
            `; ${counted(box.calls, "call")}`,
          ]
        : []),
    );
  }

  /** @param {Box} zoomed */
  #zoom(zoomed) {
    this.#zoomed = zoomed;
    this.#drawn.clear();
    for (let box = zoomed.parent; box; box = box.parent) this.#draw(box, 0, this.#width(zoomed));

    // Row by row, so that a tree too large to draw loses its deepest boxes, which a zoom brings back.
    const queue = [{ box: zoomed, left: 0 }];
    for (let { box, left } of queue) {
      this.#draw(box, left, this.#width(box));
      for (const child of this.#callees(box)) {
        const width = this.#width(child);
        if (width < this.#width(zoomed) * NARROWEST_BOX || queue.length >= MOST_BOXES) break;
        queue.push({ box: child, left });
        left += width;
      }
    }
    const rows = element("div", "rows", ...this.#drawn.values());
    rows.style.setProperty("--depth", String(queue[queue.length - 1].box.depth + 1));
    this.#graph.replaceChildren(rows);
    this.highlight(this.#search);
    this.#choose(zoomed);
  }

  /**
   * @param {Box} box
   * @param {number} left In cycles, as `width` is.
   * @param {number} width
   */
  #draw(box, left, width) {
    const whole = this.#width(this.#zoomed);
    const mark = box.kind !== "all" && isModelledKind(box.kind) ? "~" : "";
    const made = element("div", `box ${box.kind}`, mark + box.name);
    made.classList.toggle("caller", box.depth < this.#zoomed.depth);
    made.style.left = `${percent(left, whole)}%`;
    made.style.width = `${percent(width, whole)}%`;
    made.style.setProperty("--depth", String(box.depth));
    if (box.change !== undefined) {
      // The square root keeps small changes in sight beside a large one.
      const strength = Math.sqrt(percent(Math.abs(box.change), this.#largestChange) / 100);
      made.classList.add("changed");
      made.style.setProperty("--change", box.change > 0 ? "var(--grew)" : "var(--fell)");
      made.style.setProperty("--strength", `${100 * strength}%`);
    }
    this.#drawn.set(box, made);
    this.#boxOf.set(made, box);
  }
}
