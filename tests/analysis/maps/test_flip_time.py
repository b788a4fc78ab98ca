import math

import numpy as np
import pytest

from glpend import Scene, flip_map
from glpend.analysis.maps import tiled
from glpend.gpu.kernel import Kernel
from glpend.run.runner import Runner
from tests.support import needs_gl_doubles

EQUAL = Scene().with_values({"links": [{}, {}], "duration": 3})


def cpu_flip_time(scene):
    run, links = Runner(scene), len(scene.links)
    state, height = run.state, max(map(abs, run.state[:links]))
    for count in range(round(scene.duration / run.step)):
        state = run.engine.advance(state, run.step)
        before, height = height, max(map(abs, state[:links]))
        if height > math.pi:
            return (count + (math.pi - before) / (height - before)) * run.step
    return math.nan


@pytest.mark.parametrize("device", ["cpu", pytest.param(0, marks=needs_gl_doubles)])
def test_flip_times_match_a_lone_pendulums(device):
    single, double = (
        flip_map(EQUAL, size=(50, 40), precision=x, device=device) for x in ("single", "double")
    )
    pixels = np.random.default_rng(3).integers((40, 50), size=(30, 2))
    starts = [{"links.1.angle": single.x[i], "links.2.angle": single.y[j]} for j, i in pixels]
    times = np.array([cpu_flip_time(EQUAL.with_values(start)) for start in starts])
    assert 8 < np.isnan(times).sum() < 22
    for flips, bound in ((single, 4e-5), (double, 5e-6)):
        assert flips.value.shape == (40, 50) and flips.x[0] == pytest.approx(-math.pi * 0.98)
        assert flips.value[*pixels.T] == pytest.approx(times, abs=bound, nan_ok=True)
        assert (flips.status[*pixels.T] == np.isnan(times)).all()


def test_a_driven_map_over_two_settings_matches_the_cpu():
    scene = Scene.load("forced").with_values({"duration": 3})
    flips = flip_map(scene, "drive.amplitude=0:24", ("links.1.length", "50 cm", 1.5), size=(4, 3))
    for (j, i), time in np.ndenumerate(flips.value):
        own = scene.with_values({"drive.amplitude": flips.x[i], "links.1.length": flips.y[j]})
        assert time == pytest.approx(cpu_flip_time(own), abs=1e-4, nan_ok=True)
    assert set(flips.status.ravel()) == {0, 1}


@pytest.fixture
def member_steps(monkeypatch):
    """Record the numbers of members and of steps in each run of a kernel, after the sample's."""
    counts, run, plan = [], Kernel.run, tiled._finished
    monkeypatch.setattr(tiled, "_finished", lambda *given: (plan(*given), counts.clear())[0])

    def counted(kernel, source, target, count, steps):
        counts.append((count, len(steps)))
        return run(kernel, source, target, count, steps)

    monkeypatch.setattr(Kernel, "run", counted)
    return counts


def test_the_energy_shortcut_only_saves_work(member_steps):
    every = flip_map(EQUAL, size=(64, 64), duration=8, shortcut=False)
    cannot_flip = 2 * np.cos(every.x) + np.cos(every.y)[:, None] > 1
    assert (every.status[cannot_flip] == 1).all() and (every.status[~cannot_flip] == 0).mean() > 0.6
    assert member_steps[0][0] == 64 * 64

    member_steps.clear()
    quick = flip_map(EQUAL, size=(64, 64), duration=8)
    assert np.array_equal(quick.value, every.value, equal_nan=True)
    assert np.array_equal(quick.status, every.status)
    time = 0
    assert len(member_steps) > 5
    for count, steps in member_steps:  # only those that might flip, and have not yet
        assert count == (~cannot_flip & ~(quick.value <= time)).sum()
        time += steps * quick.step


def test_the_shortcut_is_right_for_bars_and_for_settings_that_vary(member_steps):
    scene = Scene.load("rods").with_values({"duration": 4, "drag": 0.02, "solver.step": 0.004})
    axes = {"x": "links.1.angle=0:2", "y": "links.2.mass=0.1:4", "size": (24, 24)}
    every, quick = flip_map(scene, **axes, shortcut=False), flip_map(scene, **axes)
    assert np.array_equal(quick.value, every.value, equal_nan=True) and (quick.status == 0).any()
    assert member_steps[0][0] < 0.9 * 24 * 24  # the shortcut did leave pixels out


def test_an_undriven_map_is_point_symmetric():
    flips = flip_map("double", size=(45, 64), duration=3)
    assert np.array_equal(flips.value, flips.value[::-1, ::-1], equal_nan=True)
    assert 0.3 < (flips.status == 0).mean() < 0.8


def test_tiles_change_nothing_and_a_turn_further_is_the_same(monkeypatch):
    whole = flip_map(EQUAL, size=(30, 20), duration=1)
    assert (whole.status == 0).sum() > 20
    turned = flip_map(EQUAL, "links.1.angle=pi:3pi", size=(30, 20), duration=1)
    assert turned.value == pytest.approx(whole.value, abs=1e-5, nan_ok=True)
    monkeypatch.setattr(tiled, "_TILE_LINKS", 2 * 77)
    in_tiles = flip_map(EQUAL, size=(30, 20), duration=1)
    assert np.array_equal(in_tiles.value, whole.value, equal_nan=True)


def test_diverging_is_not_a_flip():
    scene = Scene().with_values({"solver.step": 0.01, "duration": 1})
    with pytest.warns(RuntimeWarning, match="pixels .* diverge, .* the step is too coarse"):
        flips = flip_map(scene, "links.1.angle=-1:1", "links.1.velocity=-10:190", size=(1, 10))
    assert flips.status[[0, 1, 4, 6, 9], 0].tolist() == [1, 0, 0, 2, 2]


def test_close_pixels_get_double_precision_or_a_warning():
    close = {"x": "links.1.angle=2.5:2.5000001", "y": "links.2.angle=-1:-0.9", "size": (16, 1)}
    flips = flip_map(EQUAL, **close)
    assert flips.precision == "double" and len(np.unique(flips.value)) == 16
    with pytest.warns(RuntimeWarning, match="too close for single precision"):
        assert len(np.unique(flip_map(EQUAL, **close, precision="single").value)) <= 2
