// One run of the scene: its settings, its clock and its events.

import { clamp, data, QUANTITY, STATE } from "./data.js";
import { stepper } from "./stepper.js";

const BATCH = 32; // steps between looks at the real time
const ROUNDING = 1e-6; // of a step
const SPECIAL_KEYS = ["time", "reset", "add", "ramps", "motion", "step", "tolerance"];

/** @typedef {{first: number, last: number, start: number, over: number}} Ramp */

export class Run {
  time = 0; // s, at the end of the last step
  /** @type {Map<string, Ramp>} */
  ramps = new Map();
  /** @type {Float64Array} */
  state = new Float64Array(data.state.length);
  /** @type {StepControl} */
  planned = { step: Infinity, tolerance: null };
  #next = 0; // the index of the next entry
  #origin = 0;
  #count = 0; // of steps since the time #origin

  /**
   * While `isAsWritten`, the run takes the very steps that Python took. Otherwise it takes steps
   * that are safe for any position of the sliders.
   * @param {Values} values @param {Entry[]} entries @param {boolean} isAsWritten
   */
  constructor(values, entries, isAsWritten) {
    this.values = { ...values };
    this.entries = entries;
    this.isAsWritten = isAsWritten;
    this.#placeAtStart();
    this.bound = this.#bind();
  }

  /** Return a setting's present value. @param {string} path @returns {Values[string]} */
  at(path) {
    const { first, last, start, over } = this.#rampOf(path);
    const fraction = (this.time - start) / over;
    return first === last || fraction >= 1 ? last : first + (last - first) * fraction;
  }

  /** Run to the last step before `time`. Return false if the real time reaches `deadline` first. */
  advance(/** @type {number} */ time, deadline = Infinity) {
    for (;;) {
      const entry = this.entries[this.#next];
      const { step } = this.bound;
      const goal = Math.min(time, entry?.time ?? Infinity);
      const steps = Math.floor((goal - this.#origin) / step + ROUNDING) - this.#count;
      if (steps > 0) {
        this.takeSteps(Math.min(steps, BATCH), step);
        this.#count += Math.min(steps, BATCH);
        this.time = this.#origin + this.#count * step;
        if (steps > BATCH && performance.now() > deadline) return false;
      } else if (entry && entry.time <= time) {
        if (goal - this.time > ROUNDING * step) this.takeSteps(1, goal - this.time);
        this.time = goal;
        this.#next++;
        this.apply(entry);
      } else return true;
    }
  }

  /** @param {number} steps @param {number} step */
  takeSteps(steps, step) {
    this.bound.take(this.state, steps, step);
  }

  /** Return a copy of a state, moved on by under a step. The run itself stays on whole steps. */
  later(/** @type {number} */ seconds, state = this.state) {
    const copy = state.slice(0, data.state.length);
    if (seconds > ROUNDING * this.bound.step) this.bound.takeAside(copy, 1, seconds);
    return copy;
  }

  /** Compute the quantities that `data.quantities` names. */
  measure(state = this.state) {
    const row = new Float64Array(data.quantities.length);
    this.bound.measure(state, row);
    return row;
  }

  /** Make some changes now. @param {Partial<Entry>} entry */
  apply(entry) {
    const energy = this.measure()[QUANTITY.energy];
    if (entry.reset) this.#placeAtStart();
    for (const [path, value] of Object.entries(entry)) {
      if (path in STATE) this.move(path, value);
      else if (!SPECIAL_KEYS.includes(path)) {
        this.values[path] = value;
        this.ramps.delete(path);
      }
    }
    const [over, lasts] = entry.ramps ?? [0, {}];
    for (const [path, last] of Object.entries(lasts)) {
      this.ramps.set(path, { first: this.at(path), last, start: this.time, over });
      this.values[path] = last;
    }
    const { step = this.planned.step, tolerance = this.planned.tolerance } = entry;
    this.planned = { step, tolerance };
    if (entry.motion && this.isAsWritten) this.state.set(entry.motion);
    this.bound = this.#bind();
    if (this.time && !entry.reset) {
      this.state[STATE.work] += this.measure()[QUANTITY.energy] - energy;
    }
  }

  /** Set one variable of a state. @param {string} path @param {number} value */
  move(path, value, state = this.state) {
    state[STATE[path]] = value;
    if (path === "pivot.x") state[STATE["track.velocity"]] = 0;
  }

  /** Drop the events to come, and hold each ramp at its present value. */
  stopEvents() {
    for (const path of this.ramps.keys()) this.values[path] = this.at(path);
    this.ramps.clear();
    this.entries = [];
  }

  #placeAtStart() {
    const end = this.at("pivot.track_length") / 2;
    this.state.set(data.state.map((name) => this.at(name.replace("shake.", "pivot.")) ?? 0));
    this.move("pivot.x", clamp(this.at("pivot.x"), -end, end));
  }

  /** @param {string} path @returns {Ramp} */
  #rampOf(path) {
    // An automatic centre of mass is at the end of its link.
    const source = this.values[path] === null ? path.replace(".center", ".length") : path;
    const value = this.values[source];
    return this.ramps.get(source) ?? { first: value, last: value, start: 0, over: 1 };
  }

  /** Choose the time step, and give the present settings to the equations. */
  #bind() {
    const safe = this.values["hand.link"] || this.values["hand.support"] ? data.held : data.safe;
    const isPlanned = this.isAsWritten && this.planned.step < Infinity;
    const step = Math.min(this.planned.step, isPlanned ? Infinity : safe.step);
    const { tolerance } = isPlanned ? this.planned : safe;
    const parameters = data.parameters.map((name) => {
      const [, path, part] = /(.*)\.(first|last|start|over)$/.exec(name) ?? [];
      if (!path) return name === "solver.step" ? step : this.at(name);
      const value = this.#rampOf(path)[/** @type {keyof Ramp} */ (part)];
      return part === "start" ? value - this.time + this.state[STATE.clock] : value;
    });
    [this.#origin, this.#count] = [this.time, 0];
    const body = equations.step(parameters);
    const [take, takeAside] = [stepper(body, tolerance), stepper(body, tolerance)];
    return { step, parameters, take, takeAside, measure: equations.measure(parameters) };
  }
}
