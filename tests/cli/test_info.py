import json
import math

import numpy as np
import pytest

from glpend import Scene, simulate
from glpend.cli.main import main


@pytest.fixture
def info(capsys):
    def run(scene, *options):
        scene.save("scene.toml")
        assert main(["info", "scene.toml", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_modes_of_two_equal_bobs(info):
    facts = info(Scene.load("greenwood"), "--duration", "1")
    modes = [math.sqrt((2 + sign * math.sqrt(2)) * 9.81) for sign in (-1, 1)]
    assert facts == {
        "step": 0.002,
        "modes": pytest.approx(modes, rel=1e-12),
        "horizon": None,
        "cautions": [],
    }


def test_the_modes_of_a_long_chain_are_the_zeros_of_a_laguerre_polynomial(info):
    zeros, _ = np.polynomial.laguerre.laggauss(32)
    facts = info(Scene(duration=0, drag=1, links=[{"length": 0.1, "damping": 1}] * 32))
    assert facts["modes"] == pytest.approx(np.sqrt(zeros * 98.1), rel=1e-9)


def test_the_modes_of_two_uniform_bars(info):
    modes = [math.sqrt((3 + sign * 6 / math.sqrt(7)) * 9.81) for sign in (-1, 1)]
    assert info(Scene.load("rods"), "--duration", "0")["modes"] == pytest.approx(modes)


def test_the_horizon_is_where_half_the_step_gives_another_run(info):
    scene = Scene.load("double").with_values({"solver.step": 0.004})
    coarse, fine = (
        simulate(scene.with_values({"solver.step": step}), every=0.004) for step in (0.004, 0.002)
    )
    apart = np.abs(coarse.angles - fine.angles).max(axis=1) > 0.01
    assert info(scene)["horizon"] == coarse.time[np.argmax(apart) - 1]


@pytest.mark.parametrize(("preset", "seconds"), [("forced", 46), ("double", 18)])
def test_the_horizons_that_the_manual_states(info, preset, seconds):
    horizon = info(Scene.load(preset), "--duration", "60")["horizon"]
    assert horizon == pytest.approx(seconds, abs=0.5)


def test_the_horizon_counts_the_error_of_dry_friction_which_depends_on_the_step(info):
    scene = Scene.load("simple").with_values({"pivot.friction": 0.3, "solver.step": 0.1})
    with pytest.warns(RuntimeWarning, match="too coarse"):
        coarse, fine = (
            simulate(scene.with_values({"solver.step": h}), every=0.1) for h in (0.1, 0.05)
        )
    apart = np.abs(coarse.angles - fine.angles)[:, 0] > 0.01
    assert apart.any() and info(scene)["horizon"] == coarse.time[np.argmax(apart) - 1]


def test_events_between_steps_do_not_shorten_the_horizon(info):
    events = [
        {"time": 0.5049, "set": {"links.1.velocity": 5}},
        {"time": 1.0049, "set": {"view.trail": 0, "solver.step": 1 / 300}},
        {"time": 2.0011, "reset": True},
    ]
    scene = Scene(links=[{"angle": 1}], solver={"step": 0.01}, events=events)
    assert info(scene)["horizon"] is None


def test_info_in_words(capsys):
    assert main(["info", "greenwood", "--duration", "1"]) == 0
    words = " ".join(capsys.readouterr().out.split())
    assert "2.39720 2.62105 0.7071 1.0000 5.78735 1.08568 0.7071 -1.0000" in words
    assert "step is 0.002 s, chosen automatically" in words
    assert "Accurate to 0.01 rad for the whole 1 s" in words
    assert main(["info", "double", "--set", "solver.step=0.02"]) == 0
    words = capsys.readouterr().out
    assert "0.02 s, as set by solver.step" in words and "0.01 rad for the first" in words
    assert main(["info", "simple", "--set", "gravity=0"]) == 0
    assert "0.00000 infinite" in " ".join(capsys.readouterr().out.split())
