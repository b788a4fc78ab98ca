"""Draws the phase plane that is shown in place of the pendulum if `view.stage` is "phase".

Each pendulum is a point, with its last link's angle along x and its angular velocity along y.
"""

import math
from collections.abc import Sequence

from glpend.draw.layout import Box, Point
from glpend.draw.plots.panels import draw_phase_axes
from glpend.draw.plots.plot_area import PlotArea
from glpend.draw.plots.ticks import angle_axis, symmetric_axis
from glpend.run.snapshot import Snapshot
from glpend.scene.pendulums import pendulums_of

_DOT_SIZE = 4.0  # in line widths


def phase_box(stage: Box, corners: Sequence[Point], em: int) -> Box:
    """Return the rectangle of pixels for a phase plot that shares its area with some text.

    The text fills the rectangles from the top left of the picture to each of `corners`. The plot
    goes to the right of the text, or below it if that leaves more room.
    """
    right, bottom = (round(max(side)) for side in zip(*corners, strict=True))
    whole = stage._replace(bottom=stage.bottom - round(0.5 * em))
    beside, below = whole._replace(left=max(right - em, 0)), whole._replace(top=bottom - 2 * em)
    return max(beside, below, key=lambda box: min(box.width, 1.5 * box.height))


def draw_phase_grid(plot: PlotArea, snapshot: Snapshot, has_axes: bool) -> float:
    """Set a phase plot's ranges, and return the angular velocity at its top edge, in rad/s.

    The angle spans ±180°. The axes and the grid are drawn only if `has_axes` is true.
    """
    x_axis = angle_axis(180)
    y_axis = symmetric_axis(snapshot.max_speed / snapshot.settings.view.zoom, "rad/s")
    if has_axes:
        draw_phase_axes(
            plot, x_axis, y_axis, len(snapshot.angles) if len(snapshot.periods) == 1 else 1
        )
    else:
        plot.without_axes(x_axis, y_axis)
    return y_axis.high


def draw_phase_dots(plot: PlotArea, snapshot: Snapshot) -> None:
    """Plot each pendulum as a dot on a phase plane, at its last link's angle and angular velocity.

    The scene's pendulums and any added copies are plotted. An ensemble's members are not.
    """
    colors, last_links = plot.colors, [x[-1] for x in pendulums_of(snapshot.settings.links)]
    inks = [[colors.copy_color(index)] * len(last_links) for index in range(len(snapshot.copies))]
    inks.append(list(colors.pendulums) if len(last_links) > 1 else [colors.text])
    for pose, pose_inks in zip([*snapshot.copies, snapshot], inks, strict=True):
        for link, color in zip(last_links, pose_inks, strict=True):
            angle = math.degrees(math.remainder(pose.angles[link], math.tau))
            plot.dots([(angle, pose.velocities[link])], _DOT_SIZE, color)
