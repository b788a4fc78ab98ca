"""A finished picture of a plot, in which a pixel can be turned into values and back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend.draw.layout import Box, Point


class PlotPicture(NamedTuple):
    """The pixels of a plot, with the position and the ranges of its axes."""

    pixels: NDArray[np.uint8]  # RGBA, top row first
    data_box: Box
    x_ends: Point
    y_ends: Point

    def values_at(self, pixel: Point) -> Point:
        """Return the x and y that a pixel of the picture stands for, on linear axes."""
        box = self.data_box
        x = np.interp(pixel[0], (box.left, box.right), self.x_ends)
        return float(x), float(np.interp(pixel[1], (box.top, box.bottom), self.y_ends[::-1]))

    def pixel_at(self, point: Point) -> Point:
        """Return the pixel at which a point is plotted, or the nearest within the axes."""
        box = self.data_box
        x = np.interp(point[0], self.x_ends, (box.left, box.right))
        return float(x), float(np.interp(point[1], self.y_ends, (box.bottom, box.top)))
