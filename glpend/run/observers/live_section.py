"""Collects a running pendulum's Poincaré section, as the last link's angle and velocity."""

from glpend import limits
from glpend.physics.engine import Engine
from glpend.physics.forcing import Forcing
from glpend.run.observers.ring_buffer import RingBuffer
from glpend.run.poincare_cut import PoincareCut
from glpend.run.stepping_loop import Batch
from glpend.scene.schema import Settings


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
