"""Estimates the noise level for a pendulum fit's standard errors, even with correlated residuals.

An error in any parameter appears as a slow change in the swing's phase or amplitude. So only noise
close to the swing's frequency matters, and the residuals' power is measured there.
"""

import math

import numpy as np
from scipy.special import fdtrc, stdtrit

from glpend.measure.fit.gauss_newton import SCALE, FitState, r_factor_of
from glpend.measure.sensors import NONLINEAR
from glpend.numerics import FloatArray

_MODES = (8, 32)  # the minimum and the maximum number of modulations
_SLOW_MODES = 4  # the slowest of them, which show a wandering phase or amplitude
_SIGNIFICANCE = 0.005  # of the F-test for more power in the slow modes than in the others


def phase_noise(state: FitState, is_scale_free: bool) -> float:
    """Return the size of white noise that would disturb the phase as much as the residuals do."""
    # A polynomial only approximates a distortion, so finer details must not decide the scale.
    floor = 1e-3 * float(np.std(state.series.values)) * (state.series.sensor is NONLINEAR)
    carrier = state.slope(state.series.time[state.is_kept])
    return max(_noise_near(state, carrier, is_scale_free), floor)


def amplitude_noise(state: FitState, order: int = 1) -> float:
    """Return the size of white noise that would disturb the decay as much as the residuals do.

    `order` is 1 for the slope of the decay, or 2 for its curvature, which tells the losses apart.
    """
    return _noise_near(state, state.jacobian[:, SCALE], False, order)


def _noise_near(state: FitState, carrier: FloatArray, is_scale_free: bool, order: int = 1) -> float:
    """Return the size of white noise with the residuals' power near the carrier's frequency."""
    time = state.series.time[state.is_kept]
    jacobian = np.delete(state.jacobian, [] if is_scale_free else SCALE, axis=1)
    wanted = int(np.clip(2 * state.series.oscillations, *_MODES))
    count = max(min(wanted, len(time) - jacobian.shape[1]), 1)
    orders = np.arange(count) + 2 + is_scale_free  # the fit has absorbed the lower orders
    # The residuals are projected onto slow modulations of the carrier that the fit could not make.
    modes = carrier[:, None] * np.cos(np.outer(math.pi * time / time[-1], orders))
    r_factor = r_factor_of(jacobian, modes, state.residuals[state.is_kept])
    powers = r_factor[jacobian.shape[1] :, -1][:count] ** 2
    if not powers.any():
        return max(state.rms, math.ulp(np.abs(state.series.values).max()))  # never 0
    slow, fast = powers[:_SLOW_MODES], powers[_SLOW_MODES:]
    if fast.any() and fdtrc(len(slow), len(fast), slow.mean() / fast.mean()) < _SIGNIFICANCE:
        # The phase or amplitude wanders. As in a random walk, the slowest change is the largest.
        powers = slow * (orders[:_SLOW_MODES] / order) ** 2
    return math.sqrt(powers.mean()) * student_factor(len(powers))


def student_factor(freedom: int) -> float:
    """Return by how much to widen an error from few samples, so that 1.96 errors still span 95%."""
    return float(stdtrit(freedom, 0.975)) / 1.96
