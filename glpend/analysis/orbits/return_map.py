"""The Poincaré return map, which takes one point of a pendulum's Poincaré section to the next.

`run/poincare_cut.py` defines the surface of section. With periodic forcing, the time step divides
the forcing's period, so each point falls on a step. Otherwise the points are located between steps.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glpend.analysis.defaults import REST_SPEED, crossing_timeout, steps_per_period
from glpend.analysis.orbits.flow import Flow, product
from glpend.numerics import FloatArray
from glpend.physics.forcing import Forcing
from glpend.physics.state import State, speed_of
from glpend.run.poincare_cut import PoincareCut
from glpend.run.stepping_loop import Batch

_ON_THE_CUT = 1e-9  # rad; a start this close to the cut is not a crossing
_SEARCH_STEPS = 2048  # taken at a time, in the search for crossings
_PROBE_FRACTION = 1e-4  # of a step; the direction of the flow is measured over this time


class Iterates(NamedTuple):
    """The trajectory of a pendulum from one point of its Poincaré section to a later one."""

    pieces: list[Batch]  # the whole steps; then, with no periodic forcing, a last and shorter one
    end: State

    @property
    def path(self) -> FloatArray:
        """A row for the state before each step."""
        return np.concatenate([piece.states[:-1] for piece in self.pieces])


class ReturnMap(Flow):
    """The Poincaré return map: integrates one pendulum from each point of its section to the next.

    With periodic forcing, the time step is shortened from `max_step` to divide the forcing's
    period.
    """

    def __init__(self, forcing: Forcing, max_step: float, halvings: int = 0) -> None:
        self.period: float = forcing.period() if forcing.frequency_paths else 0.0  # s
        self.period_steps = steps_per_period(self.period, max_step) if self.period else 0
        step = self.period / self.period_steps if self.period else max_step
        super().__init__(forcing.settings, step, halvings)
        self.cut = PoincareCut.of(self.settings, forcing.frequency_paths)
        self.last_state = self.start  # the furthest that a search for crossings has reached

    def points(self, state: State) -> Iterator[tuple[float, State]]:
        """Yield the time in seconds and the state at each Poincaré point, starting from `state`.

        With periodic forcing, the first point is `state` itself and there is no last. Otherwise the
        points end if link 1 stops passing the bottom counter-clockwise.
        """
        return self._stroboscopic_points(state) if self.period else self._crossings(state)

    def iterate(self, state: State, count: int) -> Iterates | None:
        """Return a pendulum's trajectory from `state` to the `count`-th Poincaré point after it.

        Return None if the pendulum stops crossing the surface of section before then.
        """
        if self.period:
            path = self.path(state, count * self.period_steps)
            return Iterates([path], path.end)
        if not (point := next(itertools.islice(self._crossings(state), count - 1, None), None)):
            return None
        steps, partial_step = divmod(point[0], self.step)
        whole = [self.path(state, int(steps))] if steps else []
        last = self.stepper.partial_step(whole[0].end if whole else state, partial_step)
        return Iterates([*whole, last], point[1])

    def derivative(self, iterates: Iterates) -> FloatArray:
        """Return the Jacobian of the Poincaré return map, taken over the trajectory `iterates`.

        Its shape is (2N, 2N), for the N angles and then the N angular velocities.
        """
        pieces, end = iterates
        matrix = product(np.array([self.jacobian(piece) for piece in pieces]))
        if self.period:
            return matrix
        # A perturbed orbit reaches the cut a little sooner or later, so it slides along the flow.
        direction = np.subtract(self.engine.advance(end, _PROBE_FRACTION * self.step), end)
        slide = direction[self.engine.layout.motion] / direction[self.cut.column]
        return np.array(matrix - np.outer(slide, matrix[self.cut.column]))

    def _stroboscopic_points(self, state: State) -> Iterator[tuple[float, State]]:
        """Yield a forced pendulum's time and state once in each period of the forcing, for ever."""
        for count in itertools.count():
            yield count * self.period, state
            state = self.after(state, self.period_steps)

    def _crossings(self, state: State) -> Iterator[tuple[float, State]]:
        """Yield the time and state whenever link 1 passes the bottom counter-clockwise.

        The sequence ends when the pendulum comes to rest, or has not passed for a long time.
        """
        timeout, count, last_crossing = crossing_timeout(self.settings), 0, 0.0
        earliest = self.step * (abs(self.cut.offset(state)) <= _ON_THE_CUT)  # a start is no return
        while True:
            batch = self.path(state, _SEARCH_STEPS)
            for delay, crossing in self.cut.crossings(self.engine, batch):
                if speed_of(crossing) < REST_SPEED:
                    break
                if (last_crossing := count * self.step + delay) >= earliest:
                    yield last_crossing, crossing
            self.last_state = state = batch.end
            count += batch.steps
            if count * self.step > last_crossing + timeout or speed_of(state) < REST_SPEED:
                return
