"""Anchors, springs and motors, against a separately derived model and against closed forms."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh

import glpend
from glpend import Scene, simulate
from tests.physics.truth import LINK, imbalance, table
from tests.support import needs_gl_doubles

CASES = json.loads(Path(__file__).with_name("side_by_side.json").read_text())["cases"]
EACH_CASE = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def pair(first=None, second=None, gap=0.8, **spring):
    links = [first or {}, {"anchor": [gap, 0]} | (second or {})]
    return Scene(links=links, springs=[spring])


@EACH_CASE
def test_a_run_matches_the_reference(case):
    run = simulate(Scene(**case["scene"]), duration=case["times"][-1], every=case["times"][1])
    assert run.angles == pytest.approx(np.array(case["angles"]), abs=1e-8)
    assert run.velocities == pytest.approx(np.array(case["velocities"]), abs=1e-7)


@EACH_CASE
@pytest.mark.parametrize(
    ("device", "precision", "tolerance"),
    [
        ("cpu", "double", 1e-8),
        pytest.param(0, "double", 1e-8, marks=needs_gl_doubles),
        (0, "single", 1e-3),
    ],
)
def test_evolve_matches_the_reference(case, device, precision, tolerance):
    start = case["angles"][:1], case["velocities"][:1]
    options = {"duration": case["times"][-1], "precision": precision, "device": device}
    angles, _ = glpend.evolve(Scene(**case["scene"]), *start, **options)
    assert angles[0] == pytest.approx(case["angles"][-1], abs=tolerance)


@settings(max_examples=10)
@given(st.lists(LINK, min_size=1, max_size=2), st.lists(LINK, min_size=1, max_size=2))
def test_unjoined_pendulums_move_exactly_as_each_does_alone(first, second):
    shared = {
        "duration": 0.5,
        "drag": 0.1,
        "solver": {"step": 1e-4},
        "drive": {"amplitude": 2, "frequency": 3, "link": 0},
        "pivot": {"x_amplitude": 0.1, "frequency": 4, "friction": 0.3},
    }
    anchored = [second[0] | {"anchor": [2, -1]}, *second[1:]]
    together = simulate(Scene(links=first + anchored, **shared), relative=True)
    alone = [simulate(Scene(links=links, **shared), relative=True) for links in (first, second)]
    for name in ("angles", "velocities", "tensions"):
        assert np.array_equal(getattr(together, name), np.hstack([getattr(x, name) for x in alone]))
    assert together.heat == pytest.approx(alone[0].heat + alone[1].heat, abs=1e-10)
    assert together.positions[:, len(first) :] == pytest.approx(
        alone[1].positions + np.array([2, -1])
    )


@pytest.mark.parametrize("gap", [0.8, 0.0])  # with no gap, the spring has no length
@pytest.mark.parametrize(("fraction", "gravity"), [(1, 9.81), (0.3, 9.81), (0.5, 0)])
def test_two_equal_bobs_have_the_textbook_modes(gap, fraction, gravity):
    bob = {"length": 0.7, "mass": 2}
    scene = pair(bob, bob, gap, at=fraction, stiffness=5).with_values({"gravity": gravity})
    modes = [math.sqrt(gravity / 0.7 + extra) for extra in (0, 2 * 5 * fraction**2 / 2)]
    assert glpend.info(scene, duration=0)["modes"] == pytest.approx(modes, abs=1e-12)
    for sign, omega in zip((1, -1), modes, strict=True):
        for angle, linearised in ((1e-5, False), (1.0, True)):
            started = scene.with_values({"links.1.angle": angle, "links.2.angle": sign * angle})
            run = simulate(started, duration=3, linearised=linearised)
            assert run.angles[:, 0] == pytest.approx(
                angle * np.cos(omega * run.time), abs=1e-6 * angle
            )


def test_a_slanted_spring_gives_the_modes_of_its_stiffness_matrix_and_linear_motion():
    scene = pair({"angle": 0.5}, {"length": 0.4, "mass": 3}, stiffness=7)
    levers = np.array([-1, 0.4]) * 0.8 / math.hypot(0.8, 0.6)  # only the part along it stretches it
    mass = np.diag([1, 3 * 0.4**2])
    squares, shapes = eigh(np.diag([9.81, 3 * 9.81 * 0.4]) + 7 * np.outer(levers, levers), mass)
    assert glpend.info(scene, duration=0)["modes"] == pytest.approx(np.sqrt(squares))
    run = simulate(scene, duration=3, linearised=True)
    exact = np.cos(np.outer(run.time, np.sqrt(squares))) * (shapes.T @ mass @ [0.5, 0]) @ shapes.T
    assert run.angles == pytest.approx(exact, abs=1e-7) and imbalance(run) < 1e-9


@pytest.mark.parametrize("linearised", [False, True])
def test_a_motor_holds_its_link_where_the_weight_balances_it(linearised):
    links = [{"torque": 4, "damping": 9}, {"torque": 1, "damping": 3}]
    run = simulate(Scene(links=links, drag=3), duration=60, every=1, linearised=linearised)
    sines = np.array([(4 - 1) / (2 * 9.81), 1 / 9.81])  # link 1 takes the lower motor's reaction
    assert run.angles[-1] == pytest.approx(sines if linearised else np.arcsin(sines), abs=1e-8)
    assert run.work[-1] == pytest.approx(np.dot([3, 1], run.angles[-1]))


SPRING = table({"stiffness": (0, 50)}, at=(0, 1), damping=(0, 2))


@settings(max_examples=15)
@given(st.lists(LINK, min_size=3, max_size=3), SPRING, SPRING, st.integers(0, 3), st.booleans())
def test_the_energy_balances_with_springs_motors_and_ramps(
    links, first, second, driven, linearised
):
    links[1] |= {"torque": 1.5}
    links[2] |= {"anchor": [7, 0.3], "torque": -0.5}
    ramp = {"springs.1.stiffness": 20, "springs.1.at": 0.4, "links.3.torque": 1}
    scene = Scene(
        links=links,
        springs=[first | {"between": [3, 2]}, second | {"between": [1, 3]}],
        drive={"amplitude": 2, "frequency": 3, "link": driven},
        pivot={"x_amplitude": 0.1, "y_amplitude": 0.05, "frequency": 4},
        events=[{"time": 0.3, "over": 0.3, "set": ramp}, {"time": 0.8, "set": {"springs.2.at": 1}}],
    )
    assert imbalance(simulate(scene, duration=1, linearised=linearised)) < 2e-3


def test_a_stiff_spring_or_damper_shortens_the_step_whichever_way_it_lies():
    upright = {"anchor": [0, -1.5], "angle": 1e-3}  # at rest, this spring adds to no mode
    for spring in ({"stiffness": 1e6}, {"damping": 1e3}):
        scene = pair({"velocity": 1}, upright, **spring).with_values({"duration": 0.5})
        angles, _ = glpend.evolve(scene, [[0, 1e-3]], [[1, 0]], precision="double", device="cpu")
        assert angles[0] == pytest.approx(simulate(scene).angles[-1], abs=1e-7)


@pytest.mark.parametrize(
    "scene",
    [
        pair(gap=0, stiffness=5, damping=1),
        pair({"angle": 1}, {"angle": 1}, gap=0, stiffness=5, damping=1),
        pair({"angle": 1}, gap=0, at=0, stiffness=5, damping=1),
        pair({"angle": math.asin(0.4)}, {"angle": -math.asin(0.4)}, stiffness=5, damping=1),
        Scene(links=[{"angle": 1}, {}], springs=[{"at": 0, "stiffness": 5}]),
    ],
)
def test_ends_that_meet_divide_by_no_zero(scene):
    scene = scene.with_values({"duration": 1})
    run = simulate(scene)
    assert all(np.isfinite(column).all() for column in run.columns().values())
    assert imbalance(run) < 1e-6 and np.isfinite(glpend.info(scene)["modes"]).all()
    angles, _ = glpend.evolve(scene, run.angles[:1], run.velocities[:1], device="cpu")
    assert np.isfinite(angles).all()


def test_a_spring_can_be_swept_and_mapped():
    scene = pair({"angle": 0.3}, at=0.5).with_values({"duration": 2})
    values = {"springs.1.stiffness": [0, 9], "links.2.torque": [1, 0]}
    ends, _ = glpend.evolve(scene, [[0.3, 0]] * 2, [[0, 0]] * 2, vary=values, precision="double")
    for index, end in enumerate(ends):
        own = scene.with_values({path: each[index] for path, each in values.items()})
        assert end == pytest.approx(simulate(own).angles[-1], abs=1e-7)


@pytest.mark.parametrize("source", [{"links.2.torque": 12}, {"springs.1.stiffness": 60}])
def test_a_flip_map_counts_the_energy_of_motors_and_springs(source):
    scene = pair(gap=3).with_values(source)
    axes = "links.1.angle=-1.6:-1.2", "links.2.angle=1.2:1.6"
    quick, whole = (
        glpend.flip_map(scene, *axes, size=(3, 3), duration=1.5, shortcut=x) for x in (True, False)
    )
    assert np.isfinite(whole.value).any()
    assert quick.value == pytest.approx(whole.value, nan_ok=True, abs=1e-4)


def test_the_studies_take_a_spring_as_the_only_loss_and_a_drive_on_any_link():
    scene = pair(second={"length": 0.5}, stiffness=3, damping=0.8)
    scene = scene.with_values({"drive.link": 2, "drive.amplitude": 1e-3, "drive.frequency": 3})
    curve = glpend.resonance(scene, "drive.frequency=3:5:3", link=1)
    levers = np.array([-1, 0.5]) * 0.8 / math.hypot(0.8, 0.5)
    for omega, amplitude in zip(curve.values, curve.amplitude, strict=True):
        own = np.diag([9.81 - omega**2, 9.81 / 2 - omega**2 / 4])
        matrix = own + (3 + 0.8j * omega) * np.outer(levers, levers)
        expected = abs(np.linalg.solve(matrix, [0, 1e-3])[0])
        assert amplitude == pytest.approx(expected, rel=1e-3)
        assert np.interp(omega, *curve.linear[:2]) == pytest.approx(expected)
    divergence = -0.8 * (levers**2 / [1, 0.25]).sum()
    assert glpend.lyapunov(scene, duration=200).exponents.sum() == pytest.approx(
        divergence, rel=1e-3
    )
