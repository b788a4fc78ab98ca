"""A run sampled at even times."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from glpend import limits
from glpend.errors import InputError
from glpend.physics.state import Variables
from glpend.physics.tracer import number
from glpend.run.clock import tidy
from glpend.run.simulation import Simulation
from glpend.scene.scene import Scene

# New columns go at the end, for readers that count them.
_OF_THE_WHOLE = ("energy", "pivot_x", "drive_torque", "kinetic", "potential", "work", "heat")


class Table:
    """Rows from time 0 to the scene's duration, both included. They can be read once."""

    def __init__(
        self, scene: Scene, every: float, *, relative: bool = False, linearised: bool = False
    ) -> None:
        self._link_count = len(scene.links)
        angles, velocities, tensions = map(self._names, ("angle", "velocity", "tension"))
        self.columns = ["time", *angles, *velocities, *_OF_THE_WHOLE, *tensions, "pivot_y"]
        self.length = math.ceil(tidy(scene.duration / every)) + 1
        most_rows = limits.TABLE_NUMBERS // len(self.columns)
        if self.length > most_rows:
            raise InputError(
                f"the table would have {self.length:,} rows, and the limit is {most_rows:,}. "
                "Shorten the duration, or sample less often (--every)."
            )
        self._every, self._duration, self._relative = every, scene.duration, relative
        self._simulation = Simulation(scene, until=scene.duration, linearised=linearised)
        self.step = self._simulation.step

    def rows(self) -> Iterator[tuple[float, ...]]:
        count = self._link_count
        for index in range(self.length):
            time = tidy(index * self._every) if index < self.length - 1 else self._duration
            state = self._simulation.state_at(time)
            now, seen = Variables.of(state), self._simulation.engine.measure(state)
            motion: Sequence[float] = state[: 2 * count]
            if self._relative:
                motion = [x - motion[i - 1] if i % count else x for i, x in enumerate(motion)]
            (x, y), account = seen.pivot, (number(now.work), number(now.heat))
            whole = (seen.energy, x, seen.drive_torque, seen.kinetic, seen.potential, *account)
            yield (time, *motion, *whole, *seen.tensions, y)

    def collect(self) -> dict[str, NDArray[np.float64]]:
        """The fields of the public Run."""
        values = np.empty((self.length, len(self.columns)))
        for index, row in enumerate(self.rows()):
            values[index] = row

        def of_each_link(name: str) -> NDArray[np.float64]:
            first = self.columns.index(f"{name}1")
            return values[:, first : first + self._link_count]

        column = dict(zip(self.columns, values.T, strict=True))
        return {
            "angles": of_each_link("angle"),
            "velocities": of_each_link("velocity"),
            "tensions": of_each_link("tension"),
            **{name: column[name] for name in ("time", *_OF_THE_WHOLE, "pivot_y")},
        }

    def _names(self, name: str) -> list[str]:
        return [f"{name}{link}" for link in range(1, self._link_count + 1)]
