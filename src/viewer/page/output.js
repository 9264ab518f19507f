// What the model has printed.

import { byId, make } from "./dom.js";

/**
 * @typedef {object} Piece The output that the page does not have yet.
 * @property {string} text
 * @property {number} end
 * @property {boolean} replaces Whether it replaces what the page has.
 * @property {boolean} cut Whether earlier output is then left out.
 */

/** Beyond this many characters the page would get slow, so it links to the earlier ones. */
const MAX_LENGTH = 300_000;
/** The text is kept in blocks of about this size, so that more of it only lays out the last. */
const BLOCK = 4000;

const output = byId("output");
let length = 0;

/** @param {Piece} piece */
export function showOutput({ text, replaces, cut }) {
  if (replaces) {
    output.replaceChildren();
    [length, byId("earlier").hidden, byId("printed").hidden] = [0, !cut, !text];
  }
  if (!text) return;
  const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 20;
  const last = output.lastChild?.textContent ?? "\n";
  if (!output.lastChild || (last.length > BLOCK && last.endsWith("\n"))) output.append(make("div", {}, text));
  else output.lastChild.textContent = last + text;

  for (length += text.length; length > MAX_LENGTH; byId("earlier").hidden = false) {
    const first = /** @type {ChildNode} */ (output.firstChild);
    const old = first.textContent ?? "";
    const kept = first.nextSibling ? "" : old.slice(-MAX_LENGTH);
    length -= old.length - kept.length;
    if (kept) first.textContent = kept;
    else first.remove();
  }
  byId("printed").hidden = false;
  if (isAtEnd) output.scrollTop = output.scrollHeight;
}
