"""The part of a trace to fit: its best stretch, and as far each way as the model holds."""

import math
from typing import NamedTuple

import numpy as np

from glpend import limits
from glpend.errors import InputError
from glpend.measure.hints import Hints
from glpend.measure.solver import STEP, Series, State, Trial, signal
from glpend.measure.traces import Kind, Trace
from glpend.physics.free_swing import Motion

_MOST_ROWS = 200_000
_FEWEST_A_SWING = 3.2  # rows
_FEWEST_ROWS = 12  # there are nine unknowns
_QUARTERS = 6  # that may be added at each end, or else a quarter of the stretch


class Span(NamedTuple):
    start: float
    end: float


def core_of(trace: Trace) -> Series:
    stretch = trace.stretches[0]
    if (swings := stretch.number[-1] / 2) > limits.SWINGS[1]:
        raise InputError(
            f"it has {swings:,.0f} swings, and the limit is {limits.SWINGS[1]:,}. "
            "Choose a part with --start and --end."
        )
    step = STEP * float(np.percentile(stretch.periods, 10)) / math.tau
    series = series_in(trace, trace.kind, Span(*stretch.time[[0, -1]]), step)
    if stretch.period < _FEWEST_A_SWING * np.median(np.diff(series.time)):
        raise InputError(
            "it has about three rows a swing or fewer, which can't be told from a quicker swing. "
            "Record at least four."
        )
    if len(series.time) < _FEWEST_ROWS:
        raise InputError(
            f"it has only {len(series.time)} rows of free swinging, and a fit needs "
            f"{_FEWEST_ROWS}. Record more swings, or more rows a second."
        )
    return series


def series_in(trace: Trace, kind: Kind, span: Span, step: float) -> Series:
    first, last = (
        np.searchsorted(trace.time, span.start),
        trace.time.searchsorted(span.end, "right"),
    )
    rows = slice(first, last, (last - first - 1) // _MOST_ROWS + 1 or 1)
    return Series(kind, trace.time[rows] - span.start, trace.values[rows], step)


def widened(trace: Trace, core: State, hints: Hints) -> tuple[Span, Span]:
    """The span to fit, and the one in which it swings freely. Only flags make them differ."""
    stretch, trial = trace.stretches[0], core.trial
    (first, last), periods = stretch.time[[0, -1]].tolist(), stretch.periods
    quarters = max(_QUARTERS, stretch.number[-1] // 2)

    def reach(origin: float, way: int, quarter: float) -> float:
        """By quarter swings, since a release is at the end of one."""
        steps = way * (trace.time - origin) / quarter
        rows = np.flatnonzero((steps > 0) & (steps <= quarters))[::way]
        if not len(rows):
            return origin
        time = trace.time[rows] - first
        motion = Motion(
            trial.swing if way > 0 else trial.swing.reversed(), abs(time[-1]), core.series.step
        )
        model = signal(core.series.kind, motion, way * time) * (
            way if core.series.kind is Kind.RATE else 1
        )
        misses = np.abs(
            trace.values[rows] - trial.scale * model - trial.offset - trial.drift * time
        )
        is_near = np.abs(core.series.time + first - origin) < 8 * quarter
        usual = np.abs(core.residuals[is_near if is_near.any() else slice(None)])
        allowed = 3 * max(np.percentile(usual, 75), core.rms) + 0.01 * stretch.size[-(way > 0)]
        ends = np.flatnonzero(np.diff(np.ceil(steps[rows]), append=np.inf)) + 1
        for begin, end in zip([0, *ends], ends, strict=False):
            if np.percentile(misses[begin:end], 70) > allowed or abs(time[end - 1]) > motion.end:
                return float(trace.time[rows[begin - 1]]) if begin else origin
        return float(trace.time[rows[-1]])

    free = Span(reach(first, -1, periods[0] / 4), reach(last, 1, periods[-1] / 4))
    start = free.start if hints.start is None else float(trace.time[0])
    return Span(start, free.end if hints.end is None else float(trace.time[-1])), free


def from_earlier(core: State, seconds: float) -> Trial:
    """The same motion, started that much earlier."""
    trial = core.trial
    past = Motion(trial.swing.reversed(), seconds, core.series.step)
    if not past.is_sound:
        raise InputError(
            "it does not swing freely as early as --start. Give a later one, or leave it out."
        )
    swing = trial.swing._replace(
        angle=float(past.angle(seconds)), velocity=-float(past.angle(seconds, 1))
    )
    return trial._replace(swing=swing, offset=trial.offset - trial.drift * seconds)
