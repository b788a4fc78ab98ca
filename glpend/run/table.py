"""A run sampled at even times."""

import math
from collections.abc import Iterator

import numpy as np

from glpend import limits
from glpend.errors import InputError
from glpend.run.clock import tidy
from glpend.run.result import Run
from glpend.run.simulation import Simulation
from glpend.scene.scene import Scene


class Table:
    """Rows from time 0 to the scene's duration, both included. They can be read once."""

    def __init__(self, scene: Scene, every: float) -> None:
        self._link_count = len(scene.links)
        numbers = range(1, self._link_count + 1)
        motion = [f"{name}{number}" for name in ("angle", "velocity") for number in numbers]
        self.columns = ["time", *motion, "energy", "pivot_x", "drive_torque"]
        self.length = math.ceil(tidy(scene.duration / every)) + 1
        most_rows = limits.TABLE_NUMBERS // len(self.columns)
        if self.length > most_rows:
            raise InputError(
                f"the table would have {self.length:,} rows, and the limit is {most_rows:,}. "
                "Shorten the duration, or sample less often (--every)."
            )
        self._every, self._duration = every, scene.duration
        self._simulation = Simulation(scene, until=scene.duration)
        self.step = self._simulation.step

    def rows(self) -> Iterator[tuple[float, ...]]:
        for index in range(self.length):
            time = tidy(index * self._every) if index < self.length - 1 else self._duration
            state = self._simulation.state_at(time)
            energy, torque = self._simulation.engine.measure(state)
            pivot_x = 0.0  # the pivot is fixed at the origin
            yield (time, *state[: 2 * self._link_count], energy, pivot_x, torque)

    def collect(self) -> Run:
        values = np.empty((self.length, len(self.columns)))
        for index, row in enumerate(self.rows()):
            values[index] = row
        column = dict(zip(self.columns, values.T, strict=True))
        angles, velocities = np.hsplit(values[:, 1 : 1 + 2 * self._link_count], 2)
        return Run(column["time"], angles, velocities, column["energy"], column["drive_torque"])
