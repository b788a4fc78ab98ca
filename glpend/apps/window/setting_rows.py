"""Draws the label, the field and the slider by which the user edits one setting of the scene."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from glpend.apps.live.notices import Notice, as_sentence, capitalised
from glpend.apps.live.player import Player
from glpend.apps.window.recorder import Recorder
from glpend.draw.gl.widgets import Widgets
from glpend.draw.theme import Color, mix
from glpend.errors import Error
from glpend.scene.names import setting_name
from glpend.scene.paths import declaration_of, read_value, unit_of
from glpend.scene.sliders import Slider, slider_for
from glpend.scene.value_types import Boolean, Choice, OrAuto, Value, number_type

# At the surface, in m/s².
PLANETS = {"Earth": 9.81, "Moon": 1.62, "Mercury": 3.7, "Venus": 8.87, "Mars": 3.71}
PLANETS |= {"Jupiter": 24.79, "Free fall": 0.0}
_ERROR_SECONDS = 10


class SettingRows:
    """Draws the controls for any setting, and applies the user's edits to the running scene."""

    def __init__(self, recorder: Recorder, widgets: Widgets) -> None:
        self._recorder, self._widgets = recorder, widgets
        self._error, self._error_row = Notice(_ERROR_SECONDS), ""
        self._sliders: dict[str, Slider | None] = {}
        self._player: Player | None = None  # whose scene the sliders suit

    def draw(self, path: str, color: Color, group: str = "") -> None:
        """Draw a switch, menu or field to suit a setting's type, with a slider of this colour.

        `group` tells the row from another for the same setting.
        """
        key, widgets, setting = group + path, self._widgets, declaration_of(path)
        with self.showing_errors(key):
            widgets.label(capitalised(setting_name(path)), setting.meaning)
            if (wanted := self._draw_control(key, path, color)) is not None:
                self._set(path, read_value(setting_name(path), setting.kind, wanted))
                self._error_row = ""

    def draw_slider(
        self, key: str, path: str, color: Color, width: float = 0, tip: str = ""
    ) -> None:
        """Draw a setting's slider if it has one, and raise an Error if its new value is refused."""
        if self._player is not self._recorder.player:
            self._player, self._sliders = self._recorder.player, {}
        if path not in self._sliders:
            self._sliders[path] = slider_for(path, self._recorder.player.runner.start)
        if slider := self._sliders[path]:
            value = self._recorder.value(path)
            current = value if isinstance(value, float) else slider.high
            # A widened range is kept, because it would otherwise shrink while being dragged.
            self._sliders[path] = slider = slider.including(current)
            ends = slider.fraction_of(current), slider.fraction_of(0)
            if (moved := self._widgets.slider(key, *ends, color, width, tip)) is not None:
                self._set(path, slider.value_at(moved))

    @contextmanager
    def showing_errors(self, key: str) -> Iterator[None]:
        """Catch any Error in a `with` block that draws a row, and show it there for a while."""
        try:
            yield
        except Error as error:
            self._error_row = key
            self._error.announce(as_sentence(error))
        if key == self._error_row and (text := self._error.current()):
            self._widgets.note(text, error_color(self._widgets))

    def _set(self, path: str, value: Value) -> None:
        if value != self._recorder.value(path):
            self._recorder.set(path, value)

    def _draw_control(self, key: str, path: str, color: Color) -> object:
        """Draw the control for a setting, and return what the user gave it, or None."""
        widgets, kind, value = self._widgets, declaration_of(path).kind, self._recorder.value(path)
        inner = kind.kind if isinstance(kind, OrAuto) else kind
        if isinstance(kind, Boolean):
            return not value if widgets.switch(key, bool(value)) else None
        if isinstance(inner, Boolean):
            words: dict[Value, str] = {None: "auto", True: "on", False: "off"}
            chosen = widgets.choice(key, words[value], list(words.values()))
            return chosen and {"on": True, "off": False}.get(chosen, chosen)
        if isinstance(inner, Choice):
            options = ["auto"] * (inner is not kind) + list(inner.options)
            return widgets.choice(key, str(value or "auto"), options)
        if number_type(kind):
            typed = number_field(widgets, key, path, value)
            if path == "gravity":
                widgets.label("")
                planet = next((x for x in PLANETS if PLANETS[x] == value), "Other")
                if chosen := widgets.choice(f"{key} planet", planet, list(PLANETS)):
                    return PLANETS[chosen]
            self.draw_slider(key, path, color)
            return typed
        if isinstance(value, tuple) or path.endswith(".anchor"):
            text = ", ".join(f"{x:z.7g}" for x in value) if isinstance(value, tuple) else "auto"
            return widgets.field(key, text, "m" if path.endswith(".anchor") else "")
        return widgets.field(key, "auto" if value is None else str(value))


def number_field(
    widgets: Widgets, key: str, path: str, value: Value, has_unit: bool = True
) -> str | None:
    """Draw the text field for a numeric setting, and return any text that was typed into it.

    Angles are shown in degrees, and a typed angle gets the unit "deg" unless it has another.
    """
    in_degrees, text = unit_of(path) == "rad", "auto"
    if isinstance(value, float):
        text = f"{math.degrees(value) if in_degrees else value:z.7g}"
    typed = widgets.field(key, text, ("°" if in_degrees else unit_of(path)) * has_unit)
    is_bare = typed and in_degrees and re.fullmatch(r"[\d\s.+−/-]+", typed)
    return f"{typed} deg" if is_bare else typed


def error_color(widgets: Widgets) -> Color:
    """Return the colour of a message that says why something was refused."""
    return mix(widgets.colors.loss, widgets.colors.text, 0.3)
