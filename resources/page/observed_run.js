// A run that also keeps what is drawn and saved: its samples, its periods and any extra pendulums.

import { data, linkCount, linkPath, QUANTITY, STATE, TURN, wrapped } from "./data.js";
import { PeriodTimer, Section, triggerOf } from "./period_timer.js";
import { Run } from "./run.js";
import { DivergedError, stepper } from "./stepper.js";

const LAST_ANGLE = linkPath(linkCount - 1, "angle");
const AFFECTS_MOTION = /^(reset|gravity|\w*drag|(links|springs|drive|pivot|hand)\..*)$/;

/**
 * @typedef {object} Sample
 * @property {Float64Array} row The quantities, with the time since the last reset.
 * @property {number[]} sliders The sliders' values.
 * @property {Float64Array[]} copies The quantities of each added pendulum.
 * @property {boolean} isJoined Whether a line joins it to the sample before.
 */

export class ObservedRun extends Run {
  /** @type {Sample[]} */
  samples = [];
  sampleCount = 0; // since the last reset, with any that have been dropped
  resetTime = 0;
  isTouched = false; // whether it has been held or moved since the last reset
  initialHanging = 0; // J, the potential energy of hanging at the last reset
  /** @type {{state: Float64Array, offset: number}[]} The members come before any added ones. */
  copies = [];
  /** @type {Float64Array | null} The state of the small-angle model. */
  ghost = null;
  /** @type {PeriodTimer[]} */
  timers = [];
  section = new Section(this);
  #isJoined = false;

  /** @param {Values} values @param {Entry[]} entries @param {boolean} isAsWritten */
  constructor(values, entries, isAsWritten) {
    super(values, entries, isAsWritten);
    this.apply({ reset: true });
    this.advance(0);
  }

  /** Run on and take samples. Return the time reached, which is less if `deadline` came first. */
  play(/** @type {number} */ time, /** @type {number} */ deadline) {
    for (;;) {
      const due = this.resetTime + this.sampleCount * data.interval;
      if (!this.advance(Math.min(due, time), deadline)) return this.time;
      if (due !== this.resetTime + this.sampleCount * data.interval) continue; // it was reset
      if (due >= time) return time;
      if (this.samples.length >= data.maxRows) this.samples.splice(0, data.maxRows / 20);
      this.samples.push(this.sampleAt(due));
      this.sampleCount++;
      this.#isJoined = true;
      if (performance.now() > deadline) return due;
    }
  }

  /** Describe a moment within the next step. @param {number} time @returns {Sample} */
  sampleAt(time) {
    const rowOf = (/** @type {{state: Float64Array}} */ { state }) =>
      this.measure(this.later(time - this.time, state));
    const row = rowOf(this);
    row[QUANTITY.time] = Math.max(time - this.resetTime, 0);
    const sliders = data.sliders.map(({ path }) => this.at(path));
    return { row, sliders, copies: this.copies.map(rowOf), isJoined: this.#isJoined };
  }

  /** Return the small-angle model's quantities, or null if it is off. @param {number} time */
  ghostAt(time) {
    const state = this.#movedGhost(time - this.time > 0 ? 1 : 0, time - this.time);
    return state && this.measure(state);
  }

  /** Return each pendulum's period in s and amplitude in rad, or null. A rotation's is infinite. */
  periods() {
    const { trigger } = this.section;
    const cycle = trigger !== "bottom" && this.timers.length === 1 && this.section.cycleLength();
    return data.pendulums.map(([top, stop], index) => {
      // One link with no periodic forcing cannot be chaotic, so its last swing is always shown.
      const freeDrift = data.springs.flat().includes(top) ? data.beatingDrift : Infinity;
      const maxDrift = trigger === "bottom" && stop === top + 1 ? freeDrift : data.periodTolerance;
      const steady = this.timers[index].reading(this.time, maxDrift);
      const swing = this.timers[index].reading(this.time, Infinity);
      const frequency = this.at(trigger === "drive" ? "drive.frequency" : "pivot.frequency");
      const isSteady = cycle ? cycle === 1 : steady || this.timers.length > 1;
      const amplitude = isSteady && swing ? swing.amplitude : null;
      return {
        seconds: cycle ? (cycle * TURN) / frequency : (steady?.seconds ?? null),
        amplitude: amplitude && amplitude > Math.PI ? Infinity : amplitude,
      };
    });
  }

  /** @param {number} steps @param {number} step */
  takeSteps(steps, step) {
    const { take } = this.bound;
    const watchers = this.values["hand.link"] ? [] : [...this.timers, this.section];
    take(this.state, steps, step, (before, after, end, length) => {
      for (const each of watchers) each.watch(before, after, this.time + end, length);
    });
    for (const { state } of this.copies) take(state, steps, step);
    this.ghost = this.#movedGhost(steps, step);
  }

  /** @param {Partial<Entry>} entry */
  apply(entry) {
    const [wasHeld, hadGhost] = [this.values["hand.link"], this.values["view.linearised"]];
    super.apply(entry);
    const [paths, isReleased] = [Object.keys(entry), wasHeld && !this.values["hand.link"]];
    const isPhysical = paths.some((x) => AFFECTS_MOTION.test(x) && !/\.(name|color)$/.test(x));
    const restarts = entry.reset || (isPhysical && this.time === this.resetTime);
    if (entry.reset) {
      this.copies = [];
      for (const offset of data.members) this.#addCopy(offset);
    }
    if (restarts) {
      [this.samples, this.sampleCount, this.resetTime] = [[], 0, this.time];
      this.initialHanging = this.measure()[QUANTITY.hanging];
      this.state[STATE.work] = 0;
    }
    const jumps = paths.some((x) => x in STATE);
    const isHeld = this.values["hand.link"] || this.values["hand.support"];
    this.isTouched = Boolean((this.isTouched && !entry.reset) || jumps || isHeld);
    if (restarts || jumps || paths.some((x) => x.endsWith(".length"))) this.#isJoined = false;
    if (isPhysical) this.timers = data.pendulums.map(([top]) => new PeriodTimer(top));
    if (isPhysical || triggerOf(this) !== this.section.trigger) this.section = new Section(this);

    const added = this.copies.slice(data.members.length);
    for (const { state, offset } of isReleased ? added : []) state[linkCount - 1] += offset;
    if (entry.add) this.#addCopy(data.perturbations[0] + added.length * data.perturbations[1]);
    if (!this.values["view.linearised"]) this.ghost = null;
    else if (restarts) this.ghost = this.state.slice();
    else if (isReleased || !hadGhost) {
      this.ghost = this.state.map((x, index) => (index < linkCount ? wrapped(x) : x));
    }
  }

  /** @param {string} path @param {number} value */
  move(path, value) {
    super.move(path, value);
    // The base class places the pendulum before this class's fields exist.
    for (const { state, offset } of this.copies ?? []) {
      super.move(path, value + (path === LAST_ANGLE ? offset : 0), state);
    }
    if (this.ghost) super.move(path, value, this.ghost);
  }

  /** @param {number} offset */
  #addCopy(offset) {
    const state = this.state.slice();
    state[linkCount - 1] += offset;
    this.copies.push({ state, offset });
  }

  /** Return a copy of the ghost after some steps, or null once it has grown without bound. */
  #movedGhost(/** @type {number} */ steps, /** @type {number} */ step) {
    if (!this.ghost || this.values["hand.link"]) return null;
    const state = this.ghost.slice();
    try {
      stepper(equations.ghostStep(this.bound.parameters), null)(state, steps, step);
    } catch (error) {
      if (error instanceof DivergedError) return null;
      throw error;
    }
    return state;
  }
}
