"""The measured motion as a function of time, as extracted from a table and ready to be fitted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glpend.measure.extract.segments import Segment
from glpend.measure.extract.time_axis import TimeAxis
from glpend.measure.read.headings import ColumnRole, Unit
from glpend.measure.read.table import Column
from glpend.measure.sensors import Sensor
from glpend.numerics import FloatArray

RowIndices = NDArray[np.intp]  # into the arrays of a TimeAxis


@dataclass(frozen=True, eq=False)
class Signal:
    """One oscillating quantity from a lab file, with its times and a record of how it was read."""

    sensors: tuple[Sensor, ...]  # those that may have recorded it, with the likeliest first
    role: ColumnRole  # of the unit that its columns are in
    time_axis: TimeAxis
    rows: RowIndices
    time: FloatArray  # s, ascending
    values: FloatArray  # in the file's unit, with the sensor's offset
    segments: list[Segment]  # never empty; the best is first
    columns: Sequence[Column]
    selection: dict[str, str | int]  # the options that would choose this signal
    read_as: dict[str, str]
    cautions: list[str]
    unit: Unit | None  # as the file states it
    # The first amplitude in rad and its relative error, if the sensor's geometry gives them.
    amplitude: tuple[float, float] | None = None
    radius: float | None = None  # m, of the bob's arc if there is one; 0 if the file has no unit

    @property
    def sensor(self) -> Sensor:
        """The kind of sensor that is likeliest to have recorded this motion."""
        return self.sensors[0]

    @property
    def segment(self) -> Segment:
        """The longest and cleanest stretch of the measured motion in which it oscillates freely."""
        return self.segments[0]

    def in_segment(self, rows: RowIndices) -> NDArray[np.bool_]:
        """Return a mask of the given rows that lie in the cleanest stretch of free oscillation."""
        first, last = np.interp(self.segment.time[[0, -1]], self.time, self.rows)
        return np.asarray((first <= rows) & (rows <= last))
