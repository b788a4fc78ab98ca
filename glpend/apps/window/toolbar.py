"""The bar along the bottom of the window: the timeline, the player's buttons and the drive."""

from collections.abc import Callable

from glpend.apps.live.keys import Action
from glpend.apps.window.instruments import Stopwatch
from glpend.apps.window.recorder import Recorder
from glpend.apps.window.setting_rows import SettingRows
from glpend.draw.gl.canvas import Size
from glpend.draw.gl.widget_areas import ROW_HEIGHT
from glpend.draw.gl.widgets import Widgets
from glpend.draw.layout import Box, text_size

# These are in heights of the toolbar's text.
_WIDE, _NARROW = 68, 38  # the widths that it needs for three rows, and for five
_MARGIN = 0.45
_DRIVE_LABELS = 18.4
_SPEEDS = {"⅛×": 0.125, "¼×": 0.25, "½×": 0.5} | {f"{2**n}×": 2.0**n for n in range(7)}


def toolbar_layout(size: Size) -> tuple[Box, int]:
    """Return the toolbar's pixels in a window of this size, and the height of its text."""
    (width, height), em = size, round(0.7 * text_size(size))
    is_wide = width > 0.85 * _WIDE * em
    em = min(em, width // (_WIDE if is_wide else _NARROW))
    top = height - round(em * ((3 if is_wide else 5) * ROW_HEIGHT + 2 * _MARGIN - 0.3))
    return Box(0, top, width, height), em


class Toolbar:
    """Draws the toolbar's rows, and acts on the timeline, the player's buttons and the drive."""

    def __init__(
        self, recorder: Recorder, widgets: Widgets, rows: SettingRows, stopwatch: Stopwatch
    ) -> None:
        self._stopwatch = stopwatch
        self._recorder, self._widgets, self._rows = recorder, widgets, rows
        self.is_scrubbing = False  # whether the mouse holds the timeline

    def draw(self, box: Box, em: int, draw_menus: Callable[[bool], None]) -> None:
        """Draw the toolbar. `draw_menus` draws its last rows, and is told if it is wide."""
        widgets, is_wide = self._widgets, box.width >= _WIDE * em
        with widgets.area("toolbar", box, em, _MARGIN):
            self._draw_timeline()
            self._draw_player()
            if is_wide:
                widgets.beside(2)
            room = box.width / em - 2 * _MARGIN - is_wide * 28.6
            self._draw_drive(min((room - _DRIVE_LABELS) / 2, 16))
            draw_menus(is_wide)

    def _draw_timeline(self) -> None:
        widgets, player = self._widgets, self._recorder.player
        first, now, last = player.runner.earliest, player.runner.time, player.runner.end
        fraction = (now - first) / (last - first) if last > first else 1.0
        tip = "The timeline: drag back to any moment, and play on or change something from there"
        beside = Stopwatch.WIDTH * self._stopwatch.is_shown
        moved = widgets.slider("timeline", fraction, 0, widgets.colors.bob, -6.4 - beside, tip)
        self.is_scrubbing = widgets.is_held
        player.paused |= self.is_scrubbing
        if moved is not None:
            player.go_to(first + moved * (last - first))
        widgets.beside()
        widgets.text(
            f"{last - now:.{2 if last - now < 100 else 0}f} s ago" if now < last else "now"
        )
        if beside:
            widgets.at_right(beside)
            self._stopwatch.draw(widgets, player.time)

    def _draw_player(self) -> None:
        widgets, player = self._widgets, self._recorder.player
        play = "▶ Play" if player.paused else "❚❚ Pause"
        for text, tip, width, action in (
            (f"{play}###Play", "Play or pause (Space)", 5.4, Action.PAUSE),
            ("Back 1 s", "Pause, and go back one second (the comma key)", 4.8, Action.BACK),
            ("Step", "Pause, and advance one frame (the dot key)", 3.2, Action.STEP),
            (
                "↺ Reset###Reset",
                "Restart the motion with the present settings (R)",
                4.8,
                Action.RESET,
            ),
        ):
            if widgets.button(text, tip, width):
                player.press(action)
            widgets.beside()
        name = next((x for x in _SPEEDS if _SPEEDS[x] == player.speed), f"{player.speed:.3g}×")
        with widgets.menu(
            f"Speed {name} ▴###Speed", "Play slower or faster ([ and ])", 6.8
        ) as is_open:
            for text, speed in _SPEEDS.items() if is_open else ():
                if widgets.item(text, speed == player.speed):
                    player.speed = speed

    def _draw_drive(self, slider_width: float) -> None:
        """Draw the sliders of the drive. Its frequency means nothing while it has no amplitude."""
        widgets, drive = self._widgets, self._recorder.player.runner.settings.drive
        rows = [("drive.amplitude", "Drive amplitude ↑↓", "Drive amplitude (the up and down keys)")]
        if drive.amplitude:
            rows += [
                ("drive.frequency", "frequency ←→", "Drive frequency (the left and right keys)")
            ]
        for index, (path, text, tip) in enumerate(rows):
            if index:
                widgets.beside(1)
            widgets.text(text, widgets.colors.force, tip)
            widgets.beside()
            with self._recorder.announcing_errors():
                self._rows.draw_slider(
                    f"toolbar {path}", path, widgets.colors.force, slider_width, tip
                )
