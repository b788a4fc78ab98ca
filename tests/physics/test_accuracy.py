"""The whole engine against references, closed forms and conservation."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Error, Scene, simulate
from glpend.run.runner import Runner
from scripts.reference_trajectories import solve
from tests.physics.truth import elliptic_period

CASES = json.loads(Path(__file__).with_name("trajectories.json").read_text())["cases"]


def released(angle, **values):
    return Scene().with_values({"links.1.angle": angle, **values})


@pytest.mark.parametrize("step", [0.001, "auto"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_trajectories(case, step):
    tables = {name: value for name, value in case["scene"].items() if name != "format"}
    scene = Scene(**tables).with_values({"solver.step": step})
    run = simulate(scene, duration=case["times"][-1], every=0.5)
    assert run.time.tolist() == case["times"]
    assert np.abs(run.angles - case["angles"]).max() < 3e-8  # as the README states
    assert np.abs(run.velocities - case["velocities"]).max() < 2e-7


def test_the_script_remakes_the_reference_trajectories():
    case = next(case for case in CASES if case["name"] == "rigid_everything")
    angles, velocities = solve(case["scene"], case["times"])
    assert np.abs([angles - case["angles"], velocities - case["velocities"]]).max() < 1e-11
    assert len(CASES) == 19


def test_halving_the_step_divides_the_error_by_sixteen():
    case = next(case for case in CASES if case["name"] == "driven_periodic")
    scene = Scene(**{name: case["scene"][name] for name in ("gravity", "links", "drive")})
    errors = []
    for step in (0.004, 0.002, 0.001):
        run = simulate(scene.with_values({"solver.step": step}), duration=10, every=0.5)
        errors.append(np.abs(run.angles - case["angles"]).max())
    assert np.log2(np.divide(errors[:-1], errors[1:])) == pytest.approx([3.97, 3.99], abs=0.01)


@pytest.mark.parametrize("length", [0.01, 1, 10])
@pytest.mark.parametrize("degrees", [1, 10, 60, 120, 170, 175])
def test_period_is_elliptic_at_any_size(degrees, length):
    period = elliptic_period(math.radians(degrees), length)
    scene = released(f"{degrees} deg", **{"links.1.length": length})
    run = simulate(scene, duration=1.3 * period, every=period / 2000)
    angle = run.angles[:, 0]
    before = np.flatnonzero((angle[:-1] > 0) & (angle[1:] <= 0))
    first, second = (np.interp(0, -angle[i : i + 2], run.time[i : i + 2]) for i in before)
    assert second - first == pytest.approx(period, rel=1e-6)


def test_weak_drive_settles_to_the_linear_response():
    mass, length, damping, torque, frequency = 2.0, 0.5, 0.8, 1e-3, 3.0
    link = {"mass": mass, "length": length, "damping": damping}
    scene = Scene(links=[link], drive={"amplitude": torque, "frequency": frequency, "phase": 0.4})
    run = simulate(scene, duration=30)
    stiffness = mass * 9.81 * length - mass * length**2 * frequency**2 + 1j * damping * frequency
    steady = torque / stiffness * np.exp(1j * (frequency * run.time + 0.4))
    assert run.angles[-300:, 0] == pytest.approx(steady.real[-300:], abs=1e-6 * abs(steady[0]))


def test_without_gravity_a_pendulum_rests_or_coasts():
    assert (simulate(released(1.0, gravity=0)).angles == 1.0).all()
    run = simulate(released(0, **{"gravity": 0, "links.1.velocity": 300}), duration=1)
    assert run.angles[:, 0] == pytest.approx(300 * run.time)


def test_the_automatic_step_follows_the_time_scale():
    small, large = (Runner(released(2, **{"links.1.length": x})).step for x in (0.01, 1))
    assert large / small == pytest.approx(10)


@pytest.mark.parametrize(
    "values",
    [
        {"solver.step": 1},
        {"solver.step": 0.2},
        {"solver.step": 0.01, "links.1.damping": 1000},
        {"solver.step": 0.01, "drive.frequency": 600},
        {"solver.step": 0.01, "drive.frequency": 0, "links.1.damping": 0, "duration": 100},
    ],
)
def test_an_unstable_run_stops_and_names_the_step(values):
    with pytest.raises(Error, match=r"unstable.*solver\.step"):
        simulate(Scene.load("forced").with_values(values))


def powers(low, high):
    return st.integers(low, high).map(lambda power: 10.0**power)


@pytest.mark.filterwarnings("ignore:a step of .* is too coarse")
@given(
    st.lists(
        st.fixed_dictionaries(
            {"length": powers(-3, 3), "mass": powers(-6, 6), "angle": st.floats(-4, 4)}
        ),
        min_size=1,
        max_size=3,
    ),
    powers(-3, 12),
    powers(-9, 0),
)
def test_wild_scenes_give_finite_numbers_or_an_error(links, amplitude, step):
    scene = Scene(links=links, drive={"amplitude": amplitude}, solver={"step": step})
    try:
        run = simulate(scene, duration=20 * step, every=1.3 * step)
    except Error as error:
        assert "solver.step" in str(error)
    else:
        assert np.isfinite(run.angles).all() and np.isfinite(run.energy).all()
