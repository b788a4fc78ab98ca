"""Times the first link's swings and turns, as a student with a stopwatch would."""

import math
from collections import deque

from glpend.physics.engine import Engine
from glpend.physics.state import State
from glpend.run.crossing import crossing
from glpend.run.snapshot import Period

_LEAST_SWING = 1e-9  # rad; less is rounding
_PATIENCE = 3  # periods with no new reading, after which the last one is no longer true


class Stopwatch:
    """A swing runs between turning points on one side, and a turn between passes over the top."""

    def __init__(self, link_count: int) -> None:
        self._velocity = link_count
        self.clear()

    def clear(self) -> None:
        self._turning_points: deque[tuple[float, float]] = deque(maxlen=3)  # time and angle
        self._last_top: float | None = None
        self._period: Period | None = None
        self._read_at = 0.0

    def reading(self, time: float) -> Period | None:
        period = self._period
        return period if period and time - self._read_at < _PATIENCE * period.seconds else None

    def watch(self, engine: Engine, time: float, state: State, after: State) -> None:
        """Take in the step from `state`, at `time`, to `after`."""
        old, new = state[self._velocity], after[self._velocity]
        if old <= 0 < new or old >= 0 > new:
            delay, found = crossing(engine, state, after, lambda now: now[self._velocity])
            self._turn_back(time + delay, found[0])
        turns = (state[0] + math.pi) // math.tau, (after[0] + math.pi) // math.tau
        if turns[0] != turns[1]:
            top = max(turns) * math.tau - math.pi
            if state[0] != after[0]:
                self._pass_the_top(time + crossing(engine, state, after, lambda s: s[0] - top)[0])

    def _turn_back(self, time: float, angle: float) -> None:
        self._last_top = None
        self._turning_points.append((time, angle))
        if len(self._turning_points) == 3:
            (first_time, _), (_, other_side), _ = self._turning_points
            amplitude = abs(angle - other_side) / 2
            if amplitude > _LEAST_SWING:
                self._period, self._read_at = Period(time - first_time, amplitude), time

    def _pass_the_top(self, time: float) -> None:
        if self._last_top is not None:
            self._period, self._read_at = Period(time - self._last_top, None), time
            self._turning_points.clear()
        self._last_top = time
