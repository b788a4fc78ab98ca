"""Draws the text that a window shows but video omits: keyboard hints, messages and help."""

from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.hud.readouts import KeyRows, Overlay
from glpend.draw.layout import Point, text_size
from glpend.draw.theme import Palette, mix


def draw_overlay(gui: Gui, overlay: Overlay, size: tuple[int, int], colors: Palette) -> None:
    """Draw hints about the keyboard, and any status message, along the bottom of a window.

    If the user has asked for help, also draw a table of all the keys in the window's middle.
    """
    em = text_size(size)
    small, margin = max(round(0.82 * em), 10), 1.5 * em
    y = size[1] - 0.75 * em - small
    end = size[0] - margin
    room = max(end - margin, em)
    if overlay.notice:
        width, height = gui.measure(overlay.notice, small, room)
        corner = (end - width, y + small - height)
        gui.text(overlay.notice, small, corner, colors.text, wrap=room, halo=colors.background)
        room -= width + em
    _draw_hints(gui, overlay.hints, small, (margin, y), room, colors)
    if overlay.help:
        _draw_help(gui, overlay.help, size, colors)


def _draw_hints(
    gui: Gui, hints: KeyRows, em: int, corner: Point, room: float, colors: Palette
) -> None:
    """Draw a line of keyboard keys and what each does, as many as fit in `room` pixels."""
    x, y = corner
    for keys, meaning in hints:
        indent = gui.measure(keys, em)[0] + 0.4 * em
        end = x + indent + gui.measure(meaning, em)[0]
        if end > corner[0] + room:
            return
        gui.text(keys, em, (x, y), colors.text)
        gui.text(meaning, em, (x + indent, y), colors.muted)
        x = end + 1.4 * em


def _draw_help(gui: Gui, rows: KeyRows, size: tuple[int, int], colors: Palette) -> None:
    """Draw a table of all the keyboard keys and what each does, in the middle of the window."""
    em = min(text_size(size), size[0] // 28, int(size[1] / (1.5 * len(rows) + 7)))
    pitch, padding = round(1.5 * em), round(1.4 * em)
    indent = max(gui.measure(keys, em)[0] for keys, _ in rows) + 1.5 * em
    width = indent + max(gui.measure(meaning, em)[0] for _, meaning in rows)
    height = pitch * (len(rows) - 1) + em
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    first, last = (left - padding, top - padding), (left + width + padding, top + height + padding)
    gui.panel(first, last, 0.5 * em, mix(colors.background, colors.text, 0.05), colors.faint)
    for index, (keys, meaning) in enumerate(rows):
        gui.text(keys, em, (left, top + index * pitch), colors.text)
        gui.text(meaning, em, (left + indent, top + index * pitch), colors.muted)
