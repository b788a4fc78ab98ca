"""The result of fitting a pendulum to a lab file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from glpend.analysis.results import StudyResult
from glpend.numerics import FloatArray
from glpend.run.observers.measured_motion import MeasuredMotion

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    from numpy.typing import NDArray


class Loss(NamedTuple):
    """One kind of damping in a fit: its coefficient, standard error and share of energy lost."""

    value: float  # 0 if the fit leaves this kind out
    error: float
    share: float  # the fraction of the lost energy that this kind takes
    supported: bool  # true if no fit without this kind is as good


class PeriodCurve(NamedTuple):
    """A pendulum's period as a function of its amplitude, as points for a plot."""

    amplitudes: FloatArray  # rad
    periods: FloatArray  # s


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(StudyResult):
    """Everything that a fit finds, in SI units. Each error is one standard error."""

    period: float  # at a small amplitude, with no losses
    period_error: float
    length: float  # of the simple pendulum with that period, at the default gravity
    length_error: float
    gravity: float | None  # None unless a length was given
    gravity_error: float | None
    amplitude: float  # at the start of the fitted span
    swings: float  # the number of oscillations that were fitted
    start: float  # of the fitted span, on the file's clock
    end: float
    quality: float | None  # Q; None if no loss shows
    quality_error: float | None
    losses: dict[str, Loss]
    rms: float  # of the residuals
    unit: str  # of `rms`, `measured` and `fitted`: rad, or rad/s for a gyroscope
    read_as: dict[str, str]  # each guess about the file, in words for the user
    time: FloatArray  # on the file's clock
    measured: FloatArray
    fitted: FloatArray
    kept: NDArray[np.bool_]  # false for an outlier
    _curve: FloatArray  # shape (points, 2): times and fitted values, dense enough to plot
    _measured_periods: PeriodCurve  # timed from the data alone
    _model_periods: PeriodCurve
    _measured_motion: MeasuredMotion  # for the ghost
    _source: Path | None  # the lab file, if there is one
    _given_length: tuple[float, float] | None  # the user's length and its error, in m
