// The loop around the traced RK4 step. It is the twin of `python_loop` in codegen/iteration.py.

import { data, linkCount } from "./data.js";

// A row has the state, the last stage's rates, a `Division`, a `StepControl` and a `Verdict`.
const STATE_SIZE = data.state.length;
const POSITION = STATE_SIZE + 2 * linkCount;
const [LAST_PART, PART, VERDICT] = [POSITION + 1, POSITION + 2, POSITION + 8];
const [FINISH, REJECT] = [1, 2];
const SHORTEST_PART = 2 ** -30;

export class DivergedError extends Error {
  message = "The motion became too fast to follow";
}

/**
 * It is given the states around each part of a step, the seconds at the part's end, and its length.
 * @typedef {(before: Float64Array, after: Float64Array, end: number, length: number) => void} Watch
 */

/**
 * Advance a state in place by some steps, and divide any whose estimated error is too large.
 * @typedef {(state: Float64Array, steps: number, step: number, watch?: Watch) => void} Stepper
 */

/** @type {(body: Traced, tolerance: number | null) => Stepper} */
export function stepper(body, tolerance) {
  const rows = [0, 1, 2].map(() => new Float64Array(VERDICT + 1));
  const shortest = tolerance === null ? 1 : SHORTEST_PART;
  return (state, steps, step, watch) => {
    let [before, row, next] = rows;
    row.set(state);
    row.copyWithin(STATE_SIZE, 0, 2 * linkCount);
    row.set([0, 0, 1, step, steps, tolerance ?? Infinity, data.maxStepAngle, 1], POSITION);
    for (let isNew = false, parts = 0; ; ) {
      body(row, next);
      const spare = before;
      if (next[VERDICT] === REJECT) {
        if (!isNew || before[PART] <= shortest) throw new DivergedError();
        before = row;
        row = spare;
        row[PART] /= 2;
        isNew = false;
        continue;
      }
      if (isNew) {
        parts = row[POSITION] % 1 ? parts + 1 : 0;
        if (parts >= data.maxParts) throw new DivergedError();
        watch?.(before, row, row[POSITION] * step, row[LAST_PART] * step);
      }
      if (next[VERDICT] === FINISH) return state.set(row.subarray(0, STATE_SIZE));
      before = row;
      row = next;
      next = spare;
      isNew = true;
    }
  };
}
