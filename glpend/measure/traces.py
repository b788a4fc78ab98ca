"""A measured motion against time, made from one column or from several."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from glpend.measure.circle import along_the_swing, circle_through
from glpend.measure.clock import Clock, timing_of
from glpend.measure.halves import tamed
from glpend.measure.headings import UNITS, Role, Unit
from glpend.measure.hints import Hints
from glpend.measure.stretches import Stretch, stretches_in
from glpend.measure.table import FEWEST_ROWS, Column
from glpend.measure.wraps import unwrapped
from glpend.physics.free_swing import Array


class Kind(Enum):
    ANGLE = Role.ANGLE
    RATE = Role.RATE
    POSITION = Role.POSITION  # sideways, and so in proportion to the angle's sine


@dataclass(frozen=True, eq=False)
class Trace:
    kind: Kind
    time: Array  # s, in order
    values: Array  # in the file's unit, and about its zero
    stretches: list[Stretch]  # never empty
    columns: Sequence[Column]
    flags: str  # that would choose it
    read_as: dict[str, str]
    unit: Unit | None = None  # as the file states it
    radius_error: float | None = None  # as a share, if the angles come from a circle
    cautions: list[str] = field(default_factory=list)


class Tracer:
    """Makes traces on one clock. Each method gives None if its columns don't swing."""

    def __init__(self, clock: Clock, hints: Hints) -> None:
        self._clock, self._hints = clock, hints

    def angle(self, column: Column) -> Trace | None:
        rows, (values,) = self._rows(column)
        values, jump, unit = unwrapped(values) if len(rows) else (values, 0.0, None)
        words = f"{column}" + f"; unwrapped where it jumps by {jump:.4g}" * bool(jump)
        trace = self._trace(Kind.ANGLE, rows, values, [column], {"angle": words})
        return replace(trace, unit=unit) if trace and unit else trace

    def position(self, column: Column) -> Trace | None:
        rows, (values,) = self._rows(column)
        words = f"{column}, as the bob's place from side to side"
        return self._trace(Kind.POSITION, rows, values, [column], {"x": words})

    def arc(self, x: Column, y: Column) -> Trace | None:
        """As angles about the pivot or, if the arc is too flat for that, as places along it."""
        rows, (across, up) = self._rows(x, y)
        if not len(rows):
            return None
        places, read_as = across + 1j * up, {"x": str(x), "y": str(y)}
        flat = self._trace(Kind.POSITION, rows, along_the_swing(places), [x, y], read_as)
        circle = circle_through(places[self._swinging(flat, rows)] if flat else places)
        if flat and not circle:
            flat.read_as["pivot"] = "not found, as the arc is too flat; its sideways part is used"
        if not circle:
            return flat
        angles = circle.angles(places)
        is_on, unit = np.isfinite(angles), f" {x.unit.name}" if x.unit else ""
        digits = max(3 - int(np.floor(np.log10(circle.radius))), 0)
        x0, y0, radius = (
            f"{n:z.{digits}f}" for n in (circle.center.real, circle.center.imag, circle.radius)
        )
        way = "y downward" if circle.down.imag > 0.7 else "y upward"
        read_as["pivot"] = (
            f"({x0}, {y0}) by a circle fit, with a radius of {radius}{unit}; "
            + (way if abs(circle.down.imag) > 0.7 else "the camera is on its side")
            + f"; {(~is_on).sum()} off the circle" * (not is_on.all())
        )
        trace = self._trace(Kind.ANGLE, rows[is_on], angles[is_on], [x, y], read_as)
        return trace and replace(trace, unit=UNITS["rad"], radius_error=circle.error)

    def rate(self, *axes: Column) -> Trace | None:
        """About the axis that it swings round, which a twist or the handling must not choose."""
        rows, values = self._rows(*axes)
        if not len(rows):
            return None

        def main_axes(part: Array) -> Array:
            calm = np.array([tamed(axis) for axis in part])
            directions = np.linalg.eigh(np.atleast_2d(np.cov(calm)))[1].T[::-1]
            return np.array([way * np.sign(max(way, key=abs)) for way in directions])

        def about(way: Array) -> Trace | None:
            words = "; ".join(map(str, axes))
            if len(axes) > 1:
                words += f"; about the axis ({', '.join(f'{part:z.2f}' for part in way)})"
            return self._trace(Kind.RATE, rows, way @ values, axes, {"rate": words})

        tries = [(trace, way) for way in main_axes(values) if (trace := about(way))]
        if len(tries) < 2:
            return tries[0][0] if tries else None
        trace, way = max(tries, key=lambda tried: float(tried[0].stretches[0].size.sum()))
        # A twist has a rhythm of its own, so only what keeps time with the swing counts.
        part, best = values[:, self._swinging(trace, rows)], trace.stretches[0]
        time = trace.time[self._swinging(trace, rows)]
        beat = np.sin(np.pi * np.interp(time, best.time, best.number))
        shares = np.array([tamed(axis) - axis.mean() for axis in part]) @ beat
        return about(shares * np.sign(shares @ way) / np.linalg.norm(shares)) or trace

    def _rows(self, *columns: Column) -> tuple[Array, Array]:
        """The clock's rows in which they all have numbers, and those numbers."""
        values = np.array([column.values[self._clock.rows] for column in columns])
        rows = np.flatnonzero(np.isfinite(values).all(axis=0))
        rows = rows[: len(rows) * (len(rows) >= FEWEST_ROWS)]
        return rows, values[:, rows]

    def _swinging(self, trace: Trace, rows: Array) -> Array:
        """Which of the rows are in its best stretch."""
        first, last = trace.stretches[0].time[[0, -1]]
        time = self._seconds[rows]
        return (first <= time) & (time <= last)

    def _trace(
        self,
        kind: Kind,
        rows: Array,
        values: Array,
        columns: Sequence[Column],
        read_as: dict[str, str],
    ) -> Trace | None:
        hints, ticks = self._hints, self._clock.ticks[rows]
        if not (stretches := stretches_in(ticks, values)):
            return None
        timing = timing_of(self._clock, stretches[0].period, hints)
        self._seconds = timing.seconds
        time = timing.seconds[rows]
        stretches = [each._replace(time=np.interp(each.time, ticks, time)) for each in stretches]
        flags = " ".join(
            f"--{name} {column.number}"
            for name, column in zip(["rate"] * 3 if kind is Kind.RATE else read_as, columns)
        )
        unit = columns[0].unit
        return Trace(
            kind,
            time,
            values,
            stretches,
            columns,
            flags,
            {"time": timing.words} | read_as,
            unit if unit and unit.role in (kind.value, Role.UNKNOWN) else None,
            cautions=[timing.caution] * bool(timing.caution),
        )
