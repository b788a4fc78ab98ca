"""The phase flow, the separatrix, the vectors and the period timer, against closed forms."""

import math

import numpy as np
import pytest

from glpend import Scene, simulate
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.observers.phase_flow import phase_flow

SIMPLE = Scene.load("simple")


def test_the_flow_is_the_pendulums_equation():
    flow = phase_flow(SIMPLE.with_values({"links.1.damping": 0.3, "links.1.torque": 2}))
    assert flow.acceleration(1, -2) == pytest.approx(-9.81 * math.sin(1) + 0.6 + 2)


def test_with_no_losses_the_separatrix_has_the_energy_of_the_top():
    for branch in (branches := phase_flow(SIMPLE).separatrix):
        angles, velocities = branch.T
        exact = 2 * math.sqrt(9.81) * np.abs(np.cos(angles / 2))
        assert np.abs(velocities) == pytest.approx(exact, abs=2e-3) and np.ptp(angles) > 6.2
    assert sorted(np.sign(branch[-1, 1]) for branch in branches) == [-1, 1]


@pytest.mark.parametrize("torque", [0, 2])
def test_with_losses_the_separatrix_parts_the_swings_that_go_over_from_those_that_do_not(torque):
    scene = SIMPLE.with_values({"links.1.damping": 1.5, "links.1.torque": torque})
    branch = phase_flow(scene).separatrix[0]
    angle, velocity = branch[np.abs(branch[:, 0]).argmin()]
    starts = ({"links.1.angle": angle, "links.1.velocity": velocity * x} for x in (0.999, 1.001))
    below, above = (simulate(scene.with_values(x)).angles[-1, 0] for x in starts)
    assert above - below == pytest.approx(math.tau, abs=0.05)


def test_they_are_left_out_where_they_do_not_exist():
    assert not any(phase_flow(Scene.load(name)) for name in ("forced", "double", "kapitza"))
    for values in ({"links.1.torque": 10}, {"gravity": 0}, {"pivot.friction": 1}):
        assert phase_flow(SIMPLE.with_values(values)).separatrix == []


def test_the_bobs_velocity_and_acceleration():
    snapshot = ObservedRunner(SIMPLE.with_values({"view.velocity": True})).snapshot_at(0.3)
    (angle,), (velocity,) = snapshot.angles, snapshot.velocities
    tangent = np.exp(1j * angle)
    assert complex(*snapshot.end_velocities[0]) == pytest.approx(velocity * tangent)
    exact = (-9.81 * math.sin(angle) + 1j * velocity**2) * tangent
    assert complex(*snapshot.end_accelerations[0]) == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize(("amplitude", "cycle"), [(10.4, 1), (10.57, 2), (10.605, 4), (10.84, 0)])
def test_the_period_timer_never_gives_a_transients_period(amplitude, cycle):
    values = {"drive.amplitude": amplitude, "view.period_timer": True}
    runner = ObservedRunner(Scene.load("period-doubling").with_values(values))
    readings = [runner.snapshot_at(time).cycle_length for time in range(0, 300, 3)]
    assert set(readings) == {0, cycle} and readings[-1] == cycle
