"""The terminal view, checked cell by cell."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Scene
from glpend.apps.live.keys import help_rows, hint_rows
from glpend.draw.hud.readouts import Overlay
from glpend.draw.terminal.braille_canvas import BrailleCanvas, CellStyle, bresenham
from glpend.draw.terminal.renderer import draw_in_terminal
from glpend.draw.theme import palette_of
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.toml_reader import presets

DOT = st.tuples(st.integers(-40, 40), st.integers(-40, 40))


def dots(cells, style):
    """Return the (x, y) of each raised dot in a style, by Unicode's numbering of braille."""
    offsets = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
    return np.array(
        [
            (2 * column + x, 4 * row + y)
            for (row, column), cell in cells.filled.items()
            for bit, (x, y) in enumerate(offsets)
            if cell.style == style and "⠀" < cell.text <= "⣿" and ord(cell.text) >> bit & 1
        ]
    )


@given(DOT, DOT)
def test_a_line_has_one_dot_per_step_each_within_half_a_dot_of_the_exact_line(start, end):
    line = np.array(list(bresenham(start, end)))
    steps = np.abs(np.subtract(end, start)).max()
    assert np.abs(line - np.linspace(start, end, steps + 1)).max() <= 0.5 + 1e-9


@pytest.mark.parametrize("cell_height", [1.7, 2, 2.5])
def test_a_disc_is_round_on_cells_of_any_shape(cell_height):
    cells = BrailleCanvas(60, 30, cell_height, ascii_only=False)
    cells.disc((30, 25), 15, CellStyle(), "@")
    width, height = np.ptp(dots(cells, CellStyle()), axis=0) * (1 / 2, cell_height / 4)
    assert (width, height) == pytest.approx((30, 30), abs=0.7)


def test_what_is_far_off_the_grid_is_clipped():
    cells = BrailleCanvas(10, 5, 2, ascii_only=True)
    cells.line((-1e12, 3), (1e12, 3), CellStyle())
    cells.disc((1e12, 0), 1e9, CellStyle(), "@")
    assert {position: cell.text for position, cell in cells.filled.items()} == {
        (1, column): "-" for column in range(10)
    }


def test_wide_characters_take_two_cells_and_are_never_halved():
    cells = BrailleCanvas(5, 1, 2, ascii_only=False)
    assert cells.text(0, 0, "振e\u0301\u202e子子", CellStyle()) == 5
    cells.text(0, 1, "x", CellStyle())
    assert [cell.text for _, cell in sorted(cells.filled.items())] == [" ", "x", "é", "子", ""]


@pytest.mark.parametrize("degrees", [20, 110, 200, 290])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_arrow_leaves_the_bob_along_the_force(degrees, sign):
    values = {"links.1.angle": f"{degrees} deg", "drive.amplitude": sign, "view.hud": False}
    values["view.framing"] = "reach"
    scene, cells = Scene().with_values(values), BrailleCanvas(200, 61, 2, ascii_only=False)
    draw_in_terminal(cells, ObservedRunner(scene).snapshot_at(0), Overlay(1))
    colors = palette_of(scene.view)
    bob, arrow = (
        complex(*dots(cells, CellStyle(c)).mean(axis=0)) for c in (colors.bob, colors.force)
    )
    rod = (bob - (200 + 120j)).conjugate()
    assert rod / abs(rod) == pytest.approx(-1j * np.exp(1j * math.radians(degrees)), abs=0.03)
    assert np.angle((arrow - bob).conjugate() / rod) == pytest.approx(sign * math.pi / 2, abs=0.1)


@given(
    st.sampled_from(list(presets())),
    st.tuples(st.integers(1, 120), st.integers(1, 40), st.just(2), st.booleans()),
    st.sampled_from([0.01, 1, 100]),
    st.booleans(),
)
def test_any_preset_fits_any_terminal(preset, grid, zoom, shows_help):
    changes = {"view.zoom": zoom, "view.linearised": True, "events": [{"time": 0, "add": True}]}
    snapshot = ObservedRunner(Scene.load(preset).with_values(changes)).snapshot_at(0.05)
    cells = BrailleCanvas(*grid)
    draw_in_terminal(
        cells, snapshot, Overlay(2, hint_rows(), "Paused", help_rows(False) * shows_help)
    )
    assert cells.filled
    assert all(
        0 <= row < cells.rows and 0 <= column < cells.columns for row, column in cells.filled
    )
    assert not cells.ascii_only or all(cell.text.isascii() for cell in cells.filled.values())
