// Makes and finds elements. Strings only ever become text, never markup.

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {Content} label
 * @param {() => void} action
 */
export function button(label, action, className = "") {
  const made = element("button", className, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Marks one of a row of buttons as the chosen one.
 * @param {HTMLElement[]} buttons
 * @param {number} chosen
 */
export function press(buttons, chosen) {
  buttons.forEach((one, index) => {
    one.ariaPressed = String(index === chosen);
  });
}

/**
 * @param {HTMLElement} target
 * @param {Record<string, (() => void) | undefined>} actions By the key's name.
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
export function clamp(number, least, most) {
  return Math.max(least, Math.min(number, most));
}

/** @returns {unknown} */
export function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/** A button that swaps light and dark. Until it is pressed, the page follows the system. */
export function themeButton() {
  const { style } = document.documentElement;
  return button("Light / dark", () => {
    const wantsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : wantsDark;
    style.colorScheme = isDark ? "light" : "dark";
  });
}
