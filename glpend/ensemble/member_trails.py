"""Keeps the recent paths of a small ensemble's bobs, for the trails of the cinema look."""

import math
from collections.abc import Iterator

import numpy as np

from glpend import limits
from glpend.gpu.pose_buffers import upper_joints
from glpend.numerics import FloatArray
from glpend.run.observers.ring_buffer import RingBuffer
from glpend.scene.grid import member_count
from glpend.scene.pendulums import chain_length, pendulums_of
from glpend.scene.schema import Settings

_SAMPLES_PER_RADIAN = 120  # of a small swing's phase, or about 270 a second for a 2 m pendulum


class MemberTrails:
    """The last bob of each member, at fixed times that do not depend on the frame rate."""

    def __init__(self, start: Settings, fractions: FloatArray) -> None:
        self._is_small = member_count(start) <= limits.TRAILED_MEMBERS
        self._fractions, self._joint = fractions, upper_joints(pendulums_of(start.links))[-1] + 1
        frequency = max(math.sqrt(start.gravity / chain_length(start)), 1.0)
        self._interval, self._count = 1 / (_SAMPLES_PER_RADIAN * frequency), 0
        self._points = RingBuffer(limits.TRAIL_POINTS - 1, 1 + 2 * len(fractions))

    def are_shown(self, settings: Settings) -> bool:
        """Return whether the members leave trails under these settings."""
        return self._is_small and settings.view.look == "cinema" and settings.view.trail > 0

    def due(self, time: float) -> Iterator[float]:
        """Yield the times up to `time` for which no point has been asked yet."""
        last = int(time / self._interval) if self._is_small else -1
        for count in range(max(self._count, last - limits.TRAIL_POINTS), last + 1):
            self._count = count + 1
            yield min(count * self._interval, time)

    def add(self, time: float, joints: FloatArray) -> None:
        """Extend the trails, given the members' joints, shape (members, joints, 2)."""
        self._points.append([time, *joints[:, self._joint].ravel()])

    def paths(
        self, time: float, joints: FloatArray, settings: Settings, start: float
    ) -> list[tuple[float, FloatArray]]:
        """Return each member's position in the ensemble, and its trail since the time `start`."""
        seconds = min(settings.view.trail, (limits.TRAIL_POINTS - 2) * self._interval)
        rows = self._points.since(time - seconds)
        rows = np.vstack([rows[rows[:, 0] >= start], [time, *joints[:, self._joint].ravel()]])
        opacity = np.maximum(1 - (time - rows[:, 0]) / seconds, 0)
        return [
            (fraction, np.column_stack([rows[:, 2 * index + 1 : 2 * index + 3], opacity]))
            for index, fraction in enumerate(self._fractions.tolist())
        ]
