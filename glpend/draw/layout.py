"""Shares the picture between the stage, at its top left, and the plots. Needs no GL."""

from itertools import pairwise
from typing import NamedTuple

from glpend import limits


class Box(NamedTuple):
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

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom


class Layout(NamedTuple):
    em: int  # the height of ordinary text, or 0 for none; all spacing is in multiples of it
    stage: Box
    board: Box | None = None  # which the plots are on
    plots: tuple[Box, ...] = ()


def text_size(size: tuple[int, int]) -> int:
    if min(size) < limits.TEXT_SIDE:
        return 0
    share = min(size) / 720
    return round(23 * (share if share >= 1 else share**0.7))  # small pictures favour legibility


def arrange(size: tuple[int, int], plot_count: int) -> Layout:
    """The plots go to the right in a wide picture, and below in a tall one."""
    (width, height), em = size, text_size(size)
    if not (plot_count and em):
        return Layout(em, Box(0, 0, width, height))
    if width > 1.15 * height:
        columns = 2 if plot_count > 2 else 1
        rows = -(-plot_count // columns)
        edge = round(width * (0.47 if columns == 2 else 0.58))
        stage, board = Box(0, 0, edge, height), Box(edge, 0, width, height)
    else:
        is_tall = height > 1.3 * width
        columns = min(plot_count, 2 if is_tall or plot_count == 4 else 3)
        rows = -(-plot_count // columns)
        edge = round(height * (0.5 if rows > 1 else 0.66 if is_tall else 0.57))
        stage, board = Box(0, 0, width, edge), Box(0, edge, width, height)

    # The lowest strip is left to the window's key hints.
    inner = Box(
        board.left + em // 2, board.top + em // 2, width - em // 2, height - round(1.8 * em)
    )
    plots = []
    for row in range(rows):
        in_row = columns if row else plot_count - columns * (rows - 1)
        top, bottom = (inner.top + inner.height * side // rows for side in (row, row + 1))
        edges = [inner.left + inner.width * side // in_row for side in range(in_row + 1)]
        plots += [Box(left, top, right, bottom) for left, right in pairwise(edges)]
    return Layout(em, stage, board, tuple(plots))
