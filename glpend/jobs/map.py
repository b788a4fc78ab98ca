"""Describes and computes, with no display, a map that has a simulated pendulum for each pixel."""

from collections.abc import Callable
from typing import NamedTuple

from glpend import limits
from glpend.analysis.maps.base import MapMethod
from glpend.analysis.maps.pixel_grid import read_grid
from glpend.analysis.maps.result import MapResult
from glpend.analysis.maps.tiled import compute_map, method_for
from glpend.gpu.devices import context_on, ensemble_device
from glpend.jobs.arguments import read_precision, read_size
from glpend.progress import Progress, no_progress
from glpend.scene.scene import Scene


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

    def method(self, size: tuple[int, int]) -> MapMethod:
        """Check the requested axes, and return the algorithm that will compute the pixel map.

        The map has a pendulum for each pixel, and `size` is its width and height in pixels. The
        result is a `MapMethod` of the requested kind: flip time, basins or Lyapunov exponent.
        """
        scene, grid = self.scene, read_grid(self.scene, self.x, self.y, size)
        duration = scene.duration if self.has_duration else None
        return method_for(self.kind, scene, grid, duration, self.shortcut)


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
