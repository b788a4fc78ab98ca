"""Ramps, which are events with `over`."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glpend import Scene, SceneError, simulate
from glpend.run.horizon import horizon
from glpend.run.observers.observed_runner import ObservedRunner
from tests.physics.truth import LINK, hanging_to_upright, imbalance, integrate, table

FORCED = Scene.load("forced")


def ramped(scene, *ramps):
    events = [{"time": time, "over": over, "set": values} for time, over, values in ramps]
    return scene.with_values({"events": events})


def test_a_ramp_is_a_straight_line_within_the_equations():
    def torque(time):
        fraction = min(max(time - 0.5, 0), 1)
        phase = 2 * time + 3 * (fraction**2 / 2 + max(time - 1.5, 0))
        return 6 * fraction * math.cos(phase)

    def acceleration(time, angle, velocity):
        fraction = min(max(time - 0.5, 0), 1)
        length = 1 - 0.5 * fraction
        return (torque(time) - 0.2 * fraction * velocity) / length**2 - 9.81 * np.sin(
            angle
        ) / length

    values = {
        "drive.amplitude": 6,
        "drive.frequency": 5,
        "links.1.length": 0.5,
        "links.1.damping": 0.2,
    }
    scene = ramped(Scene(links=[{"angle": 1}], drive={"frequency": 2}), (0.5, 1, values))
    run = simulate(scene, duration=2, every=0.1)
    assert run.angles == pytest.approx(integrate(acceleration, [1], [0]), abs=1e-8)
    assert run.drive_torque == pytest.approx(list(map(torque, run.time)), abs=1e-9)


TARGETS = table(
    **{"gravity": (0, 20), "drag": (0, 1), "quadratic_drag": (0, 0.5), "drive.amplitude": (0, 9)},
    **{"links.1.length": (0.3, 2), "links.1.mass": (0.3, 3), "links.1.inertia": (0, 1)},
    **{"pivot.x_amplitude": (0, 0.2), "pivot.frequency": (0, 8)},
)


@settings(max_examples=30)
@given(
    st.lists(LINK, min_size=1, max_size=2),
    st.lists(st.tuples(st.floats(0.1, 1), st.floats(0.2, 1), TARGETS), min_size=1, max_size=2),
)
def test_the_energy_balance_closes_through_any_ramps(links, ramps):
    scene = ramped(Scene(links=links), *ramps)
    assert imbalance(simulate(scene, duration=2, every=0.1)) < 1e-4 * hanging_to_upright(scene)


def test_a_later_event_takes_over_from_where_the_ramp_has_got_to():
    scene = ramped(Scene(), (0, 4, {"drive.amplitude": 4}), (1, 1, {"drive.amplitude": 0}))
    torques = simulate(scene, duration=3, every=0.5).drive_torque
    assert torques == pytest.approx([0, 0.5, 1, 0.5, 0, 0, 0], abs=1e-12)


def test_the_picture_ramps_between_steps_and_leaves_the_motion_alone():
    values = {"view.zoom": 3, "view.center": [1, -2], "title": "At once"}
    scene = ramped(FORCED, (1, 2, values))
    now = ObservedRunner(scene).snapshot_at(1.50025).settings
    assert (now.view.zoom, *now.view.center) == pytest.approx((1.50025, 0.250125, -0.50025))
    assert now.title == "At once"
    assert (simulate(scene, duration=4).angles == simulate(FORCED, duration=4).angles).all()


@pytest.mark.parametrize("over", [5e-324, 1e-6, 1e9])
def test_a_ramp_of_any_length_takes_effect_and_keeps_the_energy_balance(over):
    run = simulate(ramped(FORCED, (0.5, over, {"links.1.mass": 2})), duration=1)
    assert imbalance(run) < 1e-4 * hanging_to_upright(FORCED)
    mass = 2 * run.kinetic[-1] / run.velocities[-1, 0] ** 2
    assert mass == pytest.approx(1 if over > 1 else 2)


def test_the_step_suits_the_end_of_a_ramp_and_the_horizon_follows_it():
    scene = ramped(Scene.load("simple"), (0.5, 1, {"gravity": 4000}), (2, 0.5, {"gravity": 9}))
    assert imbalance(simulate(scene, duration=2)) < 1e-3
    assert horizon(scene.with_values({"duration": 3})) == (None, "")


def test_a_link_must_resist_turning_all_the_way():
    swap = {"links.1.mass": 0, "links.1.inertia": 1}
    assert np.isfinite(simulate(ramped(FORCED, (0, 1, swap)), duration=2).angles).all()
    with pytest.raises(SceneError, match="neither mass nor inertia"):
        ramped(FORCED, (0, 1, {"links.1.mass": 0}), (2, 0, {"links.1.inertia": 1}))
