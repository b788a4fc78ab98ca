"""Turns GLFW's keys into events that mean the same under any keyboard layout."""

from collections.abc import Callable
from typing import Any

import glfw

from glpend.apps.window.input_events import InputEvent, KeyChange, TypedText

_NAMES: dict[int, str] = {
    value: name[4:] for name, value in vars(glfw).items() if name.startswith("KEY_")
}
_SHIFTS = glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT


class Keyboard:
    """Listens to one window's keyboard, and passes each key and typed character to `deliver`."""

    def __init__(self, window: Any, deliver: Callable[[InputEvent], None]) -> None:
        self._deliver = deliver
        self._held: dict[int, str] = {}  # each key's name when it went down, for its release
        self.shift = self._is_repeat = False
        glfw.set_key_callback(window, self._on_key)
        glfw.set_char_callback(window, self._on_character)

    def _on_key(self, window: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        # X11 reports the modifiers as they were before the event.
        is_down, self._is_repeat = action != glfw.RELEASE, action == glfw.REPEAT
        self.shift = is_down if key in _SHIFTS else bool(modifiers & glfw.MOD_SHIFT)
        # A key with AltGr or Option counts only as the text that it types. Windows reports AltGr
        # as Ctrl with Alt, and X11 as no modifier at all.
        has_alt = modifiers & glfw.MOD_ALT or glfw.get_key(window, glfw.KEY_RIGHT_ALT)
        if action == glfw.PRESS and not has_alt:
            self._held[key] = name = _key_name(key, scancode)
            is_shortcut = bool(modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER))
            self._deliver(KeyChange(name, True, self.shift, is_shortcut))
        elif not is_down and key in self._held:
            self._deliver(KeyChange(self._held.pop(key), False, self.shift))

    def _on_character(self, _window: Any, codepoint: int) -> None:
        self._deliver(TypedText(chr(codepoint), self._is_repeat, self.shift))


def _key_name(key: int, scancode: int) -> str:
    """Return a key's name, such as "A" or "SPACE". GLFW's `key` is its place on a US keyboard.

    A letter is named as the layout names it, so Q is Q on a French keyboard. If the layout has
    another alphabet, such as Russian, a key is named by the US legend that is also printed on it.
    Punctuation that the layout can type gets no name, because it arrives as text.
    """
    if not glfw.KEY_APOSTROPHE <= key <= glfw.KEY_GRAVE_ACCENT:
        return _NAMES.get(key, "")
    legend = (glfw.get_key_name(key, scancode) or "").upper()
    if (glfw.get_key_name(glfw.KEY_H, 0) or "").isascii():
        return legend if legend.isalpha() else ""
    return chr(key) if chr(key).isalpha() or not legend.isascii() else ""
