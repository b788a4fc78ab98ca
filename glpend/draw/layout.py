"""Divides a picture between the plots and the stage, the area in which the pendulum is drawn."""

from itertools import pairwise
from typing import NamedTuple

from glpend import limits

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle of pixels, counted from the top left. Its right and bottom edges are excluded."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def inset(self, pixels: int) -> "Box":
        """Return the rectangle with so many pixels taken off each side."""
        return Box(self.left + pixels, self.top + pixels, self.right - pixels, self.bottom - pixels)

    def contains(self, point: Point) -> bool:
        """Return whether a point, in pixels, lies inside the rectangle."""
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom


class Layout(NamedTuple):
    """The rectangles that hold the pendulum and the plots in a picture, and the height of text."""

    em: int  # the height of ordinary text in pixels, or 0 for no text; spacing is proportional
    stage: Box  # always at the top left
    board: Box | None = None  # the tinted area behind all the plots
    plots: tuple[Box, ...] = ()


def text_size(size: tuple[int, int]) -> int:
    """Return the height of ordinary text in pixels, or 0 if the picture is too small for text."""
    if min(size) < limits.TEXT_SIDE:
        return 0
    scale = min(size) / 720
    return round(23 * (scale if scale >= 1 else scale**0.7))  # small pictures favour legibility


def arrange(size: tuple[int, int], plot_count: int, fraction: float | None = None) -> Layout:
    """Divide a picture into a rectangle for the pendulum and one for each plot.

    The plots go to the right of the pendulum in a wide picture, and otherwise below it. They take
    the given `fraction` of the picture, or by default about half.
    """
    (width, height), em = size, text_size(size)
    if not (plot_count and em):
        return Layout(em, Box(0, 0, width, height))
    if width > 1.15 * height:
        columns = 2 if plot_count > 2 else 1
        edge = round(width * (1 - (fraction or (0.53 if columns == 2 else 0.42))))
        stage, board = Box(0, 0, edge, height), Box(edge, 0, width, height)
    else:
        is_tall = height > 1.3 * width
        columns = min(plot_count, 2 if is_tall or plot_count == 4 else 3)
        usual = 0.5 if plot_count > columns else 0.34 if is_tall else 0.43
        edge = round(height * (1 - (fraction or usual)))
        stage, board = Box(0, 0, width, edge), Box(0, edge, width, height)

    margin = em // 2
    inner = Box(board.left + margin, board.top + margin, width - margin, height - margin)
    rows, plots = -(-plot_count // columns), []
    for row in range(rows):
        in_row = columns if row else plot_count - columns * (rows - 1)
        top, bottom = (inner.top + inner.height * side // rows for side in (row, row + 1))
        edges = [inner.left + inner.width * side // in_row for side in range(in_row + 1)]
        plots += [Box(left, top, right, bottom) for left, right in pairwise(edges)]
    return Layout(em, stage, board, tuple(plots))
