"""Divides a sampled oscillation, of any unit and offset, into half cycles between its extremes."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.interpolate import CubicSpline

from glpend.measure.robust_stats import mad_sigma, median, quantile, winsorised
from glpend.numerics import FloatArray

_KNOTS = 20  # the minimum in a period, where rows are averaged into knots
_SUBDIVISIONS = np.arange(4) / 4  # where the spline is evaluated between two knots
_PROMINENCE = 6  # how far apart extremes must be, in standard deviations of the noise


class HalfCycles(NamedTuple):
    """An oscillation's half cycles, from one extreme to the next, with an entry for each."""

    time: FloatArray  # when the signal is halfway between the two extremes
    duration: FloatArray
    amplitude: FloatArray  # half of the change between the extremes, with its sign
    middle: FloatArray  # the mean of the extremes
    knots: NDArray[np.intp]  # the number of earlier knots, which tells missing data from a pause
    spacing: float  # the typical time between knots
    noise: float  # the standard deviation of the knots' values


def dominant_period(time: FloatArray, values: FloatArray) -> float | None:
    """Estimate a series' period from its spectrum. Return None if no peak is above the noise."""
    values = winsorised(values)
    length = fft.next_fast_len(len(values) * (4 if len(values) < 100_000 else 1), real=True)
    power = np.abs(fft.rfft(values - values.mean(), length)) ** 2
    # The weight keeps a long pause, or a drift, from passing for the oscillation.
    weighted = power * np.arange(len(power))
    weighted[: math.ceil(length / len(values))] = 0
    peak = int(weighted.argmax())
    if not power[peak] > (2.2 * math.log(len(values)) + 6) * median(power):
        return None
    steps = np.diff(time)
    return length / peak * float(steps[steps <= 5 * quantile(steps, 0.75)].mean()) or None


def find_half_cycles(time: FloatArray, values: FloatArray, period: float) -> HalfCycles | None:
    """Divide an oscillation of roughly this period at the extremes of a spline through it."""
    time, values = _knots(*_despike(time, values, period), period)
    if len(time) < 3:
        return None
    noise = mad_sigma(_deviations(time, values, period)) / math.sqrt(1.5)
    spacing, extent = median(np.diff(time)), float(np.ptp(winsorised(values)))
    fine = np.append(time[:-1, None] + np.diff(time)[:, None] * _SUBDIVISIONS, time[-1])
    margin = 0.3 * np.ptp(values)
    curve = np.clip(CubicSpline(time, values)(fine), values.min() - margin, values.max() + margin)
    ends = _extremes(curve, min(max(_PROMINENCE * noise, 0.004 * extent), 0.4 * extent))

    middles, amplitudes = (curve[ends[1:]] + curve[ends[:-1]]) / 2, np.diff(curve[ends]) / 2
    # A sensor that distorts the swing shows its lowest point to one side of the middle.
    halftime = np.interp((fine[ends[1:]] + fine[ends[:-1]]) / 2, fine, curve)
    halfway = (halftime - middles) / (np.abs(amplitudes) + 1e-300)
    bias = median(halfway) if abs(median(halfway)) > 2 * mad_sigma(np.diff(halfway[::2])) else 0
    times = np.empty(len(amplitudes))
    for index, (first, last) in enumerate(pairwise(ends)):
        progress = (curve[first : last + 1] - middles[index]) / amplitudes[index]
        progress -= bias * np.sign(amplitudes[index])
        times[index] = np.interp(0, np.maximum.accumulate(progress), fine[first : last + 1])
    knots = np.searchsorted(time, times)
    return HalfCycles(times, np.diff(fine[ends]), amplitudes, middles, knots, spacing, noise)


def _deviations(time: FloatArray, values: FloatArray, period: float) -> FloatArray:
    """Return each inner sample's deviation from the sinusoid through its two neighbours."""
    before, after = np.diff(time)[:-1], np.diff(time)[1:]
    both = before + after
    fraction = np.divide(before, both, out=np.full(len(after), 0.5), where=both > 0)
    chord = values[:-2] + fraction * (values[2:] - values[:-2])
    bulge = 1 - np.cos(np.minimum(math.tau / period * np.sqrt(before * after), math.pi))
    return np.asarray(values[1:-1] - chord - bulge * (values[1:-1] - median(values)))


def _despike(time: FloatArray, values: FloatArray, period: float) -> tuple[FloatArray, FloatArray]:
    """Return the times and values of a series without its isolated spikes."""
    phase_step = math.tau * median(np.diff(time)) / period
    threshold = (0.03 + phase_step**2 / 6) * float(np.ptp(winsorised(values)))
    for _ in range(6):  # each pass removes the ends of a run of spikes
        deviations = np.abs(np.pad(_deviations(time, values, period), 1))
        is_spike = deviations > max(threshold, 8 * mad_sigma(deviations))
        is_spike &= deviations >= np.maximum(np.roll(deviations, 1), np.roll(deviations, -1))
        is_spike[1:-1] &= time[2:] - time[:-2] < max(0.4, phase_step / 2) * period
        if not is_spike.any() or (~is_spike).sum() < 6:
            break
        time, values = time[~is_spike], values[~is_spike]
    return time, values


def _knots(time: FloatArray, values: FloatArray, period: float) -> tuple[FloatArray, FloatArray]:
    """Average a time series in small groups that span no gap, as the knots of a spline."""
    steps, rows, interval = np.diff(time, prepend=-np.inf), np.arange(len(time)), period / _KNOTS
    rows_per_knot = max(int(np.median(np.searchsorted(time, time + interval) - rows)) - 1, 1)
    firsts = np.flatnonzero((rows % rows_per_knot == 0) | (steps > interval))
    firsts = firsts[np.diff(time[firsts], prepend=-np.inf) > 1e-4 * period]
    counts = np.diff(firsts, append=len(time))
    mean_times = time[0] + np.add.reduceat(time - time[0], firsts) / counts
    return mean_times, np.add.reduceat(values, firsts) / counts


def _extremes(curve: FloatArray, prominence: float) -> NDArray[np.intp]:
    """Return the indices of alternating maxima and minima that differ by over `prominence`."""
    slopes = np.sign(np.diff(curve))
    turning_points = [*(np.flatnonzero(slopes[1:] != slopes[:-1]) + 1).tolist(), len(curve) - 1]
    extremes, direction, high, low = [], 0, 0, 0
    for index in turning_points:
        high = index if curve[index] >= curve[high] else high
        low = index if curve[index] <= curve[low] else low
        if direction >= 0 and curve[high] - curve[index] > prominence:
            extremes.append(high)
            direction, low = -1, index
        elif direction <= 0 and curve[index] - curve[low] > prominence:
            extremes.append(low)
            direction, high = 1, index
    return np.array([*extremes, high if direction > 0 else low], dtype=np.intp)
