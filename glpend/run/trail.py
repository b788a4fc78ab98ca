"""The recent path of the last bob, taken from the run's steps and not from its frames."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MOST_POINTS = 16_384
_SPACING = 0.02  # of the chain's length; a chord this short looks round at 4K
_INTERVAL = 1 / 120  # s; slow motion gets points too, so that turning points are not cut


class Trail:
    def __init__(self) -> None:
        # Twice the room that is needed, so that old points are dropped in rare, large moves.
        self._points = np.empty((2 * MOST_POINTS, 3))
        self.clear()

    def clear(self) -> None:
        self._count = 0
        self._last = (-math.inf, 0.0, 0.0)

    def visit(self, time: float, places: Sequence[float], reach: float) -> None:
        """`places` ends with the bob's x and y."""
        last_time, last_x, last_y = self._last
        x, y = places[-2:]
        if time - last_time < _INTERVAL and math.hypot(x - last_x, y - last_y) < _SPACING * reach:
            return
        if self._count == len(self._points):
            self._points[:MOST_POINTS] = self._points[MOST_POINTS:]
            self._count = MOST_POINTS
        self._points[self._count] = self._last = (time, x, y)
        self._count += 1

    def path(self, time: float, place: tuple[float, float], seconds: float) -> NDArray[np.float64]:
        """Rows of x, y and freshness, which rises from 0 to 1 at the bob's `place`."""
        if not seconds:
            return np.empty((0, 3))
        kept = self._points[max(self._count - MOST_POINTS + 1, 0) : self._count]
        if self._count >= MOST_POINTS:
            seconds = min(seconds, time - kept[0, 0])
        first = max(int(np.searchsorted(kept[:, 0], time - seconds)) - 1, 0)
        points = np.vstack([kept[first:], (time, *place)])
        age = np.clip(time - points[:, 0], 0, seconds)
        return np.column_stack([points[:, 1:], 1 - age / seconds])
