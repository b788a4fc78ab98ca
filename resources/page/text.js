// Formats numbers, and puts text into the page. Nothing here ever writes markup.

import { data } from "./data.js";

const NOTICE_MS = { atLeast: 2000, perCharacter: 60 };
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G", "T"];
let noticeTimer = 0;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Set an element's text only if it is new, since that makes the browser lay out the page. */
export function setText(/** @type {Element} */ target, /** @type {string} */ text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @typedef {[text: string, color?: string]} Word */

/**
 * Write a line of text in pieces that each have a colour.
 * @param {Element} line @param {Word[]} words
 */
export function setWords(line, words) {
  while (line.children.length > words.length) line.lastChild?.remove();
  words.forEach(([text, color = ""], index) => {
    const span = line.children[index] ?? line.appendChild(element("span"));
    setText(span, text);
    /** @type {HTMLElement} */ (span).style.color = color;
  });
}

/**
 * Fill a table, whose first row holds its headings.
 * @param {HTMLElement} table @param {Word[][]} rows
 */
export function setTable(table, rows) {
  while (table.children.length > rows.length) table.lastChild?.remove();
  rows.forEach((words, index) => {
    const row = table.children[index] ?? table.appendChild(element("tr"));
    while (row.children.length < words.length) row.append(element(index ? "td" : "th"));
    setWords(row, words);
  });
}

/** Show a message, which a screen reader also speaks. @param {string} message */
export function announce(message, isLasting = false) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  const delay = NOTICE_MS.atLeast + NOTICE_MS.perCharacter * message.length;
  if (!isLasting) noticeTimer = setTimeout(announce, delay, "", true);
}

/**
 * Write a number with so many decimals, and a true minus sign.
 * @type {(value: number, decimals: number) => string}
 */
export const fixed = (value, decimals) =>
  value
    .toFixed(decimals)
    .replace(/^-(?=.*[1-9])/, "−")
    .replace("-", "");

/**
 * Round a number to so many significant digits.
 * @type {(value: number, digits: number) => number}
 */
export const rounded = (value, digits) => Number(value.toPrecision(digits));

/**
 * Return the factor and the prefixed unit that suit values of some size.
 * @type {(scale: number, unit: string) => [number, string]}
 */
export function siPrefix(scale, unit) {
  const power = scale >= 0.1 && scale < 1000 ? 0 : Math.floor(Math.log10(scale) / 3);
  return power + 4 in PREFIXES ? [1000 ** power, PREFIXES[power + 4] + unit] : [1, unit];
}

/**
 * Write a value with the decimals that give `scale` so many digits, so that they do not flicker.
 */
export function quantity(/** @type {number} */ value, scale = value, digits = 3, unit = "") {
  const [factor, prefixed] = siPrefix(scale, unit);
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(scale / factor)), 0);
  return `${fixed(value / factor, Math.min(decimals, digits + 1))} ${prefixed}`;
}

/** Read a decimal number, or return NaN. @param {string} text */
export const numberIn = (text) => (NUMBER.test(text) ? Number(text) : Number.NaN);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Name each pendulum in its colour. A name such as "25 cm" follows the slider that it states. */
export function pendulumNames(/** @type {import("./run.js").Run} */ run) {
  return data.pendulums.map(([top, stop], index) => {
    let name = run.values.names[index];
    for (const { path, link, inName } of data.sliders) {
      if (!inName || link === null || link < top || link >= stop) continue;
      const [stated, unit, size] = inName;
      const value = run.at(path);
      if (value !== data.values[path]) name = name.replace(stated, rounded(value / size, 4) + unit);
    }
    return /** @type {Word} */ ([name, run.values.colors.links[stop - 1]]);
  });
}
