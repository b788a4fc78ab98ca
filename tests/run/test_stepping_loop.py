"""The stepping loop, the root finder and the Poincaré cut, which every CPU run shares."""

import math

import numpy as np
import pytest

from glpend import Scene, poincare
from glpend.numerics import find_root
from glpend.physics.engine import Engine
from glpend.physics.state import starting_state
from glpend.progress import by_simulated_time
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.output.sampler import TrajectorySampler
from glpend.run.runner import Runner
from glpend.run.stepping_loop import Batch, DivergedError, Stepper


def spinning_up(step):
    """A bob with no gravity under a steady torque, whose velocity is exactly the time."""
    scene = Scene(gravity=0, links=[{"angle": 0}], drive={"amplitude": 1, "frequency": 0})
    start = starting_state(scene, scene)
    return Engine.of(scene, start, step, {}), start


def test_batches_join_up_and_report_their_time():
    (engine, start), seconds = spinning_up(2.0**-10), []
    batches = list(Stepper(engine).batches(start, 10_240, seconds.append))
    assert Batch.joined(batches).states[:, 1] * 1024 == pytest.approx(range(10_241))
    assert Batch.joined(batches).positions.tolist() == list(range(10_241))
    assert len(seconds) > 1 and sum(seconds) == 10


def test_the_states_before_a_divergence_are_yielded_first():
    (engine, start), batches = spinning_up(0.03), []
    with pytest.raises(DivergedError):
        batches.extend(Stepper(engine).batches(start, 5000))
    assert Batch.joined(batches).steps == int(1 / 0.03**2)  # it then turns 1 rad in a step


def test_a_cancelled_run_goes_on_as_if_it_had_not_been():
    def cancel(_fraction):
        raise KeyboardInterrupt

    runner = Runner(scene := Scene.load("double"))
    runner.progress = by_simulated_time(cancel, 20.0)
    with pytest.raises(KeyboardInterrupt):
        runner.advance(20.0)
    assert 0 < runner.time < 20
    runner.progress = lambda _seconds: None
    assert runner.state_at(20.0) == Runner(scene).state_at(20.0)


def test_a_table_shows_progress_between_rows_that_are_far_apart():
    fractions = []
    assert len(list(TrajectorySampler(Scene(duration=1000), 1000).rows(fractions.append))) == 2
    assert len(fractions) > 10 and fractions == sorted(fractions) and fractions[-1] > 0.99


def test_the_root_finder_takes_numbers_or_arrays():
    squares = np.array([2.0, 2.1, 2.2])
    roots = find_root(lambda x: x * x - squares, (1.4, 1.5), (1.96 - squares, 2.25 - squares), 9)
    assert roots == pytest.approx(np.sqrt(squares), abs=1e-12)
    values = math.cos(1), math.cos(2)
    assert find_root(math.cos, (1, 2), values, 9, 1e-9) == pytest.approx(math.pi / 2, abs=1e-9)
    assert math.isnan(find_root(math.cos, (1, 2), values, 1, 1e-9))


@pytest.mark.parametrize("preset", ["resonance", "kapitza", "double"])
def test_the_live_plot_and_the_study_cut_at_the_same_points(preset):
    scene = Scene.load(preset).with_values({"solver.step": 0.0005, "view.panels": "poincare"})
    study = poincare(scene, skip=0, points=4)
    live = ObservedRunner(scene).snapshot_at(study.time[-1] + 0.01).plots.section[-3:]
    assert np.exp(1j * live[:, 0]) == pytest.approx(np.exp(1j * study.angles[1:, -1]), abs=1e-6)
    assert live[:, 1] == pytest.approx(study.velocities[1:, -1], abs=1e-6)
