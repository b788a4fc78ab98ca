"""Collects a running pendulum's Poincaré section, as the last link's angle and velocity."""

import math

import numpy as np

from glpend import limits
from glpend.physics.engine import Engine
from glpend.physics.forcing import Forcing
from glpend.run.observers.ring_buffer import RingBuffer
from glpend.run.poincare_cut import PoincareCut
from glpend.run.stepping_loop import Batch
from glpend.scene.schema import Settings

LONGEST_CYCLE = 16  # points
REPEAT_TOLERANCE = 1e-4  # rad, or this fraction of a smaller motion
CONTRAST = 1e-3  # a cycle must close this much better than any shorter one, or it is a transient


class LiveSection:
    """Collects the latest points of a running pendulum's Poincaré section."""

    def __init__(self, start: Settings) -> None:
        self.points = RingBuffer(limits.SECTION_POINTS, 2)
        self.cut = PoincareCut.of(start, ())
        self._start = start

    def bind(self, *ends: Settings) -> None:
        """Choose the surface of the Poincaré section to match the pendulum's periodic forcing.

        If the surface changes, the points collected so far are discarded. `ends` are the settings
        before and after any gradual change that is under way. Forcing in either one counts.
        """
        paths = [path for end in ends for path in Forcing(end).frequency_paths]
        if (cut := PoincareCut.of(self._start, paths)) != self.cut:
            self.points.clear()
        self.cut = cut

    def watch(self, engine: Engine, batch: Batch) -> None:
        """Add a point to the Poincaré section wherever a batch of time steps crosses its surface.

        Each point is the last link's angle and angular velocity at the crossing.
        """
        layout = engine.layout
        for _, state in self.cut.crossings(engine, batch):
            self.points.append((state[layout.last_angle], state[layout.last_velocity]))

    def cycle_length(self, frequency: float) -> int:
        """Return the number of points after which the section repeats, or 0 if it does not yet.

        Angular velocities are divided by `frequency`, in rad/s, to compare them with angles.
        """
        points = self.points.rows[-LONGEST_CYCLE - 2 :] / (1, frequency)
        least_gap, size = math.inf, min(np.abs(points[-1:]).max(initial=0), 1)
        for length in range(1, len(points) - 1):
            change = points[-2:] - points[-2 - length : -length]
            change[:, 0] -= math.tau * np.rint(change[:, 0] / math.tau)
            gap = np.abs(change).max()
            if gap <= min(REPEAT_TOLERANCE * size + 1e-9, CONTRAST * least_gap):
                return length
            least_gap = min(least_gap, gap)
        return 0
