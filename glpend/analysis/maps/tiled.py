"""Computes a whole map with one pendulum per pixel, in tiles that limit the memory used."""

from collections.abc import Generator
from contextlib import closing
from typing import cast

import numpy as np

from glpend.analysis.maps.base import MapMethod, PixelBatch
from glpend.analysis.maps.basins import BasinMap
from glpend.analysis.maps.flip_time import FlipTimeMap
from glpend.analysis.maps.lyapunov import LyapunovMap
from glpend.analysis.maps.pixel_grid import PixelGrid
from glpend.analysis.maps.result import MapResult
from glpend.analysis.maps.verification import MapPlan, measure_checked, plan_map, undecided_caution
from glpend.ensemble.precision import Precision, choose_precision
from glpend.gpu.devices import Context, has_doubles
from glpend.gpu.kernel import Kernels
from glpend.progress import Progress
from glpend.scene.scene import Scene

_TILE_LINKS = 2**18  # the pixels in a tile, times the links in each pendulum


def method_for(
    kind: str, scene: Scene, grid: PixelGrid, duration: float | None, shortcut: bool = True
) -> MapMethod:
    """Return an object that computes a map with one pendulum per pixel.

    `kind` is "flip" for the time until a link goes over the top, "basins" for basins of attraction,
    or "lyapunov" for the largest Lyapunov exponent.
    """
    methods: list[type[MapMethod]] = [FlipTimeMap, BasinMap, LyapunovMap]
    return {method.kind: method for method in methods}[kind](scene, grid, duration, shortcut)


def precision_for(context: Context, grid: PixelGrid, wanted: str | None) -> Precision:
    """Choose single or double precision for a map with one pendulum per pixel.

    The choice is `wanted`, or if that is None, the lowest precision that tells neighbouring pixels
    apart. The result includes a warning if the chosen precision cannot tell them apart.
    """
    return choose_precision(wanted, grid.relative_gap, has_doubles(context), "map's pixels")


def tile_length(method: MapMethod) -> int:
    """Return how many pixels of a map, each of them a pendulum, to run at once."""
    return _TILE_LINKS // len(method.scene.links)


def compute_map(
    context: Context, method: MapMethod, wanted: str | None, report: Progress
) -> MapResult:
    """Run a pendulum for every pixel of a map, and return the finished map.

    `wanted` is the precision that the user has asked for, or None.
    """
    precision = precision_for(context, method.grid, wanted)
    (x, y), (width, height) = method.grid.centres(), method.grid.size
    count, length = width * height, tile_length(method)
    value, status = np.empty(count), np.empty(count, np.uint8)
    well = np.zeros(count, np.int32) if isinstance(method, BasinMap) else None
    with closing(Kernels(context)) as kernels:
        planning = plan_map(kernels, method, precision.is_double, wanted is not None)
        solvers, caution = _finished(planning, report)
        for first in range(0, count, length):
            tile = np.arange(first, min(first + length, count))
            rows, columns = np.divmod(tile, width)
            with closing(measure_checked(kernels, method, x[columns], y[rows], solvers)) as work:
                for batch in work:
                    pixels = tile[batch.pixels]
                    value[pixels], status[pixels] = batch.value, batch.status
                    if well is not None:
                        well[pixels] = batch.well
                    report((first + batch.fraction * len(tile)) / count)
    return MapResult(
        kind=method.kind,
        x=x,
        y=y,
        value=value.reshape(height, width),
        status=status.reshape(height, width),
        well=None if well is None else well.reshape(height, width),
        attractors=method.attractors(),
        x_range=(*method.grid.x,),
        y_range=(*method.grid.y,),
        duration=method.duration,
        step=method.step / 2 ** max(solvers[0].halvings, 0),
        precision=Precision(solvers[-1].is_double).name,
        scene=method.scene,
        cautions=tuple(
            filter(None, (precision.warning, caution, undecided_caution(method, status)))
        ),
    )


def _finished(planning: Generator[PixelBatch, None, MapPlan], report: Progress) -> MapPlan:
    """Carry out the planning of a map, with reports that allow it to be cancelled."""
    with closing(planning):
        try:
            while True:
                report(next(planning).fraction)
        except StopIteration as stop:
            return cast(MapPlan, stop.value)
