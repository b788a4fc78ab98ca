"""Makes a map with no display."""

from collections.abc import Callable

from glpend import limits
from glpend.analysis.chart import Chart
from glpend.analysis.grid import read_grid
from glpend.analysis.mapping import charted, method_for, precision_for
from glpend.apps.arguments import read_precision, read_size
from glpend.gpu.devices import choose_device, find_devices, headless_context
from glpend.scene.scene import Scene


class MapJob:
    """Making one checks everything that can be checked; `run` then does the work."""

    def __init__(
        self,
        kind: str,
        scene: Scene,
        *,
        x: object,
        y: object,
        size: object,
        has_duration: bool,
        precision: object,
        device: int | str | None,
        shortcut: bool = True,
    ) -> None:
        """Unless it `has_duration` from the user, a map may run longer than the scene does."""
        self._precision = read_precision(precision)
        grid = read_grid(scene, x, y, read_size(size, limits.MAP_SIDE))
        duration = scene.duration if has_duration else None
        self.method = method_for(kind, scene, grid, duration, shortcut)
        self.device = choose_device(find_devices(), device)

    def run(
        self, warn: Callable[[str], None], report: Callable[[float], None] = lambda share: None
    ) -> Chart:
        with headless_context(self.device.number) as context:
            precision = precision_for(context, self.method.grid, self._precision)
            if precision.warning:
                warn(precision.warning)
            return charted(context, self.method, precision, report)
