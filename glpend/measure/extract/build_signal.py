"""Builds a measured oscillation from a table's columns, as each kind of sensor records it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from glpend.errors import InputError, quoted
from glpend.measure.extract.accelerometer import along_best_axis
from glpend.measure.extract.circle_fit import Circle, fit_circle, project_on_main_axis
from glpend.measure.extract.column_roles import TableColumns
from glpend.measure.extract.gyroscope import about_swing_axis
from glpend.measure.extract.segments import find_segments
from glpend.measure.extract.signal import RowIndices, Signal
from glpend.measure.extract.time_axis import PeriodError, TimeAxis, to_seconds
from glpend.measure.extract.unwrap import unwrap
from glpend.measure.options import FitOptions, start_and_end
from glpend.measure.read.headings import UNLABELLED, ColumnRole, Unit
from glpend.measure.read.table import MIN_ROWS, Column
from glpend.measure.robust_stats import main_cluster
from glpend.measure.sensors import ANGLE, GYROSCOPE, HEIGHT, NONLINEAR, POSITION, RADIAL, Sensor
from glpend.numerics import FloatArray

# Times in s, their indices among those given, how they were read, and any warnings.
Clock = tuple[FloatArray, RowIndices, dict[str, str], list[str]]

_TILT_ERROR = 0.12  # relative, in the amplitude: about what a camera tilted by 30° gives
_NO_PIVOT = {"pivot": "not found, as x and y show no clear arc; the horizontal part is used"}
_SENSORS = {  # for a column that is not headed as an angle, but is read as one
    **dict.fromkeys(UNLABELLED, (ANGLE, GYROSCOPE, POSITION)),
    ColumnRole.LIGHT: (NONLINEAR,),
}


class SignalBuilder:
    """Reads chosen columns of a table as an oscillation in time, or as None if they show none."""

    def __init__(self, columns: TableColumns, options: FitOptions, has_other_sheets: bool) -> None:
        self.columns, self.options = columns, options
        name, _, layout = columns.table
        self._source = {"file": layout} | ({"sheet": quoted(name)} if name else {})
        self._sheet: dict[str, str | int] = {"sheet": name} if has_other_sheets else {}
        self.period_errors: list[PeriodError] = []  # raised only if no column gives a signal

    def angle(self, column: Column) -> Signal | None:
        """Read a table's column as a pendulum's angle, unwrapping any jumps as from 360° to 0°."""
        rows, (values,) = self.complete_rows(column)
        values, jump, unit = unwrap(values) if len(rows) else (values, 0.0, None)
        read_as = {"angle": f"{column}" + f"; unwrapped where it jumps by {jump:.4g}" * bool(jump)}
        signal = self._signal(_SENSORS.get(column.role, (ANGLE,)), rows, values, [column], read_as)
        return replace(signal, unit=unit) if signal and unit else signal

    def position(self, x: Column, y: Column | None = None) -> Signal | None:
        """Read one column as the bob's horizontal position in time, or two as its x and y.

        x and y become angles about the pivot. If their arc is too flat to locate the pivot, they
        become positions along the arc's chord.
        """
        if y is None:
            rows, (values,) = self.complete_rows(x)
            near = main_cluster(values)  # a sonar that misses the bob reads the wall behind it
            return self._signal((POSITION,), rows[near], values[near], [x], {"x": str(x)})
        rows, (across, up) = self.complete_rows(x, y)
        if not len(rows):
            return None
        if x.unit and y.unit and x.unit.size and y.unit.size:
            up = up * y.unit.size / x.unit.size
        points, read_as = across + 1j * up, {"x": str(x), "y": str(y)}
        along_chord = project_on_main_axis(points)
        flat = self._signal((POSITION,), rows, along_chord, [x, y], read_as | _NO_PIVOT)
        # A bob in the hand may leave the circle, so the free oscillation alone is tried first.
        for part in [points[flat.in_segment(rows)], points] if flat else [points]:
            if not (circle := fit_circle(part)):
                continue
            angles = circle.angles(points)
            on_arc = np.isfinite(angles)
            read_as["pivot"] = _describe_pivot(circle, x.unit, int((~on_arc).sum()))
            if arc := self._signal((NONLINEAR,), rows[on_arc], angles[on_arc], [x, y], read_as):
                error = math.hypot(circle.error, min(circle.tilt_error, _TILT_ERROR))
                unit = self.options.unit or x.unit
                radius = circle.radius * (unit.size if unit else 0)
                arc = replace(arc, sensors=(NONLINEAR,), role=ColumnRole.POSITION, radius=radius)
                return replace(arc, amplitude=(arc.segment.amplitude[0], error))
        return flat

    def height(self, column: Column) -> Signal | None:
        """Read a column as one that oscillates twice in each period, as the bob's height does."""
        rows, (values,) = self.complete_rows(column)
        signal = self._signal((HEIGHT, RADIAL), rows, values, [column], {"y": str(column)})
        return signal and replace(signal, role=ColumnRole.POSITION)

    @cached_property
    def has_unlabelled_arc(self) -> bool:
        """Whether two neighbouring columns with no informative heading trace a circular arc."""
        pairs = starmap(self.complete_rows, pairwise(self.columns.having(*UNLABELLED)))
        return any(len(rows) and fit_circle(x + 1j * y) for rows, (x, y) in pairs)

    def rate(self, axes: Sequence[Column]) -> Signal | None:
        """Combine one to three gyroscope columns into the rate about the swing's axis."""
        rows, values, about = self._vector("rate", GYROSCOPE, axes)
        return about_swing_axis(axes, rows, values, about) if len(rows) else None

    def acceleration(self, axes: Sequence[Column]) -> Signal | None:
        """Combine one to three accelerometer columns into its radial or tangential reading."""
        rows, values, along = self._vector("acceleration", POSITION, axes)
        unit = self.options.unit or axes[0].unit
        return along_best_axis(rows, values, unit, along) if len(rows) else None

    def _vector(
        self, name: str, sensor: Sensor, axes: Sequence[Column]
    ) -> tuple[RowIndices, FloatArray, Callable[[FloatArray], Signal | None]]:
        """Return a vector sensor's rows and readings, and a function for its signal on an axis."""
        rows, values = self.complete_rows(*axes)

        def along(direction: FloatArray) -> Signal | None:
            words, parts = "; ".join(map(str, axes)), ", ".join(f"{x:z.2f}" for x in direction)
            words += f"; its axis ({parts})" * (len(axes) > 1)
            return self._signal((sensor,), rows, direction @ values, axes, {name: words})

        return rows, values, along

    def in_seconds(self, axis: TimeAxis, ticks: FloatArray, period: float | None) -> Clock | None:
        """Convert times, given the motion's period in their unit, and keep those in the span."""
        try:
            seconds, words, cautions = to_seconds(axis, period, self.options)
        except PeriodError as error:
            self.period_errors.append(error)
            return None
        time, (start, end) = np.interp(ticks, axis.ticks, seconds), self.options.span
        if not len(inside := np.flatnonzero((start <= time) & (time <= end))):
            raise InputError(
                f"the file's times run from {time[0]:.6g} to {time[-1]:.6g} s. "
                f"Give {start_and_end()} between those."
            )
        return time[inside], inside, self._source | {"time": words}, cautions

    def complete_rows(self, *columns: Column) -> tuple[RowIndices, FloatArray]:
        """Return the rows, in order of time, with a number in all these columns, and the numbers.

        The numbers have shape (columns, rows). Under eight rows count as none.
        """
        timed_rows = self.columns.time_axis(columns[0]).rows
        values = np.array([column.values[timed_rows] for column in columns])
        rows = np.flatnonzero(np.isfinite(values).all(axis=0))
        rows = rows if len(rows) >= MIN_ROWS else rows[:0]
        return rows, values[:, rows]

    def _signal(
        self,
        sensors: tuple[Sensor, ...],
        rows: RowIndices,
        values: FloatArray,
        columns: Sequence[Column],
        read_as: dict[str, str],
    ) -> Signal | None:
        """Find the free oscillation in measured values. `read_as` names their columns."""
        axis, unit = self.columns.time_axis(columns[0]), columns[0].unit
        segments = find_segments(ticks := axis.ticks[rows], values)
        if not (segments or (len(rows) and self.options.has_window)):
            return None
        if not (clock := self.in_seconds(axis, ticks, segments[0].period if segments else None)):
            return None
        time, inside, source, cautions = clock
        rows, ticks, values = rows[inside], ticks[inside], values[inside]
        if not (segments := find_segments(ticks, values) if self.options.has_window else segments):
            return None
        segments = [each._replace(time=np.interp(each.time, ticks, time)) for each in segments]
        choice: dict[str, str | int] = {k: c.number for k, c in zip(read_as, columns, strict=False)}
        if len(read_as) == 1 < len(columns):
            choice = dict.fromkeys(read_as, ",".join(str(column.number) for column in columns))
        read_as = source | read_as
        if sentinels := [f"{value:g} in {c}" for c in columns for value in c.sentinels]:
            read_as["blank"] = f"{'; '.join(sentinels)}: taken to mean no reading"
        role, stated = sensors[0].role, self.options.unit or unit
        is_angular = stated and stated.role in (ColumnRole.ANGLE, ColumnRole.RATE)
        if not (self.options.named_motions or is_angular or columns[0].role is ColumnRole.ANGLE):
            sensors += (RADIAL, HEIGHT)
        data = sensors, role, axis, rows, time, values, segments
        return Signal(*data, columns, self._sheet | choice, read_as, cautions, unit)


def _describe_pivot(circle: Circle, unit: Unit | None, outliers: int) -> str:
    """Describe the circle that fits the bob's path, and the number of points that lie off it."""
    digits = max(3 - math.floor(math.log10(circle.radius)), 0)
    numbers = circle.center.real, circle.center.imag, circle.radius
    x, y, radius = (f"{number:z.{digits}f}" for number in numbers)
    direction = "y downward" if circle.down.imag > 0 else "y upward"
    return (
        f"({x}, {y}) by a circle fit, with a radius of {radius}{f' {unit.name}' if unit else ''}; "
        + (direction if abs(circle.down.imag) > 0.7 else "the camera is on its side")
        + f"; {outliers} stray point{'s' * (outliers > 1)} ignored" * bool(outliers)
    )
