"""Draws a study's main plot as pixels for the window, and says where its axes are."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from glpend.draw.layout import Box
from glpend.draw.plots.plot_picture import PlotPicture
from glpend.draw.theme import Palette
from glpend.export.figures.style import figure_style

_DPI_PER_PIXEL = 6.1  # of the text's height, so that the figure's type matches the window's


def plot_picture(
    draw: Callable[[Axes], None], size: tuple[int, int], em: int, colors: Palette
) -> PlotPicture:
    """Let `draw` fill a plot, and return it at a size in pixels, with text `em` pixels high."""
    (width, height), dpi = size, _DPI_PER_PIXEL * em
    with figure_style(colors):
        figure = Figure(((width + 0.01) / dpi, (height + 0.01) / dpi), dpi, layout="constrained")
        plot, canvas = figure.add_subplot(), FigureCanvasAgg(figure)
        draw(plot)
        for axis in (plot.xaxis, plot.yaxis):
            _show_degrees(axis)
        canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.array(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    left, bottom, right, top = map(round, plot.bbox.extents)
    box = Box(left, height - top, right, height - bottom)
    return PlotPicture(pixels, box, plot.get_xlim(), plot.get_ylim())


def _show_degrees(axis: Axis) -> None:
    """Relabel an axis of radians in degrees, which the rest of the window uses."""
    if (label := axis.get_label_text()).endswith("(rad)"):
        low, high = np.degrees(axis.get_view_interval())
        rounded = MaxNLocator(6, steps=[1, 2, 3, 5, 6, 10]).tick_values(low, high)
        ticks = [x for x in rounded if low <= x <= high]
        axis.set_ticks(list(map(math.radians, ticks)), [f"{x:zg}".replace("-", "−") for x in ticks])
        axis.set_label_text(label.replace("(rad)", "(°)"))
