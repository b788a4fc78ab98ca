// Measures periods by the rules of run/observers/period_meter.py and live_section.py.

import { data, linkCount, STATE, TURN, wrapped } from "./data.js";

const STALE_PERIODS = 3; // with no new reading, after which the last one is no longer true
const MIN_AMPLITUDE = 1e-9; // rad; anything smaller is rounding error

/**
 * Times one link from turning point to turning point, or from one pass over the top to the next.
 */
export class PeriodTimer {
  /** @type {Point[]} The times and angles of the latest turning points. */
  #turningPoints = [];
  #lastTop = Number.NaN;
  /** @type {{time: number, seconds: number, amplitude: number}[]} */
  #cycles = [];

  /** @param {number} link */
  constructor(link) {
    this.link = link;
  }

  /** Look at the part of a step that ends at `end`. @type {import("./stepper.js").Watch} */
  watch(before, after, end, length) {
    const [angle, next] = [before[this.link], after[this.link]];
    const [old, now] = [before[linkCount + this.link], after[linkCount + this.link]];
    if ((old <= 0 && now > 0) || (old >= 0 && now < 0)) {
      const delay = (length * old) / (old - now);
      this.#turnAt(end - length + delay, angle + (old * delay) / 2);
    }
    const turns = Math.round(angle / TURN) + Math.round(next / TURN);
    if (Math.round(angle / TURN) !== Math.round(next / TURN)) {
      const time = end - (length * (next - Math.PI * turns)) / (next - angle);
      if (time > this.#lastTop) {
        this.#record(time, time - this.#lastTop, Infinity);
        this.#turningPoints = [];
      }
      this.#lastTop = time;
    }
  }

  /**
   * Return the latest cycle if it is recent, and if the last three differ by at most `maxDrift`.
   * @param {number} time @param {number} maxDrift
   */
  reading(time, maxDrift) {
    const last = this.#cycles[0];
    if (!last || time - last.time > STALE_PERIODS * last.seconds) return null;
    const drifts = this.#cycles.map(({ seconds }) => Math.abs(seconds / last.seconds - 1));
    return (drifts.length < 3 ? Infinity : Math.max(...drifts)) <= maxDrift ? last : null;
  }

  /** @param {number} time @param {number} angle */
  #turnAt(time, angle) {
    const [otherSide, first] = this.#turningPoints;
    this.#turningPoints = [[time, angle], ...this.#turningPoints.slice(0, 1)];
    this.#lastTop = Number.NaN;
    const amplitude = first ? Math.abs(angle - otherSide[1]) / 2 : 0;
    if (amplitude > MIN_AMPLITUDE) this.#record(time, time - first[0], amplitude);
  }

  /** @param {number} time @param {number} seconds @param {number} amplitude */
  #record(time, seconds, amplitude) {
    this.#cycles = [{ time, seconds, amplitude }, ...this.#cycles.slice(0, 2)];
  }
}

/** The Poincaré section of the last link, once a period of the drive or else of the shake. */
export class Section {
  /** @type {Point[]} */
  points = [];

  /** With neither, it is cut where link 1 passes the bottom. @param {import("./run.js").Run} run */
  constructor(run) {
    this.run = run;
    this.trigger = triggerOf(run);
    this.column = STATE[`${this.trigger}.phase`] ?? 0;
    this.angle = this.trigger === "drive" ? run.values["drive.phase"] : 0;
  }

  /** @type {import("./stepper.js").Watch} */
  watch(before, after, _end, length) {
    const old = wrapped(before[this.column] - this.angle);
    const now = wrapped(after[this.column] - this.angle);
    if (old >= 0 || now < 0 || old < -Math.PI / 2) return;
    const state = this.run.later((length * old) / (old - now), before);
    this.points.push([state[linkCount - 1], state[2 * linkCount - 1]]);
    if (this.points.length > data.sectionPoints) this.points.shift();
  }

  /** Return the number of points after which the section repeats, or 0 if it does not yet. */
  cycleLength() {
    const latest = this.points.slice(-data.longestCycle - 2).reverse();
    const points = latest.map(([angle, omega]) => [angle, omega / data.plots.naturalFrequency]);
    const size = Math.min(Math.max(...(points[0] ?? []).map(Math.abs)), 1);
    for (let length = 1, leastGap = Infinity; length < points.length - 1; length++) {
      const changes = [0, 1].flatMap((i) => [
        wrapped(points[i][0] - points[i + length][0]),
        points[i][1] - points[i + length][1],
      ]);
      const gap = Math.max(...changes.map(Math.abs));
      const tolerance = Math.min(data.repeatTolerance * size + 1e-9, data.cycleContrast * leastGap);
      if (gap <= tolerance) return length;
      leastGap = Math.min(leastGap, gap);
    }
    return 0;
  }
}

/** Say what forces a run periodically. @param {import("./run.js").Run} run */
export function triggerOf(run) {
  const has = (/** @type {string} */ path) => run.at(path) || run.values[path];
  if (has("drive.amplitude") && has("drive.frequency")) return "drive";
  const isShaken = has("pivot.x_amplitude") || has("pivot.y_amplitude");
  return isShaken && has("pivot.frequency") ? "shake" : "bottom";
}
