"""One moment of a run, described so that it can be drawn without knowing the equations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glpend.scene.schema import Settings


@dataclass(frozen=True)
class Snapshot:
    time: float  # since the start, or the last reset
    start: Settings  # as the run began; the picture's scales come from these and so hold still
    settings: Settings
    longest: tuple[float, ...]  # the most that the scene or its events make each link
    angles: tuple[float, ...]
    joints: tuple[tuple[float, float], ...]  # the pivot, then each link's end, in metres
    force: float  # the drive's, in newtons, at the first bob and counter-clockwise
    trail: NDArray[np.float64]  # see Trail.path
