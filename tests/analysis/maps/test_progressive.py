from contextlib import closing

import numpy as np
import pytest

from glpend import Scene
from glpend.analysis.maps.flip_time import FlipTimeMap
from glpend.analysis.maps.pixel_grid import read_grid
from glpend.analysis.maps.progressive import PENDING, ProgressiveMap
from glpend.analysis.maps.tiled import compute_map
from glpend.apps.explorer.pan_zoom import panned, zoomed
from glpend.ensemble.precision import choose_precision
from glpend.progress import no_progress
from tests.support import needs_gl_doubles

SCENE = Scene.load("double").with_values({"duration": 1.5, "solver.step": 0.005})
HOME = read_grid(SCENE, None, None, (61, 45))


@pytest.fixture
def progressive(gl):
    with closing(ProgressiveMap(gl, FlipTimeMap(SCENE, HOME, None), None)) as progressive:
        yield progressive


def assert_ends_as_the_map(gl, progressive):
    progressive.work(60)
    grid = progressive.method.grid
    expected = compute_map(gl, FlipTimeMap(SCENE, grid, None), None, no_progress)
    assert progressive.fraction == 1 and progressive.precision_used == expected.precision
    assert progressive.layers.value == pytest.approx(expected.value, abs=1e-6, nan_ok=True)


def test_a_coarse_picture_covers_all_before_a_twentieth_of_the_work(gl, progressive):
    while (progressive.layers.status == PENDING).any():
        progressive.work(1e-4)
    assert progressive.fraction < 0.05
    assert_ends_as_the_map(gl, progressive)


@needs_gl_doubles
def test_a_pan_keeps_what_is_known_and_a_zoom_recomputes_it(gl, progressive):
    progressive.work(60)
    before = progressive.layers.value
    progressive.move_to(panned(SCENE, HOME, (10, -5)))
    assert np.array_equal(progressive.layers.value[5:, :-10], before[:-5, 10:], equal_nan=True)
    assert progressive.is_exact(0, 44) and progressive.layers.status[0, 60] == PENDING
    assert_ends_as_the_map(gl, progressive)
    for factor in (0.5, 3, 1e7):
        progressive.move_to(zoomed(SCENE, progressive.method.grid, (0.9, 0.8), factor))
        assert not progressive.is_exact(30, 20)
        assert_ends_as_the_map(gl, progressive)
    assert progressive.precision.is_double


def test_the_view_stays_within_what_settings_and_doubles_allow():
    grid = read_grid(SCENE, "links.1.length=0.5:1.5", None, (100, 100))
    assert panned(SCENE, grid, (-900, 0)).x[1:] == pytest.approx((0.001, 1.001))
    assert zoomed(SCENE, grid, (0.5, 0.5), 1e-9).x[1:] == (0.001, 1000)
    deepest = zoomed(SCENE, grid, (0.9, 0.9), 1e30)
    assert not choose_precision(None, deepest.relative_gap, True, "pixels").warning
    assert all(len(np.unique(centres)) == 100 for centres in deepest.centres())


def test_pixels_are_refined_once_the_picture_is_whole():
    scene = Scene.load("double").with_values({"duration": 2, "links.1.mass": "1 g"})
    grid = read_grid(scene, None, None, (12, 12))
    expected = compute_map(None, FlipTimeMap(scene, grid, None), None, no_progress)
    with closing(ProgressiveMap(None, FlipTimeMap(scene, grid, None), None)) as progressive:
        while not progressive.is_checking:
            progressive.work(1e-6)
        unchecked = progressive.layers.value.copy()
        progressive.work(60)
    assert np.array_equal(progressive.layers.value, expected.value, equal_nan=True)
    assert not np.allclose(unchecked, expected.value, rtol=0.01, equal_nan=True)
