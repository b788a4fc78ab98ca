"""The shared code for maps in which each pixel shows the result of simulating one pendulum.

It checks the scene, chooses a time step and runs the kernel.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from copy import copy
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from glpend.analysis.maps.pixel_grid import PixelGrid
from glpend.analysis.maps.result import PIXEL_DIVERGED
from glpend.codegen.kernel_code import KernelCode
from glpend.ensemble.arrays import Columns, mark_diverged, starting_columns
from glpend.ensemble.shared_step import StepChoice
from glpend.ensemble.step_kernel import KernelSpec, StepKernelBuilder
from glpend.errors import SceneError
from glpend.gpu.kernel import Kernel, Kernels, Rows, read_rows
from glpend.numerics import FloatArray
from glpend.option_names import option
from glpend.physics.forcing import Forcing
from glpend.physics.parameters import parameters_of
from glpend.run.accuracy import Check
from glpend.run.timeline import check_step_count
from glpend.scene.events import check_no_physical_events
from glpend.scene.scene import Scene, settings_of
from glpend.scene.varied_settings import check_varied

Indices = NDArray[np.intp]
_VALUE_TOLERANCE = 0.01  # relative; a smaller change is under one level of a colour bar
_MAX_WRONG_FRACTION = 0.01  # of a sample of pixels
_LATTICE_SIDE = 65  # the step is chosen from a square lattice of this many pixels a side


class PixelBatch(NamedTuple):
    """A progress report from computing a map, with the results of any pixels that just finished."""

    fraction: float  # of the work that is done
    pixels: Indices = np.empty(0, np.intp)  # indices into the pixels that were asked for
    status: NDArray[np.uint8] | int = 0  # a pixel status from maps/result.py
    value: FloatArray | float = math.nan
    well: NDArray[np.int32] | int = 0
    transient: FloatArray | float = 0.0  # for basins, a number that depends on the whole approach


class Solver(NamedTuple):
    """How accurately the pixels of a map are computed."""

    is_double: bool
    halvings: int = 0  # of the map's time step; −1 doubles it


class Outcomes(NamedTuple):
    """The results of some pixels of a map, as in a `PixelBatch`, in arrays of equal length."""

    status: NDArray[np.uint8]
    value: FloatArray
    well: NDArray[np.int32]
    transient: FloatArray

    def select(self, which: NDArray[np.bool_]) -> "Outcomes":
        """Return the results of the pixels that a mask selects."""
        return Outcomes(
            self.status[which], self.value[which], self.well[which], self.transient[which]
        )


PixelBatches = Generator[PixelBatch, None, None]


class MapMethod(ABC):
    """The base class for computing a pixel map, in which each pixel is one pendulum.

    The constructor refuses a scene that cannot be mapped, without using a device. `duration` is the
    simulated time in seconds, or None for the subclass's default. `shortcut` lets a subclass skip
    pixels whose result it knows in advance.
    """

    kind: ClassVar[str]
    _has_own_steps: ClassVar[bool] = False  # whether each pixel's time step is in a column
    is_average: ClassVar[bool] = False  # whether each pixel's value is a mean over time

    def __init__(
        self, scene: Scene, grid: PixelGrid, duration: float | None, shortcut: bool = True
    ) -> None:
        check_no_physical_events(scene.events, "a map")
        self.scene, self._settings, self._shortcut = scene, settings_of(scene), shortcut
        self._paths, self._link_count = (grid.x.path, grid.y.path), len(scene.links)
        check_varied(scene, scene.events, self._paths)
        self._forcing = Forcing(self._settings, self._paths)
        self._check_corners(grid)
        self._prepare()
        self._middle = scene.with_values({x.path: (x.low + x.high) / 2 for x in (grid.x, grid.y)})
        if duration is None:
            duration = max(scene.duration, self._default_duration())
        if not duration:
            raise SceneError(f"a duration of 0 leaves nothing to map. Raise {option('duration')}.")
        self.duration = duration
        self._codes: dict[tuple[KernelSpec, float], KernelCode] = {}
        self.set_grid(grid)

    def set_grid(self, grid: PixelGrid) -> None:
        """Set the size and axis ranges of a map with one pendulum per pixel.

        Also choose a time step that suits the new pendulums. If an Error is raised, nothing has
        changed.
        """
        self._check_corners(grid)
        settings = self._settings
        lattice = starting_columns(settings, settings, grid.lattice(_LATTICE_SIDE))
        choice = StepChoice(settings, self._paths, [lattice])
        step = settings.solver.step or choice.automatic_step
        check_step_count(settings, self.duration, step)
        self.grid, self.step, self.step_choice = grid, step, choice

    def measure(
        self, kernels: Kernels, x: FloatArray, y: FloatArray, solver: Solver
    ) -> PixelBatches:
        """Run a pendulum for each of some pixels of a map, and yield their results in batches.

        `x` and `y` hold the pixels' values of the two settings that vary. Each pixel comes in
        exactly one batch. Empty batches are yielded often in between, so that the caller stays
        responsive.
        """
        settings, step = self._settings, self.step / 2**solver.halvings
        parameters = parameters_of(settings, step, {})
        spec = self.step_choice.kernel_spec(step, solver.is_double)
        spec = spec.with_own_steps() if self._has_own_steps else spec
        if (key := (spec, step)) not in self._codes:
            self._codes[key] = self._kernel_code(StepKernelBuilder(spec, parameters))
        kernel = kernels[self._codes[key]]
        kernel.set_constants(parameters, step)
        columns = starting_columns(settings, settings, self.grid.by_path(x, y))
        return self._measure(kernel, columns, step)

    def agree(self, first: Outcomes, second: Outcomes) -> NDArray[np.bool_]:
        """Return for each pixel whether two computations of it have given the same result."""
        is_same = (first.status == second.status) & (first.status != PIXEL_DIVERGED)
        return np.asarray(is_same & self._values_agree(first, second))

    def check(self, given: Outcomes, finer: Outcomes) -> Check:
        """Compare a sample of pixels with the same sample computed more accurately."""
        wrong, count = int((~self.agree(given, finer)).sum()), len(given.status)
        how = "diverge, or " * bool((given.status == PIXEL_DIVERGED).any()) + "change in float64"
        evidence = f"{wrong} of {count} pixels that were checked {how} at half the step"
        return Check(wrong / count / _MAX_WRONG_FRACTION, evidence)

    @property
    def chaos_remedy(self) -> str:
        """The advice on how to make this kind of map less sensitive to small errors."""
        return f"Shorten {option('duration')}"

    def fresh_copy(self) -> Self:
        """Return a copy that has found no attractors yet, and that shares the compiled kernels."""
        fresh = copy(self)
        fresh._prepare()
        return fresh

    def attractors(self) -> tuple[str, ...]:
        """Describe in a few words each attractor found so far in a map of basins of attraction.

        Other kinds of map return an empty tuple.
        """
        return ()

    @abstractmethod
    def _prepare(self) -> None:
        """Do the setup that is specific to one kind of map, such as a map of basins of attraction.

        Raise a SceneError if that kind of map cannot be made from the scene.
        """

    @abstractmethod
    def _kernel_code(self, builder: StepKernelBuilder) -> KernelCode:
        """Generate the kernel that steps each pixel's pendulum and measures its result."""

    @abstractmethod
    def _measure(self, kernel: Kernel, columns: Columns, step: float) -> PixelBatches:
        """Run one pendulum for each pixel of a map, and yield the pixels' results in batches.

        `columns` has the starting states and varied settings, as arrays by name. `step` is in s.
        """

    def _values_agree(self, first: Outcomes, second: Outcomes) -> NDArray[np.bool_]:
        return np.isclose(first.value, second.value, _VALUE_TOLERANCE, 0, equal_nan=True)

    def _default_duration(self) -> float:
        """Return a lower limit, in seconds, on how long each pixel's pendulum is simulated.

        The limit applies only when the user gives no duration for the map.
        """
        return 0.0

    def _take_steps(
        self,
        kernel: Kernel,
        rows: Rows,
        step: FloatArray | float,
        steps: range,
        start: float,
        end: float,
    ) -> Generator[PixelBatch, None, Rows]:
        """Step pendulums, yielding progress reports, and return their updated states.

        `rows` has one state record for each pendulum. The reported fraction of the work done rises
        from `start` to `end`.
        """
        with kernel.loaded(rows) as buffer:
            for done in kernel.run(buffer, buffer, len(rows), steps):
                yield PixelBatch(start + (end - start) * done)
            rows = read_rows(buffer, kernel.layout, len(rows))
        mark_diverged(rows, self._link_count, step)
        return rows

    def _check_corners(self, grid: PixelGrid) -> None:
        """Raise an error if the pendulum at any corner of a map over two settings is invalid."""
        for values in zip(*grid.lattice(2).values(), strict=True):
            self.scene.with_values(dict(zip(self._paths, values, strict=True)))
