"""The results of the Poincaré, bifurcation, resonance and Lyapunov studies, in SI units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from glpend.numerics import FloatArray
from glpend.run.output.trajectory import Trajectory
from glpend.scene.pendulums import driven_links, pendulum_with
from glpend.scene.scene import Scene
from glpend.scene.schema import Settings, center_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MIN_AMPLITUDE = 1e-12  # rad; a smaller oscillation has no meaningful lag


@dataclass(frozen=True, eq=False, repr=False)
class StudyResult:
    """What every study of a pendulum reports: scene, time step, findings in words and warnings."""

    scene: Scene
    step: float  # s; the longest that was used
    summary: tuple[str, ...]  # in sentences
    cautions: tuple[str, ...]  # what has not converged, or is otherwise in doubt

    def __repr__(self) -> str:
        return "\n".join((*self.summary, *(f"warning: {each}" for each in self.cautions)))


@dataclass(frozen=True, eq=False, repr=False)
class SectionData(StudyResult, Trajectory):
    """A pendulum's Poincaré section, as arrays with a row for each point, and its period if any."""

    period: int | None  # the number of points in the cycle, or None if they do not repeat
    converged: bool
    skip: int  # the number of points that were discarded
    cut: str  # where the points are taken, in words


class Doubling(NamedTuple):
    """A period-doubling bifurcation, at one value of a swept setting."""

    period: int  # the shorter of the two periods
    value: float
    ratio: float | None  # Feigenbaum's: this cascade's last interval but one, divided by its last
    is_rising: bool  # whether the doubled period is above the value

    @property
    def periods(self) -> tuple[int, int]:
        """The periods, in Poincaré points, just below a period doubling and just above it."""
        return (self.period, 2 * self.period) if self.is_rising else (2 * self.period, self.period)


@dataclass(frozen=True, eq=False, repr=False)
class BifurcationData(StudyResult, Trajectory):
    """A bifurcation diagram: a Poincaré section and a period for each value of one setting.

    The arrays of time, angles and so on are indexed [value, point]. They are NaN for the points
    that a pendulum never reached.
    """

    path: str
    values: FloatArray
    periods: NDArray[np.intp]  # 0 where there is no period
    converged: NDArray[np.bool_]
    doublings: tuple[Doubling, ...]
    onset: float | None  # where the longest cascade ends in chaos, by extrapolation
    skip: int  # the number of points that were discarded at each value
    cut: str  # where the points are taken, in words
    follow: bool  # whether each value started where the one before ended
    precision: str  # "single" or "double"


class Curve(NamedTuple):
    """A resonance curve: the amplitude and phase lag, in radians, at each value of a setting."""

    values: FloatArray
    amplitude: FloatArray
    lag: FloatArray


@dataclass(frozen=True, eq=False, repr=False)
class ResonanceData(StudyResult):
    """One link's amplitude and phase lag, in radians, as a setting is swept up and then down.

    The arrays have each value twice: first in ascending order, and then in descending order.
    """

    path: str
    link: int
    values: FloatArray
    direction: NDArray[np.str_]
    amplitude: FloatArray
    lag: FloatArray
    steady: NDArray[np.bool_]
    hysteresis: tuple[tuple[float, float], ...]  # the ranges in which the two directions differ
    linear: Curve  # the small-angle theory, ascending, at the sweep's values and between them
    _motion: FloatArray  # (values, 2N): the angles and velocities as a period of the forcing begins


@dataclass(frozen=True, eq=False, repr=False)
class SpectrumData(StudyResult):
    """The Lyapunov exponents of one pendulum, with their errors and what they say about chaos."""

    exponents: FloatArray  # 1/s, largest first
    errors: FloatArray  # standard errors, in 1/s
    dimension: float  # by Kaplan and Yorke's formula
    chaotic: bool | None  # None if the run cannot tell
    converged: bool
    is_driven: bool  # whether it is periodically forced, so that a zero exponent is left out
    duration: float  # s
    times: FloatArray  # s; the lengths of run that `estimates` are for
    estimates: FloatArray  # (times, exponents): what a run of each length gives


def diagram_link(diagram: BifurcationData) -> int:
    """Return the index of the link that a diagram shows: the last one of the driven pendulum."""
    return pendulum_with(diagram.scene, driven_links(diagram.scene)[-1])[-1]


def gravity_torque(settings: Settings, path: str) -> float | None:
    """Return a single pendulum's m g l in N m, for showing a drive torque as γ = torque / (m g l).

    Here l is the distance from the pivot to the centre of mass. Return None where γ does not apply:
    if `path` is not "drive.amplitude", or if there are several links. Also return None if m g l is
    0, where γ is undefined, or 1, where γ would only repeat the torque.
    """
    first, *others = settings.links
    torque = first.mass * settings.gravity * center_of(first)
    return torque if path == "drive.amplitude" and not others and torque not in (0, 1) else None
