"""Finds periodic orbits, and their stability, by Newton's method on the Poincaré return map."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glpend.analysis.orbits.return_map import ReturnMap
from glpend.ensemble.angles import split_turns, wrap_to_pi
from glpend.numerics import FloatArray
from glpend.physics.state import State, link_count_of, state_layout

_TOLERANCE = 1e-9  # for the residual, as a fraction of the orbit's size
_MIN_SIZE = 1e-6  # rad; a smaller orbit gets the tolerance of this one
_MAX_ITERATIONS = 8
_ATTEMPTS_PER_HALVING = 40  # limits the strides that a continuation tries
# If Newton's method goes further, or converges more slowly, it may land on some other orbit.
_MAX_FIRST_CORRECTION = 0.3  # rad
_MAX_CORRECTION_RATIO = 0.3  # between each correction and the one before


class PeriodicOrbit(NamedTuple):
    """A periodic orbit: a motion that returns to its starting Poincaré point, up to whole turns."""

    state: State  # on the section
    path: FloatArray  # the state before each step of one circuit
    turns: int  # the rotations over the top in one circuit, by all the links together
    monodromy: FloatArray  # the Jacobian of one circuit, shape (2N, 2N)

    @property
    def is_stable(self) -> bool:
        """Whether no Floquet multiplier of the orbit lies outside the unit circle."""
        return bool(np.abs(np.linalg.eigvals(self.monodromy)).max() < 1 + 1e-6)


def orbit_near(return_map: ReturnMap, state: State, period: int) -> PeriodicOrbit | None:
    """Find by Newton's method an orbit near `state` that repeats after `period` Poincaré points.

    The orbit may be stable or unstable. Return None if the method does not converge quickly.
    """
    angles, motion = return_map.engine.layout.angles, return_map.engine.layout.motion
    guess, weights, max_correction = np.array(state), return_map.weights, _MAX_FIRST_CORRECTION
    guess[angles] = wrap_to_pi(guess[angles])
    for _ in range(_MAX_ITERATIONS):
        state = return_map.with_motion_of(tuple(guess.tolist()))
        if not (iterates := return_map.iterate(state, period)):
            return None
        residual = np.subtract(iterates.end[motion], state[motion])
        residual[angles], turns = split_turns(residual[angles])
        monodromy, path = return_map.derivative(iterates), iterates.path
        if np.abs(residual * weights).max() < _TOLERANCE * _size(return_map, path):
            return PeriodicOrbit(state, path, int(np.abs(turns).sum()), monodromy)
        if not np.isfinite(monodromy).all():
            return None
        correction = np.linalg.lstsq(np.eye(len(residual)) - monodromy, residual, rcond=None)[0]
        if (length := np.abs(correction * weights).max()) > max_correction:
            return None
        guess, max_correction = np.array(iterates.end), _MAX_CORRECTION_RATIO * length
        guess[motion] = state[motion] + correction
    return None


def half_step_error(finer: ReturnMap, orbit: PeriodicOrbit) -> float:
    """Return how far an orbit of one forcing period moves under a return map of half the step.

    The distance is one correction of Newton's method, as a fraction of the orbit's size.
    """
    layout = finer.engine.layout
    residual = np.subtract(finer.after(orbit.state, finer.period_steps), orbit.state)[layout.motion]
    residual[layout.angles] = wrap_to_pi(residual[layout.angles])
    correction = np.linalg.lstsq(np.eye(len(residual)) - orbit.monodromy, residual, rcond=None)[0]
    return float(np.abs(correction * finer.weights).max()) / _size(finer, orbit.path)


def _size(return_map: ReturnMap, path: FloatArray) -> float:
    """Return an orbit's size in rad, up to 1, against which its errors are measured."""
    motion = path[:, return_map.engine.layout.motion] * return_map.weights
    return float(np.clip(np.abs(motion).max(), _MIN_SIZE, 1))


def continue_orbit(
    solve: Callable[[float, State], PeriodicOrbit | None],
    state: State,
    ends: tuple[float, float],
    max_halvings: int,
) -> PeriodicOrbit | None:
    """Follow a periodic orbit from `state` as a setting goes between the two values in `ends`.

    Return the orbit at the second value, or None if it is lost. This is natural-parameter
    continuation with a secant predictor. `solve` finds the orbit at a value of the setting from a
    guess at its state. Where that fails, the stride is halved.
    """
    done, stride = 0.0, 1.0  # as fractions of the distance between the ends
    layout = state_layout(link_count_of(state))
    slope = np.zeros(layout.motion.stop)  # of the motion, over the last stride
    for _ in range(_ATTEMPTS_PER_HALVING * max_halvings):
        fraction, guess = min(done + stride, 1.0), np.array(state)
        guess[layout.motion] += (fraction - done) * slope
        if orbit := solve((1 - fraction) * ends[0] + fraction * ends[1], tuple(guess.tolist())):
            if fraction == 1:
                return orbit
            change = np.subtract(orbit.state, state)[layout.motion]
            change[layout.angles] = wrap_to_pi(change[layout.angles])
            state, slope = orbit.state, change / (fraction - done)
            done, stride = fraction, 2 * stride
        elif (stride := (fraction - done) / 2) < 0.5**max_halvings:
            break
    return None
