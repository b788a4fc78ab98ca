"""Finds a table's time column, puts its rows in order, and converts the times to seconds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, median_filter

from glpend.errors import InputError
from glpend.measure.options import FitOptions
from glpend.measure.read.headings import UNITS, ColumnRole, Unit
from glpend.measure.read.table import MIN_ROWS, Column, Table
from glpend.numerics import FloatArray
from glpend.option_names import option

NOT_TIME = (ColumnRole.OTHER, ColumnRole.PERIOD, ColumnRole.LENGTH)  # even if they increase
_TYPICAL_PERIODS = (0.1, 30.0)  # s: from 2.5 mm to 220 m
_POSSIBLE_PERIODS = (0.07, 60.0)  # s: roughly the periods of the lengths that a scene may have
_OUTLIER_STEPS = 10  # a time that is this many steps from its neighbours is a mistake
_LATE_START = 10_000  # s; a clock that starts later than this is counted from its first row


class PeriodError(InputError):
    """A column's period suits no pendulum, though another column may still be fitted."""


class TimeAxis(NamedTuple):
    """The times of a table's rows, sorted and repaired, but still in the file's own unit."""

    column: Column | None  # None if the row numbers serve as times
    rows: NDArray[np.intp]  # the table's rows that have a time, in order of time
    ticks: FloatArray  # in the column's own unit
    remarks: tuple[str, ...] = ()  # the repairs that were made, in words for the user
    gap_error: float = 0.0  # in rows: the standard error of the gaps assumed where it stepped back

    @property
    def counts_frames(self) -> bool:
        """Whether a table's times are really frame or row numbers, and so need a frame rate."""
        if self.column is None or self.column.role is ColumnRole.FRAME:
            return _typical_step(self.ticks) >= 1
        return self.column.role is not ColumnRole.TIME and _typical_step(self.ticks) == 1


def time_columns(table: Table) -> list[Column]:
    """Return the likeliest time column of each recording in a table, if there are any."""

    def rank(column: Column) -> int:
        """Rank how likely a table's column is to hold the time, from 0 (best) to 5 (impossible)."""
        steps = np.diff(column.values[np.isfinite(column.values)])
        up, down = int((steps > 0).sum()), int((steps < 0).sum())
        is_steady = max(up, down) >= max(8 * min(up, down), MIN_ROWS // 2)
        if column.role is ColumnRole.TIME and is_steady:
            return 1 if column.is_clock else 0
        if is_steady and column.role not in NOT_TIME and up > max(0.2 * len(steps), down):
            return 3 if column.role is ColumnRole.FRAME or np.median(steps) == 1 else 2
        is_shuffled = column.role is ColumnRole.TIME and len(np.unique(steps)) > 2
        return 4 if is_shuffled else 5

    ranks = [rank(column) for column in table.columns]
    return [c for c, own in zip(table.columns, ranks, strict=True) if own == min(*ranks, 4)]


def make_time_axis(column: Column | None, length: int) -> TimeAxis:
    """Sort a table's rows by time, and repair faulty times. With no column, count the rows.

    A time far from its neighbours is dropped, and a step back moves the later times on. If over 5%
    of the rows repeat the previous time, as with a coarse clock, the repeats are spread out.
    """
    if column is None:
        return TimeAxis(None, np.arange(length), np.arange(length, dtype=float))
    rows = np.flatnonzero(np.isfinite(column.values))
    steps = np.diff(column.values[rows])
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    if min(up, down) > 0.2 * len(steps):  # the file is sorted by another column
        rows = rows[np.argsort(column.values[rows], kind="stable")]
    elif down > up:
        rows = rows[::-1]
    if len(rows) < MIN_ROWS or not (step := _typical_step(column.values[rows])):
        raise InputError(f"{column} does not hold times. Name a time column with {option('time')}.")

    is_inlier = _inliers(column.values[rows], step)
    rows, ticks = rows[is_inlier], column.values[rows[is_inlier]]
    steps = np.diff(ticks, prepend=ticks[0])
    restarts = steps < -_OUTLIER_STEPS * step
    # A misplaced row comes with a long step forward. Without one, the clock itself was set back.
    is_set_back = maximum_filter1d(steps, 2 * _OUTLIER_STEPS + 1) < step + 0.4 * (step - steps)
    restarts |= is_set_back & (steps < 0)
    ticks = ticks + np.cumsum(np.where(restarts, step - steps, 0))
    order = np.argsort(ticks, kind="stable")
    misplaced = int(((steps < 0) & ~restarts).sum() + (~is_inlier).sum())
    is_coarse = (steps == 0).mean() > 0.05
    remarks = (
        f"{misplaced} out of order" * bool(misplaced),
        "the clock steps back, so the later times are moved on" * bool(restarts.any()),
        "equal times are spread evenly" * bool(is_coarse),
    )
    ticks = _spread_repeats(ticks[order]) if is_coarse else ticks[order]
    gap_error = np.std(steps[(steps > 0) & (steps < 2 * step)]) / step * restarts.sum() ** 0.5
    return TimeAxis(column, rows[order], ticks, tuple(filter(None, remarks)), gap_error)


def to_seconds(
    axis: TimeAxis, period: float | None, options: FitOptions
) -> tuple[FloatArray, str, list[str]]:
    """Convert a table's times to seconds, and return them with a description and warnings.

    `period` is that of the motion in the column's own unit, and checks or reveals that unit.
    """
    column, frames = axis.column, axis.ticks
    if options.fps:
        if not axis.counts_frames:
            steps = np.diff(frames, prepend=frames[0])
            frames = np.cumsum(np.maximum(np.rint(steps / _typical_step(frames) - 0.1), 1)) - 1
        words = f"{column or 'the rows'}, as frames at {options.fps:g} a second"
        return frames / options.fps, words, []
    if column is None or (axis.counts_frames and not options.time_unit):
        cause = f"{column} counts frames" if column else "no column holds the time"
        raise InputError(
            f"{cause}. Give the frames or rows a second with {option('fps')}, "
            f"or name a time column with {option('time')}."
        )
    stated = column.unit if column.unit and column.unit.role is ColumnRole.TIME else None
    unit, how, cautions = options.time_unit or stated or UNITS["s"], "", []
    is_plausible = stated and period and _is_within(period, stated, _POSSIBLE_PERIODS)
    if period and not options.time_unit and not is_plausible:
        unit, how = _guess_unit(column, period), " (a guess, from the period)"
        if stated:
            cautions.append(
                f"the times were read as {unit.name}, though their heading says {stated.name}, "
                f"which would make the period {period * stated.size:.3g} s. If that is wrong, "
                f"give {option('unit')}."
            )
    if period and not _is_within(period, unit, _POSSIBLE_PERIODS):
        raise PeriodError(
            f"with the times in {unit.name}, the period is {period * unit.size:.3g} s, which no "
            f"pendulum has. Give another {option('unit')}."
        )
    is_late = column.is_clock or abs(float(axis.ticks[0])) * unit.size > _LATE_START
    words = f"{column}, in {unit.name}{how}" + ", counted from the first row" * is_late
    seconds = (axis.ticks - is_late * axis.ticks[0]) * unit.size
    return seconds, "; ".join([words, *axis.remarks]), cautions


def _guess_unit(column: Column, period: float) -> Unit:
    """Return the first common unit that makes `period` a pendulum's, or raise PeriodError."""
    for name in ("s", "ms", "µs", "ns", "days"):
        if _is_within(period, UNITS[name], _TYPICAL_PERIODS):
            return UNITS[name]
    raise PeriodError(
        f"the period is {period:.3g} in the unit of {column}, which suits no common unit. Give "
        f"{option('unit')} as s, ms, us or min, or the rows a second with {option('fps')}."
    )


def _is_within(period: float, unit: Unit, periods: tuple[float, float]) -> bool:
    """Return whether a period in the given unit lies within a range of periods in seconds."""
    return periods[0] <= period * unit.size <= periods[1]


def _typical_step(ticks: FloatArray) -> float:
    """Return the median of the positive steps between times, or 0 if there are none."""
    steps = np.diff(ticks)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def _inliers(ticks: FloatArray, step: float) -> NDArray[np.bool_]:
    """Return a mask that is false for each timestamp that lies many steps from its neighbours."""
    # Increasing times equal their running median, even across gaps.
    running_median: FloatArray = median_filter(ticks, 5, mode="nearest")
    is_inlier = np.abs(ticks - running_median) <= _OUTLIER_STEPS * step
    # The median is unreliable at the ends, so the outer three times are compared with the fourth.
    for end, inner in ((0, 3), (1, 3), (2, 3), (-1, -4), (-2, -4), (-3, -4)):
        is_inlier[end] = abs(ticks[end] - ticks[inner]) <= 10 * _OUTLIER_STEPS * step
    is_inlier[0] &= ticks[0] <= ticks[3]
    is_inlier[-1] &= ticks[-1] >= ticks[-4]
    return is_inlier


def _spread_repeats(ticks: FloatArray) -> FloatArray:
    """Spread out each run of equal timestamps, as from a coarse clock or a logger's bursts."""
    values, firsts, counts = np.unique(ticks, return_index=True, return_counts=True)
    middles, rows = firsts + (counts - 1) / 2, np.arange(len(ticks))
    if len(values) < 4:
        return ticks
    values, middles = values[1:-1], middles[1:-1]  # the first and last may be cut short
    line = np.polynomial.Polynomial.fit(middles, values, 1)
    residuals = values - line(middles)
    is_even = np.abs(residuals).max() <= max(1.5 * (line(1) - line(0)), 0.6 * _typical_step(values))
    spread = line(rows) + (0 if is_even else np.interp(rows, middles, residuals))
    return np.sort(spread)  # rounding may swap neighbours
