"""Draws the window in which the user explores a map with one pendulum for each pixel.

It shows the map with its axes and legend, and animates the pendulum of one chosen pixel.
"""

from typing import NamedTuple

import moderngl
import numpy as np

from glpend.analysis.maps.pixel_grid import PixelGrid
from glpend.draw.gl.canvas import Canvas, CanvasRenderer, Size
from glpend.draw.gl.textured_quad import TexturedQuad
from glpend.draw.hud.help_overlay import draw_overlay
from glpend.draw.hud.readouts import Overlay
from glpend.draw.layout import Box, Point, text_size
from glpend.draw.maps.colors import Legend, Picture
from glpend.draw.maps.ticks import TickMarks, setting_ticks
from glpend.draw.theme import Palette

_LEGEND_ROWS = 7  # swatches in one column of the legend


class MapLayout(NamedTuple):
    """The layout of a window that shows a map of simulation results.

    It gives the height of text, and a rectangle each for the map, its legend and a pendulum.
    """

    em: int  # the height of text in pixels, or 0 if there is no room for text
    data_box: Box  # the map's own pixels
    legend: Box
    stage: Box  # for the pendulum


class Caption(NamedTuple):
    """The captions around a map of simulation results, and the point on it that the user picked."""

    title: str
    progress: str
    pointed_at: str  # the result at the pixel under the mouse
    preview: list[str]  # lines that describe the pendulum that is playing beside the map
    mark: Point | None  # that pendulum's position on the map, as fractions of the axes


def map_layout(size: Size) -> MapLayout:
    """Divide a window into rectangles for a map of results, its legend and an animated pendulum."""
    (width, height), edge = size, round(0.62 * size[0])
    em = min(round(0.7 * text_size(size)), width // 56)
    if em < 7:
        nowhere = Box(edge, 0, edge, 0)
        return MapLayout(0, Box(0, 0, max(edge, 1), height), nowhere, Box(edge, 0, width, height))
    bottom = height - round(1.8 * text_size(size))  # the key hints are below
    paper = Box(round(4.6 * em), round(5.2 * em), edge - em, bottom - round(3.3 * em))
    legend = Box(edge + 2 * em, em, width - 2 * em, round((1.5 + 1.25 * _LEGEND_ROWS) * em))
    stage = Box(edge + em // 2, legend.bottom + round(4.2 * em), width, bottom)
    return MapLayout(em, paper, legend, stage)


class MapView(CanvasRenderer):
    """Draws a map of simulation results off screen, with its axes and legend.

    Each pixel stands for one pendulum. The pendulum that the user picks is shown beside the map.
    """

    def __init__(
        self, context: moderngl.Context, size: Size, colors: Palette, link_count: int
    ) -> None:
        super().__init__(context, size)
        self._link_count = link_count
        self._colors, self._quad = colors, TexturedQuad(self._resources, "picture.frag")
        self._textures: dict[str, moderngl.Texture] = {}
        self._legend = Legend(None, None, [])

    def show(self, picture: Picture, legend: Legend) -> None:
        """Upload a map's RGB picture and its legend, to be drawn from the next frame on."""
        self._legend = legend
        self._upload("map", picture)
        if legend.bar is not None:
            self._upload("bar", legend.bar[None])

    def draw(
        self, grid: PixelGrid, caption: Caption, overlay: Overlay, preview: Canvas | None
    ) -> None:
        """Draw a map of simulation results with its axes, legend and text, to fill a window.

        Each pixel of the map stands for one pendulum. `preview`, if given, is a picture of the
        pendulum that the user picked, and is drawn beside the map.
        """
        size, colors = self.canvas.size, self._colors
        layout = map_layout(size)
        self.canvas.framebuffer.use()
        self.canvas.framebuffer.clear(*colors.background, 1.0)
        self._quad.draw(self._textures["map"], layout.data_box)
        if preview:
            self._quad.draw(preview.texture, layout.stage)
        with self.gui.frame(size):
            self._draw_mark(layout, caption.mark)
            if layout.em:
                self._draw_axes(grid, layout)
                self._draw_caption(caption, layout)
                self._draw_legend(layout)
                draw_overlay(self.gui, overlay, size, colors)

    def close(self) -> None:
        for texture in self._textures.values():
            texture.release()
        super().close()

    def _upload(self, name: str, picture: Picture) -> None:
        """Upload an RGB picture to the texture called `name`, creating or resizing that texture."""
        size = (picture.shape[1], picture.shape[0])
        if name in self._textures and self._textures[name].size != size:
            self._textures.pop(name).release()
        if name not in self._textures:
            self._textures[name] = self._resources.context.texture(size, 3)
        self._textures[name].write(np.ascontiguousarray(picture))

    def _draw_axes(self, grid: PixelGrid, layout: MapLayout) -> None:
        """Draw the border and axes of a map that shows results over two simulation settings.

        Each axis has ticks, and is labelled with the name of the setting that varies along it.
        """
        em, paper = layout.em, layout.data_box
        left, top, right, bottom = paper
        for edge in (
            *(Box(x - 1, top - 1, x, bottom + 1) for x in (left, right + 1)),
            *(Box(left, y - 1, right, y) for y in (top, bottom + 1)),
        ):
            self.gui.fill(edge, self._colors.faint)
        x_ticks = setting_ticks(*grid.x, paper.width // (5 * em), self._link_count)
        self._draw_ticks_under(paper, x_ticks, em, em)
        self._label(x_ticks.name, em, (left + paper.width / 2, bottom + 1.9 * em), 0.5)
        y_ticks = setting_ticks(*grid.y, paper.height // (4 * em), self._link_count)
        for fraction, label in zip(y_ticks.fractions, y_ticks.labels, strict=True):
            y = round(paper.bottom - 1 - fraction * (paper.height - 1))
            self.gui.fill(Box(paper.left - em // 3, y, paper.left, y + 1), self._colors.faint)
            self._label(label, em, (paper.left - 0.55 * em, y - 0.5 * em), 1)
        self._label(y_ticks.name, em, (2.1 * em, paper.top - 1.9 * em))

    def _draw_ticks_under(self, box: Box, ticks: TickMarks, em: int, size: int) -> None:
        """Draw tick marks along the bottom of a rectangle, with labels `size` pixels high."""
        for fraction, label in zip(ticks.fractions, ticks.labels, strict=True):
            x = round(box.left + fraction * (box.width - 1))
            self.gui.fill(Box(x, box.bottom, x + 1, box.bottom + em // 3), self._colors.faint)
            self._label(label, size, (x, box.bottom + 0.55 * em), 0.5)

    def _draw_caption(self, caption: Caption, layout: MapLayout) -> None:
        """Write the captions around a map that has one simulated pendulum for each pixel.

        They give the title, the computation's progress and the result under the mouse. They also
        describe the pendulum that the user picked, which is animated beside the map.
        """
        em, paper, stage, colors = layout.em, layout.data_box, layout.stage, self._colors
        self.gui.text(caption.title, round(1.5 * em), (2.1 * em, em), colors.text)
        self._label(caption.progress, em, (paper.right, 1.4 * em), 1)
        corner = (paper.right, paper.top - 1.9 * em)
        self.gui.text(caption.pointed_at, em, corner, colors.text, align=1)
        for index, line in enumerate(caption.preview):
            self._label(line, em, (layout.legend.left, stage.top + 1.25 * em * (index - 3)))
        if not caption.preview:
            middle = (stage.left + stage.width / 2, stage.top + 0.4 * stage.height)
            self._label("Click a pixel to watch its pendulum", em, middle, 0.5)

    def _draw_legend(self, layout: MapLayout) -> None:
        """Draw a colour-coded map's legend: its colour bar, if any, and its labelled swatches."""
        em, box, (bar, ticks, swatches) = layout.em, layout.legend, self._legend
        top, small = box.top + em // 3, max(round(0.85 * em), 7)
        if bar is not None and ticks:
            self._label(ticks.name, em, (box.left, top))
            strip = box._replace(top=top + round(1.6 * em), bottom=top + round(2.8 * em))
            self._quad.draw(self._textures["bar"], strip)
            self._draw_ticks_under(strip, ticks, em, small)
            top += round(5 * em)
        for index, (words, color) in enumerate(swatches):
            column, row = divmod(index, _LEGEND_ROWS)
            x, y = box.left + column * box.width // 2, top + row * 1.25 * em
            if color:
                self.gui.panel((x, y), (x + em, y + small), 0, color, self._colors.faint)
            room = box.width / (1 + (len(swatches) > _LEGEND_ROWS)) - 1.8 * em
            fitted = min(small, int(small * room / self.gui.measure(words, small)[0]))
            self._label(words, max(fitted, 1), (x + 1.4 * em, y + (small - fitted) / 2))

    def _draw_mark(self, layout: MapLayout, mark: Point | None) -> None:
        """Draw a ring around the point that the user picked on a map, if that point is in view."""
        if mark and all(0 <= fraction <= 1 for fraction in mark):
            paper, radius = layout.data_box, max(0.5 * layout.em, 4)
            middle = (paper.left + mark[0] * paper.width, paper.bottom - mark[1] * paper.height)
            for color, width in (((0.0, 0.0, 0.0), 0.5), ((1.0, 1.0, 1.0), 0.25)):
                self.gui.ring(middle, radius, width * radius, color)

    def _label(self, text: str, size: int, anchor: Point, align: float = 0) -> None:
        """Write a text in the muted colour of labels, with its top at the pixel `anchor`.

        An `align` of 0, 0.5 or 1 puts the text's left end, middle or right end there.
        """
        self.gui.text(text, size, anchor, self._colors.muted, align)
