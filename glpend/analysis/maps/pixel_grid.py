"""Lays out the pixels of a map, one pendulum each, over the ranges of two settings."""

import math
from typing import NamedTuple

import numpy as np

from glpend.errors import InputError
from glpend.numerics import FloatArray
from glpend.option_names import option
from glpend.physics.linear.normal_modes import lowest_mode_frequency
from glpend.scene.ranges import Range, read_range, split_range
from glpend.scene.scene import Scene


class PixelGrid(NamedTuple):
    """The size of a map with one pendulum per pixel, and the setting and range on each axis."""

    x: Range
    y: Range
    size: tuple[int, int]

    @property
    def relative_gap(self) -> float:
        """The relative difference in a setting between neighbouring pixels of a map.

        It is the smaller of the two axes' differences, reduced to allow for rounding errors that
        build up. A very small value means that the map needs double precision.
        """
        return min(self.x.relative_gap(self.size[0]), self.y.relative_gap(self.size[1]))

    def centres(self) -> tuple[FloatArray, FloatArray]:
        """Return the values of the two settings on a map's axes, at the centres of its pixels.

        There are two arrays: x for each column of pixels, and y for each row.
        """
        return self.x.centres(self.size[0]), self.y.centres(self.size[1])

    def by_path(self, x: FloatArray, y: FloatArray) -> dict[str, FloatArray]:
        """Pair some pixels' x and y values with the names of the settings on a map's two axes.

        The result is a dict, such as {"links.1.angle": x, "links.2.angle": y}.
        """
        return {self.x.path: x, self.y.path: y}

    def lattice(self, side: int) -> dict[str, FloatArray]:
        """Sample a map over two settings at `side` × `side` evenly spaced points.

        The points span the map, out to the centres of its corner pixels. Return a flat array of
        values for each setting, keyed by its name, such as "links.1.angle".
        """
        x, y = np.meshgrid(*(np.linspace(c[0], c[-1], side) for c in self.centres()))
        return self.by_path(x.ravel(), y.ravel())


def read_grid(scene: Scene, x: object, y: object, size: tuple[int, int]) -> PixelGrid:
    """Parse the user's axes for a map with one pendulum per pixel, and return the map's layout.

    `x` and `y` each give a setting and its range, or are None for a default. The first default is
    link 1's angle. If that is taken, the next is link 2's angle, or link 1's angular velocity if
    there is only one link.
    """
    given = {
        name: read_range(scene, split_range(name, raw, "PATH=LO:HI", "links.1.angle=-pi:pi"))
        for name, raw in (("x", x), ("y", y))
        if raw is not None
    }
    taken = [axis.path for axis in given.values()]
    defaults = (axis for axis in _default_ranges(scene) if axis.path not in taken)
    first, second = (given.get(name) or next(defaults) for name in ("x", "y"))
    if first.path == second.path:
        axes = f"{option('x')} and {option('y')}"
        raise InputError(f"{axes} are both {first.path}. Give each a setting of its own.")
    return PixelGrid(first, second, size)


def _default_ranges(scene: Scene) -> list[Range]:
    """Return the default settings and ranges for the axes of a map with one pendulum per pixel.

    The first is link 1's angle. The second is link 2's angle, or link 1's angular velocity if there
    is only one link.
    """
    speed = float(f"{3 * lowest_mode_frequency(scene):.2g}")
    second = Range("links.1.velocity", -speed, speed)
    if len(scene.links) > 1:
        second = Range("links.2.angle", -math.pi, math.pi)
    return [Range("links.1.angle", -math.pi, math.pi), second]
