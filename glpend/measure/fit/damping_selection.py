"""Selects the kinds of damping that the data supports, and computes the quality factor Q."""

import math
from itertools import combinations

import numpy as np

from glpend.measure.fit.gauss_newton import FitState
from glpend.measure.fit.model import LOSSES
from glpend.measure.result import Loss

_DELTA_CHI2 = 9  # the fall in χ² for which a kind of loss is kept: three standard errors
_SPEED_POWERS = {"linear": 2, "quadratic": 3, "dry": 1}  # each loss's power goes as speed to this


def select_losses(state: FitState, noise: float) -> tuple[tuple[str, ...], set[str]]:
    """Choose the fewest kinds of damping that explain a decay, given the noise in the data.

    Also return the essential ones, without which no combination fits as well.
    """
    subsets = [subset for count in range(4) for subset in combinations(LOSSES, count)]
    gains = {subset: state.step(subset)[1] / noise**2 for subset in subsets}
    best = max(subsets, key=lambda subset: gains[subset] - _DELTA_CHI2 * len(subset))
    without = {name: gains[tuple(other for other in LOSSES if other != name)] for name in best}
    return best, {name for name in best if gains[LOSSES] - without[name] > _DELTA_CHI2}


def losses_and_quality(
    state: FitState, noise: float, supported: set[str], magnification: float
) -> tuple[dict[str, Loss], float | None, float | None]:
    """Return each kind of damping, and the quality factor Q with its error if there is any.

    `magnification` is the real oscillator's angle divided by the model's.
    """
    swing, series = state.params.swing, state.series
    speeds = np.abs(state.motion.angle(np.arange(0, series.time[-1], series.step), 1))
    # A weight is the linear drag that would take as much energy as one unit of that loss.
    weights = {name: (speeds**n).sum() / (speeds**2).sum() for name, n in _SPEED_POWERS.items()}
    drag = float(np.dot([weights.get(name, 0.0) for name in swing._fields], swing))
    losses = {}
    for name in LOSSES:
        value, error = getattr(swing, name), noise * state.error_of(**{name: 1})
        fraction = float(weights[name] * value / (drag or 1))
        size = magnification ** (2 - _SPEED_POWERS[name])
        is_supported = name in supported and value > 2 * error
        losses[name] = Loss(size * value, size * error, fraction, is_supported)
    if not drag:
        return losses, None, None
    quality = math.sqrt(swing.gravity) / drag
    return losses, quality, quality * noise * state.error_of(**weights) / drag
