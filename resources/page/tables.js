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
const STORAGE_KEY = JSON.stringify([location.pathname, data.values, HEADINGS]);
/** @type {string[][]} */
let results = [];
withStorage((storage) => {
  results = JSON.parse(storage.getItem(STORAGE_KEY) ?? "[]");
});
showResults();

/** Use the storage that outlasts a reload, which a frame may lack. @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // The table then lasts only as long as the page.
  }
}

/** @param {number | null} amplitude */
function amplitudeText(amplitude) {
  if (amplitude === Infinity) return "rotating";
  return amplitude ? fixed(amplitude * DEGREES, amplitude * DEGREES < 0.995 ? 3 : 1) : "";
}

/** @param {ObservedRun} run */
export function showPeriods(run) {
  const names = pendulumNames(run);
  const periods = run.periods();
  const longest = Math.max(...periods.map(({ seconds }) => seconds ?? 0));
  /** @type {import("./text.js").Word[][]} */
  const rows = periods.map(({ seconds, amplitude }, index) => [
    [`● ${names[index][0]}`, names[index][1]],
    [seconds ? quantity(seconds, longest, 4, "s") : "–"],
    [amplitudeText(amplitude).replace(/\d$/, "$&°") || "–"],
  ]);
  rows.unshift([[""], ["period"], ["amplitude"]]);
  setTable(byId("periods"), isAlone ? rows.map((row) => row.slice(1)) : rows);
}

/**
 * Add the sliders' values and the timer's reading to the table of results.
 * @param {ObservedRun} run
 */
export function addResult(run) {
  const periods = run.periods();
  const row = [
    // Once the pendulum has been moved, its initial conditions say nothing about the swing.
    ...data.sliders.map((x) => (x.restarts && run.isTouched ? "" : settingText(x, run.at(x.path)))),
    ...periods.flatMap((x) => [x.seconds?.toPrecision(5) ?? "", amplitudeText(x.amplitude)]),
  ];
  if (!periods.some(({ seconds }) => seconds)) announce("No period has been measured yet.");
  else if (results.some((old) => String(old) === String(row))) {
    announce("That reading is already in the table.");
  } else {
    results.push(row);
    showResults();
    announce(`Added row ${results.length} to the table, which is below the sliders.`);
  }
}

/** @type {(slider: Control, value: number) => string} */
function settingText({ unitSize }, value) {
  return String(rounded(value / unitSize, 7));
}

/** Show and store the results. A slider has a column if it is the first, or has been changed. */
function showResults() {
  const columns = range(0, HEADINGS.length).filter((column) => {
    const slider = data.sliders[column];
    const original = slider && settingText(slider, data.values[slider.path]);
    return !slider || !column || results.some((row) => row[column] && row[column] !== original);
  });
  const headings = element("tr", {}, ...columns.map((i) => element("th", {}, HEADINGS[i])));
  const rows = results.map((row, index) => {
    const remove = element("button", { type: "button", title: `Remove row ${index + 1}` }, "×");
    remove.setAttribute("aria-label", remove.title);
    remove.addEventListener("click", () => {
      results.splice(index, 1);
      showResults();
      announce(`Removed row ${index + 1}.`);
    });
    const cells = [...columns.map((i) => row[i] || "–"), remove];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  });
  byId("results").replaceChildren(headings, ...rows);
  byId("has-results").hidden = !results.length;
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(results)));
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
  if (!rows.length) return announce("There is no motion to save yet. Press Play.");
  download("motion.csv", [names, ...rows]);
  announce("The file is in SI units, with angles in radians and heights from the support.");
}

/** @param {string} name @param {(string | number)[][]} rows */
function download(name, rows) {
  const lines = rows.map((row) => `${row.join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
