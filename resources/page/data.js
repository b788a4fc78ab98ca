// Reads the scene that Python wrote into the page, and finds things in it by name.

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const TURN = 2 * Math.PI;
export const DEGREES = 180 / Math.PI;
export const linkCount = data.sizes.radii.length;

/** @type {Entry[]} */
export const entries = data.entries.map(([time, ...pairs]) => {
  /** @type {Entry} */
  const entry = { time };
  for (let i = 0; i < pairs.length; i += 2) entry[data.keys[pairs[i]]] = pairs[i + 1];
  return entry;
});

/** @param {string[]} names */
const indicesOf = (names) => Object.fromEntries(names.map((name, index) => [name, index]));
export const STATE = indicesOf(data.state);
export const QUANTITY = indicesOf(data.quantities);

/**
 * List the whole numbers from `start` up to `stop`.
 * @type {(start: number, stop: number) => number[]}
 */
export const range = (start, stop) => Array.from({ length: stop - start }, (_, i) => start + i);

/** @type {(index: number, name: string) => string} */
export const linkPath = (index, name) => `links.${index + 1}.${name}`;

/** Shift an angle by whole turns to within π of `middle`. @param {number} angle */
export const wrapped = (angle, middle = 0) => angle - TURN * Math.round((angle - middle) / TURN);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Find a link's "top_" or, by default, its lower end.
 * @type {(row: Float64Array, index: number, prefix?: string) => Point}
 */
export const pointOf = (row, index, prefix = "") => [
  row[QUANTITY[`${prefix}x${index + 1}`]],
  row[QUANTITY[`${prefix}y${index + 1}`]],
];

/** Find the point from which each pendulum hangs. @param {Float64Array} row */
export const pivotsOf = (row) => data.pendulums.map(([top]) => pointOf(row, top, "top_"));
