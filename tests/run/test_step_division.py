"""Automatic steps are divided where the motion needs it, and a run checks its own energy."""

import json
import warnings

import numpy as np
import pytest

from glpend import Error, Scene, limits, simulate
from glpend.apps.live.controls import Controls
from glpend.apps.live.player import Player
from glpend.cli.main import main
from glpend.run.runner import Runner
from tests.physics.truth import hanging_to_upright, imbalance

LIGHT = Scene.load("double").with_values({"links.1.mass": "1 g"})
FIXED = LIGHT.with_values({"solver.step": 0.0002, "duration": 3})
CAUTION = "step of 0.0002 s is too coarse for this motion: the energy balance is off by"


def test_a_light_bob_keeps_its_energy():
    run = simulate(LIGHT)
    assert imbalance(run) < 1e-6 * run.kinetic.max() and not run.cautions


def test_unequal_chains_hold_their_energy_or_give_a_caution():
    random, outcomes = np.random.default_rng(18), []
    for _ in range(20):
        count = random.integers(2, 4)
        masses, lengths = 10 ** random.uniform([[-4], [-2]], 0, (2, count))
        rows = np.column_stack([masses, lengths, random.uniform(-np.pi, np.pi, count)]).tolist()
        scene = Scene(links=[dict(zip(("mass", "length", "angle"), x, strict=True)) for x in rows])
        with warnings.catch_warnings(action="ignore"):
            run = simulate(scene, duration=10, every=0.1)
        assert run.cautions or imbalance(run) < 1e-6 * hanging_to_upright(scene), rows
        outcomes.append(bool(run.cautions))
    assert np.mean(outcomes) <= 0.1


def test_how_steps_are_divided_does_not_depend_on_how_the_run_is_sampled():
    whole, by_frames = Runner(LIGHT), Runner(LIGHT)
    for time in np.linspace(0, 3, 173):
        by_frames.state_at(time)
    assert by_frames.state_at(3) == whole.state_at(3)
    assert whole.stepper.shortest_part < 1 / 8


def test_a_fixed_step_is_never_divided():
    runner = Runner(FIXED)
    state = runner.state
    for _ in range(15_000):
        state = runner.engine.advance(state, 0.0002)
    assert runner.state_at(3) == state


def test_python_gives_the_caution_as_a_warning_and_in_the_result():
    with pytest.warns(RuntimeWarning, match=CAUTION) as caught:
        run = simulate(FIXED)
    assert run.cautions == (str(caught[0].message),) and caught[0].filename == __file__


@pytest.mark.parametrize("line", ["simulate", "render -o a.png --size 64x64", "info --json"])
def test_a_command_gives_the_caution(line, capsys):
    FIXED.save("fixed.toml")
    assert main([*line.split(), "fixed.toml"]) == 0
    output, errors = capsys.readouterr()
    assert errors.count(f"warning: a {CAUTION}") == 1
    assert "--json" not in line or CAUTION in json.loads(output)["cautions"][0]


def test_the_window_and_the_terminal_show_the_caution():
    controls = Controls(player := Player(FIXED), in_window=True)
    assert not controls.overlay().notice
    player.runner.advance(3)
    assert CAUTION in controls.overlay().notice


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("STEP_PARTS", 8, "limit of 8 parts. Make the links"),
        ("STEPS", 60_001, "passed the limit of 60,001"),
    ],
)
def test_a_run_stops_at_the_limits_on_its_steps(limit, value, words, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr("glpend.run.stepping_loop.BATCH_STEPS", 4)
    with pytest.raises(Error, match=words):
        simulate(LIGHT, duration=3)
