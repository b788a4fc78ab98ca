"""Estimates a pendulum's parameters from the times and amplitudes of its half cycles.

The estimate starts a least-squares fit, and must stay in phase over hundreds of oscillations. So it
uses the exact period at each amplitude, from the complete elliptic integral.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.ndimage import median_filter
from scipy.optimize import nnls
from scipy.special import ellipe, ellipk

from glpend.measure.extract.segments import Segment
from glpend.measure.fit.model import SwingParameters
from glpend.measure.robust_stats import column_norms, weighted_line_fit
from glpend.measure.sensors import GYROSCOPE, RADIAL, Sensor
from glpend.numerics import FloatArray
from glpend.scene.schema import Settings

MAX_AMPLITUDE = 3.1  # rad
_AMPLITUDES = np.linspace(0, MAX_AMPLITUDE, 2000)  # rad, for a look-up table
_TRIAL_AMPLITUDES = np.sqrt(np.geomspace(0.01, 8, 60))  # rad


def period_ratio(amplitudes: FloatArray) -> FloatArray:
    """Return a pendulum's period at each amplitude in rad, divided by its small-angle period."""
    return np.asarray(2 / math.pi * ellipk(np.sin(amplitudes / 2) ** 2))


def equivalent_length(period: float) -> float:
    """Return the length in m of the simple pendulum with this period in s, at the default g."""
    return Settings().gravity * (period / math.tau) ** 2


@cache
def _peak_responses(sensor: Sensor) -> tuple[FloatArray, FloatArray]:
    """Tabulate a sensor's peak response against the amplitude, for swings with a period of 1 s.

    Return the nth roots of the peaks, for a sensor of order n, and the amplitudes in rad.
    """
    frequency, zero = math.tau * period_ratio(_AMPLITUDES), 0 * _AMPLITUDES
    extremes = np.array([[_AMPLITUDES, zero], [zero, 2 * np.sin(_AMPLITUDES / 2) * frequency]])
    peaks = np.max([np.abs(sensor.response(a, v, frequency**2)) for a, v in extremes], axis=0)
    rising = slice(peaks.argmax() + 1)
    return peaks[rising] ** (1 / sensor.order), _AMPLITUDES[rising]


class SwingEstimator:
    """Estimates a pendulum and the sensor's scale from the times and sizes of half cycles."""

    def __init__(self, sensor: Sensor, segment: Segment) -> None:
        self._sensor, self._start, self._table = sensor, segment.time[0], _peak_responses(sensor)
        self.segment = segment.passes(sensor is RADIAL) if sensor.order == 2 else segment
        self._peaks = self.segment.amplitude ** (1 / sensor.order)
        self._peaks *= self.segment.periods if sensor is GYROSCOPE else 1

    def amplitudes(self, scale: float | FloatArray) -> FloatArray:
        """Return the amplitude in rad in each observed half cycle, for one or more scales."""
        return np.interp(self._peaks / scale, *self._table)

    def is_possible(self, scale: float) -> bool:
        """Return whether a pendulum can swing widely enough to give the readings at this scale."""
        return bool(self._peaks[0] / scale < self._table[0][-1])

    def scales_for(self, *amplitudes: float) -> list[float]:
        """Return the sensor's scale for each supposed starting amplitude in rad."""
        return list(map(float, self._peaks[0] / np.interp(amplitudes, *self._table[::-1])))

    def likeliest_scale(self) -> float:
        """Return the trial scale that best explains how the period shortens as the swing decays."""
        scales = self.scales_for(*_TRIAL_AMPLITUDES)
        costs = np.array([cost for *_, cost in self._fit_phase(self._all_amplitudes(*scales))])
        is_as_good = costs <= costs.min() * (1 + 4 / len(self.segment.time))
        return scales[int(is_as_good.argmax())]

    def timing_residual(self, scale: float) -> float:
        """Return the weighted squared error in the half cycles' times that a scale predicts."""
        return next(self._fit_phase(self._all_amplitudes(scale)))[2]

    def first_guess(self, scale: float) -> SwingParameters:
        """Estimate the frequency, the damping, and the state at the segment's first time."""
        (amplitudes,) = rows = self._all_amplitudes(scale)
        start, frequency, _ = next(self._fit_phase(rows))

        # Fit the energy's decay to each kind of loss in a half cycle, in units of frequency².
        between = (amplitudes[1:] + amplitudes[:-1]) / 2
        m = np.sin(between / 2) ** 2
        by_linear = 8 * (ellipe(m) - (1 - m) * ellipk(m))
        by_quadratic = 4 * (np.sin(between) - between * np.cos(between))
        lost = np.pad(np.cumsum([by_linear, by_quadratic, 2 * between], axis=1), ((0, 0), (1, 0)))
        weights = 1 / (np.sin(amplitudes / 2) + 0.02 * np.sin(amplitudes[0] / 2))
        design = np.column_stack([np.ones(len(amplitudes)), -lost.T]) * weights[:, None]
        norms = column_norms(design)
        heights = 2 * np.sin(amplitudes / 2) ** 2  # 1 − cos, but exact at a tiny amplitude
        solved = nnls(design / norms, heights * weights, maxiter=1000)[0] / norms
        energy, linear, quadratic, dry = solved.tolist()

        # sin(θ/2) is very nearly a sinusoid, whose amplitude is set by the energy.
        peak = min(math.sqrt(energy / 2), math.sin(MAX_AMPLITUDE / 2))
        peak *= 1 if self.segment.rises else -1
        phase = math.tau * (self._start - start) / self.segment.periods[0]
        phase -= math.pi / 2 * (self._sensor is GYROSCOPE)
        angle = 2 * math.asin(peak * math.sin(phase))
        velocity = 2 * frequency * peak * math.cos(phase)
        losses = linear * frequency, quadratic, dry * frequency**2
        return SwingParameters(angle, velocity, frequency**2, *losses)

    def _all_amplitudes(self, *scales: float) -> FloatArray:
        """Return smoothed amplitudes in rad, of shape (scales, half cycles), with gaps filled."""
        observed = self.segment.number
        # The running median removes outliers.
        smooth = median_filter(self.amplitudes(np.array(scales)[:, None]), (1, 5), mode="nearest")
        return np.array([np.interp(np.arange(observed[-1] + 1), observed, row) for row in smooth])

    def _fit_phase(self, amplitudes: FloatArray) -> Iterator[tuple[float, float, float]]:
        """Fit a straight line to the measured times of a swing's half cycles, against their phase.

        The phase is predicted from the amplitudes, as a wider swing takes longer. `amplitudes` is
        in rad, with shape (trials, half cycles). For each trial, yield the time of phase 0, the
        small-angle angular frequency, and the weighted sum of squared residuals.
        """
        advances = math.pi * period_ratio((amplitudes[:, 1:] + amplitudes[:, :-1]) / 2)
        time, weights = self.segment.time, self.segment.amplitude**2
        for phases in np.cumsum(np.insert(advances, 0, 0, axis=1), axis=1)[:, self.segment.number]:
            start, slope = weighted_line_fit(phases, time, weights)
            yield start, 1 / slope, float((time - start - slope * phases) ** 2 @ weights)
