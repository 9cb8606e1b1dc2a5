// One routine up close: its source, its instructions, and its calls.

import { button, byId, element, press } from "./dom.js";
import { count, figure, meter, nameOf, percent, share } from "./figures.js";
import { Table } from "./table.js";

/** @import { Call, Instruction, Profile, Routine } from "./data.d.ts" */
/** @import { Column } from "./table.js" */

/**
 * A line of source or an instruction, or with no `place` the name of a file.
 * @typedef {{ place: string, text: string, cycles: number, extra: number }} Line
 */

const LINES_OF_CONTEXT = 2;
const KIND_NOTES = {
  code: "Its cycles are exact. Only the instructions that ran are here, and a trap's cycles are under Calls.",
  trap: "Its cycles come from a model of the Toolbox, so it has no instructions to show.",
  interrupt: "Its cycles come from a model of the System's interrupt handlers.",
  idle: "This is time spent waiting.",
};

export class CodePanel {
  #profile;
  #showRoutine;
  #routine = 0;
  /** The view to show whenever the routine has it. */
  #wanted = 0;
  #buttons = ["Source", "Disassembly", "Calls"].map((label, view) =>
    button(label, () => {
      this.#wanted = view;
      this.show(this.#routine);
    }),
  );

  /**
   * @param {Profile} profile
   * @param {(routine: number) => void} showRoutine
   */
  constructor(profile, showRoutine) {
    this.#profile = profile;
    this.#showRoutine = showRoutine;
    byId("code-views").append(...this.#buttons);
  }

  /** @param {number} index */
  show(index) {
    this.#routine = index;
    const routine = this.#profile.routines[index];
    const has = [
      routine.code.some(([, , , , lines]) => lines.length > 0),
      routine.code.length > 0,
      true,
    ];
    const view = has.indexOf(true, this.#wanted);
    this.#buttons.forEach((one, at) => {
      one.disabled = !has[at];
    });
    press(this.#buttons, view);
    byId("code-name").replaceChildren(nameOf(routine));
    const polling =
      routine.waits && routine.code.length > 0
        ? " A polling loop's lines take in its idle time."
        : "";
    byId("code-note").textContent = KIND_NOTES[routine.kind] + polling;

    const views = [
      () => showLines("Line", "Inlined here", sourceOf(this.#profile, routine)),
      () => showLines("Place", "Runs", routine.code.map(disassembled)),
      () => this.#showCalls(index),
    ];
    views[view]();
  }

  /** @param {number} index */
  #showCalls(index) {
    const { calls, routines } = this.#profile;
    /** @type {(title: string, own: 0 | 1, other: 0 | 1) => HTMLElement[]} */
    const list = (title, own, other) => {
      const rows = calls.filter((call) => call[own] === index).sort((a, b) => b[3] - a[3]);
      const follow = (/** @type {number} */ routine) => () => this.#showRoutine(routine);
      /** @type {Column<Call>[]} */
      const columns = [
        {
          title,
          className: "name",
          cell: (call) => button(nameOf(routines[call[other]]), follow(call[other]), "link"),
        },
        { title: "Calls", cell: ([, , number]) => count(number) },
        {
          title: "Total cycles",
          cell: ([, , , total, modelled]) =>
            total > 0 ? figure(count(total), modelled > 0) : "recursive",
        },
      ];
      return rows.length > 0 ? [new Table(title, columns).show(rows).element] : [];
    };
    byId("code").replaceChildren(...list("Called by", 1, 0), ...list("Calls to", 0, 1));
  }
}

/**
 * @param {Instruction} instruction
 * @returns {Line}
 */
function disassembled([place, text, runs, cycles]) {
  return { place, text, cycles, extra: runs };
}

/**
 * The routine's own file comes first, and then those that were inlined into it.
 * @param {Profile} profile
 * @param {Routine} routine
 * @returns {Line[]}
 */
function sourceOf({ files }, { code }) {
  /** @type {Map<number, Map<number, Line>>} */
  const byFile = new Map();
  /** @type {(file: number, number: number) => Line} */
  const lineAt = (file, number) => {
    const lines = byFile.get(file) ?? new Map();
    const text = files[file].lines[number] ?? "";
    const line = lines.get(number) ?? { place: String(number), text, cycles: 0, extra: 0 };
    byFile.set(file, lines.set(number, line));
    return line;
  };
  let lineless = 0;
  for (const [, , , cycles, chain] of code) {
    if (chain.length === 0) lineless += cycles;
    // A routine that is inlined into itself has the same line many times.
    const distinct = [...new Map(chain.map((line) => [line.join(), line])).values()];
    for (const [depth, [file, number]] of [...distinct.entries()].reverse()) {
      lineAt(file, number)[depth === 0 ? "cycles" : "extra"] += cycles;
      for (let near = number - LINES_OF_CONTEXT; near <= number + LINES_OF_CONTEXT; near++) {
        if (near in files[file].lines) lineAt(file, near);
      }
    }
  }

  /** @type {(text: string, cycles?: number) => Line} */
  const remark = (text, cycles = 0) => ({ place: "", text, cycles, extra: 0 });
  const lines = [...byFile].flatMap(([file, numbered]) => {
    const { name, lines: texts } = files[file];
    const sorted = [...numbered].sort(([a], [b]) => a - b);
    const withGaps = sorted.flatMap(([number, line], index) =>
      index > 0 && !numbered.has(number - 1) ? [remark("⋯"), line] : [line],
    );
    return [remark(Object.keys(texts).length > 0 ? name : `${name} (not found)`), ...withGaps];
  });
  return lineless > 0 ? [...lines, remark("Code with no line information", lineless)] : lines;
}

/**
 * @param {string} placeTitle
 * @param {string} extraTitle
 * @param {Line[]} lines
 */
function showLines(placeTitle, extraTitle, lines) {
  const sum = lines.reduce((total, line) => total + line.cycles, 0);
  const hottest = lines.reduce((best, line) => (line.cycles > best.cycles ? line : best));
  /** @type {Column<Line>[]} */
  const columns = [
    {
      title: "Cycles",
      cell: ({ cycles }) =>
        cycles ? meter(count(cycles), percent(cycles, hottest.cycles), "code") : "",
    },
    { title: "Share", cell: ({ cycles }) => (cycles ? share(cycles, sum) : "") },
    { title: extraTitle, cell: ({ extra }) => (extra ? count(extra) : "") },
    { title: placeTitle, className: "place", cell: (line) => line.place },
    {
      title: "Code",
      className: "text",
      cell: ({ place, text }) => (place ? text : element("i", "", text)),
    },
  ];
  const hasExtra = lines.some((line) => line.extra > 0);
  const table = new Table(
    "Code",
    columns.filter(({ title }) => hasExtra || title !== extraTitle),
  );
  byId("code").replaceChildren(table.show(lines).element);
  table.reveal(hottest);
}
