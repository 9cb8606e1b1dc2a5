// A bar for each frame or lap. Where there are more than fit, a bar stands for the tallest of several.

import { button, clamp, element, onKeys } from "./dom.js";
import { count, percent } from "./figures.js";

/** @import { Content } from "./dom.js" */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {number[]} values
 * @property {number} firstNumber What the axis calls the first value.
 * @property {{ value: number, label: string }} limit
 * @property {Set<number>} alarms The values to draw in red, by index.
 * @property {{ index: number, label: string, className: string }[]} pins
 * @property {(index: number) => Content[]} describe
 * @property {(index: number) => void} [onChoose]
 */

const MOST_BARS = 600;
const FEWEST_BARS = 20;
const MOST_PINS = 40;
const TICKS = 5;

export class Chart {
  #plot = element("div", "plot");
  #axis = element("div", "axis");
  #status = element("p", "status");
  #start = 0;
  #length;
  #chosen = 0;
  #series;
  /** The index of each bar's value. @type {number[]} */
  #bars = [];

  /**
   * @param {HTMLElement} place
   * @param {Series} series
   */
  constructor(place, series) {
    this.#series = series;
    this.#length = series.values.length;
    const plot = this.#plot;
    Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: series.label });
    this.#status.role = "status";
    const zoom = (/** @type {number} */ by) => () => this.#zoom(by);
    const [zoomIn, zoomOut] = [zoom(1 / 4), zoom(4)];
    const controls = [button("Zoom in", zoomIn), button("Zoom out", zoomOut)];
    place.append(plot, this.#axis, element("div", "toolbar", this.#status, ...controls));

    const move = (/** @type {number} */ by) => () => this.choose(this.#chosen + by);
    onKeys(plot, {
      ArrowLeft: move(-1),
      ArrowRight: move(1),
      PageUp: () => this.choose(this.#chosen - Math.ceil(this.#length / 10)),
      PageDown: () => this.choose(this.#chosen + Math.ceil(this.#length / 10)),
      Home: move(-Infinity),
      End: move(Infinity),
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
    });
    plot.addEventListener("click", (event) => this.choose(this.#indexAt(event)));
    plot.addEventListener("mousemove", (event) => this.#describe(this.#indexAt(event)));
    plot.addEventListener("mouseleave", () => this.#describe(this.#chosen));
  }

  /** @param {number} index */
  choose(index) {
    this.#chosen = clamp(index, 0, this.#series.values.length - 1);
    this.#start = clamp(this.#start, this.#chosen - this.#length + 1, this.#chosen);
    this.#draw();
    this.#describe(this.#chosen);
    this.#series.onChoose?.(this.#chosen);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const all = this.#series.values.length;
    this.#length = Math.min(Math.max(Math.round(this.#length * factor), FEWEST_BARS), all);
    this.#start = clamp(this.#chosen - Math.floor(this.#length / 2), 0, all - this.#length);
    this.#draw();
  }

  /** @param {number} index */
  #describe(index) {
    this.#status.replaceChildren(...this.#series.describe(index));
  }

  /** @param {MouseEvent} event */
  #indexAt({ clientX }) {
    const { left, width } = this.#plot.getBoundingClientRect();
    const bar = Math.floor(((clientX - left) / width) * this.#bars.length);
    return this.#bars[clamp(bar, 0, this.#bars.length - 1)];
  }

  /** The index in each bar's stretch that most needs to be seen. */
  #standIns() {
    const { values, alarms } = this.#series;
    const length = Math.min(this.#length, MOST_BARS);
    const edge = (/** @type {number} */ bar) =>
      this.#start + Math.floor((bar * this.#length) / length);
    return Array.from({ length }, (_, bar) => {
      let best = edge(bar);
      for (let index = best + 1; index < edge(bar + 1); index++) {
        const alarm = Number(alarms.has(index)) - Number(alarms.has(best));
        if ((alarm || values[index] - values[best]) > 0) best = index;
      }
      return best;
    });
  }

  #draw() {
    const { values, limit, alarms, pins, firstNumber } = this.#series;
    this.#bars = this.#standIns();
    const top = Math.max(limit.value, ...this.#bars.map((index) => values[index]));
    const bars = this.#bars.map((index) => {
      const bar = element("span", alarms.has(index) ? "column alarm" : "column");
      bar.style.height = `${percent(values[index], top)}%`;
      return bar;
    });
    const line = element("span", "limit", element("span", "", limit.label));
    line.style.bottom = `${percent(limit.value, top)}%`;

    /** @type {(index: number, className: string, text?: string) => HTMLElement} */
    const at = (index, className, text = "") => {
      const made = element("span", className, text);
      made.style.left = `${percent(index - this.#start + 0.5, this.#length)}%`;
      return made;
    };
    const inSight = pins.filter(
      ({ index }) => index >= this.#start && index < this.#start + this.#length,
    );
    const flags = inSight.slice(0, MOST_PINS).map((pin) => at(pin.index, pin.className, pin.label));
    this.#plot.classList.toggle("roomy", bars.length < MOST_BARS / 3);
    this.#plot.replaceChildren(...bars, line, at(this.#chosen, "cursor"), ...flags.reverse());

    const step = roundStep(this.#length / TICKS);
    const ticks = [];
    const [first, end] = [this.#start, this.#start + this.#length].map(
      (index) => index + firstNumber,
    );
    for (let number = Math.ceil(first / step) * step; number < end; number += step) {
      ticks.push(at(number - firstNumber, "tick", count(number)));
    }
    this.#axis.replaceChildren(...ticks);
  }
}

/**
 * The largest of 1, 2, 5, 10, 20 and so on that is not over `most`, or else 1.
 * @param {number} most
 */
function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
}
