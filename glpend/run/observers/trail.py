"""The trail drawn behind each pendulum's last bob: its recent positions.

The positions are taken at the integrator's steps, so the frame rate does not affect them.
"""

import math

import numpy as np

from glpend import limits
from glpend.numerics import FloatArray
from glpend.run.observers.ring_buffer import RingBuffer
from glpend.scene.pendulums import pendulums_of
from glpend.scene.schema import Settings

_SPACING = 0.02  # between points, as a fraction of the chain's length; it looks round at 4K
_INTERVAL = 1 / 120  # s; slow motion gets points too, so that turning points are not cut


class Trails:
    """The trails of all a scene's pendulums."""

    def __init__(self, settings: Settings) -> None:
        self._trails = {pendulum[-1]: _Trail() for pendulum in pendulums_of(settings.links)}

    def clear(self) -> None:
        """Erase the trails, so that they start again from the bobs' next positions."""
        for trail in self._trails.values():
            trail.clear()

    def extend(self, times: FloatArray, ends: FloatArray, length: float) -> None:
        """Extend the trails, given the links' ends at some times, shape (times, links, 2)."""
        for index, trail in self._trails.items():
            trail.extend(times, ends[:, index], length)

    def paths(
        self, time: float, ends: list[tuple[float, float]], seconds: float
    ) -> list[FloatArray]:
        """Return the last `seconds` of each trail, given where the links end at `time`."""
        return [trail.path(time, ends[index], seconds) for index, trail in self._trails.items()]


class _Trail:
    """The recent positions of a pendulum's last bob, from which its fading trail is drawn."""

    def __init__(self) -> None:
        self._points = RingBuffer(limits.TRAIL_POINTS - 1, 3)  # the bob itself is the last point
        self.clear()

    def clear(self) -> None:
        """Erase the trail, so that it starts again from the bob's next position."""
        self._points.clear()
        self._last = (-math.inf, 0.0, 0.0)

    def extend(self, times: FloatArray, positions: FloatArray, length: float) -> None:
        """Add the bob's (x, y) at each time to its trail, unless the last point is recent and near.

        "Near" means within a small fraction of the pendulum's `length`. Both are in metres.
        """
        (last_time, last_x, last_y), spacing = self._last, _SPACING * length
        for time, x, y in zip(times.tolist(), *positions.T.tolist(), strict=True):
            if time - last_time >= _INTERVAL or math.hypot(x - last_x, y - last_y) >= spacing:
                last_time, last_x, last_y = self._last = (time, x, y)
                self._points.append(self._last)

    def path(self, time: float, bob: tuple[float, float], seconds: float) -> FloatArray:
        """Return the last `seconds` of a bob's trail as rows of x, y and opacity, shape (n, 3).

        The last row is the bob's present position, `bob`, with opacity 1. The opacity falls with
        age, and reaches 0 at the age `seconds`. Positions are in metres.
        """
        if not seconds:
            return np.empty((0, 3))
        if self._points.has_dropped:  # fade out by the oldest point that is left
            seconds = min(seconds, time - self._points.rows[0, 0])
        points = np.vstack([self._points.since(time - seconds), (time, *bob)])
        age = np.clip(time - points[:, 0], 0, seconds)
        return np.column_stack([points[:, 1:], 1 - age / seconds])
