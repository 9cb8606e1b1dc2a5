// A table that sorts, works by keyboard, and makes its rows only as they are scrolled to.

import { button, clamp, element, inputById, onKeys } from "./dom.js";

/** @import { Content } from "./dom.js" */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Content} cell
 * @property {(row: T) => number | string} [key] What it sorts by, if it does.
 * @property {string} [className] `name` or `text` for words, which stand to the left.
 */

const ROWS_AT_A_TIME = 100;
const ROWS_IN_A_PAGE = 15;

/** @template T */
export class Table {
  element = element("div", "table");
  #body = element("tbody");
  /** @type {T[]} */
  #rows = [];
  /** The index of the first row that has been made. */
  #first = 0;
  /** @type {T | undefined} */
  #chosen;
  /** @type {{ key: (row: T) => number | string, sign: number } | undefined} */
  #order;
  #columns;
  #onChoose;

  /**
   * @param {string} label
   * @param {Column<T>[]} columns
   * @param {(row: T) => void} [onChoose] With it, a click or an arrow key chooses a row.
   */
  constructor(label, columns, onChoose) {
    this.#columns = columns;
    this.#onChoose = onChoose;
    const head = element("tr", "", ...columns.map((column) => this.#heading(column)));
    const table = element("table", "", element("thead", "", head), this.#body);
    table.ariaLabel = label;
    this.element.append(table);
    this.element.addEventListener("scroll", () => this.#extend());
    if (onChoose) this.#letRowsBeChosen(table);
    else this.element.tabIndex = 0;
  }

  /** @param {T[]} rows */
  show(rows) {
    this.#rows = [...rows];
    if (this.#order) {
      const { key, sign } = this.#order;
      this.#rows.sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    }
    this.#startAt(0);
    return this;
  }

  /**
   * Scrolls the table, and not the page, until a row is in sight.
   * @param {T} row
   */
  reveal(row) {
    const index = this.#rows.indexOf(row);
    if (index < 0) return undefined;
    if (!this.#body.rows[index - this.#first]) this.#startAt(index - ROWS_AT_A_TIME / 2);
    const made = this.#body.rows[index - this.#first];
    const { scrollTop, clientHeight } = this.element;
    const margin = 2 * made.offsetHeight;
    if (made.offsetTop < scrollTop + margin || made.offsetTop + margin > scrollTop + clientHeight) {
      this.element.scrollTop = made.offsetTop - clientHeight / 2;
    }
    return made;
  }

  /**
   * Marks a row as the chosen one, or none.
   * @param {T | undefined} row
   */
  mark(row) {
    this.#chosen = row;
    for (const made of this.#body.querySelectorAll("[aria-selected]")) made.ariaSelected = null;
    const made = row === undefined ? undefined : this.reveal(row);
    if (made) made.ariaSelected = "true";
    return made;
  }

  /**
   * Chooses a row, and gives it the keyboard.
   * @param {number} index
   */
  choose(index) {
    const row = this.#rows[clamp(index, 0, this.#rows.length - 1)];
    if (row === undefined) return;
    this.mark(row)?.focus({ preventScroll: true });
    this.#onChoose?.(row);
  }

  /** @param {Column<T>} column */
  #heading({ title, key, className }) {
    const heading = element("th", className, title);
    if (!key) return heading;
    const sort = () => {
      // Names start from A, and figures from the largest.
      const sign = this.#order?.key === key ? -this.#order.sign : className ? 1 : -1;
      this.#order = { key, sign };
      for (const other of this.element.querySelectorAll("th")) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      this.show(this.#rows);
    };
    heading.replaceChildren(button(title, sort));
    return heading;
  }

  /** @param {HTMLTableElement} table */
  #letRowsBeChosen(table) {
    table.role = "grid";
    this.#body.tabIndex = 0;
    const move = (/** @type {number} */ by) => () =>
      this.choose(this.#rows.indexOf(/** @type {T} */ (this.#chosen)) + by);
    onKeys(this.#body, {
      ArrowDown: move(1),
      ArrowUp: move(-1),
      PageDown: move(ROWS_IN_A_PAGE),
      PageUp: move(-ROWS_IN_A_PAGE),
      Home: move(-Infinity),
      End: move(Infinity),
    });
    this.#body.addEventListener("click", ({ target }) => {
      const made = target instanceof Element && target.closest("tr");
      if (made) this.choose(this.#first + made.sectionRowIndex);
    });
  }

  /** @param {number} first */
  #startAt(first) {
    this.#first = Math.max(first, 0);
    this.#body.replaceChildren(...this.#makeRows(this.#first, this.#first + ROWS_AT_A_TIME));
    this.element.scrollTop = 0;
  }

  /** Makes more rows at whichever end is near. */
  #extend() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    const [first, end] = [this.#first, this.#first + this.#body.rows.length];
    if (first > 0 && scrollTop < clientHeight) {
      this.#first = Math.max(first - ROWS_AT_A_TIME, 0);
      this.#body.prepend(...this.#makeRows(this.#first, first));
      this.element.scrollTop = scrollTop + this.element.scrollHeight - scrollHeight;
    } else if (scrollTop + 2 * clientHeight > scrollHeight) {
      this.#body.append(...this.#makeRows(end, end + ROWS_AT_A_TIME));
    }
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  #makeRows(first, end) {
    return this.#rows.slice(first, end).map((row) => {
      const cells = this.#columns.map(({ cell, className }) => element("td", className, cell(row)));
      const made = element("tr", "", ...cells);
      if (this.#onChoose) made.tabIndex = -1;
      if (row === this.#chosen) made.ariaSelected = "true";
      return made;
    });
  }
}

/**
 * Ties the page's search box, which the `/` key reaches, to a table. Returns a function that
 * searches again.
 * @template T
 * @param {Table<T>} table
 * @param {(text: string) => void} find Called now and at each change, with the text in lower case.
 */
export function searchWith(table, find) {
  const search = inputById("search");
  const again = () => find(search.value.trim().toLowerCase());
  search.addEventListener("input", again);
  onKeys(search, { Enter: () => table.choose(0), ArrowDown: () => table.choose(0) });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  again();
  return again;
}
