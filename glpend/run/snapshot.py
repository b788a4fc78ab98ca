"""One moment of a run, described so that it can be drawn without knowing the equations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glpend.run.extents import Extents
from glpend.scene.schema import Settings


@dataclass(frozen=True)
class Pose:
    angles: tuple[float, ...]
    joints: tuple[tuple[float, float], ...]  # the pivot, then each link's end, in metres
    trail: NDArray[np.float64]  # see Trail.path


@dataclass(frozen=True)
class Snapshot(Pose):
    """Its own pose is the first pendulum's."""

    time: float  # since the start, or the last reset
    start: Settings  # as the run began; the picture's scales come from these and so hold still
    settings: Settings
    extents: Extents
    force: float  # the drive's, in newtons, at the first bob and counter-clockwise
    carriage: float  # the support's place on the track, which the shake is added to
    shake: tuple[float, float]  # its amplitudes, as far as they have eased
    track: float  # 0 hidden, 1 shown, and in between as it comes or goes
    copies: tuple[Pose, ...]  # the added pendulums, oldest first
    ghost: Pose | None  # the linearised model, if it is on and has not run away
