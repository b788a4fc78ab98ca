"""The ruler and the stopwatch, which the user handles with the mouse. No video shows them."""

import cmath
import math

from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.gl.widgets import Widgets
from glpend.draw.hud.readouts import quantity
from glpend.draw.layout import Point
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.plots.ticks import nice_ceiling

_HANDLE, _MARK, _MARK_GAP, _SNAP = 0.4, 0.3, 0.35, 0.5  # in heights of ordinary text
_MAX_MARKS = 400


class Ruler:
    """A ruler whose ends can be dragged. An end snaps to a pivot or a bob that it comes near."""

    def __init__(self) -> None:
        self.ends: list[Point] = []  # in metres; there are none while the ruler is put away
        self._held: int | None = None

    def toggle(self, frame: FrameLayout) -> None:
        """Put the ruler away, or lay it beside the first link as that would hang at rest."""
        (x, y), length = frame.snapshot.tops[0], frame.snapshot.settings.links[0].length
        x += 0.15 * frame.sizes.length
        self.ends = [] if self.ends else [(x, y), (x, y - length)]

    def press(self, frame: FrameLayout, pixel: Point) -> bool:
        """Take hold of an end if one is at a pixel, and return whether one is."""
        gaps = [math.dist(frame.camera.pixel(end), pixel) for end in self.ends]
        near = [index for index, gap in enumerate(gaps) if gap < 1.5 * _HANDLE * frame.em]
        self._held = near[-1] if near else None
        return bool(near)

    def release(self) -> None:
        self._held = None

    def move(self, frame: FrameLayout, pixel: Point) -> None:
        """Move any end that is held to a pixel."""
        if self._held is not None and self.ends and frame.stage.contains(pixel):
            camera, joints = frame.camera, [*frame.snapshot.tops, *frame.snapshot.ends]
            near = (x for x in joints if math.dist(camera.pixel(x), pixel) < _SNAP * frame.em)
            self.ends[self._held] = next(near, camera.position(pixel))

    def draw(self, gui: Gui, frame: FrameLayout) -> None:
        """Draw the ruler with its marks, and write its length beside it."""
        if not (self.ends and frame.stage.width):
            return
        em, color, length = frame.em, frame.colors.tension, math.dist(*self.ends)
        first, last = (complex(*frame.camera.pixel(end)) for end in self.ends)
        along, width = cmath.rect(1, cmath.phase(last - first)), max(em / 16, 1)
        spacing = nice_ceiling(_MARK_GAP * em / frame.camera.scale, (1, 2, 5, 10))
        with gui.clipped_to(frame.stage):
            gui.line(_point(first), _point(last), width, color)
            for number in range(1, min(int(length / spacing + 1e-9), _MAX_MARKS) + 1):
                foot = first + along * number * spacing * frame.camera.scale
                tip = foot - 1j * along * _MARK * em * (1 + (number % 5 == 0))
                gui.line(_point(foot), _point(tip), width, color)
            for end in (first, last):
                gui.ring(_point(end), _HANDLE * em, 2 * width, color)
            text = " ".join(quantity(length, frame.sizes.length, 4, "m"))
            x, y = _point((first + last) / 2 - 1j * along * (1.2 + 1.4 * abs(along.imag)) * em)
            size = round(0.85 * em)
            gui.text(text, size, (x, y - size / 2), color, 0.5, halo=frame.colors.background)


class Stopwatch:
    """A stopwatch that counts simulated time, so that it slows and pauses with the pendulum."""

    WIDTH = 17.5

    def __init__(self) -> None:
        self.is_shown, self._counted = False, 0.0
        self._started: float | None = None  # the run's time at the last start, while it is running

    def reading(self, time: float) -> float:
        """Return the seconds that it shows when the run is at `time`."""
        return self._counted + (0.0 if self._started is None else max(time - self._started, 0.0))

    def zero(self) -> None:
        self._counted, self._started = 0.0, None

    def draw(self, widgets: Widgets, time: float) -> None:
        """Draw the stopwatch's reading and its buttons, in a row `WIDTH` text heights wide."""
        is_running = self._started is not None
        if widgets.button(f"{'Stop' if is_running else 'Start'}###stopwatch", width=3.4):
            self._counted, self._started = self.reading(time), None if is_running else time
        widgets.beside()
        if widgets.button("Zero", width=3.4):
            self.zero()
        widgets.beside()
        widgets.text(f"Stopwatch  {self.reading(time):.2f} s", widgets.colors.tension)


def _point(position: complex) -> Point:
    return position.real, position.imag
