"""A real pendulum's measured angle over time, to be shown beside the simulated pendulum."""

import math
from typing import NamedTuple

from glpend.numerics import FloatArray


class MeasuredMotion(NamedTuple):
    """The measured angle of a real pendulum, sampled at equal intervals from time 0."""

    step: float  # s between samples
    angles: FloatArray  # rad; NaN in a gap
    lower: FloatArray | None = None  # the same for a double pendulum's second link

    def lower_angle_at(self, time: float) -> float | None:
        """Return the second link's angle in radians at `time`, or None if it was not measured."""
        return None if self.lower is None else MeasuredMotion(self.step, self.lower).angle_at(time)

    def angle_at(self, time: float) -> float | None:
        """Return a real pendulum's angle in radians at `time`, or None if it was not measured."""
        import numpy as np  # imported here so that --help starts quickly

        angle = float(self.angles_at(np.array([time]))[0])
        return None if math.isnan(angle) else angle

    def angles_at(self, times: FloatArray) -> FloatArray:
        """Interpolate a real pendulum's angle linearly at `times`, with NaN where data is missing.

        The times are in seconds, and the angles in radians.
        """
        indices = times / self.step
        before = indices.astype(int).clip(0, len(self.angles) - 2)
        early, late = self.angles[before], self.angles[before + 1]
        angles: FloatArray = early + (indices - before) * (late - early)
        angles[indices >= len(self.angles) - 1] = math.nan
        return angles
