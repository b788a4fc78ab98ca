"""Holds the results of a map with one pendulum per pixel, and defines each pixel's status codes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from glpend.numerics import FloatArray
from glpend.scene.scene import Scene

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# A pixel has a value, had none within the duration, diverged, or changed with every refinement.
# These numbers are stored in files. A running pendulum has a `MemberStatus` instead.
PIXEL_FOUND, PIXEL_TIMED_OUT, PIXEL_DIVERGED, PIXEL_UNDECIDED = 0, 1, 2, 3
ColorRange = tuple[float, float]  # the values at the ends of a map's colour bar


class Layers(NamedTuple):
    """Three arrays, indexed [y, x], with the results so far for a map of one pendulum per pixel.

    `value` is the quantity measured. `status` is one of the four above, or 4 if there is no result
    yet. `well` is used only in maps of basins of attraction.
    It counts the whole turns between the last link's final angle and the attractor's angle.
    """

    value: FloatArray
    status: NDArray[np.uint8]
    well: NDArray[np.int32]

    def select(self, which: slice | NDArray[np.bool_] | tuple[NDArray[np.intp], ...]) -> Layers:
        """Index each of a map's arrays of per-pixel results with `which`, and return them all."""
        return Layers(self.value[which], self.status[which], self.well[which])


@dataclass(frozen=True, eq=False, repr=False)
class MapResult:
    """A finished map over two settings, in which each pixel has the result for one pendulum.

    It also records the scene, duration, time step and precision that produced it.
    """

    kind: str  # "flip", "basins" or "lyapunov"
    x: FloatArray  # the pixels' centres, ascending
    y: FloatArray
    # The rest of the arrays are indexed [y, x].
    value: FloatArray  # seconds, an attractor's number, or 1/s; NaN where the status is not 0
    status: NDArray[np.uint8]  # 0 found, 1 not within the duration, 2 diverged, 3 undecided
    well: NDArray[np.int32] | None  # for basins: the last link's whole turns past its attractor
    attractors: tuple[str, ...]  # for basins: a description of each, from number 1
    x_range: tuple[str, float, float]  # the setting's path, and the map's edges
    y_range: tuple[str, float, float]
    duration: float  # s
    step: float  # s
    precision: str  # "single" or "double", the highest that was used
    scene: Scene
    cautions: tuple[str, ...] = ()


def layers_of(result: MapResult) -> Layers:
    """Return a finished map's arrays, with wells of 0 unless it is a map of basins."""
    import numpy as np  # which `import glpend` does without

    well = np.broadcast_to(np.int32(0), result.value.shape) if result.well is None else result.well
    return Layers(result.value, result.status, well)
