// Keeps the sliders' values in the page's address, as in #gravity=1.62&links.1.length=0.5.

import { data } from "./data.js";
import { announce, numberIn, rounded } from "./text.js";

const MAX_QUOTED = 40; // characters

/** Return the address's valid values by path, and announce any others. */
export function readAddress() {
  /** @type {Values} */
  const values = {};
  const faults = [];
  for (const [path, text] of new URLSearchParams(location.hash.slice(1))) {
    const slider = data.sliders.find((each) => each.path === path);
    const value = numberIn(text);
    if (slider && slider.low <= value && value <= slider.high) values[path] = value;
    else {
      const ends = slider && `${rounded(slider.low, 4)} to ${rounded(slider.high, 4)}`;
      const reason = ends ? `it must be a number from ${ends}` : "this page has no such slider";
      faults.push(
        `“${`${path}=${text}`.slice(0, MAX_QUOTED)}” in the link was ignored: ${reason}.`,
      );
    }
  }
  if (faults.length > 2) faults.splice(2, Infinity, `So were ${faults.length - 2} more.`);
  announce(faults.join(" "));
  return values;
}

/** @param {Values} values */
export function addressWith(values) {
  const query = String(new URLSearchParams(values));
  return location.href.split("#")[0] + (query && `#${query}`);
}

/** @param {Values} values */
export function writeAddress(values) {
  try {
    history.replaceState(null, "", addressWith(values));
  } catch {
    // A page that is held in a notebook has no address of its own.
  }
}
