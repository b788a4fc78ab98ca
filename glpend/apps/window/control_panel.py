"""The window's control panel, which edits a scene's settings, loads presets and saves scenes."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from glpend import limits
from glpend.apps.live.notices import Notice
from glpend.apps.window.recorder import Recorder
from glpend.apps.window.sliders import Slider, slider_for
from glpend.draw.gl.widgets import Widgets
from glpend.draw.layout import Box, text_size
from glpend.draw.theme import Color, Palette, mix, scene_palette
from glpend.errors import Error
from glpend.scene import editing
from glpend.scene.paths import declaration_of, declarations_for, read_value
from glpend.scene.pendulums import pendulum_names, pendulums_of
from glpend.scene.scene import Scene
from glpend.scene.schema import Setting, SettingRole, Settings
from glpend.scene.toml_reader import presets
from glpend.scene.value_types import Boolean, Choice, Choices, Value, number_type

# The headings of the tables of settings that follow the drive and the links.
_HEADINGS = {"": "Room", "pivot": "Support", "view": "View", "solver": "Solver"}
# The mouse and the keys change these settings, so the panel leaves them out.
_NOT_IN_PANEL = ("pivot.push", "pivot.x", "view.center", "view.track")
_WIDTH, _BUTTON = 21, (6.4, 1.5)  # in units of the panel's text height
_ERROR_SECONDS = 10


class ControlPanel:
    """A side panel whose fields and sliders edit the running scene. It collapses to one button."""

    def __init__(self, recorder: Recorder, widgets: Widgets) -> None:
        self._recorder, self._widgets = recorder, widgets
        self.is_open = False
        self._file_name = "scene.toml"
        self._presets, self._preset = list(presets()), "choose…"
        self._error, self._error_row = Notice(_ERROR_SECONDS), ""
        self._sliders: dict[str, Slider | None] = {}
        self._edit: Callable[[Scene], Scene] | None = None  # what a button has just asked for

    def width(self, size: tuple[int, int]) -> int:
        """Return the control panel's width in pixels for a window's size, or 0 if it is closed."""
        return _WIDTH * _text_size(size) * self.is_open

    def box(self, size: tuple[int, int]) -> Box:
        """Return the window pixels that the control panel covers, as a rectangle.

        While the panel is closed, this is the rectangle of the button that opens it.
        """
        (width, height), em = size, _text_size(size)
        if self.is_open:
            return Box(width - self.width(size), 0, width, height)
        shows_button = self._recorder.player.runner.settings.view.hud
        return _button_box(size, em * shows_button)

    def draw(self, size: tuple[int, int], colors: Palette) -> None:
        """Draw the control panel for one frame, and apply any edits that the user has made."""
        widgets, em, box = self._widgets, _text_size(size), self.box(size)
        self._colors, widgets.is_typing = colors, False
        if not box.width:
            return
        with widgets.area("controls", box, em, colors, bare=not self.is_open):
            button = _button_box(size, em)
            if self.is_open:
                self._draw_files()
                with widgets.scrolling(room_below=button.height + 0.4 * em):
                    self._draw_settings()
            widgets.move_to(button[:2])
            label = "Hide" if self.is_open else "Controls"
            if widgets.button(label, (button.width, button.height)):
                self.is_open = not self.is_open

    def _draw_files(self) -> None:
        """Draw the control panel's top rows, which choose a preset and save the scene."""
        widgets = self._widgets
        with self._row("preset"):
            widgets.label("preset", "Start a new run from a preset")
            if name := widgets.choice("preset", self._preset, self._presets):
                self._recorder.load_preset(name)
                self._preset, self._sliders, self._error_row = name, {}, ""
        with self._row("save"):
            wants_to_save = widgets.button("Save as")
            widgets.beside(as_control=True)
            typed = widgets.field("file", self._file_name) or ""
            self._file_name = typed.strip() or self._file_name
            if wants_to_save:
                self._recorder.controls.notice.announce(self._recorder.save(self._file_name))
                self._error_row = ""
        with self._row("parts"):  # a button of the last frame may have asked for this
            edit, self._edit = self._edit, None
            if edit:
                self._recorder.restart_with(edit)
                self._sliders, self._error_row = {}, ""

    def _draw_settings(self) -> None:
        """Draw the control panel's groups of settings, and the buttons that add or remove parts."""
        settings = self._recorder.player.runner.settings
        # A preset may have been loaded since the frame began, so its colours are found again.
        colors, heading = scene_palette(settings), self._widgets.heading
        pendulums, names = pendulums_of(settings.links), pendulum_names(settings)
        if heading("Drive", is_open=True):
            self._draw_table("drive", colors.force)
        for pendulum, name in zip(pendulums, names, strict=True):
            for index in pendulum:
                note = (name, colors.links[index]) if len(pendulums) > 1 else None
                if heading(f"Link {index + 1}", not index, note):
                    if index == pendulum.start:
                        self._draw_pendulum_buttons(settings, pendulum)
                    self._draw_table(f"links.{index + 1}", colors.links[index])
        for index in range(len(settings.springs)):
            if heading(f"Spring {index + 1}", is_open=not index):
                self._draw_edit_button("Remove the spring", editing.without_spring, index)
                self._draw_table(f"springs.{index + 1}", colors.muted)
        for table, text in _HEADINGS.items():
            if heading(text, is_open=False):
                self._draw_table(table, colors.bob)

    def _draw_pendulum_buttons(self, settings: Settings, pendulum: range) -> None:
        """Draw the buttons that lengthen, shorten, copy or remove a pendulum, or add a spring."""
        room, pendulums = limits.LINKS - len(settings.links), pendulums_of(settings.links)
        button, beside = self._draw_edit_button, self._widgets.beside
        button("Add a link", editing.with_link_added, pendulum, enabled=room > 0)
        beside()
        button("Remove the last", editing.without_links, pendulum[-1:], enabled=len(pendulum) > 1)
        button(
            "Add a pendulum", editing.with_pendulum_added, pendulum, enabled=room >= len(pendulum)
        )
        if len(pendulums) > 1:
            beside()
            button("Remove this one", editing.without_links, pendulum)
            place = pendulums.index(pendulum)
            side, other = (
                ("next", place + 1) if pendulum != pendulums[-1] else ("previous", place - 1)
            )
            has_room = len(settings.springs) < limits.SPRINGS
            button(
                f"Join to the {side} by a spring",
                editing.with_spring_added,
                pendulum,
                pendulums[other],
                enabled=has_room,
            )

    def _draw_edit_button(
        self, text: str, edit: Callable[..., Scene], *parts: object, enabled: bool = True
    ) -> None:
        """Draw a button that asks for the scene to be replaced by `edit(scene, *parts)`."""
        if self._widgets.button(f"{text}##{parts}", enabled=enabled):
            self._edit = lambda scene: edit(scene, *parts)

    def _draw_table(self, table: str, color: Color) -> None:
        """Draw the settings of one table, such as "drive", with sliders of this colour."""
        scene, self._slider_color = self._recorder.player.scene, color
        for path, setting in declarations_for(scene).items():
            belongs = table == ("view" if path == "title" else path.rpartition(".")[0])
            if belongs and _is_in_panel(path, scene):
                with self._row(path):
                    self._draw_setting(path, setting)

    def _draw_setting(self, path: str, setting: Setting) -> None:
        """Draw a switch, menu or field to suit a setting's type, and apply the user's edit."""
        widgets, kind, value = self._widgets, setting.kind, self._recorder.value(path)
        name = path.rpartition(".")[2].replace("_", " ")
        prefix = "start " if setting.role is SettingRole.STATE else ""
        widgets.label(prefix + name, setting.meaning)
        wanted: object = None
        if isinstance(kind, Boolean):
            wanted = not value if widgets.switch(path, bool(value)) else None
        elif isinstance(kind, Choice):
            wanted = widgets.choice(path, str(value), kind.options)
        elif isinstance(kind, Choices):
            assert isinstance(value, tuple)
            for index, option in enumerate(kind.options):
                if index:
                    widgets.label("")
                if widgets.switch(f"{path}.{option}", option in value, option):
                    wanted = [x for x in kind.options if (x in value) != (x == option)]
        elif number := number_type(kind):
            wanted = self._draw_number(path, value, number.unit)
        elif isinstance(value, tuple) or path.endswith(".anchor"):
            text = ", ".join(f"{x:z.7g}" for x in value) if isinstance(value, tuple) else "auto"
            wanted = widgets.field(path, text, "m" if path.endswith(".anchor") else "")
        else:
            wanted = widgets.field(path, "auto" if value is None else str(value))
        if wanted is not None:
            if (new := read_value(path, kind, wanted)) != value:
                self._recorder.set(path, new)
            self._error_row = ""

    def _draw_number(self, path: str, value: Value, unit: str) -> str | float | None:
        """Draw the text field and the slider for a numeric setting, and return the user's input.

        The result is the text that was typed, the number that was dragged to, or None. Angles are
        shown in degrees, and read as degrees unless a unit is typed.
        """
        in_degrees = unit == "rad"
        text = "auto"
        if isinstance(value, float):
            text = f"{math.degrees(value) if in_degrees else value:z.7g}"
        typed = self._widgets.field(path, text, "°" if in_degrees else unit)
        if typed and in_degrees and re.fullmatch(r"[\d\s.+−/-]+", typed):
            typed = f"{typed.strip()} deg"

        if path not in self._sliders:
            self._sliders[path] = slider_for(path, self._recorder.player.runner.start)
        if not (slider := self._sliders[path]):
            return typed
        current = value if isinstance(value, float) else slider.high
        # A widened range is kept, because it would otherwise shrink while being dragged.
        self._sliders[path] = slider = slider.including(current)
        moved = self._widgets.slider(
            path, slider.fraction_of(current), slider.fraction_of(0), self._slider_color
        )
        return typed if moved is None else slider.value_at(moved)

    @contextmanager
    def _row(self, key: str) -> Iterator[None]:
        """Catch any Error in a `with` block that draws one row of the control panel.

        The error's message is shown under that row for a few seconds.
        """
        try:
            yield
        except Error as error:
            self._error_row = key
            self._error.announce(str(error))
        if key == self._error_row and (text := self._error.current()):
            self._widgets.note(text, mix(self._colors.loss, self._colors.text, 0.3))


def _is_in_panel(path: str, scene: Scene) -> bool:
    """Return whether the panel offers a setting. Some matter only if there are several links."""
    *_, table, name = ("", *path.split("."))
    if name in ("anchor", "name", "color"):
        tops = [str(pendulum.start + 1) for pendulum in pendulums_of(scene.links)]
        return len(tops) > 1 and table in tops
    if path == "drive.link":
        return len(scene.links) > 1
    is_fixed = declaration_of(path).role is SettingRole.FIXED and name != "between"
    return not is_fixed and path not in _NOT_IN_PANEL


def _text_size(size: tuple[int, int]) -> int:
    """Return the control panel's text height in pixels, for a window of this size.

    The panel's width follows its text, which is kept small enough to leave half the window free.
    """
    return min(round(0.7 * text_size(size)), size[0] // (2 * _WIDTH))


def _button_box(size: tuple[int, int], em: int) -> Box:
    """Return the pixel rectangle of the control panel's toggle, at the window's bottom right."""
    right, bottom = size[0] - round(0.8 * em), size[1] - round(0.8 * em)
    return Box(right - round(_BUTTON[0] * em), bottom - round(_BUTTON[1] * em), right, bottom)
