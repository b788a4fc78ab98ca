"""The panels, dialogs and menus that hold Dear ImGui's widgets, and the input that they receive."""

from collections.abc import Iterator
from contextlib import contextmanager

from slimgui import imgui
from slimgui.imgui import Col, Key, WindowFlags

from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.layout import Box, Point
from glpend.draw.theme import Palette, mix

ROW_HEIGHT = 1.74  # of a row of buttons with the gap below it, in text heights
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
_FIXED |= WindowFlags.NO_FOCUS_ON_APPEARING  # which would close any open menu
_BEHIND = WindowFlags.NO_BRING_TO_FRONT_ON_FOCUS | WindowFlags.NO_BACKGROUND


class WidgetAreas:
    """The rectangles in which widgets are drawn, and the mouse and keyboard input for them.

    Pass on input between frames. Inside `Gui.frame`, call `begin_frame` and then draw each area.
    """

    def __init__(self, gui: Gui) -> None:
        self.gui = gui
        self.is_typing = self.has_open_menu = self._closes_menus = False
        self.boxes: dict[str, Box] = {}  # where each widget was in the last frame, by its key
        self._areas: list[Box] = []
        self._drafts: dict[str, tuple[str, str]] = {}  # an edited field's original and current text

    def move_mouse(self, pixel: Point) -> None:
        """Pass the mouse's position, in pixels, on to the widgets."""
        with self.gui.current() as io:
            io.add_mouse_pos_event(*pixel)

    def set_button(self, is_down: bool) -> None:
        """Pass a press or release of the left mouse button on to the widgets."""
        with self.gui.current() as io:
            io.add_mouse_button_event(0, is_down)

    def scroll(self, notches: float) -> None:
        """Pass a turn of the mouse wheel on to the widgets."""
        with self.gui.current() as io:
            io.add_mouse_wheel_event(0, notches)

    def set_key(self, name: str, is_down: bool, shift: bool, control: bool) -> None:
        """Pass a press or release of a text-editing key, such as Backspace, on to the widgets."""
        with self.gui.current() as io:
            io.add_key_event(Key.MOD_SHIFT, shift and is_down)
            io.add_key_event(Key.MOD_CTRL, control and is_down)
            io.add_key_event(EDITING_KEYS[name], is_down)

    def type(self, text: str) -> None:
        """Pass typed characters on to the text field that is being edited."""
        with self.gui.current() as io:
            io.add_input_characters_utf8(text)

    def covers(self, pixel: Point) -> bool:
        """Return whether a click at a pixel belongs to the widgets. Any click closes a menu."""
        return self.has_open_menu or any(box.contains(pixel) for box in self._areas)

    def close_menus(self) -> None:
        """Close any open menu or drop-down list in the next frame."""
        self._closes_menus = True

    def begin_frame(self, colors: Palette) -> None:
        """Forget the last frame's widgets, and set the colours of this frame's."""
        self._closes_menus &= self.has_open_menu
        self.is_typing = self.has_open_menu = False
        self.colors, self.boxes, self._areas = colors, {}, []
        self._last_drafts, self._drafts = self._drafts, {}  # a field not drawn loses its draft
        _set_colors(colors)

    @contextmanager
    def area(
        self, name: str, box: Box, em: int, margin: float = 0.8, *, floats: bool = False
    ) -> Iterator[None]:
        """Put the widgets that are drawn in a `with` block inside a fixed rectangle of pixels.

        `em` is the height of their text, and `margin` is in such heights. An area that `floats` has
        a background and a border, and lies over the others.
        """
        self.em = em
        self._areas.append(box)
        _set_spacing(em, margin * em)
        imgui.push_font(None, em)
        imgui.set_next_window_pos(box[:2])
        imgui.set_next_window_size((box.width, box.height))
        imgui.begin(name, flags=_FIXED if floats else _FIXED | _BEHIND)
        imgui.get_style().window_padding = 0.6 * em, 0.5 * em  # for its menus and tooltips
        yield
        imgui.end()
        imgui.pop_font()

    @contextmanager
    def scrolling(self, key: str, room_below: float = 0, *, has_bar: bool = True) -> Iterator[None]:
        """Put the widgets that are drawn in a `with` block inside a region that scrolls.

        The region ends `room_below` text heights above the bottom of its area. Without `has_bar`,
        its scroll bar shows only when it is needed.
        """
        flags = WindowFlags.ALWAYS_VERTICAL_SCROLLBAR if has_bar else WindowFlags.NONE
        imgui.begin_child(key, (0, -room_below * self.em), window_flags=flags)
        yield
        imgui.end_child()

    @contextmanager
    def menu(self, text: str, tip: str, width: float = 0) -> Iterator[bool]:
        """Draw a button that opens a menu above it, and yield whether to draw the menu's items."""
        if imgui.button(text, (width * self.em, 0)):
            imgui.open_popup(text)
        left, top, right, _ = self._finish(text.rpartition("###")[2], tip)
        is_on_right = left > imgui.get_io().display_size[0] / 2
        corner = right if is_on_right else left, top - 0.3 * self.em
        imgui.set_next_window_pos(corner, pivot=(is_on_right, 1))
        is_open = imgui.begin_popup(text, WindowFlags.NO_MOVE)
        yield is_open
        if is_open:
            self._note_open_menu()
            imgui.end_popup()

    def _note_open_menu(self) -> None:
        self.has_open_menu = True
        if self._closes_menus:
            imgui.close_current_popup()

    def _finish(self, key: str, tip: str = "") -> Box:
        """Note where the widget that was just drawn is, and give it a tooltip."""
        corners = *imgui.get_item_rect_min(), *imgui.get_item_rect_max()
        self.boxes[key] = box = Box._make(map(round, corners))
        if not (tip and imgui.is_item_hovered()) or imgui.is_item_active():
            return box
        width, height = imgui.get_io().display_size
        if (area := self._areas[-1]).bottom == height and area.contains(box[:2]):
            x = imgui.get_mouse_pos()[0]  # above the toolbar, so that it hides no other button
            imgui.set_next_window_pos((x, area.top - 0.2 * self.em), pivot=(x / width, 1))
        if imgui.begin_tooltip():
            imgui.push_text_wrap_pos(20 * self.em)
            imgui.text(tip)
            imgui.pop_text_wrap_pos()
            imgui.end_tooltip()
        return box


def _set_spacing(em: int, margin: float) -> None:
    """Set Dear ImGui's spacing from the height of the text."""
    style = imgui.get_style()
    style.window_padding, style.window_min_size = (margin, margin), (1, 1)
    style.frame_padding, style.item_spacing = (0.45 * em, 0.22 * em), (0.4 * em, 0.3 * em)
    style.frame_rounding = style.popup_rounding = style.scrollbar_rounding = 0.25 * em
    style.window_rounding, style.scrollbar_size = 0.4 * em, 0.8 * em


def _set_colors(colors: Palette) -> None:
    """Set Dear ImGui's colours from the palette."""
    style = imgui.get_style()
    active_scrollbar = (Col.SCROLLBAR_GRAB_HOVERED, Col.SCROLLBAR_GRAB_ACTIVE)
    shades = {  # by the fraction of the text's colour that is mixed into the background's
        0.075: (Col.WINDOW_BG, Col.SCROLLBAR_BG),
        0.09: (Col.POPUP_BG,),
        0.17: (Col.FRAME_BG, Col.HEADER, Col.CHECKBOX_SELECTED_BG),
        0.21: (Col.BUTTON, Col.FRAME_BG_HOVERED, Col.FRAME_BG_ACTIVE),
        0.27: (
            Col.BUTTON_HOVERED,
            Col.HEADER_HOVERED,
            Col.SCROLLBAR_GRAB,
            Col.BORDER,
            Col.SEPARATOR,
        ),
        0.35: (Col.BUTTON_ACTIVE, Col.HEADER_ACTIVE, *active_scrollbar),
        0.66: (Col.TEXT_DISABLED,),
        1.0: (Col.TEXT, Col.INPUT_TEXT_CURSOR),
    }
    for fraction, parts in shades.items():
        for part in parts:
            style.colors[part] = (*mix(colors.background, colors.text, fraction), 1.0)
    style.colors[Col.CHECK_MARK] = style.colors[Col.NAV_CURSOR] = (*colors.bob, 1.0)
    style.colors[Col.TEXT_SELECTED_BG] = (*colors.bob, 0.4)
    style.colors[Col.PLOT_HISTOGRAM] = (*mix(colors.background, colors.bob, 0.55), 1.0)
