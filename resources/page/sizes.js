// The shapes and sizes of the links, as the sliders and the events change them.

import { data, linkPath, range } from "./data.js";

/** @typedef {import("./observed_run.js").ObservedRun} ObservedRun */

/** Say whether the support's track is drawn. @param {ObservedRun} run */
export const showsTrack = (run) => run.values["view.track"] ?? data.extents.is_pushed;

/**
 * Add up a value over some links.
 * @type {(links: Point, value: (index: number) => number) => number}
 */
export const sumOver = (links, value) => range(...links).reduce((sum, i) => sum + value(i), 0);

/**
 * Say whether a link is a bar, and not a bob on a rod.
 * @type {(run: ObservedRun, index: number) => boolean}
 */
export function isRigid(run, index) {
  const [length, center, inertia] = ["length", "center", "inertia"].map((x) =>
    run.at(linkPath(index, x)),
  );
  return inertia > 0 || center !== length;
}

/**
 * Return how far a link reaches from its joint.
 * @type {(run: ObservedRun, index: number) => number}
 */
export const reachOf = (run, index) =>
  Math.max(run.at(linkPath(index, "length")), run.at(linkPath(index, "center")));

/**
 * Return the factor by which some links' effective mass has changed.
 * @param {ObservedRun} run @param {Point} links
 */
export function massRatio(run, links) {
  const [now, start] = [run.at.bind(run), (/** @type {string} */ path) => data.values[path]].map(
    (at) =>
      sumOver(links, (i) => {
        const [mass, inertia, length] = ["mass", "inertia", "length"].map((x) =>
          at(linkPath(i, x)),
        );
        return Math.max(mass, inertia / length ** 2);
      }),
  );
  return now / start;
}

/** A bob's area is proportional to its mass. @type {(run: ObservedRun, index: number) => number} */
export const radiusOf = (run, index) =>
  Math.min(
    data.sizes.radii[index] * Math.sqrt(massRatio(run, [index, index + 1])),
    0.4 * data.sizes.length,
  );

/** Find the slider for a link's length, if it has one. @param {number} index */
export const lengthSlider = (index) =>
  data.sliders.find(({ path }) => path === linkPath(index, "length"));
