"""The result of fitting a pendulum to a lab file."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from glpend.analysis.results import StudyResult
from glpend.numerics import FloatArray
from glpend.run.observers.measured_motion import MeasuredMotion

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    from numpy.typing import NDArray

    from glpend.measure.film_track import FilmTrack, FittedPath


class Loss(NamedTuple):
    """One kind of damping in a fit: its coefficient, standard error and share of energy lost."""

    value: float  # 0 if the fit leaves this kind out
    error: float
    share: float  # the fraction of the lost energy that this kind takes
    supported: bool  # true if no fit without this kind is as good


class Rows(NamedTuple):
    """The measurements that a fit used, beside the fitted values."""

    time: FloatArray
    measured: FloatArray
    fitted: FloatArray
    kept: NDArray[np.bool_]


class SeriesRun(NamedTuple):
    """One pendulum of a series: its measured length, and its small-angle period."""

    length: float  # m
    period: float  # s
    period_error: float
    file: str


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(StudyResult):
    """Everything that a fit finds, in SI units. `glpend.Fit` describes each public field."""

    period: float
    period_error: float
    length: float
    length_error: float
    links: int
    modes: tuple[float, ...]
    mode_errors: tuple[float, ...]
    start: float
    end: float
    rms: float
    unit: str
    read_as: dict[str, str]
    time: FloatArray
    measured: FloatArray
    fitted: FloatArray
    kept: NDArray[np.bool_]
    amplitude: float
    swings: float
    gravity: float | None = None
    gravity_error: float | None = None
    quality: float | None = None
    quality_error: float | None = None
    losses: dict[str, Loss] = field(default_factory=dict)
    lyapunov: float | None = None
    lyapunov_error: float | None = None
    horizon: float | None = None
    length_offset: float | None = None
    length_offset_error: float | None = None
    runs: tuple[SeriesRun, ...] = ()
    _limit: str = "noise"  # the largest cause of the error
    _curve: FloatArray | None = None  # a column of times, and then fitted values, dense for a plot
    _periods: tuple[FloatArray, ...] = ()  # rows of amplitudes and periods: timed, and then fitted
    _measured_motion: MeasuredMotion | None = None  # for the ghost
    _sources: tuple[Path, ...] = ()  # the lab files
    _film: tuple[FilmTrack, FittedPath] | None = None
    _given_length: tuple[float, float] | None = None  # the user's length and its error, in m


def describe_amplitude(fit: FitResult) -> str:
    """Return a fit's first amplitude in degrees, to no more digits than are known."""
    degrees = math.degrees(fit.amplitude)
    return f"about {degrees:.0f}°" if fit._limit == "amplitude" else f"{degrees:.1f}°"
