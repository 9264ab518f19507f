// Small helpers for the page's elements. The model's text always stays text.

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

export const table = (/** @type {string[][]} */ rows) =>
  make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((text) => make("td", {}, text)))));

/**
 * Leaves text that is the same alone, so that it can be selected and is not read aloud again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Builds an element's content anew, if what it is built from has changed.
 * @param {Element} element
 * @param {unknown} source
 * @param {() => Node[]} build
 */
export function rebuild(element, source, build) {
  const key = JSON.stringify(source);
  if (sources.get(element) !== key) element.replaceChildren(...build());
  sources.set(element, key);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
