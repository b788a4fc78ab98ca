"""Chooses the span of time over which a pendulum is fitted to measurements.

A first fit, called `core`, covers only the cleanest stretch of free oscillation. The span extends
that stretch in both directions, for as long as the data follows the first fit's prediction.
"""

import math
from itertools import pairwise

import numpy as np

from glpend import limits
from glpend.errors import InputError
from glpend.measure.extract.segments import check_oscillation_limit
from glpend.measure.extract.signal import Signal
from glpend.measure.fit import gauss_newton
from glpend.measure.fit.gauss_newton import FitParameters, FitState, TimeSeries
from glpend.measure.fit.model import SwingSolution
from glpend.measure.options import FitOptions
from glpend.measure.robust_stats import mad_sigma, quantile
from glpend.measure.sensors import Sensor
from glpend.numerics import FloatArray

Span = tuple[float, float]  # a start and an end, in s

_MIN_ROWS_PER_PERIOD = 3.2
_MIN_ROWS = 12  # there are nine unknowns
_MAX_EXTENSION = 6  # quarter periods at each end, or a quarter of the segment if that is more
_RECHECKED = 3  # half cycles at each end of the segment


def segment_series(signal: Signal) -> TimeSeries:
    """Return the best segment's measurements, or raise InputError if they are too few or many."""
    segment = signal.segment
    check_oscillation_limit(segment.number[-1] / 2 / signal.sensor.order)
    step = gauss_newton.PHASE_STEP * quantile(segment.periods, 0.1) / math.tau
    series = series_between(signal, segment.time[0], segment.time[-1], signal.sensor, step)
    if segment.period < _MIN_ROWS_PER_PERIOD * np.median(np.diff(series.time)):
        raise InputError(
            "the data has about three rows in each period or fewer, so it can't be told from a "
            "faster oscillation. Record at least four."
        )
    if len(series.time) < _MIN_ROWS:
        raise InputError(
            f"the data has only {len(series.time)} rows of free oscillation, and a fit needs "
            f"{_MIN_ROWS}. Record for longer, or more rows a second."
        )
    return series


def series_between(
    signal: Signal, start: float, end: float, sensor: Sensor, step: float
) -> TimeSeries:
    """Return the measurements from `start` to `end`, timed from `start` and thinned if need be."""
    first, last = signal.time.searchsorted(start), signal.time.searchsorted(end, "right")
    rows = slice(first, last, (last - first - 1) // limits.FIT_ROWS + 1 or 1)
    return TimeSeries(sensor, signal.time[rows] - start, signal.values[rows], step)


def choose_windows(signal: Signal, core: FitState, options: FitOptions) -> tuple[Span, Span]:
    """Return the span to fit and that of the free swing, which differ only at the user's word."""
    free = _end_of_free_motion(signal, core, -1), _end_of_free_motion(signal, core, 1)
    start = free[0] if options.start is None else float(signal.time[0])
    end = free[1] if options.end is None else float(signal.time[-1])
    if options.has_window:
        check_oscillation_limit((end - start) / signal.segment.period / core.series.sensor.order)
    return (start, end), free


def shift_start(core: FitState, shift: float) -> FitParameters | None:
    """Move a fit's time 0 by `shift` s, or return None if the swing does not last till then."""
    params, direction = core.params, math.copysign(1, shift)
    motion = SwingSolution(params.swing.in_direction(direction), abs(shift), core.series.step)
    if motion.end < abs(shift):
        return None
    swing = motion.restarted_at(abs(shift)).in_direction(direction)
    return params._replace(swing=swing, offset=params.offset + params.drift * shift)


def _end_of_free_motion(signal: Signal, core: FitState, direction: int) -> float:
    """Extrapolate a fit forward (1) or backward (−1), to find where the data leaves it."""
    segment, end = signal.segment, -1 if direction > 0 else 0
    # Start inside the segment: someone may hold the bob in its outer half cycles, yet keep time.
    inward, period = min(_RECHECKED, len(segment.time) // 4), segment.periods[end]
    first, origin = float(segment.time[0]), float(segment.time[end - direction * inward])
    # The search goes by quarter periods, since a release comes at the end of one.
    quarters = direction * (signal.time - origin) / (period / 4)
    max_quarters = 2 * inward + max(_MAX_EXTENSION, segment.number[-1] / 2)
    if not len(rows := np.flatnonzero((quarters > 0) & (quarters <= max_quarters))[::direction]):
        return origin
    model = _extrapolated(core, origin - first, direction * (signal.time[rows] - origin), direction)
    residuals = np.abs(signal.values[rows] - model)
    behind = direction * (origin - first - core.series.time)
    is_near = (behind >= 0) & (behind < 2 * period)
    typical = quantile(np.abs(core.residuals[is_near if is_near.any() else slice(None)]), 0.75)
    # A fit to few rows makes its own residuals look small.
    inflation = (len(core.residuals) / (len(core.residuals) - len(gauss_newton.UNKNOWNS))) ** 1.5
    allowed = 3 * max(typical, mad_sigma(core.residuals)) * inflation
    allowed += 0.01 * segment.amplitude[end]
    edges = [0, *(np.flatnonzero(np.diff(np.ceil(quarters[rows]), append=np.inf)) + 1)]
    fits = [quantile(residuals[a:b], 0.7) <= allowed for a, b in pairwise(edges)]
    # One bad quarter period is an outlier, if the two after it are good.
    for index, is_good in enumerate(fits):
        if not is_good and fits[index + 1 : index + 3] != [True, True]:
            return float(signal.time[rows[edges[index] - 1]]) if index else origin
    return float(signal.time[rows[-1]])


def _extrapolated(core: FitState, start: float, times: FloatArray, direction: int) -> FloatArray:
    """Predict the readings at `times` s after (1) or before (−1) `start`; NaN once it stops."""
    swing = core.motion.restarted_at(start).in_direction(direction)
    motion = SwingSolution(swing, times.max(), core.series.step)
    angle, velocity = motion.state(times)
    values = core.params.response(core.series.sensor, angle, direction * velocity)
    values += core.params.offset + core.params.drift * (start + direction * times)
    return np.where(times <= motion.end, values, np.nan)
