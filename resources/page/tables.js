// The period timer's readout, the reader's table of results, and the CSV files.

import { DEGREES, data, range } from "./data.js";
import {
  announce,
  byId,
  element,
  fixed,
  pendulumNames,
  quantity,
  rounded,
  setTable,
} from "./text.js";

/** @typedef {import("./observed_run.js").ObservedRun} ObservedRun */

const isAlone = data.pendulums.length === 1;
// The headings hold no names, since those may change, and a spreadsheet may take one for a formula.
const HEADINGS = [
  ...data.sliders.map(({ label, unit }) => (unit ? `${label} (${unit})` : label)),
  ...data.pendulums.flatMap((_, index) => {
    const which = isAlone ? "" : ` of pendulum ${index + 1}`;
    return [`period${which} (s)`, `amplitude${which} (°)`];
  }),
];
/** @type {(number | null)[][]} */
const results = [];

/** @param {ObservedRun} run */
export function showPeriods(run) {
  const names = pendulumNames(run);
  /** @type {import("./text.js").Word[][]} */
  const rows = run
    .periods()
    .map(({ seconds, amplitude }, index) => [
      [`● ${names[index][0]}`, names[index][1]],
      [seconds ? quantity(seconds, seconds, 4, "s") : "–"],
      [amplitude ? `${fixed(amplitude * DEGREES, amplitude * DEGREES < 0.995 ? 3 : 1)}°` : "–"],
    ]);
  rows.unshift([[""], ["period"], ["amplitude"]]);
  setTable(byId("periods"), isAlone ? rows.map((row) => row.slice(1)) : rows);
}

/** Add the sliders' values and the timer's reading to the table of results. @param {ObservedRun} run */
export function addResult(run) {
  const periods = run.periods();
  if (!periods.some(({ seconds }) => seconds)) {
    return announce("There is no period yet. Let the pendulum swing until the timer shows one.");
  }
  results.push([
    ...data.sliders.map(({ path, unitSize }) => rounded(run.at(path) / unitSize, 7)),
    ...periods.flatMap(({ seconds, amplitude }) => [
      seconds && rounded(seconds, 5),
      amplitude && rounded(amplitude * DEGREES, 4),
    ]),
  ]);
  showResults();
  announce(`Added row ${results.length} to the table.`);
}

export function removeResult() {
  results.pop();
  showResults();
}

/** Show the results, without those sliders that have always had the scene's own value. */
function showResults() {
  const columns = range(0, HEADINGS.length).filter((column) => {
    const slider = data.sliders[column];
    const original = slider && rounded(data.values[slider.path] / slider.unitSize, 7);
    return !slider || results.some((row) => row[column] !== original);
  });
  const texts = [HEADINGS, ...results].map((row) => columns.map((i) => String(row[i] ?? "–")));
  setTable(
    byId("results"),
    texts.map((row) => row.map((text) => [text])),
  );
  byId("has-results").hidden = !results.length;
}

export function saveResults() {
  // The byte-order mark tells Excel that signs such as ° are in UTF-8.
  download("periods.csv", [[`\ufeff${HEADINGS[0]}`, ...HEADINGS.slice(1)], ...results]);
}

/** Save the motion since the last reset, in the columns of `glpend simulate` and the sliders'. */
export function saveMotion(/** @type {ObservedRun} */ run) {
  const names = [...data.quantities.slice(0, data.csvColumns), ...data.sliders.map((x) => x.path)];
  const rows = run.samples.map(({ row, sliders }) =>
    [...row.subarray(0, data.csvColumns), ...sliders].map((value) => rounded(value, 12)),
  );
  if (rows.length) download("motion.csv", [names, ...rows]);
  else announce("There is no motion to save yet. Press Play.");
}

/** @param {string} name @param {(string | number | null)[][]} rows */
function download(name, rows) {
  const lines = rows.map((row) => `${row.join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
