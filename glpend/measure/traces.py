"""A measured motion against time, made from one column or from several."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from glpend.errors import InputError
from glpend.measure.circle import Circle, along_the_swing, circle_through
from glpend.measure.clock import Clock, PeriodError, timing_of
from glpend.measure.halves import tamed
from glpend.measure.headings import UNITS, Role, Unit
from glpend.measure.hints import Hints
from glpend.measure.stretches import Stretch, stretches_in
from glpend.measure.table import FEWEST_ROWS, Column
from glpend.measure.wraps import unwrapped
from glpend.physics.free_swing import Array

Rows = NDArray[np.intp]  # of the clock
_TWIST, _SAME_RHYTHM = 0.25, 0.1  # as shares of the swing's size, and of its period
_SLOWEST_USUAL = 3.5  # s: the period of 3 m of string
_TWO_AXES = (
    "only two of the gyroscope's axes are used. If the third turns too, the swing seems too "
    "narrow and its period too long."
)


class Kind(Enum):
    ANGLE = Role.ANGLE
    RATE = Role.RATE
    POSITION = Role.POSITION  # sideways, and so in proportion to the angle's sine


@dataclass(frozen=True, eq=False)
class Trace:
    kind: Kind
    clock: Clock
    rows: Rows
    time: Array  # s, in order
    values: Array  # in the file's unit, and about its zero
    stretches: list[Stretch]  # never empty; the best is first
    columns: Sequence[Column]
    flags: str  # that would choose it
    read_as: dict[str, str]
    cautions: list[str]
    unit: Unit | None  # as the file states it
    radius_error: float | None = None  # as a share, if the angles come from a circle
    radius: float = 0.0  # of that circle in metres, if the file has a unit

    def is_swinging(self, rows: Rows) -> NDArray[np.bool_]:
        """Which of these are in its best stretch."""
        first, last = np.interp(self.stretches[0].time[[0, -1]], self.time, self.rows)
        is_within: NDArray[np.bool_] = (first <= rows) & (rows <= last)
        return is_within


class Tracer:
    """Makes traces on one clock. Each method gives None if its columns don't swing."""

    def __init__(self, clock: Clock, hints: Hints, refusals: list[PeriodError]) -> None:
        self._clock, self._hints, self._refusals = clock, hints, refusals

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
        if x.unit and y.unit and x.unit.size and y.unit.size:
            up = up * y.unit.size / x.unit.size
        places, read_as = across + 1j * up, {"x": str(x), "y": str(y)}
        no_pivot = {"pivot": "not found, as x and y show no clear arc; the sideways part is used"}
        flat = self._trace(Kind.POSITION, rows, along_the_swing(places), [x, y], read_as | no_pivot)
        # The handling may leave the circle, so the swinging alone is tried first.
        for part in [places[flat.is_swinging(rows)], places] if flat else [places]:
            if not (circle := circle_through(part)):
                continue
            angles = circle.angles(places)
            is_on = np.isfinite(angles)
            read_as["pivot"] = _pivot_words(circle, x.unit, int((~is_on).sum()))
            if trace := self._trace(Kind.ANGLE, rows[is_on], angles[is_on], [x, y], read_as):
                radius = circle.radius * (x.unit.size if x.unit else 0)
                return replace(trace, unit=UNITS["rad"], radius_error=circle.error, radius=radius)
        return flat

    def are_on_a_circle(self, x: Column, y: Column) -> bool:
        rows, (across, up) = self._rows(x, y)
        return bool(len(rows) and circle_through(across + 1j * up))

    def rate(self, *axes: Column) -> Trace | None:
        """About the axis that it swings round, which a twist or the handling must not choose."""
        rows, values = self._rows(*axes)
        if not len(rows):
            return None

        def about(way: Array) -> Trace | None:
            way, words = way * np.sign(max(way, key=abs)), "; ".join(map(str, axes))
            parts = ", ".join(f"{part:z.2f}" for part in way)
            words += f"; about the axis ({parts})" if len(axes) > 1 else ", about the swing's axis"
            return self._trace(Kind.RATE, rows, way @ values, axes, {"rate": words})

        calm = np.array([tamed(axis) for axis in values])
        ways = np.linalg.eigh(np.atleast_2d(np.cov(calm)))[1].T
        tries = {trace: axes[np.abs(way).argmax()] for way in ways if (trace := about(way))}
        trace = max(tries, key=lambda tried: float(tried.stretches[0].size.sum()), default=None)
        if not trace or len(axes) == 1:
            return trace
        cautions = [*_twists(trace, tries), *[_TWO_AXES] * (len(axes) == 2)]
        # A twist has a rhythm of its own, so only what keeps time with the swing counts.
        best, is_swinging = trace.stretches[0], trace.is_swinging(rows)
        time = trace.time[trace.is_swinging(trace.rows)]
        beat = np.sin(np.pi * np.interp(time, best.time, best.number))
        shares = np.array([tamed(axis) - axis.mean() for axis in values[:, is_swinging]]) @ beat
        trace = about(shares / np.linalg.norm(shares)) or trace
        return replace(trace, cautions=trace.cautions + cautions)

    def _rows(self, *columns: Column) -> tuple[Rows, Array]:
        """Those in which they all have numbers, and those numbers."""
        values = np.array([column.values[self._clock.rows] for column in columns])
        rows = np.flatnonzero(np.isfinite(values).all(axis=0))
        rows = rows[: len(rows) * (len(rows) >= FEWEST_ROWS)]
        return rows, values[:, rows]

    def _trace(
        self,
        kind: Kind,
        rows: Rows,
        values: Array,
        columns: Sequence[Column],
        read_as: dict[str, str],
    ) -> Trace | None:
        hints, ticks = self._hints, self._clock.ticks
        stretches = stretches_in(ticks[rows], values)
        is_cut = len(rows) and hints.is_cut
        if not (stretches or is_cut):
            return None
        try:
            timing = timing_of(self._clock, stretches[0].period if stretches else None, hints)
        except PeriodError as error:
            self._refusals.append(error)
            return None
        if is_cut:
            is_wanted = _is_wanted(timing.seconds[rows], hints)
            rows, values = rows[is_wanted], values[is_wanted]
            if not (stretches := stretches_in(ticks[rows], values)):
                return None
        time, unit = timing.seconds[rows], columns[0].unit
        names = ["rate"] * len(columns) if kind is Kind.RATE else read_as
        return Trace(
            kind,
            self._clock,
            rows,
            time,
            values,
            [each._replace(time=np.interp(each.time, ticks[rows], time)) for each in stretches],
            columns,
            " ".join(f"--{name} {c.number}" for name, c in zip(names, columns, strict=False)),
            {"time": timing.words} | read_as | _stand_ins(columns),
            [timing.caution] * bool(timing.caution),
            unit if unit and unit.role in (kind.value, Role.UNKNOWN) else None,
        )


def _twists(chosen: Trace, tries: dict[Trace, Column]) -> Iterator[str]:
    """`tries` have the axis that each is nearest to. A bob on a string mostly twists slowly."""
    best = chosen.stretches[0]
    for trace, axis in tries.items():
        other = trace.stretches[0]
        is_slight = np.mean(other.size) < _TWIST * np.mean(best.size)
        lasts = np.ptp(other.time) > 0.3 * np.ptp(best.time)
        if is_slight or not lasts or abs(other.period / best.period - 1) < _SAME_RHYTHM:
            continue
        is_lesser = np.mean(other.size) < np.mean(best.size) or other.period > _SLOWEST_USUAL
        if other.period < best.period or not is_lesser:
            raise InputError(
                "it turns about two axes, and either may be the swing. Choose "
                f"--rate {tries[chosen].number} (a swing of {best.period:.3g} s) or "
                f"--rate {axis.number} (a swing of {other.period:.3g} s)."
            )
        yield (
            f"a turning of {other.period:.3g} s about another axis is taken for a twist, and left "
            f"out. If that is the swing, give --rate {axis.number}."
        )


def _stand_ins(columns: Sequence[Column]) -> dict[str, str]:
    found = [f"{value:g} in {column}" for column in columns for value in column.stand_ins]
    return {"blank": f"{'; '.join(found)}: taken to mean no reading"} if found else {}


def _is_wanted(time: Array, hints: Hints) -> NDArray[np.bool_]:
    start = -math.inf if hints.start is None else hints.start
    is_wanted = (start <= time) & (time <= (math.inf if hints.end is None else hints.end))
    if not is_wanted.any():
        raise InputError(
            f"its times run from {time[0]:.6g} to {time[-1]:.6g} s. "
            "Give a --start and an --end between those."
        )
    return is_wanted


def _pivot_words(circle: Circle, unit: Unit | None, strays: int) -> str:
    digits = max(3 - math.floor(math.log10(circle.radius)), 0)
    x, y, radius = (
        f"{n:z.{digits}f}" for n in (circle.center.real, circle.center.imag, circle.radius)
    )
    way = "y downward" if circle.down.imag > 0 else "y upward"
    return (
        f"({x}, {y}) by a circle fit, with a radius of {radius}{f' {unit.name}' if unit else ''}; "
        + (way if abs(circle.down.imag) > 0.7 else "the camera is on its side")
        + f"; {strays} off the circle" * bool(strays)
    )
