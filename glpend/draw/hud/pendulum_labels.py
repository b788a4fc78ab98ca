"""Labels pendulums that hang side by side: a name at each pivot, and a table of their periods."""

import math
from itertools import pairwise

from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.hud.readouts import pendulum_readouts
from glpend.draw.layout import Box, Point
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.theme import Palette
from glpend.run.snapshot import Snapshot
from glpend.scene.pendulums import pendulum_names

_FEW = 5  # more pendulums are listed in smaller text, and without their amplitudes
_MAX_ROWS = 16
_PITCH = 1.35  # of the rows, in heights of their text


def draw_period_table(
    gui: Gui, snapshot: Snapshot, corner: Point, stage: Box, em: int, colors: Palette
) -> Point | None:
    """List each pendulum's name, period and amplitude, and return the list's bottom right corner.

    The list starts at the pixel `corner`. In a tall picture, a long one is split into columns.
    """
    if not (rows := pendulum_readouts(snapshot)):
        return None
    is_short, (left, top) = len(rows) <= _FEW, corner
    columns = math.ceil(len(rows) / (_MAX_ROWS if stage.width > 1.3 * stage.height else _FEW))
    columns = min(columns, 3)
    height = math.ceil(len(rows) / columns)
    # These widths are in heights of the text.
    name_end = 1.1 + max(gui.measure(row.name, em)[0] for row in rows) / em
    period_end = name_end + gui.measure("  0.000 ms", em)[0] / em
    width = period_end + is_short * gui.measure("   amplitude", em)[0] / em + 1.2
    room = (
        (stage.width - 2 * left) / (columns * width - 1.2),
        0.8 * (stage.height - top) / (_PITCH * (height + 1)),
    )
    em = max(int(min(em * (1 if is_short else 0.8), *room)), 1)

    def write(x: float, y: float, period: str, amplitude: str, is_heading: bool) -> None:
        color = colors.muted if is_heading else colors.text
        gui.text(period, em, (x + period_end * em, y), color, align=1)
        if is_short:
            gui.text(amplitude, em, (x + (width - 1.2) * em, y), color, align=1)

    for index, (row, color) in enumerate(zip(rows, colors.pendulums, strict=True)):
        column, place = divmod(index, height)
        x, y = left + column * width * em, top + (place + 1) * _PITCH * em
        if not place:
            write(x, top, "period", "amplitude", is_heading=True)
        gui.text("●", em, (x, y), color)
        gui.text(row.name, em, (x + 1.1 * em, y), color)
        write(x, y, row.period, row.amplitude, is_heading=False)
    return left + columns * width * em, top + (height + 1) * _PITCH * em


def draw_pendulum_names(gui: Gui, frame: FrameLayout) -> None:
    """Write each pendulum's name above its pivot, unless the names would run into each other."""
    snapshot, em = frame.snapshot, frame.em
    pivots = list(map(frame.camera.pixel, snapshot.pivots))
    if len(pivots) == 1:
        return
    names, across = pendulum_names(snapshot.settings), sorted(x for x, _ in pivots)
    gap = min(right - left for left, right in pairwise(across))
    size = min(em, int(em * gap / (max(gui.measure(name, em)[0] for name in names) + em / 2)))
    if size < 0.6 * em:
        return
    top = min(y for _, y in pivots) - 0.7 * frame.sizes.detail * frame.camera.scale - 1.1 * size
    for name, (x, _), color in zip(names, pivots, frame.colors.pendulums, strict=True):
        gui.label(name, size, (x, top), color, align=0.5, halo=frame.colors.background)
