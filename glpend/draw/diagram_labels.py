"""The free-body diagram's text: a label on each arrow or, for a chain, a key with the values."""

import math
import re
from dataclasses import dataclass
from itertools import combinations

from glpend.draw.camera import Camera
from glpend.draw.diagram import SUM, Arrow, color_of, diagram_arrows
from glpend.draw.gui import Gui
from glpend.draw.layout import Layout
from glpend.draw.proportions import WEIGHT_ARROW, Proportions
from glpend.draw.readouts import quantity
from glpend.draw.theme import Color, Palette
from glpend.run.snapshot import Snapshot

_MOST_COLUMNS = 3  # of the key; a longer chain's has only the names and the scale
_ROUNDS = 12  # of parting the labels that overlap


@dataclass
class _Label:
    text: str
    color: Color
    x: float  # of its middle
    y: float
    width: float


def draw_diagram_labels(
    gui: Gui, moment: Snapshot, sizes: Proportions, camera: Camera, layout: Layout, colors: Palette
) -> None:
    em, stage = round(0.75 * layout.em), layout.stage
    arrows = diagram_arrows(moment, sizes)
    if len(moment.angles) > 1:  # labels would hide the other links' arrows
        _draw_key(gui, arrows, sizes, camera, layout, colors)
        return
    labels = []
    for arrow in arrows:
        text = f"{arrow.name} {_newtons(arrow, sizes)}"
        label = _Label(
            text, color_of(arrow.name, colors), 0, 0, gui.measure(re.sub(r"\d", "0", text), em)[0]
        )
        _place(label, arrow, camera, em, sizes.detail * camera.scale)
        if stage.holds(camera.pixel(arrow.root)):
            labels.append(label)
    for _ in range(_ROUNDS):
        for label in labels:
            label.x = min(
                max(label.x, label.width / 2 + em / 2), stage.right - label.width / 2 - em / 2
            )
            label.y = min(max(label.y, em), stage.bottom - em)
        for first, second in combinations(labels, 2):
            _part(first, second, em)
    for label in labels:
        corner = (label.x - label.width / 2, label.y - em / 2)
        gui.text(label.text, em, corner, label.color, halo=colors.background)


def _newtons(arrow: Arrow, sizes: Proportions) -> str:
    """All have the digits that suit the weight."""
    return " ".join(quantity(arrow.newtons, WEIGHT_ARROW * sizes.length / sizes.newton, 3, "N"))


def _place(label: _Label, arrow: Arrow, camera: Camera, em: int, detail: float) -> None:
    """Past the tip or, for one that lies along a rod, beside the shaft."""
    dx, dy = math.cos(arrow.heading), -math.sin(arrow.heading)
    is_beside = arrow.name == "rod"
    along = (arrow.rim + arrow.length * (0.75 if is_beside else 1)) * camera.scale
    x, y = camera.pixel(arrow.root)
    x, y, gap = x + along * dx, y + along * dy, 0.3 * em
    if is_beside:
        dx, dy, gap = dy, -dx, gap + 0.55 * detail
    away = gap + (abs(dx) * label.width + abs(dy) * em) / 2
    label.x, label.y = x + away * dx, y + away * dy


def _part(first: _Label, second: _Label, em: int) -> None:
    """Move them up and down. The push sets in gradually, so that they glide."""
    across = (first.width + second.width) / 2 + em - abs(first.x - second.x)
    down = 1.15 * em * min(across / (0.7 * em), 1) - abs(first.y - second.y)
    if down > 0:
        push = math.copysign(down / 2, second.y - first.y)
        first.y, second.y = first.y - push, second.y + push


def _draw_key(
    gui: Gui,
    arrows: list[Arrow],
    sizes: Proportions,
    camera: Camera,
    layout: Layout,
    colors: Palette,
) -> None:
    em, left = round(0.75 * layout.em), 1.5 * layout.em
    names = sorted(dict.fromkeys(arrow.name for arrow in arrows), key=lambda name: name == SUM)
    top = layout.stage.bottom - 2.3 * layout.em - 1.25 * em * (len(names) + 1)
    for row, name in enumerate(names):
        corner = (left, top + 1.25 * em * row)
        gui.text(name, em, corner, color_of(name, colors), halo=colors.background)

    if (count := arrows[-1].link + 1) <= _MOST_COLUMNS:
        # Where a link has two rods' forces, the first is its own rod's.
        values = {(x.link, names.index(x.name)): x for x in reversed(arrows)}
        cells = [(link, -1, f"link {link + 1}", colors.muted) for link in range(count)]
        cells += [
            (*cell, _newtons(x, sizes), color_of(x.name, colors)) for cell, x in values.items()
        ]
        for link, row, text, color in cells:
            x = left + (7.6 + 4.2 * link) * em - gui.measure(text, em)[0]
            gui.text(text, em, (x, top + 1.25 * em * row), color, halo=colors.background)

    newton_pixels = sizes.newton * camera.scale
    most = 4 * em / newton_pixels
    decade = 10.0 ** math.floor(math.log10(most))
    newtons = decade * max(digit for digit in (1, 2, 5) if digit == 1 or digit * decade <= most)
    y, right = top + 1.25 * em * len(names), left + newtons * newton_pixels
    gui.panel((left, y + 0.45 * em), (right, y + 0.6 * em), 0, colors.muted, colors.muted)
    gui.text(" ".join(quantity(newtons, newtons, 1, "N")), em, (right + 0.4 * em, y), colors.muted)
