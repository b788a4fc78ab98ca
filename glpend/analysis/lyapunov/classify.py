"""Judges from a Lyapunov spectrum whether a motion is chaotic, and estimates its dimension."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glpend.numerics import FloatArray
from glpend.option_names import option
from glpend.physics.forcing import Forcing
from glpend.run.accuracy import Check

_SIGMAS = 3  # an exponent has a definite sign if it is this many standard errors from 0
# A run may stop at the first relative error of the largest exponent, and must reach the second.
_TARGET_ERROR, _MAX_ERROR = 0.02, 0.05
# These two are fractions of the pendulum's characteristic angular frequency.
_SMALL_EXPONENT = 0.05  # the error of a smaller exponent is measured against this
_WEAKEST_CHAOS = 0.03  # a run must rule out an exponent of this size to call the motion regular
# The end of a run is calm if it has under this fraction of the growth that the mean predicts, and
# the prediction is for more than this many e-folds.
_CALM_FRACTION, _MIN_E_FOLDS = 0.1, 8


class ExponentEstimate(NamedTuple):
    """The Lyapunov exponents from one run, with their standard errors, all in 1/s."""

    exponents: FloatArray  # largest first
    errors: FloatArray
    blocks: FloatArray  # the largest exponent, measured over each equal part of the time
    time: float  # s, over which the exponents are averaged


class ChaosVerdict(NamedTuple):
    """The conclusion on whether a motion is chaotic, with sentences that explain it."""

    chaotic: bool | None  # None if the run cannot tell
    summary: tuple[str, ...]
    cautions: tuple[str, ...]
    is_precise: bool  # whether a run with no given duration may stop here


def classify_motion(
    estimate: ExponentEstimate, forcing: Forcing, frequency: float, is_at_rest: bool
) -> ChaosVerdict:
    """Decide whether the largest Lyapunov exponent shows chaos, and whether it has converged.

    `frequency` is the pendulum's characteristic angular frequency, in rad/s. `is_at_rest` is
    whether the run ends at rest.
    """
    largest, error = float(estimate.exponents[0]), float(estimate.errors[0])
    relative_error, margin = error / max(abs(largest), _SMALL_EXPONENT * frequency), _SIGMAS * error
    chaotic: bool | None = False
    is_uncertain = relative_error > _MAX_ERROR
    problem = f"the largest exponent is uncertain by {relative_error:.0%}" if is_uncertain else ""
    if largest > margin and is_at_rest and estimate.blocks[-1] > largest / 2:
        words = "The motion is not chaotic: the pendulum is at rest in an unstable equilibrium."
    elif _has_calmed(estimate):
        chaotic, problem = None, "the exponents change along the run"
        words = "The motion is chaotic at first, but has calmed down by the end."
    elif largest > margin:
        chaotic = True
        words = f"The motion is chaotic: a small error grows tenfold every {_tenfold(largest)}."
    elif largest < -margin:
        words = (
            f"The motion is not chaotic: it settles {'to rest' if is_at_rest else 'down'}, "
            f"and a small error shrinks tenfold every {_tenfold(largest)}."
        )
    elif margin < _WEAKEST_CHAOS * frequency:
        hides_losses = forcing.has_losses and not (is_at_rest or _significant(estimate).any())
        problem = "the run is too short for the losses to show" * hides_losses
        words = f"The motion is not chaotic: the largest exponent is 0, to within {margin:.1g} 1/s."
    else:
        chaotic, problem = None, "the largest exponent cannot be told from 0"
        words = "This run is too short to tell whether the motion is chaotic."
    cautions = (f"not converged: {problem}. Give a longer {option('duration')}.",) * bool(problem)
    is_precise = relative_error <= _TARGET_ERROR and not problem
    return ChaosVerdict(chaotic, (words, *_remarks(forcing)), cautions, is_precise)


def check_known_zeros(estimate: ExponentEstimate, forcing: Forcing, is_at_rest: bool) -> Check:
    """Check a spectrum against what is known of a pendulum that has no losses.

    Its exponents sum to 0. Unless it is forced or at rest, the middle two are 0 as well.
    """
    if forcing.has_losses:
        return Check()
    exponents, errors = estimate.exponents, estimate.errors
    known = [("the sum of the exponents", exponents.sum(), errors.sum())]
    if not (is_at_rest or forcing.frequency_paths or forcing.has("pivot.push", "hand.support")):
        middle = len(exponents) // 2
        known += [("an exponent", exponents[n], errors[n]) for n in (middle - 1, middle)]
    return max(
        Check(abs(value) / (_SIGMAS * error), f"{name} should be 0, but is {value:.2g} 1/s")
        for name, value, error in known
    )


def kaplan_yorke(estimate: ExponentEstimate, forcing: Forcing, is_at_rest: bool) -> float:
    """Estimate an attractor's dimension from its Lyapunov exponents (Kaplan and Yorke 1979).

    It is the fractional number of exponents, largest first, whose sum is 0. Exponents within three
    standard errors of 0 are treated as 0, unless that would stop the total from being negative.
    """
    if not forcing.has_losses:
        return float(len(estimate.exponents))
    if is_at_rest:
        return 0.0
    exponents = _significant(estimate) if _significant(estimate).sum() < 0 else estimate.exponents
    sums = np.concatenate([[0.0], exponents.cumsum()])
    whole = int(np.flatnonzero(sums >= 0)[-1])
    return whole + (float(sums[whole] / -exponents[whole]) if whole < len(exponents) else 0.0)


def _significant(estimate: ExponentEstimate) -> FloatArray:
    """Return the Lyapunov exponents, with 0 for each that is within three standard errors of 0."""
    return estimate.exponents * (np.abs(estimate.exponents) > _SIGMAS * estimate.errors)


def _has_calmed(estimate: ExponentEstimate) -> bool:
    """Return whether perturbations grew early in a run but then stopped, as in transient chaos.

    The run's largest Lyapunov exponent predicts the growth over each final stretch of the run. The
    result is true if some stretch should have over 8 e-folds, but has under a tenth of its
    prediction.
    """
    count = len(estimate.blocks)
    actual = (estimate.blocks[::-1].cumsum() * estimate.time / count)[1 : count // 2]
    expected = estimate.exponents[0] * estimate.time / count * np.arange(2, count // 2 + 1)
    return bool(((expected > _MIN_E_FOLDS) & (actual < _CALM_FRACTION * expected)).any())


def _remarks(forcing: Forcing) -> Iterator[str]:
    """Yield sentences that tell the user how to read a Lyapunov spectrum and its dimension.

    They say whether the spectrum omits the zero exponent of a periodic drive's phase. They also say
    if the Kaplan-Yorke dimension is that of a Poincaré section, or of all phase space.
    """
    if forcing.frequency_paths:
        yield "The drive's phase has a zero exponent, which is left out."
        yield "So the dimension is that of the Poincaré section; add 1 for the whole motion."
    else:
        yield "There is no periodic drive, so no zero exponent is left out."
    if not forcing.has_losses:
        yield "With no losses there is no attractor, so the dimension is that of the whole space."


def _tenfold(exponent: float) -> str:
    """Return as text, like "2.35 s", the time for a tenfold change at a rate `exponent` in 1/s."""
    return f"{float(f'{math.log(10) / abs(exponent):.3g}'):g} s"
