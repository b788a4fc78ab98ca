"""Finds and repairs jumps in a file's times, as where a camera lost a frame and hid the gap.

After such a jump, the data runs ahead of the fit. So the residuals are in proportion to the slope
of the fitted curve, and the constant of proportionality is the error in the times.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from glpend.measure.extract.signal import Signal
from glpend.measure.fit.gauss_newton import FitState
from glpend.measure.robust_stats import mad_sigma, median
from glpend.numerics import FloatArray

_SIGNIFICANCE = 7  # standard deviations; every row is tested
_MIN_ROWS = 8  # on each side of a jump
_MIN_JUMP = 0.6  # of the time between rows


def time_repairs(signal: Signal, fit: FitState) -> Iterator[tuple[Signal, float]]:
    """Yield the signal with jumps repaired in each way that its fit suggests, and their error.

    The times on either side of a jump are compared over a whole period, which cancels an error in
    position, and over half of one. In clean data, a few rows can separate jumps close together.
    """
    rows = signal.segment.period / (median(np.diff(fit.series.time)) or math.inf)
    for width in sorted({max(round(rows * part), _MIN_ROWS) for part in (0, 0.5, 1)}):
        if repair := _without_jumps(signal, fit, width):
            yield repair


def _without_jumps(signal: Signal, fit: FitState, width: int) -> tuple[Signal, float] | None:
    """Repair the jumps that show between runs of `width` rows, and return their relative error."""
    time, step = fit.series.time, median(np.diff(fit.series.time))
    if len(time) < 4 * width:
        return None
    slope, residuals = fit.slope(time), median_filter(fit.residuals, 3)
    sums = np.cumsum(np.pad([slope * residuals, slope**2], ((0, 0), (1, 0))), axis=1)
    moments, weights = sums[:, width:] - sums[:, :-width]
    weights = np.maximum(weights, 1e-6 * weights.max())
    delays = moments / weights  # the error in the times, in each run of `width` rows
    changes = delays[width:] - delays[:-width]
    changes -= median(changes)
    errors = np.sqrt(1 / weights[width:] + 1 / weights[:-width])
    scores = np.abs(changes / errors)
    errors *= mad_sigma(scores)
    is_jump = np.abs(changes) > np.maximum(_SIGNIFICANCE * errors, _MIN_JUMP * step)
    is_jump &= np.abs(changes) < signal.segment.period / 6  # beyond this, the estimate is not valid
    is_jump &= scores == maximum_filter1d(scores, 2 * width)
    if not len(rows := np.flatnonzero(is_jump)):
        return None
    # A jump that is near a whole number of rows is taken to be exactly that.
    whole = step * np.rint(changes[rows] / step)
    is_whole = np.abs(changes[rows] - whole) < np.minimum(5 * errors[rows] + 0.1 * step, 0.3 * step)
    jumps = np.where(is_whole, whole, changes[rows])
    jump_times = signal.segment.time[0] + time[rows + width] - step / 2
    shifts = np.append(0, np.cumsum(jumps))

    def repaired(times: FloatArray) -> FloatArray:
        return np.maximum.accumulate(times + shifts[np.searchsorted(jump_times, times)])

    segments = [each._replace(time=repaired(each.time)) for each in signal.segments]
    caution = (
        f"the times jump in {len(rows)} place{'s' * (len(rows) > 1)}, first by "
        f"{1000 * jumps[0]:.3g} ms near {jump_times[0]:.1f} s. This happens where a frame is lost "
        "or repeated, and the later times are corrected for it."
    )
    cautions = [*signal.cautions, caution]
    error = float(np.linalg.norm((errors[rows] + 0.1 * step) * ~is_whole)) / time[-1]
    return replace(signal, time=repaired(signal.time), segments=segments, cautions=cautions), error
