"""Times the calls of a function that steers a run."""

import math
from collections.abc import Callable

from glpend.numerics import round_decimal


class Controller:
    """Calls `steer(time)` at time 0 and then every `every` seconds, up to but not at `until`."""

    def __init__(self, steer: Callable[[float], None], every: float, until: float | None) -> None:
        self._steer, self._every, self._until = steer, every, until
        self.next_time, self._count = 0.0, 0

    def is_due(self, time: float) -> bool:
        """Return whether a call must be made before the run can be shown at `time`."""
        return self.next_time <= time and (self._until is None or self.next_time < self._until)

    def go_back_to(self, time: float) -> None:
        """Make the next call the first one that is due after `time`."""
        self._count = math.floor(round_decimal(time / self._every)) + 1
        self.next_time = round_decimal(self._count * self._every)

    def call(self) -> None:
        """Make the call that is due."""
        time, self._count = self.next_time, self._count + 1
        self.next_time = round_decimal(self._count * self._every)
        self._steer(time)
