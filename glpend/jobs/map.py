"""Describes and computes, with no display, a map that has a simulated pendulum for each pixel."""

from collections.abc import Callable
from typing import NamedTuple

from glpend import limits
from glpend.analysis.maps.base import MapMethod
from glpend.analysis.maps.pixel_grid import read_grid
from glpend.analysis.maps.result import ColorRange, MapResult
from glpend.analysis.maps.tiled import compute_map, method_for
from glpend.errors import InputError, quoted
from glpend.gpu.devices import context_on, ensemble_device
from glpend.jobs.arguments import read_number, read_precision, read_size
from glpend.option_names import option
from glpend.progress import Progress, no_progress
from glpend.scene.scene import Scene
from glpend.scene.value_types import Number


class MapRequest(NamedTuple):
    """A user's unchecked request for a pixel map, in which each pixel has its own pendulum.

    It holds what to measure (`kind`), the settings that vary along the two axes, and the options.
    """

    kind: str
    scene: Scene
    x: object
    y: object
    has_duration: bool  # whether the user gave one; if not, the map may outlast the scene
    precision: object
    shortcut: bool
    color_range: ColorRange | None = None

    def method(self, size: tuple[int, int]) -> MapMethod:
        """Check the requested axes, and return the algorithm that will compute the pixel map.

        The map has a pendulum for each pixel, and `size` is its width and height in pixels. The
        result is a `MapMethod` of the requested kind: flip time, basins or Lyapunov exponent.
        """
        scene, grid = self.scene, read_grid(self.scene, self.x, self.y, size)
        duration = scene.duration if self.has_duration else None
        return method_for(self.kind, scene, grid, duration, self.shortcut)


def read_color_range(kind: str, raw: str | None) -> ColorRange | None:
    """Return the values at the ends of a map's colour bar, from text such as "0.5:20"."""
    if raw is None:
        return None
    if kind == "basins":
        raise InputError(f"a map of basins has no colour bar. Leave out {option('range')}.")
    number = Number("s", 1e-9, 1e9) if kind == "flip" else Number("", -1e9, 1e9)
    ends = [read_number("range", number, x) for x in raw.split(":")] if raw.count(":") == 1 else []
    if not ends or ends[0] >= ends[1]:
        raise InputError(f"{option('range')} is {quoted(raw)}; write LO:HI, low first, as 0.5:20.")
    return ends[0], ends[1]


class MapJob:
    """The offscreen computation of a pixel map, in which each pixel has its own pendulum.

    Creating the job checks its arguments, and `run` does the work.
    """

    def __init__(self, request: MapRequest, size: object, device: int | str | None) -> None:
        self._precision = read_precision(request.precision)
        self.method = request.method(read_size(size, limits.MAP_SIDE))
        self.device = ensemble_device(device)

    def run(self, warn: Callable[[str], None], report: Progress = no_progress) -> MapResult:
        """Simulate one pendulum for each pixel of a map, and return the map.

        `report` is called now and then with the fraction done, and `warn` with each caution.
        """
        with context_on(self.device) as context:
            result = compute_map(context, self.method, self._precision, report)
        for caution in result.cautions:
            warn(caution)
        return result
