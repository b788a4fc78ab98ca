"""Lost frames, faulty clocks, stated units, and oscillators that are no pendulum."""

import math

import numpy as np
import pytest

import glpend
from tests.measure.recordings import PERIOD, motion, swing, write
from tests.measure.sensors import LENGTH

TIME, ANGLE = swing(30, 30)
ROWS = np.arange(len(TIME))


@pytest.mark.parametrize(
    "kept",
    [
        np.delete(ROWS, 430),
        np.delete(ROWS, [100, 101, 102]),
        np.delete(ROWS, [130, 290, 470, 610, 777]),
        np.delete(ROWS, [400, 412, 425]),
        np.insert(ROWS, 500, 500),
    ],
    ids=["one lost", "three in a row", "five apart", "three in one period", "one repeated"],
)
def test_frames_that_are_lost_or_repeated_unseen_are_corrected_for(kept):
    fit = glpend.fit(write("t,angle (rad)", TIME[0] + np.arange(len(kept)) / 30, ANGLE[kept]))
    assert abs(fit.period - PERIOD) < 3 * fit.period_error < 2e-4 * PERIOD
    assert len(fit.cautions) == 1 and "the times jump" in fit.cautions[0]


@pytest.mark.parametrize(("low", "high"), [(0.2, 0.9), (0.3, 2), (0.8, 2), (-0.2, 0.5)])
def test_a_bob_that_is_hidden_in_the_same_part_of_each_swing(low, high):
    is_seen = (low * ANGLE.max() > ANGLE) | (high * ANGLE.max() < ANGLE)
    fit = glpend.fit(write("t,angle (rad)", TIME[is_seen], ANGLE[is_seen]))
    assert fit.period == pytest.approx(PERIOD, rel=1e-4) and fit.swings > 17 and not fit.cautions


@pytest.mark.parametrize("jump", [-5, -0.2, -0.05, 0.05])
def test_a_clock_that_jumps_is_corrected_for(jump):
    fit = glpend.fit(write("t,angle (rad)", TIME + jump * (TIME > 12), ANGLE))
    assert abs(fit.period - PERIOD) < 3 * fit.period_error < 1e-3 * PERIOD
    assert "steps back" in fit.read_as["time"] if jump < 0 else "times jump" in fit.cautions[0]


@pytest.mark.parametrize("jitter", [0.002, 0.008])
def test_the_error_covers_the_unknown_gap_where_an_uneven_clock_steps_back(jitter):
    true_motion, held = motion(25, 14, 0.08), 0
    for rng in map(np.random.default_rng, range(100)):
        time = np.cumsum(rng.uniform(0.024 - jitter, 0.024 + jitter, 420))
        angle = rng.normal(true_motion(time)[0], 0.0035)
        fit = glpend.fit({"t (s)": time - 0.1 * (time > rng.uniform(2, 8)), "angle (rad)": angle})
        held += abs(fit.period - PERIOD) < 1.96 * fit.period_error < 0.003 * PERIOD
    assert held >= 88


@pytest.mark.parametrize("decimals", [2, 6])
@pytest.mark.parametrize(("stated", "true"), [(30, 25), (30, 120), (10, 20), (10, 40), (15, 12.5)])
def test_a_wrong_frame_rate_is_warned_of_with_an_error_that_covers_it(stated, true, decimals):
    angle = swing(30, 20, rate=true)[1]
    time = (np.arange(len(angle)) / stated).round(decimals)
    columns = np.array([time, LENGTH * np.sin(angle), -LENGTH * np.cos(angle)])
    path = write("t,x (m),y (m)", *np.delete(columns, np.s_[5::11], axis=1))  # some are untracked
    fit = glpend.fit(path)
    assert abs(fit.period - PERIOD) < 1.96 * fit.period_error and f"`fps={true}`" in fit.cautions[0]
    fit = glpend.fit(path, fps=true)
    assert fit.period == pytest.approx(PERIOD, rel=2e-4) and not fit.cautions


@pytest.mark.parametrize("noise", [0, 1e-5, 1e-3])
@pytest.mark.parametrize("degrees", [10, 30, 60, 120])
def test_a_tracked_swing_that_never_decays_is_taken_as_seen_with_room_for_a_tilt(degrees, noise):
    angle = motion(degrees, 30, 0.0)(TIME)[0]
    points = np.random.default_rng(0).normal([np.sin(angle), -np.cos(angle)], noise)
    fit = glpend.fit(write("t,x,y", TIME, *points))
    assert abs(fit.period - PERIOD) < 2 * fit.period_error
    assert math.degrees(fit.amplitude) == pytest.approx(degrees, rel=0.02)


def test_a_wobble_does_not_overrule_a_stated_unit():
    time = np.arange(450) / 50
    rate = motion(35, 9, 0.12)(time)[1] + np.exp(-time) * np.sin(30 * time)
    fit = glpend.fit(
        write("t,omega (rad/s)", time, rate + ANGLE[:450] - swing(30, 30, noise=0)[1][:450])
    )
    assert fit.period == pytest.approx(PERIOD, rel=0.002) and fit.read_as["unit"].startswith(
        "rad/s"
    )


@pytest.mark.parametrize("amplitude", [0.8, 4, 20])
@pytest.mark.parametrize("options", [{}, {"unit": "rad"}], ids=str)
def test_a_torsion_oscillator_is_called_no_gravity_pendulum(amplitude, options):
    damped = math.sqrt((math.tau / PERIOD) ** 2 - 0.05**2)
    angle = np.random.default_rng(0).normal(np.exp(-0.05 * TIME) * np.cos(damped * TIME), 0.002)
    fit = glpend.fit(write("t,angle (rad)", TIME, amplitude * angle), length=0.5, **options)
    assert "no gravity pendulum" in fit.cautions[0] and fit.gravity is None
    assert abs(fit.period - PERIOD) < 3 * fit.period_error < 2e-4 * PERIOD
    assert fit.amplitude == pytest.approx(amplitude, rel=0.005)
    assert fit.losses["linear"].value == pytest.approx(0.1, rel=0.01)


def test_the_users_unit_always_wins():
    fit = glpend.fit(write("t,angle (rad)", TIME, ANGLE), unit="deg")
    assert math.degrees(fit.amplitude) == pytest.approx(ANGLE[0], rel=0.05)
