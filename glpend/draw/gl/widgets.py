"""Buttons, text fields and sliders from Dear ImGui, styled for the window's control panel.

They are general widgets, which know nothing of the pendulum's settings.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from slimgui import imgui
from slimgui.imgui import Col, Key, WindowFlags

from glpend.draw.gl.imgui_backend import Gui, packed
from glpend.draw.layout import Box, Point
from glpend.draw.theme import Color, Palette, mix

EDITING_KEYS = {
    "BACKSPACE": Key.KEY_BACKSPACE,
    "DELETE": Key.KEY_DELETE,
    "LEFT": Key.KEY_LEFT_ARROW,
    "RIGHT": Key.KEY_RIGHT_ARROW,
    "HOME": Key.KEY_HOME,
    "END": Key.KEY_END,
    "TAB": Key.KEY_TAB,
    "ENTER": Key.KEY_ENTER,
    "KP_ENTER": Key.KEY_KEYPAD_ENTER,
    "ESCAPE": Key.KEY_ESCAPE,
    "A": Key.KEY_A,  # with Ctrl or Cmd, it selects all
}
_FIXED = WindowFlags.NO_DECORATION | WindowFlags.NO_MOVE | WindowFlags.NO_SCROLL_WITH_MOUSE
_FIELD_LEFT, _FIELD_WIDTH = 7.6, 5.6  # in text heights


class Widgets:
    """Immediate-mode buttons, fields and sliders, which report input as they are drawn.

    Pass on mouse and keyboard input between frames, and draw widgets inside `Gui.frame`. A widget's
    `key` is a name that identifies it from frame to frame.
    """

    def __init__(self, gui: Gui) -> None:
        self._gui = gui
        self._drafts: dict[str, tuple[str, str]] = {}  # an edited field's original and current text
        self.is_typing = False

    def move_mouse(self, pixel: Point) -> None:
        """Pass the mouse's position, in pixels, on to the widgets."""
        with self._gui.current() as io:
            io.add_mouse_pos_event(*pixel)

    def set_button(self, is_down: bool) -> None:
        """Pass a press or release of the left mouse button on to the widgets."""
        with self._gui.current() as io:
            io.add_mouse_button_event(0, is_down)

    def scroll(self, notches: float) -> None:
        """Pass a turn of the mouse wheel on to the widgets."""
        with self._gui.current() as io:
            io.add_mouse_wheel_event(0, notches)

    def set_key(self, name: str, is_down: bool, shift: bool, control: bool) -> None:
        """Pass a press or release of a text-editing key, such as Backspace, on to the widgets."""
        with self._gui.current() as io:
            io.add_key_event(Key.MOD_SHIFT, shift and is_down)
            io.add_key_event(Key.MOD_CTRL, control and is_down)
            io.add_key_event(EDITING_KEYS[name], is_down)

    def type(self, text: str) -> None:
        """Pass typed characters on to the text field that is being edited."""
        with self._gui.current() as io:
            io.add_input_characters_utf8(text)

    @contextmanager
    def area(self, name: str, box: Box, em: int, colors: Palette, *, bare: bool) -> Iterator[None]:
        """Put the widgets that are drawn in a `with` block inside a fixed rectangle of pixels.

        If `bare` is true, the rectangle has no background and no margin.
        """
        self._em, self._colors = em, colors
        self._last_drafts, self._drafts = self._drafts, {}  # a field not drawn loses its draft
        _set_style(em, colors, margin=0 if bare else 0.8 * em)
        imgui.push_font(None, em)
        imgui.set_next_window_pos(box[:2])
        imgui.set_next_window_size((box.width, box.height))
        imgui.begin(name, flags=_FIXED | WindowFlags.NO_BACKGROUND if bare else _FIXED)
        yield
        imgui.end()
        imgui.pop_font()

    @contextmanager
    def scrolling(self, room_below: float) -> Iterator[None]:
        """Put the widgets that are drawn in a `with` block inside a region that scrolls.

        The region ends `room_below` pixels above the bottom of its panel.
        """
        flags = WindowFlags.ALWAYS_VERTICAL_SCROLLBAR
        imgui.begin_child("rows", (0, -room_below), window_flags=flags)
        yield
        imgui.end_child()

    def heading(self, text: str, is_open: bool, note: tuple[str, Color] | None = None) -> bool:
        """Draw a collapsible heading, which starts as `is_open`, and return whether it is open.

        `note` is some coloured text to write beside it.
        """
        flags = imgui.TreeNodeFlags.DEFAULT_OPEN if is_open else imgui.TreeNodeFlags.NONE
        is_open = imgui.collapsing_header(text, flags=flags)[0]
        if note:
            self.beside(as_control=True)
            imgui.text_colored((*note[1], 1), note[0])
        return is_open

    def label(self, text: str, meaning: str = "") -> None:
        """Start a row of widgets with a text label, whose tooltip is `meaning`.

        The next widget goes beside the label.
        """
        imgui.align_text_to_frame_padding()
        imgui.text_colored((*self._colors.muted, 1), text)
        if meaning and imgui.is_item_hovered() and imgui.begin_tooltip():
            imgui.push_text_wrap_pos(17 * self._em)
            imgui.text(meaning)
            imgui.pop_text_wrap_pos()
            imgui.end_tooltip()
        imgui.same_line(_FIELD_LEFT * self._em)

    def field(self, key: str, text: str, unit: str | None = None) -> str | None:
        """Draw a text field, and return its new text when an edit ends, or otherwise None.

        A `unit`, such as "kg", is shown beside the field. If `unit` is None, the field takes the
        rest of the row's width.
        """
        imgui.set_next_item_width(-1 if unit is None else _FIELD_WIDTH * self._em)
        flags = imgui.InputTextFlags.AUTO_SELECT_ALL
        original, draft = self._last_drafts.get(key, (text, text))
        _, typed = imgui.input_text(f"##{key}", draft, flags)
        if is_active := imgui.is_item_active():
            self._drafts[key], self.is_typing = (original, typed), True
        if unit:
            imgui.same_line()
            imgui.text_colored((*self._colors.muted, 1), unit)
        return None if is_active or typed == original else typed

    def slider(self, key: str, fraction: float, zero: float, color: Color) -> float | None:
        """Draw a slider, and return its new position if the mouse moved it, or otherwise None.

        Positions run from 0 to 1. The knob is drawn at `fraction`, and the part of the slider
        between `zero` and the knob is coloured.
        """
        (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
        radius, line = 0.42 * self._em, 0.11 * self._em
        first, last, y = left + radius, left + width - radius, top + radius
        imgui.invisible_button(f"{key} slider", (max(width, 1), 2.4 * radius))
        is_held, is_clicked = imgui.is_item_active(), imgui.is_item_activated()
        x, shapes = first + fraction * (last - first), imgui.get_window_draw_list()
        low, high = sorted((x, first + max(zero, 0) * (last - first)))
        for start, end, tint in ((first, last, self._colors.faint), (low, high, color)):
            shapes.add_rect_filled((start, y - line), (end, y + line), packed(tint), line)
        knob = mix(color, self._colors.text, 0.4 * (is_held or imgui.is_item_hovered()))
        shapes.add_circle_filled((x, y), radius, packed(knob))
        mouse = imgui.get_mouse_pos()[0]
        # A click on the knob only takes hold of it, so that the value does not jump.
        is_dragged = is_held and not is_clicked and imgui.get_io().mouse_delta[0]
        if is_dragged or (is_clicked and abs(mouse - x) > radius):
            return min(max((mouse - first) / max(last - first, 1), 0.0), 1.0)
        return None

    def switch(self, key: str, is_on: bool, text: str = "") -> bool:
        """Draw a checkbox, and return whether it was clicked."""
        return imgui.checkbox(f"{text}##{key}", is_on)[0]

    def choice(self, key: str, shown: str, options: Sequence[str]) -> str | None:
        """Draw a drop-down list, and return the option that was picked in this frame, or None."""
        chosen = None
        imgui.set_next_item_width(-1)
        if imgui.begin_combo(f"##{key}", shown, imgui.ComboFlags.HEIGHT_LARGEST):
            for option in options:
                if imgui.selectable(option, option == shown)[0]:
                    chosen = option
            imgui.end_combo()
        return chosen

    def button(self, text: str, size: Point = (0, 0), *, enabled: bool = True) -> bool:
        """Draw a button, and return whether it was clicked. A `size` of 0 fits its text."""
        imgui.begin_disabled(not enabled)
        is_clicked = imgui.button(text, size)
        imgui.end_disabled()
        return is_clicked

    def note(self, text: str, color: Color) -> None:
        """Draw a paragraph of coloured text, wrapped to the width of the panel."""
        imgui.push_style_color(Col.TEXT, color)
        imgui.text_wrapped(text)
        imgui.pop_style_color()

    def beside(self, *, as_control: bool = False) -> None:
        """Put the next widget on the same row as the previous one.

        With `as_control`, the widget starts in the column where other rows have their text fields.
        """
        imgui.same_line(_FIELD_LEFT * self._em * as_control)

    def move_to(self, pixel: Point) -> None:
        """Put the top left corner of the next widget at a given pixel."""
        imgui.set_cursor_screen_pos(pixel)


def _set_style(em: int, colors: Palette, margin: float) -> None:
    """Set Dear ImGui's spacing from the height of the text, and its colours from the palette."""
    style = imgui.get_style()
    style.window_padding, style.window_min_size = (margin, margin), (1, 1)
    style.frame_padding, style.item_spacing = (0.45 * em, 0.22 * em), (0.45 * em, 0.3 * em)
    style.frame_rounding = style.popup_rounding = style.scrollbar_rounding = 0.25 * em
    style.window_border_size, style.scrollbar_size = 0, 0.8 * em
    active_scrollbar = (Col.SCROLLBAR_GRAB_HOVERED, Col.SCROLLBAR_GRAB_ACTIVE)
    shades = {  # by the fraction of the text's colour that is mixed into the background's
        0.075: (Col.WINDOW_BG, Col.SCROLLBAR_BG),
        0.12: (Col.POPUP_BG,),
        0.15: (Col.FRAME_BG, Col.HEADER, Col.CHECKBOX_SELECTED_BG),
        0.2: (Col.BUTTON, Col.FRAME_BG_HOVERED, Col.FRAME_BG_ACTIVE),
        0.27: (Col.BUTTON_HOVERED, Col.HEADER_HOVERED, Col.SCROLLBAR_GRAB, Col.BORDER),
        0.35: (Col.BUTTON_ACTIVE, Col.HEADER_ACTIVE, *active_scrollbar),
        1.0: (Col.TEXT, Col.INPUT_TEXT_CURSOR),
    }
    for fraction, parts in shades.items():
        for part in parts:
            style.colors[part] = (*mix(colors.background, colors.text, fraction), 1.0)
    style.colors[Col.CHECK_MARK] = style.colors[Col.NAV_CURSOR] = (*colors.bob, 1.0)
    style.colors[Col.TEXT_SELECTED_BG] = (*colors.bob, 0.4)
