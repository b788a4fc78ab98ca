"""Fits a pendulum to a signal under one hypothesis about its sensor and scale, and tests it.

The scale is the number of the sensor's units in a radian. The motion reveals it, because a wide
swing is slower than a narrow one, and less like a sine.
"""

import math
from typing import NamedTuple

import numpy as np

from glpend.measure.extract.signal import Signal
from glpend.measure.fit import gauss_newton
from glpend.measure.fit.gauss_newton import FitParameters, FitState, ScalePrior, minimize
from glpend.measure.fit.initial_guess import SwingEstimator
from glpend.measure.fit.uncertainty import phase_noise
from glpend.measure.sensors import Sensor

_VAGUE_PRIOR = (0.2, 3.0)  # an amplitude in rad and its relative error: anything up to about 30°
_LARGE_AMPLITUDE = 1.7  # rad; beyond it, a small error in the first guess loses count of the cycles
_ROUGH_TOLERANCE = 0.25  # in χ², where a choice between scales takes 9


class Hypothesis(NamedTuple):
    """A sensor and a scale that may explain a signal."""

    sensor: Sensor
    scale: float
    error: float  # relative; infinite if the scale is only where the fit starts
    words: str  # the unit, for the user
    caution: str = ""
    is_stated: bool = False  # whether the file or the user gives this unit
    magnification: float = 1.0  # a harmonic oscillator's angle, divided by the model pendulum's


def calibrate(signal: Signal, series: gauss_newton.TimeSeries, hypothesis: Hypothesis) -> FitState:
    """Fit a pendulum to a time series, with the hypothesis as the prior on its scale."""
    sensor, scale, error = hypothesis.sensor, hypothesis.scale, hypothesis.error
    series, estimator = series._replace(sensor=sensor), SwingEstimator(sensor, signal.segment)
    is_large = estimator.amplitudes(scale)[0] > _LARGE_AMPLITUDE
    prior = ScalePrior(scale, float(is_large and math.isinf(error)))
    sensor_params = float(np.median(signal.segment.middle)), 0.0, scale, (0.0,) * sensor.distortions
    params = FitParameters(estimator.first_guess(scale), *sensor_params)
    state = minimize(series, params, prior, tolerance=_ROUGH_TOLERANCE)
    if is_large and state.rms > 2 * signal.segment.noise + 0.01 * signal.segment.amplitude[0]:
        # Start again on three periods and keep doubling the span, which keeps the model in phase.
        opening = SwingEstimator(sensor, signal.segment.opening)
        params = params._replace(swing=opening.first_guess(scale))
        seconds = min(3 * opening.segment.period, series.time[-1])
        while seconds < 2 * series.time[-1]:
            rows = slice(max(np.searchsorted(series.time, seconds), 2 * len(gauss_newton.UNKNOWNS)))
            part = series._replace(time=series.time[rows], values=series.values[rows])
            params, seconds = (longer := minimize(part, params, prior)).params, 2 * seconds
        state = min(state, longer, key=misfit)
    prior = ScalePrior(scale, error)
    for _ in range(4 if error else 0):
        if math.isinf(error):  # an amplitude well above the vague prior's shows in the motion
            prior = ScalePrior(estimator.scales_for(_VAGUE_PRIOR[0])[0], _VAGUE_PRIOR[1])
            prior = prior if state.params.scale > prior.scale / 2.5 else ScalePrior(scale, 0.5)
        state = minimize(series, state.params, prior._replace(noise=phase_noise(state, True)))
        if abs(math.log(scale / (scale := state.params.scale))) < 0.05:
            break
    return state._replace(prior=prior._replace(noise=phase_noise(state, True)))


def is_doubtful(signal: Signal, state: FitState, tolerance: float) -> bool:
    """Return whether the motion speaks against the scale that a fit assumed.

    It does if freeing the scale would clearly improve the fit, and change the square of the
    amplitude by more than the fraction `tolerance`.
    """
    step, gain = state._replace(prior=ScalePrior(scale := state.params.scale, 1.0)).step()
    growth, error = step[gauss_newton.SCALE], state.free_scale_error
    is_significant = abs(growth) > 4 * error and gain > 0.1 * state.rms**2 * state.is_kept.sum()
    if is_significant and not 1 - tolerance < 1 - 2 * growth < 1 / (1 - tolerance):
        return True
    # A scale that is far out leaves a misfit that no small step mends, but the timing shows it.
    estimator = SwingEstimator(state.series.sensor, signal.segment)
    is_far = abs(math.log((likeliest := estimator.likeliest_scale()) / scale)) > 0.15
    return is_far and estimator.timing_residual(scale) > 2 * estimator.timing_residual(likeliest)


def delta_chi2(fit: FitState, rival: FitState) -> float:
    """Return how much lower χ² is for one fit than for a rival fit to the same rows."""
    # A bad fit calls many rows outliers, so each counts as a residual of six standard deviations.
    limit = 6 * max(fit.rms, rival.rms)
    own, other = (np.square(each.residuals.clip(-limit, limit)).sum() for each in (fit, rival))
    return float(other - own) / min(fit.prior.noise, rival.prior.noise) ** 2


def misfit(state: FitState) -> float:
    """Return a fit's mean absolute residual, outliers included."""
    return float(np.abs(state.residuals).mean())
