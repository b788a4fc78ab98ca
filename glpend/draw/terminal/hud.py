"""Writes the text around the pendulum in a terminal: title, time, forcing, key hints and help."""

import textwrap

from glpend.draw.hud.readouts import (
    KeyRows,
    Overlay,
    max_rows,
    pendulum_readouts,
    readouts,
    status_notes,
)
from glpend.draw.terminal.braille_canvas import DIM, BrailleCanvas, CellStyle
from glpend.draw.theme import Palette
from glpend.run.snapshot import Snapshot

MIN_SIZE = (16, 6)  # columns and rows
_FULL_HUD_SIZE = (60, 18)  # in a smaller terminal, the readouts share a single row
_NUMBER_END, _HUD_WIDTH = 24, 31  # columns


def write_too_small(cells: BrailleCanvas) -> None:
    """Write a message that gives the minimum size, in a terminal too small to show the pendulum."""
    message = "Needs {}x{} cells".format(*MIN_SIZE)
    for row, line in enumerate(textwrap.wrap(message, cells.columns)):
        cells.text(row, 0, line, CellStyle())


def write_hud(
    cells: BrailleCanvas, snapshot: Snapshot, speed: float, colors: Palette
) -> list[tuple[int, int]]:
    """Write the title, the time and the forcing's amplitude and frequency at a terminal's top left.

    Return the size, in columns and rows, of each block of text, so that the pendulum can be placed
    clear of them.
    """
    title = snapshot.settings.title
    if not snapshot.settings.view.readouts:
        return [(cells.text(0, 1, title, CellStyle()) + 1, 1)]
    rows, notes = readouts(snapshot), status_notes(snapshot, speed, shows_members=False)
    styles = [CellStyle(colors.force if row.is_drive else None) for row in rows]
    if cells.columns < _FULL_HUD_SIZE[0] or cells.rows < _FULL_HUD_SIZE[1]:
        items = [
            (f"{row.number} {row.unit}", style) for row, style in zip(rows, styles, strict=True)
        ]
        column = 0
        for text, style in [*items, *((note, DIM) for note in notes)]:
            if column + cells.width(text) <= cells.columns:
                column = cells.text(0, column, text, style) + 2
        return [(cells.columns, 1)]

    top, title_end = bool(title), cells.text(0, 1, title, CellStyle())
    for index, (row, style) in enumerate(zip(rows, styles, strict=True), top):
        cells.text(index, 1, row.label, DIM)
        cells.text(index, _NUMBER_END - cells.width(row.number), row.number, style)
        cells.text(index, _NUMBER_END + 1, row.unit, DIM)
    for index, note in enumerate(notes, top + len(rows)):
        cells.text(index, 1, note, DIM)
    blocks = [(title_end + 1, 1), (_HUD_WIDTH, top + max_rows(snapshot))]
    if periods := pendulum_readouts(snapshot):
        first, end = top + len(rows) + len(notes), max(cells.width(x.name) for x in periods) + 12
        cells.text(first, end - len("period"), "period", DIM)
        lines = range(first + 1, cells.rows - 1)  # as many as fit
        for index, period, color in zip(lines, periods, colors.pendulums, strict=False):
            cells.text(index, 1, period.name, CellStyle(color))
            cells.text(index, end - cells.width(period.period), period.period, CellStyle())
        blocks.append((end + 2, first + 1 + len(periods)))
    return blocks


def write_overlay(cells: BrailleCanvas, overlay: Overlay) -> None:
    """Write hints about the keyboard, and any status message, on the terminal's last row.

    If the user has asked for help, a table of all the keys then covers the whole terminal.
    """
    last, column, room = cells.rows - 1, 1, cells.columns - 1
    if overlay.notice:
        start = max(room - cells.width(overlay.notice), 0)
        cells.text(last, start, overlay.notice, CellStyle())
        room = start - 2
    for keys, meaning in overlay.hints:
        if column + cells.width(f"{keys} {meaning}") > room:
            break
        column = cells.text(last, column, keys, CellStyle())
        column = cells.text(last, column + 1, meaning, DIM) + 2
    if overlay.help:
        _write_help(cells, overlay.help)


def _write_help(cells: BrailleCanvas, rows: KeyRows) -> None:
    """Blank the terminal, and write a table of keyboard keys and what each does in its middle."""
    if len(rows) > cells.rows:  # the last two say how to leave
        rows = [*rows[: cells.rows - 2], *rows[-2:]]
    indent = max(cells.width(keys) for keys, _ in rows) + 2
    width = indent + max(cells.width(meaning) for _, meaning in rows)
    left, top = max((cells.columns - width) // 2, 0), max((cells.rows - len(rows)) // 2, 0)
    for row in range(cells.rows):
        cells.text(row, 0, " " * cells.columns, CellStyle())
    for row, (keys, meaning) in enumerate(rows, top):
        cells.text(row, left, keys, CellStyle())
        fitted = textwrap.shorten(meaning, max(cells.columns - left - indent, 4), placeholder="...")
        cells.text(row, left + indent, fitted, DIM)
