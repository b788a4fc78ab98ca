"""Simulated time, counted in whole steps so that rounding errors do not build up."""

import math

from glpend.numerics import round_decimal


class Clock:
    """Simulated time, kept as a count of equal steps since the time `origin`, all in seconds.

    A run starts a new clock whenever it chooses its step again, after a change to the physics.
    """

    def __init__(self, origin: float, step: float) -> None:
        self.origin, self.step, self.count = origin, step, 0
        self.time = origin  # at the end of the last step

    def advance(self, steps: int) -> None:
        """Count so many more steps."""
        self.count += steps
        self.time = round_decimal(self.origin + self.count * self.step)

    def steps_within(self, time: float) -> int:
        """Return how many more time steps the clock can take without passing `time`."""
        if time == self.time:
            return 0
        nearest = self.count + self.steps_to_nearest(time)
        late = round_decimal(self.origin + nearest * self.step) > time
        return nearest - late - self.count

    def steps_to_nearest(self, time: float) -> int:
        """Return the number of further time steps that brings the clock nearest to `time`."""
        return math.floor((time - self.origin) / self.step + 0.5) - self.count
