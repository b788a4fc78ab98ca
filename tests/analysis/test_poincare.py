import math
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Scene, poincare, simulate
from glpend.analysis.orbits.period_detection import MAX_TESTED_POINTS, periods_of
from glpend.analysis.orbits.periodic_orbits import orbit_near
from glpend.analysis.orbits.return_map import ReturnMap
from glpend.ensemble.angles import wrap_to_pi
from glpend.physics.forcing import Forcing
from glpend.run.output.trajectory import Trajectory
from tests.analysis.references import HUBBARD_SADDLE, driven, solved
from tests.physics.truth import integrate

SHAKE = {"pivot.x_amplitude": 0.1, "pivot.y_amplitude": 0.05}


def test_fewer_points_than_the_period_still_give_the_period():
    section = poincare("period-doubling", points=1)
    assert (len(section.time), section.period) == (1, 2)


def test_points_are_on_the_phase_of_an_independent_integration():
    scene = Scene.load("forced").with_values({"drive.frequency": "2 Hz", "drive.phase": 1.0})
    section = poincare(scene, skip=1, points=4)

    def acceleration(time, angle, velocity):
        return 11.5 * math.cos(2 * math.tau * time + 1) - 9.81 * np.sin(angle) - 1.5 * velocity

    assert section.time == pytest.approx([0.5, 1, 1.5, 2])
    assert section.angles == pytest.approx(integrate(acceleration, [0], [0])[5::5], abs=1e-7)
    assert section.drive_torque == pytest.approx(11.5 * math.cos(1), abs=1e-10)


@pytest.mark.parametrize("preset", ["taylor", "baker-gollub", "hubbard"])
def test_the_studies_coarse_step_is_accurate_over_one_period(preset):
    scene = Scene.load(preset)
    section, drive = poincare(scene, skip=0, points=6), scene.drive
    pendulum = driven(scene.links[0].damping, scene.gravity, drive.amplitude, drive.frequency)
    points = np.hstack([section.angles, section.velocities])
    ends = np.array([solved(pendulum, point, math.tau / drive.frequency) for point in points[:-1]])
    assert np.median(np.abs(wrap_to_pi(ends[:, 0] - points[1:, 0]))) < 1e-7


@pytest.mark.parametrize(
    ("values", "period"),
    [
        ({}, math.tau / 2.1),
        ({**SHAKE, "pivot.frequency": 5, "drive.amplitude": 0}, math.tau / 5),
        ({**SHAKE, "pivot.frequency": 3.15}, 2 * math.tau / 2.1),
    ],
    ids=["driven", "shaken", "both"],
)
def test_every_column_is_that_of_simulate(values, period):
    scene = Scene.load("forced").with_values(values)
    section = poincare(scene, skip=0, points=4)
    run = simulate(scene, duration=3 * period, every=period)
    for name in (field.name for field in fields(Trajectory)):
        column = getattr(run, name)
        expected = wrap_to_pi(column) if name == "angles" else column
        assert getattr(section, name) == pytest.approx(expected[:4], abs=1e-4), name


def test_crossings_are_located_between_the_steps():
    section = poincare("double", points=12)
    assert np.abs(section.angles[:, 0]).max() < 1e-10 and (section.velocities[:, 0] > 0).all()
    assert np.ptp(section.energy) < 1e-6
    run = simulate("double", duration=section.time[-1] + 0.01)
    passes = np.flatnonzero(np.diff(run.angles[:, 0] // math.tau) > 0)
    assert section.time == pytest.approx(run.time[passes] + 0.005, abs=0.005)


def test_a_rotation_repeats_modulo_a_turn():
    section = poincare(Scene.load("baker-gollub").with_values({"drive.amplitude": 1.35}))
    assert section.period == 1 and "makes 1 turn" in repr(section)
    assert np.ptp(section.angles) < 1e-4 and len(section.time) == 200


def test_chaos_has_no_period_and_is_no_failure_to_converge():
    section = poincare("taylor", points=200)
    assert (section.period, section.converged) == (None, True) and "No period" in repr(section)


def test_a_slow_approach_is_not_taken_for_a_doubled_period():
    just_below = Scene.load("taylor").with_values({"drive.amplitude": 94.71})
    short = poincare(just_below, skip=100, points=200)
    assert (short.period, short.converged) == (None, False) and "Raise `skip`" in short.cautions[0]
    automatic = poincare(just_below)
    assert (automatic.period, automatic.converged) == (1, True) and np.ptp(automatic.angles) < 2e-4


def test_a_transient_among_the_points_gets_a_caution():
    section = poincare("hubbard", skip=0, points=100)
    early = int(section.cautions[0].split()[2])
    assert section.period == 1 and not section.converged
    assert poincare("hubbard", skip=early, points=100 - early).converged
    assert not poincare("hubbard", skip=early - 1, points=101 - early).converged


def test_a_long_transient_is_not_called_chaos():
    section = poincare(
        Scene.load("resonance").with_values({"links.1.damping": 1e-4}), points=200, skip=0
    )
    assert not section.converged and "chaotic" not in repr(section) and "200,000" in repr(section)
    spinning = Scene().with_values({"drive.amplitude": 12})
    assert "ever faster" in repr(poincare(spinning, points=9))


def test_a_dying_swing_ends_its_section():
    scene = Scene.load("simple").with_values({"links.1.angle": 0.01, "links.1.damping": 0.5})
    section = poincare(scene)
    period = math.tau / math.sqrt(9.81 - 0.25**2)
    assert section.period is None and "at rest" in repr(section)
    ratios = section.velocities[1:, 0] / section.velocities[:-1, 0]
    assert len(ratios) > 20
    assert ratios == pytest.approx(math.exp(-0.25 * period), rel=1e-4)


@given(st.integers(1, 64), st.integers(0, 2**32 - 1), st.sampled_from([1, 1e-5]))
def test_any_cycle_is_found_through_whole_turns_and_at_any_size(length, seed, size):
    random = np.random.default_rng(seed)
    motion = size * np.resize(random.uniform(-3, 3, (length, 2, 1)), (MAX_TESTED_POINTS, 2, 1))
    motion[:, 0] += math.tau * random.integers(-9, 9, (MAX_TESTED_POINTS, 1))
    noise = size * random.uniform(-3, 3, motion.shape)
    detected = periods_of(np.dstack([motion, noise]))
    assert list(detected.lengths) == [length, 0] and not detected.converging_to.any()


@given(st.floats(-1e4, 1e4) | st.integers(-99, 99).map(lambda count: count * math.pi))
def test_angles_come_within_half_a_turn(angle):
    (inside,) = wrap_to_pi(np.array([angle]))
    assert -math.pi < inside <= math.pi
    assert math.remainder(inside - angle, math.tau) == pytest.approx(0, abs=1e-11)


def test_newton_finds_hubbards_saddle():
    return_map = ReturnMap(Forcing(Scene.load("hubbard")), 0.02)
    saddle = orbit_near(return_map, (2.6343, 0.026, *return_map.start[2:]), 1)
    assert saddle.state[:2] == pytest.approx(HUBBARD_SADDLE, abs=1e-7)
    assert not saddle.is_stable
    assert np.linalg.det(saddle.monodromy) == pytest.approx(math.exp(-0.1 * math.tau), rel=1e-6)


def test_newton_finds_a_steady_rotation_and_its_multiplier():
    scene = Scene.load("forced").with_values({"drive.frequency": 0})
    section, return_map = poincare(scene), ReturnMap(Forcing(scene), 0.002)
    speed = section.velocities[-1, 0]
    cycle = orbit_near(return_map, (0, speed + 0.1, *return_map.start[2:]), 1)
    assert cycle.turns == 1 and cycle.state[:2] == pytest.approx((0, speed), abs=1e-6)
    period = section.time[-1] - section.time[-2]
    assert np.trace(cycle.monodromy) == pytest.approx(math.exp(-1.5 * period), rel=1e-4)


@pytest.mark.parametrize("frequency", [0, 3], ids=["crossings", "driven"])
def test_the_return_maps_jacobian_matches_central_differences(frequency):
    values = {"links.1.angle": 0, "links.1.velocity": 2, "drag": 0.1, "quadratic_drag": 0.1}
    values |= {"drive.amplitude": 1, "drive.frequency": frequency, "links.2.angle": 0.5}
    return_map = ReturnMap(Forcing(Scene.load("double").with_values(values)), 0.005)

    def end(perturbation):
        return np.array(
            return_map.iterate(tuple((return_map.start + perturbation).tolist()), 2).end[:4]
        )

    perturbations = 1e-6 * np.eye(len(return_map.start))[1:4]
    differences = [(end(each) - end(-each)) / 2e-6 for each in perturbations]
    derivative = return_map.derivative(return_map.iterate(return_map.start, 2))
    assert derivative[:, 1:] == pytest.approx(np.transpose(differences), abs=1e-4)
