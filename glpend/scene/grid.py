"""The members of a scene's ensemble, which may form a grid over two settings."""

import math
from collections.abc import Collection
from functools import lru_cache

from glpend.errors import InputError, SceneError
from glpend.numerics import FloatArray
from glpend.scene.paths import with_value
from glpend.scene.ranges import Range, read_range, split_range
from glpend.scene.schema import Settings
from glpend.scene.varied_settings import parameter_paths


def has_grid(settings: Settings) -> bool:
    """Return whether an ensemble varies over a grid, in place of a count and a spread."""
    return settings.ensemble.grid != (1, 1)


def member_count(settings: Settings) -> int:
    """Return the number of pendulums in a scene's ensemble, which is 1 if it has none."""
    return math.prod(settings.ensemble.grid) if has_grid(settings) else settings.ensemble.count


def grid_shape(settings: Settings) -> tuple[int, int]:
    """Return the columns and rows of cells in which an ensemble's members can be laid out."""
    if has_grid(settings):
        return settings.ensemble.grid
    columns = math.ceil(math.sqrt(count := settings.ensemble.count))
    return columns, math.ceil(count / columns)


@lru_cache(maxsize=8)
def grid_axes(settings: Settings) -> dict[str, Range]:
    """Return the setting and range of a grid's "x" and "y", apart from an axis with one cell."""
    ensemble, axes = settings.ensemble, {}
    for name, text, cells in zip("xy", (ensemble.x, ensemble.y), ensemble.grid, strict=True):
        try:
            if cells > 1:
                parts = split_range("ensemble." + name, text, "PATH=LO:HI", "gravity=1:10")
                axes[name] = read_range(settings, parts)
        except InputError as error:
            where = "" if str(error).startswith("ensemble.") else f"in ensemble.{name}, "
            raise SceneError(f"{where}{error}") from None
    if len({axis.path for axis in axes.values()}) < len(axes):
        raise SceneError(
            f"ensemble.x and ensemble.y are both {axes['x'].path}. Give each a setting of its own."
        )
    return axes


def grid_values(settings: Settings) -> dict[str, FloatArray]:
    """Return each varied setting's value in every cell of a grid, row by row from the bottom."""
    columns, rows = settings.ensemble.grid
    return {
        axis.path: axis.centres(columns)[None].repeat(rows, axis=0).ravel()
        if name == "x"
        else axis.centres(rows).repeat(columns)
        for name, axis in grid_axes(settings).items()
    }


@lru_cache(maxsize=8)
def grid_samples(settings: Settings) -> list[Settings]:
    """Return the settings of the pendulums at a grid's corners, and halfway between them."""
    samples, cells = [settings], dict(zip("xy", settings.ensemble.grid, strict=True))
    for name, axis in grid_axes(settings).items():
        values = axis.centres(cells[name])[[0, cells[name] // 2, -1]].tolist()
        samples = [with_value(sample, axis.path, x) for sample in samples for x in values]
    return samples


def varied_by_grid(settings: Settings) -> list[str]:
    """Return the paths of the parameters that differ from cell to cell, and so cannot change."""
    return parameter_paths(axis.path for axis in grid_axes(settings).values())


def check_not_varied(settings: Settings, paths: Collection[str]) -> None:
    """Raise a SceneError if a run's grid varies any of the parameters that are to be changed."""
    if path := next((path for path in varied_by_grid(settings) if path in paths), None):
        raise SceneError(
            f"{path} differs from cell to cell of the grid, so it cannot change during a run. "
            "Give the grid another axis."
        )
