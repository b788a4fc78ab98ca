"""Computes a map with one pendulum per pixel from coarse to fine, while a user pans and zooms."""

import time
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from glpend.analysis.maps.base import Indices, MapMethod, PixelBatch, PixelBatches, Solver
from glpend.analysis.maps.pixel_grid import PixelGrid
from glpend.analysis.maps.result import Layers
from glpend.analysis.maps.tiled import precision_for, tile_length
from glpend.analysis.maps.verification import measure_checked, plan_map, undecided_caution
from glpend.ensemble.precision import Precision
from glpend.gpu.devices import Context
from glpend.gpu.kernel import Kernels
from glpend.numerics import FloatArray
from glpend.scene.ranges import Range

PENDING = 4  # the status of a pixel with no result yet, beside those in maps/result.py
_STRIDES = (16, 8, 4, 2, 1)  # the spacing of the pixels that are computed in each pass
_MAX_TILE_PIXELS = 2**15  # few enough that a pass appears on screen bit by bit
_EXACT, _REFINED = 1.0, 0.5  # the blur of a pixel that has its own result, and once that is refined
_STALE_BLUR = 1.5  # the blur of a pixel that is sharp, but was computed for another view


class ProgressiveMap:
    """A map with one pendulum per pixel, computed from coarse to fine and a little at a time.

    Until a pixel is computed, it shows the result of a nearby pixel. When the view is panned or
    zoomed, the old results are reused where possible.
    """

    def __init__(self, context: Context, method: MapMethod, precision: str | None) -> None:
        self.method, self._wanted_precision = method, precision
        self.precision = precision_for(context, method.grid, precision)
        self._kernels, shape = Kernels(context), method.grid.size[::-1]
        self.layers = Layers(
            np.full(shape, np.nan), np.full(shape, PENDING, np.uint8), np.zeros(shape, np.int32)
        )
        # The blur is the width in pixels of the square that shares a value.
        self._blur = np.full(shape, np.inf, np.float32)
        self.fraction = 0.0  # of the work that is done
        self.revision = 0  # incremented whenever the layers change
        self._restart()

    def move_to(self, grid: PixelGrid) -> None:
        """Pan, zoom or resize a map with one pendulum per pixel, and restart its computation.

        The old picture is resampled onto `grid`, and shows until the new pixels are computed. If an
        Error is raised, nothing has changed.
        """
        old, old_solver = self.method.grid, (self.method.step, self.precision.is_double)
        self.method.set_grid(grid)
        self._work.close()
        self.precision = precision_for(self._kernels.context, grid, self._wanted_precision)

        (width, height), (old_width, old_height) = grid.size, old.size
        x = _old_positions(grid.x, width, old.x, old_width)
        y = _old_positions(grid.y, height, old.y, old_height)
        rows, columns = np.rint(y).clip(0, old_height - 1), np.rint(x).clip(0, old_width - 1)
        sources = np.ix_(rows.astype(np.intp), columns.astype(np.intp))
        self.layers = self.layers.select(sources)
        zoom = (old.x.high - old.x.low) / old_width / ((grid.x.high - grid.x.low) / width)
        self._blur = self._blur[sources]
        is_aligned = all(np.abs(axis - np.rint(axis)).max() < 1e-3 for axis in (x, y))
        is_same_solver = old_solver == (self.method.step, self.precision.is_double)
        if not (is_aligned and is_same_solver and abs(zoom - 1) < 1e-3):
            self._blur = np.maximum(self._blur * np.float32(zoom), np.float32(_STALE_BLUR))
        is_new = (np.abs(y - rows) > 0.5)[:, None] | (np.abs(x - columns) > 0.5)
        self._blur[is_new], self.layers.status[is_new] = np.inf, PENDING
        self.revision += 1
        self._restart()

    def work(self, seconds: float) -> None:
        """Compute more pixels of a map, for about `seconds` of real time or until all are done."""
        deadline = time.perf_counter() + seconds
        while self.fraction < 1 and time.perf_counter() < deadline:
            self.fraction = next(self._work, PixelBatch(1.0)).fraction

    def is_exact(self, column: int, row: int) -> bool:
        """Return whether a pixel's own pendulum has been simulated for a map's current view.

        If not, the pixel is empty, or shows a result from a neighbour or from an earlier view.
        """
        return bool(self._blur[row, column] <= _EXACT)

    def close(self) -> None:
        """Abandon any pixels of a map that are still being computed, and free the kernels.

        The OpenGL context must still be current.
        """
        self._work.close()
        self._kernels.close()

    def _restart(self) -> None:
        self.fraction = 0.0
        self.caution, self.precision_used = self.precision.warning, self.precision.name
        self.is_checking = False
        self._work: PixelBatches = self._passes()

    def _passes(self) -> PixelBatches:
        """Compute a map's unfinished pixels in passes, from every 16th pixel down to every pixel.

        Then check a sample, and refine the pixels if it fails. At short intervals, yield the
        fraction of the work done, so that the caller can pause. That restarts for the refinement.
        """
        first, is_given = Solver(self.precision.is_double), self._wanted_precision is not None
        yield from self._compute([first], _STRIDES, _EXACT)
        self.is_checking = True
        planning = plan_map(self._kernels, self.method, first.is_double, is_given)
        solvers, caution = yield from planning
        if solvers != [first]:
            yield from self._compute(solvers, [1], _REFINED)
        self.caution = self.caution or caution or undecided_caution(self.method, self.layers.status)
        self.precision_used = Precision(solvers[-1].is_double).name

    def _compute(
        self, solvers: Sequence[Solver], strides: Sequence[int], blur: float
    ) -> PixelBatches:
        """Compute the pixels that are less sharp than `blur`, in a pass for each stride."""
        x, y = self.method.grid.centres()
        total, done = int((self._blur > blur).sum()), 0
        length = min(tile_length(self.method), _MAX_TILE_PIXELS)
        for stride in strides:
            # The last row and column are included, so that the squares reach every edge.
            lines = [np.union1d(range(0, side, stride), side - 1) for side in self._blur.shape]
            down, across = np.nonzero(self._blur[np.ix_(*lines)] > blur)
            rows, columns = lines[0][down], lines[1][across]
            # The work spreads outward from the middle, where the user is looking.
            order = np.argsort(np.hypot(rows / len(y) - 0.5, columns / len(x) - 0.5))
            for first in range(0, len(order), length):
                row, column = rows[tile := order[first : first + length]], columns[tile]
                batches = measure_checked(self._kernels, self.method, x[column], y[row], solvers)
                with closing(batches):
                    for batch in batches:
                        pixels = row[batch.pixels], column[batch.pixels]
                        self._show(batch, *pixels, stride)
                        self._blur[pixels] = blur
                        yield PixelBatch(min((done + batch.fraction * len(tile)) / total, 0.999))
                done += len(tile)

    def _show(self, batch: PixelBatch, rows: Indices, columns: Indices, stride: int) -> None:
        """Store newly computed pixels in a map that is being refined from coarse to fine.

        As a preview, each result also fills the `stride` × `stride` square around its pixel. The
        preview overwrites only pixels that are empty, or were filled at a coarser resolution.
        """
        if not len(rows):
            return
        height, width = self._blur.shape
        down, across = (offsets.ravel() - stride // 2 for offsets in np.indices((stride, stride)))
        around = (rows[:, None] + down).clip(0, height - 1) * width
        around += (columns[:, None] + across).clip(0, width - 1)
        is_sharper = self._blur.ravel()[around] > stride
        owners, pixels = np.nonzero(is_sharper)[0], around[is_sharper]
        for layer, given in zip(self.layers, (batch.value, batch.status, batch.well), strict=True):
            array, values = np.asarray(layer), np.broadcast_to(given, len(rows))
            array.put(pixels, values[owners])
            array[rows, columns] = values
        self._blur.put(pixels, stride)
        self.revision += 1


def _old_positions(new: Range, count: int, old: Range, old_count: int) -> FloatArray:
    """After a pan or zoom, return where each new pixel along one axis lay in the old picture.

    The positions are fractional pixel indices, and may be outside the old picture.
    """
    ratio, shift = np.array([new.high - new.low, new.low - old.low]) / (old.high - old.low)
    return np.asarray(((np.arange(count) + 0.5) / count * ratio + shift) * old_count - 0.5)
