import math

import numpy as np
import pytest

from glpend import Scene, bifurcation, poincare
from glpend.run.output.columns import columns_of
from tests.analysis.references import HUBBARD_SINK, TAYLOR_DOUBLINGS
from tests.support import GL_4_1, NO_DOUBLES, command

TAYLOR = Scene.load("taylor")
SHAKEN = {"pivot.x_amplitude": 0.2, "pivot.frequency": 4.2}


@pytest.mark.parametrize(
    ("preset", "values", "vary", "precision", "error"),
    [
        ("forced", {}, ("drive.amplitude", 0, 6, 3), "double", 1e-5),
        ("forced", {"drive.amplitude": 3}, ("drive.frequency", 1, 5, 3), "single", 1e-3),
        ("resonance", SHAKEN | {"drive.frequency": 2.1}, ("links.1.length", 1, 2, 2), None, 1e-4),
        ("cart", {"pivot.push": 1, "drive.amplitude": 0.1}, ("links.1.mass", 1, 2, 2), None, 1e-4),
        ("mode-slow", {}, ("links.2.angle", -1, 1, 2), "double", 1e-6),
        ("simple", {"pivot.friction": 0.1}, ("gravity", 5, 10, 2), "single", 1e-3),
    ],
)
def test_each_value_has_the_section_of_its_own_scene(preset, values, vary, precision, error):
    scene = Scene.load(preset).with_values(values)
    diagram = bifurcation(scene, vary, skip=2, points=3, precision=precision)
    assert diagram.values == pytest.approx(np.linspace(*vary[1:]))
    for index, value in enumerate(diagram.values):
        own = scene.with_values({vary[0]: value or 1e-30})  # 0 would turn the drive off
        for name, expected in columns_of(poincare(own, skip=2, points=3)).items():
            actual = columns_of(diagram)[name][index]
            assert actual == pytest.approx(expected, abs=error, rel=error), name


@pytest.mark.parametrize(("precision", "follow"), [("double", False), ("single", True)])
def test_a_coarse_sweep_locates_taylors_doublings_exactly(precision, follow):
    vary = ("drive.amplitude", 94.2, 96.15, 25)
    diagram = bifurcation(TAYLOR, vary, skip=150, points=50, precision=precision, follow=follow)
    periods, values, ratios, _ = zip(*diagram.doublings, strict=True)
    assert periods == (1, 2, 4)
    assert np.divide(values, TAYLOR.gravity) == pytest.approx(TAYLOR_DOUBLINGS, abs=2e-7)
    assert ratios == (None, None, pytest.approx(4.671, abs=1e-3))
    has_period = diagram.periods > 0
    assert np.array_equal(
        diagram.periods[has_period], 2 ** np.searchsorted(values, diagram.values)[has_period]
    )
    assert (
        has_period.sum() > 15 and not diagram.converged.all() and "not converged" in repr(diagram)
    )


def test_a_cascade_that_runs_backward_is_found_too():
    diagram = bifurcation(
        TAYLOR, ("drive.amplitude", -96.15, -94.2, 2 * 25), follow=True, skip=100, points=50
    )
    assert [each.periods for each in diagram.doublings][-2:] == [(4, 2), (2, 1)]
    assert diagram.doublings[-1].value / TAYLOR.gravity == pytest.approx(
        -TAYLOR_DOUBLINGS[0], abs=2e-7
    )


def test_a_jump_to_another_attractor_is_no_doubling():
    kapitza = Scene.load("kapitza").with_values({"drag": 0.5})
    diagram = bifurcation(kapitza, ("pivot.y_amplitude", 0.34, 0.3475, 2))
    assert list(diagram.periods) == [1, 4] and not diagram.doublings


def test_follow_carries_the_state_and_so_keeps_to_a_branch():
    scene = Scene.load("resonance").with_values({"drive.frequency": 2.6, "links.1.angle": 0})
    vary = ("drive.amplitude", -3, -1.4, 5)
    carried = bifurcation(scene, vary, skip=0, points=40, follow=True)
    assert carried.velocities[1:, 0] == pytest.approx(carried.velocities[:-1, -1], abs=1e-12)
    fresh = bifurcation(scene, vary, skip=0, points=40)
    assert (fresh.velocities[:, 0] == 0).all()
    assert carried.energy[-1, -1] > 0 > -8 > fresh.energy[-1, -1]


def test_follow_does_not_stay_at_a_rest_that_has_become_unstable():
    scene = Scene().with_values({"pivot.frequency": 2 * math.sqrt(9.81), "links.1.damping": 0.3})
    diagram = bifurcation(scene, "pivot.y_amplitude=0:0.1:4", follow=True, skip=700, points=50)
    assert list(diagram.periods) == [1, 1, 2, 2]
    mathieu_threshold = 0.15 / math.sqrt(9.81)
    assert diagram.doublings[0].value == pytest.approx(mathieu_threshold, rel=0.01)


@pytest.mark.parametrize(("low", "high"), [(94.7, 94.76), (94.715, 94.725)])
def test_a_doubling_is_found_among_values_that_are_still_settling(low, high):
    diagram = bifurcation(TAYLOR, ("drive.amplitude", low, high, 5))
    (doubling,) = diagram.doublings
    assert doubling.value / TAYLOR.gravity == pytest.approx(TAYLOR_DOUBLINGS[0], abs=2e-7)
    assert doubling.is_rising and "still converging" in diagram.summary[0]


def test_rounding_in_single_precision_invents_no_periods():
    diagram = bifurcation(TAYLOR, "drive.amplitude=96.14:96.175:30", precision="single")
    assert set(diagram.periods) <= {0, 8, 16} and (diagram.periods == 8).sum() > 15


def test_values_with_no_points_are_left_out_of_the_table_and_named():
    diagram = bifurcation("simple", ("links.1.angle", -1, 1, 3), points=9)
    assert list(diagram.periods) == [1, 0, 1] and list(diagram.converged) == [True, False, True]
    assert np.isnan(diagram.time[1]).all() and "1 of the 3 values" in diagram.cautions[0]
    diagram.save("points.csv")
    assert list(np.loadtxt("points.csv", delimiter=",", skiprows=1)[:, 0]) == [-1] * 9 + [1] * 9


def test_follow_carries_an_unforced_pendulum_from_crossing_to_crossing():
    diagram = bifurcation("simple", "links.1.mass=1:2:3", points=4, follow=True)
    assert diagram.angles == pytest.approx(0, abs=1e-9) and diagram.angles.shape == (3, 4, 1)
    # The first value starts at rest, and the others just past the bottom, a whole period early.
    period = diagram.time[0, 1] - diagram.time[0, 0]
    assert diagram.time[:, 0] / period == pytest.approx([0.75, 1, 1], abs=0.01)


def test_a_value_that_diverges_spoils_no_other():
    scene = Scene().with_values({"drive.amplitude": 1, "links.1.velocity": 7, "solver.step": 0.02})
    diagram = bifurcation(scene, ("drive.amplitude", 0, 5, 2), points=100)
    assert diagram.velocities[0] == pytest.approx(7, abs=1e-2) and np.isnan(diagram.time[1]).all()
    assert "diverged" in repr(diagram)


@pytest.mark.parametrize("env", [{}, GL_4_1, NO_DOUBLES], ids=["compute", "feedback", "no doubles"])
def test_opengl_devices_give_the_same_points(env):
    vary = "drive.amplitude=0.1:1:3"
    assert (
        command(
            "bifurcation", "hubbard", "--vary", vary, "-o", "old.npz", "--device=0", env=env
        ).returncode
        == 0
    )
    with np.load("old.npz") as old:
        assert old["angle1"][-1] % math.tau == pytest.approx(HUBBARD_SINK[0], abs=1e-4)
