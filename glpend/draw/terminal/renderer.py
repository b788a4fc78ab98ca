"""Draws a snapshot of a run in the character cells of a terminal, without OpenGL."""

import math
from dataclasses import dataclass

from glpend.draw.hud.readouts import Overlay, force_label
from glpend.draw.layout import Point
from glpend.draw.pendulum.beam import beam_segments
from glpend.draw.pendulum.camera import Camera, fit_camera
from glpend.draw.pendulum.sizes import PartSizes, part_sizes
from glpend.draw.pendulum.springs import spring_zigzags
from glpend.draw.proportions import BUFFER, CARRIAGE
from glpend.draw.terminal.braille_canvas import DIM, BrailleCanvas, CellStyle
from glpend.draw.terminal.hud import MIN_SIZE, write_hud, write_overlay, write_too_small
from glpend.draw.theme import Palette, scene_palette
from glpend.numerics import FloatArray
from glpend.run.snapshot import Pose, Snapshot
from glpend.scene.pendulums import driven_links
from glpend.scene.schema import extent_of, is_rigid

_TRAIL_POINTS = 2000  # shared by all the trails; cells are too coarse to show more
_SPRING_TURNS, _SPRING_WIDTH = 4, 2.0  # the width is in cells
_MAX_FULL_TRAILS = 4  # with more pendulums, each trail is shorter, or they would fill every cell


def draw_in_terminal(cells: BrailleCanvas, snapshot: Snapshot, overlay: Overlay) -> None:
    """Draw one frame of the terminal view: the pendulum, and the text over it."""
    if cells.columns < MIN_SIZE[0] or cells.rows < MIN_SIZE[1]:
        write_too_small(cells)
        return
    view, sizes = snapshot.settings.view, part_sizes(snapshot)
    colors, height = scene_palette(snapshot.settings), cells.cell_height
    # The text is laid out first, to frame the pendulum clear of it, and goes on last.
    text = BrailleCanvas(cells.columns, cells.rows, height, cells.ascii_only)
    boxes = write_hud(text, snapshot, overlay.speed, colors) if view.hud else ()
    write_overlay(text, overlay)
    size = (cells.columns, round((cells.rows - 1) * height))  # above the key hints
    corners = tuple((columns, rows * height) for columns, rows in boxes)
    camera = fit_camera(snapshot, sizes, size, (0.5, 0.5), corners)
    camera = camera if view.stage == "grid" else camera.aimed(snapshot, size)  # it draws no grid
    _TerminalStage(cells, snapshot, sizes, camera, colors).draw()
    cells.filled |= text.filled


@dataclass
class _TerminalStage:
    """Draws one frame of the pendulum, its support and its driving force in a terminal's cells."""

    cells: BrailleCanvas
    snapshot: Snapshot
    sizes: PartSizes
    camera: Camera  # its pixels are cell widths
    colors: Palette

    def draw(self) -> None:
        """Draw the pendulums in the terminal, with their trails, pivot and driving force.

        If the user is dragging a link with the mouse, a line joins that link to the mouse.
        """
        snapshot, colors = self.snapshot, self.colors
        copies = [(copy, CellStyle(colors.copy_color(n))) for n, copy in enumerate(snapshot.copies)]
        for pose, style in copies:
            for trail in pose.trails:
                self._draw_trail(trail, style)
        for trail, color in zip(snapshot.trails, colors.pendulums, strict=True):
            self._draw_trail(trail, CellStyle(color))
        if snapshot.track_visibility:
            self._draw_track()
        for start, end in beam_segments(snapshot, self.sizes):
            self._line(start, end, DIM)
        if snapshot.ghost:
            self._draw_ghost(snapshot.ghost)
        for pose, style in reversed(copies):
            self._draw_springs(pose, style)
            self._draw_rods(pose, styles := [style] * len(pose.ends), styles)
            self._draw_bobs(pose, styles)
        plain = None if snapshot.settings.view.rod_color else colors.rod  # in the terminal's colour
        rod_styles = [CellStyle(None if color == plain else color) for color in colors.rods]
        styles = [CellStyle(color) for color in colors.links]
        self._draw_springs(snapshot, DIM)
        self._draw_rods(snapshot, styles, rod_styles)
        for pivot in snapshot.pivots:
            self.cells.disc(self.camera.pixel(pivot), 0.6, CellStyle(), "+")
        for index, force in enumerate(snapshot.driving_forces):
            labels = force_label(snapshot) if index == driven_links(snapshot.settings)[0] else None
            if force or labels:
                self._draw_arrow(index, labels)
        if (hand := snapshot.settings.hand).link:
            self._line(snapshot.ends[hand.link - 1], (hand.x, hand.y), CellStyle(), "~")
        self._draw_bobs(snapshot, styles)

    def _line(
        self, start: Point, end: Point, style: CellStyle, mark: str = "", every: int = 1
    ) -> None:
        """Draw a line in the terminal between two points that are given in metres."""
        self.cells.line(self.camera.pixel(start), self.camera.pixel(end), style, mark, every)

    def _draw_trail(self, path: FloatArray, style: CellStyle) -> None:
        """Draw one pendulum's trail in the terminal, with its older part dimmed."""
        count = (1 + len(self.snapshot.copies)) * len(self.snapshot.trails)
        fraction = min(_MAX_FULL_TRAILS / count, 1)
        trail = path[path[:, 2] >= 1 - fraction]
        rows = trail[:: -(len(trail) * count // _TRAIL_POINTS + 1)][::-1].tolist()
        points = [self.camera.pixel((x, y)) for x, y, _ in rows]
        old = sum(freshness < 1 - 0.4 * fraction for *_, freshness in rows)
        self.cells.path(points[: old + 1], style._replace(dim=True), ".")
        self.cells.path(points[old:], style, ".")

    def _draw_track(self) -> None:
        """Draw in the terminal the rail, its end stops, and the cart that carries the pivot."""
        snapshot, pivot = self.snapshot, self.snapshot.settings.pivot
        width, height = (fraction * self.sizes.length / 2 for fraction in CARRIAGE)
        post = (0.5 + BUFFER) * pivot.track_length + width
        self._line((-post, 0), (post, 0), DIM)
        for x in (-post, post):
            self._line((x, -2 * height), (x, 2 * height), CellStyle(), "|")
        left, right = snapshot.support_x - width, snapshot.support_x + width
        style = CellStyle(self.colors.force if pivot.push else None)
        for y in (0,) if self.cells.ascii_only else (-height, 0, height):
            self._line((left, y), (right, y), style, "=")

    def _draw_ghost(self, ghost: Pose) -> None:
        """Draw the linearised (small-angle) pendulum in the terminal, as dotted rods and rings."""
        for start, end, radius in zip(ghost.tops, ghost.ends, self.sizes.radii, strict=True):
            self._line(start, end, DIM, ":", every=1 if self.cells.ascii_only else 2)
            outer = radius * self.camera.scale + (0 if self.cells.ascii_only else 0.5)
            self.cells.disc(self.camera.pixel(end), max(outer, 0.5), DIM, "o", hollow=True)

    def _draw_rods(
        self, pose: Pose, bar_styles: list[CellStyle], rod_styles: list[CellStyle]
    ) -> None:
        """Draw each link in the terminal: a line for a rod, or a filled bar for a rigid link."""
        parts = self.snapshot.settings.links, pose.angles, self.sizes.radii, bar_styles, rod_styles
        for link, angle, radius, bar_style, rod_style, start, end in zip(
            *parts, pose.tops, pose.ends, strict=True
        ):
            if not is_rigid(link):
                self._line(start, end, rod_style)
                continue
            end = _moved(start, angle, extent_of(link), 0)
            # Lines a third of a cell apart fill the bar, or as much of it as the grid can show.
            lanes = min(round(3 * radius * self.camera.scale), 3 * self.cells.columns)
            for lane in range(-lanes, lanes + 1):
                aside = lane / 3 / self.camera.scale
                sides = (_moved(joint, angle, 0, aside) for joint in (start, end))
                self._line(next(sides), next(sides), bar_style, "#")

    def _draw_springs(self, pose: Pose, style: CellStyle) -> None:
        """Draw each spring in the terminal as a zigzag."""
        width = _SPRING_WIDTH / self.camera.scale
        for corners in spring_zigzags(self.snapshot.settings, pose, width, _SPRING_TURNS):
            self.cells.path(list(map(self.camera.pixel, corners)), style, "w")

    def _draw_bobs(self, pose: Pose, styles: list[CellStyle]) -> None:
        """Draw a disc in the terminal at the end of each link that has a bob."""
        parts = zip(self.snapshot.settings.links, pose.ends, self.sizes.radii, styles, strict=True)
        for link, center, radius, style in parts:
            if not is_rigid(link):
                size = max(radius * self.camera.scale, 0.6)
                self.cells.disc(self.camera.pixel(center), size, style, "@")

    def _draw_arrow(self, index: int, labels: tuple[str, str] | None) -> None:
        """Draw the driving force on one link in the terminal, as an arrow that may be labelled."""
        snapshot, sizes, cells, scale = self.snapshot, self.sizes, self.cells, self.camera.scale
        style, rim, angle = CellStyle(self.colors.force), sizes.radii[index], snapshot.angles[index]
        sign = math.copysign(1, snapshot.driving_forces[index])
        length, is_broken = sizes.arrow(snapshot.driving_forces[index])

        def point(forward: float, outward: float = 0.0) -> Point:
            return _moved(snapshot.ends[index], angle, outward, sign * forward)

        tip = rim + length
        for start, end in ((0, 0.35), (0.6, 1)) if is_broken else ((0, 1),):
            self._line(point(rim + start * length), point(rim + end * length), style)
        if cells.ascii_only:
            direction = angle + (sign < 0) * math.pi
            self._line(point(tip), point(tip), style, ">^<v"[round(2 * direction / math.pi) % 4])
        else:
            head = min(max(0.11 * sizes.length, 1.6 / scale), length)
            for side in (-0.6, 0.6):
                self._line(point(tip), point(tip - head, side * head), style)

        if labels and snapshot.settings.view.hud:
            label, width = labels[0], cells.width(labels[1])
            sin, cos = abs(math.sin(angle)), abs(math.cos(angle))
            clearance = rim + (1 + (sin * width + cos * cells.cell_height) / 2) / scale
            x, y = self.camera.pixel(point(0.6 * length, clearance))
            column = round(x + width / 2) - cells.width(label)
            cells.text(math.floor(y / cells.cell_height), column, label, style)


def _moved(point: Point, angle: float, along: float, across: float) -> Point:
    """Return a point moved by `along` down a pendulum's link, and by `across` at right angles.

    The link hangs at `angle` radians, counter-clockwise from straight down.
    """
    sin, cos = math.sin(angle), math.cos(angle)
    return point[0] + along * sin + across * cos, point[1] - along * cos + across * sin
