"""Fits the small-angle period to the times at which a bob passes a gate.

A gate does not see the amplitude, but the period shortens as the swing dies down. Each trial
amplitude and decay predicts that shortening, and is weighted by its likelihood and its prior. The
result is the median of this posterior, with an error that spans 95% of it.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid

from glpend.measure.extract.passes import Passes
from glpend.measure.fit.initial_guess import period_ratio
from glpend.numerics import FloatArray

_AMPLITUDES = np.geomspace(0.02, 2, 150)  # rad
_TYPICAL_AMPLITUDE, _SPREAD = 0.16, 0.6  # a log-normal prior: 95% lie between 3° and 30°
_DECAYS = np.geomspace(0.003, 4, 120)  # the logarithm of the first amplitude over the last
# The amplitude falls as itself to a power: 0 for dry friction, 1 for linear drag, 2 for quadratic.
_POWERS = np.array([0, 0.5, 1.001, 1.5, 2])
_MAX_PASSES = 400  # more are thinned
_MIN_JITTER, _MIN_SPEED_ERROR = 2e-5, 0.01  # relative to the period and the speed
_EDGE_ANGLE = 0.01  # rad: a typical bob's radius, seen from the pivot
_EXTRAPOLATION_ERROR = 0.1  # of the last excess over the small-angle period


class PassFit(NamedTuple):
    """The pendulum that best explains the times of passes."""

    period: float  # s, at a small amplitude
    error: float
    amplitude: float  # rad, at the start
    drag: float  # 1/s, the linear drag that would take as much energy as is lost
    drag_error: float
    periods: FloatArray  # s, the fitted period at each pass


def fit_passes(passes: Passes) -> PassFit:
    """Return the small-angle period and the decay that the times of these passes imply."""
    thinned = slice(None, None, len(passes.time) // _MAX_PASSES * 2 + 1)  # keeps both directions
    cycles, time = passes.number[thinned] / 2, passes.time[thinned] - passes.time[0]
    progress, mean_period = cycles / cycles[-1], time[-1] / cycles[-1]
    powers = 1 - _POWERS[:, None, None]
    decays = (1 + np.expm1(-_DECAYS[:, None] * powers) * progress) ** (1 / powers)
    energies = decays.reshape(-1, len(time)) ** 2  # a row for each trial decay
    delays = cumulative_trapezoid(energies, cycles, initial=0)
    excesses = period_ratio(_AMPLITUDES) - 1
    # time = period × cycles + size × delay, with a size for each trial decay and amplitude.
    sizes = mean_period * excesses / (1 + excesses * delays[:, -1:] / cycles[-1])
    prior = -0.5 * (np.log(_AMPLITUDES / _TYPICAL_AMPLITUDE) / _SPREAD) ** 2 + 0 * sizes
    # A gate that is off centre is passed early in one direction, and late in the other.
    side = np.cos(math.tau * cycles) * (passes.number[thinned] % 2).any()
    design = np.column_stack([cycles, cycles**0, side, side * progress, side * progress**2])
    design = design[:, : 2 + side.any() * min(len(time) // 5, 3)]
    if (passes.blocked > 0).all():  # the speed is in proportion to the amplitude
        logs = np.log(passes.blocked[thinned]) + np.log(energies) / 2
        misfit = np.var(logs - logs @ design[:, 1:3] @ np.linalg.pinv(design[:, 1:3]), axis=1)
        prior -= len(time) / 2 * np.log(misfit + _MIN_SPEED_ERROR**2)[:, None]

    # The times may each have their own error, or else the errors may add up from pass to pass.
    jitter, data = _MIN_JITTER * mean_period, np.vstack([time, delays]).T
    differences = np.diff(np.delete(design, 1, axis=1), axis=0), np.diff(data, axis=0)
    trials = [_regress(x, y, sizes, jitter) for x, y in ((design, data), differences)]
    likelihood, periods, variances = np.array(trials).transpose(1, 0, 2, 3)
    weights = np.exp(likelihood + prior - (likelihood + prior).max())

    def estimate(values: FloatArray) -> tuple[float, float]:
        """Return a posterior median, and the error of which 1.96 reach both ends of 95%."""
        low, middle, high = np.quantile(
            values + 0 * weights, [0.025, 0.5, 0.975], weights=weights, method="inverted_cdf"
        )
        return float(middle), float(max(middle - low, high - middle)) / 1.96

    period, spread = estimate(periods)
    fitted = np.einsum("mda,da,dt->t", weights / weights.sum(), sizes, energies, optimize=True)
    noise = math.sqrt(np.average(variances, weights=weights))
    # The bob's edge meets the beam ahead of its centre, and more so as the bob slows down.
    first, last = estimate(_AMPLITUDES)[0], estimate(_AMPLITUDES * np.sqrt(energies[:, -1:]))[0]
    from_edge = _EDGE_ANGLE * (1 / last - 1 / first) * mean_period / (math.tau * cycles[-1])
    error = math.hypot(spread, noise, from_edge, _EXTRAPOLATION_ERROR * fitted[-1])
    drag, drag_error = estimate(((1 - energies[:, -1]) / delays[:, -1] / mean_period)[:, None])
    fitted += mean_period - np.trapezoid(fitted, progress)
    fitted = np.interp(passes.number / 2, cycles, fitted)
    drag_error = math.hypot(drag_error, 0.04 * drag)  # the spacing of the trial decays
    return PassFit(period, error, first, drag, drag_error, fitted)


def _regress(design: FloatArray, data: FloatArray, sizes: FloatArray, jitter: float) -> FloatArray:
    """Fit the times, less each trial delay, by linear least squares with unknown white noise.

    The first column of `data` has the times, and each other has a delay. Return the logarithm of
    the marginal likelihood, the period and its variance, each with the shape of `sizes`.
    """
    inverse, freedom = np.linalg.pinv(design), len(design) - design.shape[1]
    solved = inverse @ data
    time, *_ = residuals = (data - design @ solved).T
    cross, own = residuals[1:] @ time, (residuals[1:] ** 2).sum(axis=1)
    squares = time @ time - 2 * sizes * cross[:, None] + sizes**2 * own[:, None]
    squares = np.maximum(squares, 0) + freedom * jitter**2
    likelihood = -(freedom * np.log(squares) + np.linalg.slogdet(design.T @ design)[1]) / 2
    variances = squares / max(freedom - 2, 0.5) * (inverse[0] @ inverse[0])
    return np.array([likelihood, solved[0, 0] - sizes * solved[0, 1:, None], variances])
