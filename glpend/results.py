"""What the public functions return. In a notebook, each shows itself."""

from __future__ import annotations

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from glpend.analysis.chart import Chart
from glpend.files import PathLike

if TYPE_CHECKING:  # NumPy would triple the time of `import glpend`
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Run:
    """What `simulate` returns: SI values, with one row for each time."""

    time: NDArray[np.float64]
    angles: NDArray[np.float64]  # (times, links); not wrapped
    velocities: NDArray[np.float64]  # (times, links)
    energy: NDArray[np.float64]  # kinetic plus potential, with heights from the track
    drive_torque: NDArray[np.float64]
    kinetic: NDArray[np.float64]
    potential: NDArray[np.float64]
    work: NDArray[np.float64]  # put in so far; energy − work + heat is constant
    heat: NDArray[np.float64]  # lost so far
    tensions: NDArray[np.float64]  # (times, links); negative where a link is squeezed
    pivot_x: NDArray[np.float64]
    pivot_y: NDArray[np.float64]

    def _repr_png_(self) -> bytes:
        from glpend.export.figures import run_figure

        energies = {name: getattr(self, name) for name in ("kinetic", "potential", "work", "heat")}
        return run_figure(self.time, self.angles, self.velocities, energies)


@dataclass(frozen=True)
class Rendering:
    """What `render` made."""

    path: Path
    frames: int
    device: str

    def _repr_html_(self) -> str | None:
        from glpend.export.inline import inline_html

        return inline_html(self.path, self.frames)


class Map(Chart):
    """What `flip_map`, `basin_map` and `lyapunov_map` return: a pendulum for each pixel.

    `x` and `y` are the pixels' centres. `value`, `status` and `well` are indexed [y, x].
    """

    def save(self, path: PathLike, *, bare: bool = False) -> None:
        """As a figure (`.png`, `.svg`, `.pdf`) or as arrays (`.npz`). `bare` is the pixels only."""
        from glpend.export.maps import check_map_output, save_map

        save_map(self, check_map_output(path, bare), bare)

    def __repr__(self) -> str:
        return f"<{self.kind} map of {len(self.x)}x{len(self.y)} pendulums>"

    def _repr_png_(self) -> bytes:
        from glpend.export.maps import write_map

        write_map(self, picture := BytesIO(), "png")
        return picture.getvalue()
