"""Finds the times at which a bob passes a photogate or a light sensor.

A file may list the times themselves, or the periods, or it may sample a signal that has a pulse at
each pass. The bob usually passes twice in each period.
"""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glpend import limits
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.time_axis import TimeAxis
from glpend.measure.read.headings import SPEED, ColumnRole
from glpend.measure.read.table import Column
from glpend.measure.robust_stats import mad_sigma, median, quantile
from glpend.numerics import FloatArray

_MIN_PASSES, _MAX_EVENTS = 5, 8 * limits.FIT_PERIODS[1]
_TOLERANCE, _MAX_MISSED = 0.04, 10  # periods: in the time of a pass, and between two passes
_TIMES = (ColumnRole.TIME, ColumnRole.UNKNOWN, ColumnRole.LIGHT)
_BLOCKED = re.compile(r"(?i)block|bloq|dark|dunkel|durat|width|transit")


class Passes(NamedTuple):
    """The times at which a bob passed a gate, counted as if it does so twice in each period."""

    time: FloatArray  # s, once converted
    blocked: FloatArray  # for how long the gate was blocked, in any unit; 0 if that is unknown
    read_as: dict[str, str]
    number: FloatArray = np.zeros(0)  # half periods since the first pass
    is_period: bool = False  # whether the file lists periods, and not times
    cautions: tuple[str, ...] = ()


def find_passes(builder: SignalBuilder, only: Column | None = None) -> list[Passes | None]:
    """Return the passes in a table's columns of pulses, or in `only` one, or else in a list."""
    table, gate = builder.columns, builder.options.gate
    if builder.options.named_motions and not gate:
        return []
    named = [table.named(gate, "gate")] if gate else []
    columns = [c for c in named or table.having(*ColumnRole) if only in (None, c)]
    found = [_from_pulses(builder, column) for column in columns]
    return found if only or any(found) else [_from_list(builder, named or table.table.columns)]


def _from_pulses(builder: SignalBuilder, column: Column) -> Passes | None:
    """Return the centres of a column's pulses, or None unless it rests between regular pulses."""
    axis, (rows, (values,)) = builder.columns.time_axis(column), builder.complete_rows(column)
    if not len(ticks := axis.ticks[rows]):
        return None
    # A gate may log only its changes, so each value is held until the next row.
    steps = np.diff(ticks, append=ticks[-1])
    clock = np.cumsum(np.minimum(steps, 3 * quantile(steps, 0.9)))  # without any gaps in the log
    held = values[np.searchsorted(clock, np.linspace(0, clock[-1], 9999))]
    ends = np.partition(values, [3, -4])[[3, -4]]
    sign = math.copysign(1, ends.mean() - median(held))
    rest = quantile(sign * held, 0.3)
    if not rest - quantile(sign * held, 0.02) < 0.08 * (height := (sign * ends).max() - rest):
        return None
    excess = np.maximum((sign * values - rest) / height - 0.1, 0)
    starts = np.flatnonzero((excess[1:] > 0) & (excess[:-1] == 0)) + 1
    if not _MIN_PASSES < len(starts) < _MAX_EVENTS:
        return None
    middles, peaks = ticks - ticks[0] + steps / 2, np.maximum.reduceat(excess, starts)
    area, moment = np.add.reduceat([excess * steps, excess * steps * middles], starts, axis=1)
    is_pulse = (peaks > 0.1) & (area > 0) & ((starts < starts[-1]) | (excess[-1] == 0))
    # Short pulses of one height come as the bob crosses the beam, so their area shows its speed.
    is_crossing = quantile(peaks[is_pulse], 0.1) > 0.75 and area.sum() < 0.2 * np.ptp(ticks)
    centres, blocked = ticks[0] + moment[is_pulse] / area[is_pulse], area[is_pulse]
    read_as = {"gate": f"the pulses in {column}"}
    return _counted(builder, axis, Passes(centres, blocked * is_crossing, read_as))


def _from_list(builder: SignalBuilder, columns: list[Column]) -> Passes | None:
    """Return the passes in a table that lists their times or the periods, or None for any other."""
    times = periods = None
    blocked, has_readings = np.zeros(len(columns[0].values)), False
    for column in columns if len(blocked) < _MAX_EVENTS else ():
        steps = np.diff(values := column.values[np.isfinite(column.values)])
        if len(values) < _MIN_PASSES or (median(steps) == 1 and (steps % 1 == 0).all()):
            continue  # it counts the passes
        is_steady = mad_sigma(values - median(values)) < 0.03 * median(values)
        if _BLOCKED.search(column.name):
            blocked = np.nan_to_num(column.values)
        elif re.search(SPEED, column.name.lower()) and values.min() > 0:
            blocked = np.nan_to_num(1 / column.values)
        elif column.role is ColumnRole.PERIOD or (re.match(r"T\b", column.name) and is_steady):
            periods = periods or column
        elif column.role in _TIMES and not times and quantile(steps, 0.1) > 0:
            times = column
        elif column.role in _TIMES and is_steady and steps.any() and not times:
            periods = periods or column
        elif ColumnRole.TIME not in (column.role, column.unit and column.unit.role):
            has_readings |= not is_steady
    if periods:
        return _from_periods(builder, periods, times, blocked)
    if not times or has_readings:
        return None
    rows = np.flatnonzero(np.isfinite(times.values))
    ticks, blocked, gaps = times.values[rows], blocked[rows], np.diff(times.values[rows])
    if np.ptp(gaps) <= 1e-5 * median(gaps) and not builder.options.gate:
        return None  # only a sampling clock ticks so evenly
    axis, halves = TimeAxis(times, rows, np.sort(ticks)), [median(gaps[0::2]), median(gaps[1::2])]
    if min(halves) < 0.15 * max(halves):  # the beam's breaking and clearing are both listed
        first = int(np.argmin(halves))
        ticks, blocked = (ticks[:-1] + gaps / 2)[first::2], gaps[first::2]
    return _counted(builder, axis, Passes(ticks, blocked, {"gate": str(times)}))


def _from_periods(
    builder: SignalBuilder, column: Column, times: Column | None, blocked: FloatArray
) -> Passes | None:
    """Add up a column of periods into the times of passes, leaving out any that are far off."""
    period, halves = np.nanmedian(column.values), 2.0  # the half periods from row to row
    rows = np.flatnonzero(np.abs(column.values / (period or 1) - 1) < 0.15)
    if times and (step := median(np.diff(times.values[rows]))) > 0 < period:
        unit = 1000.0 ** round(math.log(step / period, 1000))  # the two columns' units may differ
        halves = max(round(2 * step / unit / period), 1)
    if len(rows) < max(_MIN_PASSES, 0.7 * np.isfinite(column.values).sum()) or period <= 0:
        return None
    number, periods = np.arange(len(rows), dtype=float) * halves, column.values[rows]
    # Periods that are timed at every pass overlap, so each direction is added up by itself.
    ticks, sides = np.zeros(len(rows)), 2 if halves == 1 else 1
    for side in range(sides):
        ticks[side::sides] = (np.cumsum(periods[side::sides]) * halves * sides + side * period) / 2
    axis = TimeAxis(replace(column, role=ColumnRole.TIME), rows, np.sort(ticks))
    read_as = {"gate": f"the periods in {column}"}
    number /= 2 if re.search(r"(?i)half|halb|semi|demi|/ ?2\b", column.name) else 1
    return _in_seconds(builder, axis, Passes(ticks, blocked[rows], read_as, number, True))


def _counted(builder: SignalBuilder, axis: TimeAxis, events: Passes) -> Passes | None:
    """Number the passes in the longest regular run of events, skipping stray and missed ones."""
    ticks, best = events.time, dict[int, int]()
    periods, first = ticks[2:] - ticks[:-2], 0
    typical = median(periods)
    while first + 3 < len(ticks):
        period, members, latest = periods[first], {first: 0, first + 1: 1}, [first, first + 1]
        is_seed = abs(periods[first + 1] - period) < _TOLERANCE * period and period < 1.3 * typical
        for index in range(first + 2, len(ticks) if is_seed else 0):
            if ticks[index] - ticks[max(latest)] > _MAX_MISSED * period:
                break
            for side, last in enumerate(latest):  # the latest pass in each direction
                count = round(cycles := (ticks[index] - ticks[last]) / period)
                number = members[last] + 2 * count
                if abs(cycles - count) < _TOLERANCE and number > members[max(latest)]:
                    members[index], latest[side] = number, index
                    period += 0.2 * (cycles / count - 1) * period
                    break
        best, first = max(best, members, key=len), max(members)
    if len(best) < max(_MIN_PASSES, 0.3 * len(ticks), 0.5 * max(best.values(), default=0)):
        return None
    kept, number = np.array(list(best.items())).T
    strays = len(ticks) - len(kept)
    words = events.read_as["gate"] + f", less {strays:,} out of step" * bool(strays)
    counted = Passes(ticks[kept], events.blocked[kept], {"gate": words}, number * 1.0)
    return _in_seconds(builder, axis, counted)


def _in_seconds(builder: SignalBuilder, axis: TimeAxis, passes: Passes) -> Passes | None:
    """Convert the times of passes to seconds. Return None if no pendulum has such a period."""
    period = 2 * np.ptp(passes.time) / passes.number[-1]
    if not (clock := builder.in_seconds(axis, passes.time, period)):
        return None
    time, inside, source, cautions = clock
    number, read_as = passes.number[inside] - passes.number[inside[0]], source | passes.read_as
    return Passes(time, passes.blocked[inside], read_as, number, passes.is_period, tuple(cautions))
