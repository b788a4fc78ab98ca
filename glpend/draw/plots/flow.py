"""Draws the flow and the separatrix behind a single pendulum's phase portrait."""

import math
from functools import lru_cache

import numpy as np

from glpend.draw.plots.curves import DEGREES
from glpend.draw.plots.plot_area import PlotArea
from glpend.draw.plots.ticks import Axis
from glpend.draw.plots.wrapped_lines import wrapped_segments
from glpend.draw.theme import mix
from glpend.numerics import FloatArray
from glpend.run.snapshot import Flow

_PITCH, _LENGTH = 1.9, 0.9  # of the arrows, in heights of the plot's text
_BARBS = 0.4 * np.exp([2.6j, -2.6j])  # from an arrow's tip, relative to its shaft


def draw_flow(plot: PlotArea, flow: Flow, x: Axis, y: Axis) -> None:
    """Draw arrows in the direction of the flow, and the separatrix. The x axis is in degrees."""
    box, colors = plot.data_box, plot.colors
    arrows, separatrix = _segments(flow, x, y, (box.width / plot.em, box.height / plot.em))
    plot.lines(arrows, mix(colors.background, colors.text, 0.24), 0.6)
    plot.lines(separatrix, colors.muted, 0.8)


@lru_cache(maxsize=2)
def _segments(
    flow: Flow, x: Axis, y: Axis, size: tuple[float, float]
) -> tuple[FloatArray, FloatArray]:
    """Return the line segments of the arrows and of the separatrix, in the axes' units.

    `size` is that of the plot, in heights of its text.
    """
    low, high = np.array([x.low, y.low]), np.array([x.high, y.high])
    unit, counts = (high - low) / size, [max(2 * round(side / _PITCH / 2), 2) for side in size]
    angles, velocities = np.meshgrid(
        *(a + (b - a) * (np.arange(n) + 0.5) / n for a, b, n in zip(low, high, counts, strict=True))
    )
    angles, velocities = angles.ravel(), velocities.ravel()
    rates = np.array(list(map(flow.acceleration, np.radians(angles).tolist(), velocities.tolist())))
    shafts = _LENGTH * np.exp(1j * np.arctan2(rates / unit[1], np.degrees(velocities) / unit[0]))
    tips = angles / unit[0] + 1j * velocities / unit[1] + shafts / 2
    tails = tips[:, None] + np.outer(shafts, (-1, *_BARBS))
    arrows = np.column_stack([tips.repeat(3), tails.ravel()]).view(float) * np.tile(unit, 2)

    middle = math.radians((x.low + x.high) / 2)
    branches = [wrapped_segments(each[:, 0], each[:, 1], middle)[0] for each in flow.separatrix]
    curves = np.vstack([np.empty((0, 4)), *branches]) * (DEGREES, 1, DEGREES, 1)
    ends = curves.reshape(-1, 2, 2)
    return arrows, curves[((ends >= low - 1e-9) & (ends <= high + 1e-9)).all(axis=(1, 2))]
