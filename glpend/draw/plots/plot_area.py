"""Draws one plot's heading, axes and grid, and converts its data to pixels."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.gl.line_batch import LineBatch
from glpend.draw.layout import Box, Point
from glpend.draw.plots.ticks import Axis, nice_ceiling
from glpend.draw.theme import Color, Palette
from glpend.numerics import FloatArray
from glpend.run.snapshot import PlotData

Words = Sequence[tuple[str, Color]]  # a line of text, in pieces that each have a colour


class PlotArea:
    """The rectangle of one live plot, on which lines and dots are drawn in the data's own units.

    Call `heading` and `axes` before anything is plotted.
    """

    def __init__(self, gui: Gui, batch: LineBatch, box: Box, em: int, colors: Palette) -> None:
        self._gui, self._batch, self.box, self.colors = gui, batch, box, colors
        em = max(round(0.7 * em), min(em, box.width // 36, box.height // 24))
        self.em = em = max(min(em, box.width // 18, box.height // 12), 5)
        self._line_width = max(0.115 * em, 1.2)
        self.data_box = Box(  # the part within the axes
            box.left + round(3.0 * em),
            box.top + round(4.9 * em),
            box.right - round(1.6 * em),
            box.bottom - round(3.1 * em),
        )

    def time_axis(self, data: PlotData) -> Axis:
        """Return a plot's time axis, with as many ticks as fit the plot's width.

        The axis has a fixed span. It starts at 0, and scrolls once the run outlasts that span.
        """
        max_ticks = min(max(int(self.data_box.width / (3.2 * self.em)), 1), 10)
        low = max(data.samples.time[-1] - data.span, 0.0)
        return Axis(low, low + data.span, nice_ceiling(data.span / max_ticks, (1, 2, 5, 10)), "s")

    def heading(self, title: str, note: Words) -> None:
        """Write the plot's title at its top left, with a line of smaller text below it."""
        em, left, top = self.em, self.box.left + self.em // 2, self.box.top
        self._gui.text(title, round(1.15 * em), (left, top + 0.3 * em), self.colors.text)
        self._write_words(note, top + 1.7 * em)

    def has_room_for(self, note: Words) -> bool:
        """Return whether a line of text fits across the plot."""
        text = " ".join(word for word, _ in note)
        return self._gui.measure(text, self.em)[0] <= self.box.width

    def axes(self, x: Axis, x_name: str, y: Axis, y_name: Words) -> None:
        """Set the plot's ranges, and draw its axes and grid."""
        em, gui, muted = self.em, self._gui, self.colors.muted
        self._x, self._y, box = x, y, self.data_box
        labels, unit = x.labels()
        positions = [box.left + x.fraction(tick) * box.width for tick in x.ticks()]
        for position, label in zip(positions, labels, strict=True):
            gui.text(label, em, (position, box.bottom + 0.55 * em), muted, align=0.5)
        middle = (box.left + box.right) / 2
        gui.text(f"{x_name} ({unit})", em, (middle, box.bottom + 1.7 * em), muted, align=0.5)

        self._draw_grid(positions, self._draw_y_axis(y, y_name))

    def bars(self, bars: Sequence[tuple[str, float, str, Color]], y: Axis, y_name: Words) -> None:
        """Draw a bar chart. Each bar has a name, a value, that value as text, and a colour.

        A bar that passes the end of the axis is drawn with a break in it.
        """
        em, gui, box = self.em, self._gui, self.data_box
        self._x, self._y, pitch = Axis(0, len(bars), 1, ""), y, box.width / len(bars)
        self._draw_grid([], self._draw_y_axis(y, y_name))
        widest = max(gui.measure(text, em)[0] for text in ("potential ", *(x[2] for x in bars)))
        size = min(em, int(em * pitch / widest))
        for index, (name, value, text, color) in enumerate(bars):
            (x, zero), (_, end) = self._to_pixels([(index + 0.5, 0), (index + 0.5, value)])
            left, right = round(x - 0.3 * pitch), round(x + 0.3 * pitch)
            gui.fill(Box(left, round(min(zero, end)), right, round(max(zero, end))), color)
            if not y.low - 0.02 * y.tick <= value <= y.high * 1.005:
                height = end + math.copysign(em, zero - end)
                cut = (left - 2, height + em / 4), (right + 2, height - em / 4)
                gui.line(*cut, em / 3, self.colors.board)
            gui.text(name, size, (x, box.bottom + 0.55 * em), color, align=0.5)
            gui.text(text, size, (x, box.bottom + 1.7 * em), self.colors.text, align=0.5)

    def _draw_grid(self, positions: list[float], heights: list[float]) -> None:
        """Draw the two axes, and grid lines at the given x and y coordinates in pixels."""
        em, box = self.em, self.data_box
        width = max(round(em / 16), 1)
        snap = 0.5 * (width % 2)  # so that the grid lines cover whole pixels
        rows = [(box.left, round(h) + snap, box.right, round(h) + snap) for h in heights]
        columns = [(round(p) + snap, box.top, round(p) + snap, box.bottom) for p in positions]
        self._batch.add_lines([*rows, *columns], width, self.colors.text, alpha=0.13)
        left, bottom = box.left + snap, box.bottom + snap
        frame = [(left, box.top, left, bottom), (left, bottom, box.right, bottom)]
        self._batch.add_lines(frame, width, self.colors.faint)

    def without_axes(self, x: Axis, y: Axis) -> None:
        """Set the plot's ranges but draw no axes, so that the data fill its whole rectangle."""
        self._x, self._y, self.data_box = x, y, self.box

    def lines(self, segments: FloatArray, color: Color | ArrayLike, width: float = 1) -> None:
        """Plot line segments, given as rows of x0, y0, x1, y1 in the data's units."""
        self._batch.add_lines(self._to_pixels(segments), width * self._line_width, color)

    def dots(
        self, points: ArrayLike, size: float, color: Color | ArrayLike, alpha: float = 1
    ) -> None:
        """Plot dots at points given as rows of x and y in the data's units.

        A dot's diameter is `size` times the width of the plot's lines.
        """
        self._batch.add_dots(self._to_pixels(points), size * self._line_width, color, alpha)

    def values_at(self, pixel: Point) -> Point:
        """Return the x and y, in the data's units, that a pixel of the plot stands for."""
        box, x, y = self.data_box, self._x, self._y
        across, up = (pixel[0] - box.left) / box.width, (box.bottom - pixel[1]) / box.height
        return x.low + across * (x.high - x.low), y.low + up * (y.high - y.low)

    def _draw_y_axis(self, axis: Axis, name: Words) -> list[float]:
        """Write the y axis's name and tick labels, and return each tick's height in pixels."""
        em, gui, box, muted = self.em, self._gui, self.data_box, self.colors.muted
        labels, unit = axis.labels()
        widest = max(gui.measure(label, em)[0] for label in labels)
        size = min(em, max(int(em * 2.6 * em / widest), 1))
        heights = [box.bottom - axis.fraction(tick) * box.height for tick in axis.ticks()]
        every = 1 if box.height > 5 * em else 2
        for height, label in zip(heights[::every], labels[::every], strict=True):
            gui.text(label, size, (box.left - 0.4 * em, height - 0.5 * size), muted, align=1)
        self._write_words([*name, (f"({unit})", muted)], box.top - 1.75 * em)
        return heights

    def _write_words(self, words: Words, top: float) -> None:
        """Write a line of text in coloured pieces, small enough to fit across the plot."""
        left, line = self.box.left + self.em / 2, "".join(f"{word} " for word, _ in words)
        width = self._gui.measure(re.sub(r"\d", "0", line), self.em)[0]
        size = max(min(self.em, int(self.em * (self.box.width - self.em) / (width or 1))), 1)
        for word, color in words:
            self._gui.text(word, size, (left, top), color)
            left += self._gui.measure(f"{word} ", size)[0]

    def _to_pixels(self, values: ArrayLike) -> FloatArray:
        """Convert points from a plot's data units to pixels, and return them with shape (n, 2).

        A point beyond the range of an axis is moved to the plot's edge.
        """
        pixels, box = np.array(values, np.float64).reshape(-1, 2), self.data_box
        for column, axis, start, length in (
            (pixels[:, 0], self._x, box.left, box.width),
            (pixels[:, 1], self._y, box.bottom, -box.height),
        ):
            column[:] = start + length * axis.fraction(column).clip(0, 1)
        return pixels
