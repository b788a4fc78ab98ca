"""What a fit finds, against recordings whose truth is known."""

import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

import glpend
from tests.measure import sensors
from tests.measure.recordings import PERIOD, correlated, motion, swing, write

HEADER = "t (s),angle (rad)"


@pytest.mark.parametrize(("correlation", "expected"), [(0, 96), (0.9, 95)])
def test_the_interval_holds_the_true_period_about_95_times_in_100(correlation, expected):
    held, time = 0, np.arange(300) / 30
    for seed in range(100):
        degrees, losses = (
            (15, 40, 70, 25)[seed % 4],
            (0.02, 0.01 * (seed % 2), 0.01 * (seed % 4 > 1)),
        )
        noise = 0.004 * correlated(np.random.default_rng(seed), len(time), correlation)
        fit = glpend.fit(write(HEADER, time, motion(degrees, 10, *losses)(time)[0] + noise))
        held += abs(fit.period - PERIOD) < 1.96 * fit.period_error
    assert held == expected  # as the manual states


@pytest.mark.parametrize("name", sensors.SENSORS)
def test_each_sensors_interval_holds_the_true_period_at_least_88_times_in_100(name):
    fits = [glpend.fit(sensors.table(sensors.SENSORS[name], seed)) for seed in range(100)]
    misses, errors = np.array([(abs(fit.period - PERIOD), fit.period_error) for fit in fits]).T
    assert (misses < 1.96 * errors).sum() >= 88
    assert np.median(errors) < 0.002 * PERIOD  # so that it is not a huge error that holds it


@pytest.mark.parametrize("length_error", [None, 0.001])
def test_a_series_interval_holds_g_and_the_offset_at_least_88_times_in_100(length_error):
    tables = (sensors.table(sensors.stopwatch, seed) for seed in range(100))
    fits = [glpend.fit(table, length_error=length_error) for table in tables]
    assert sum(abs(fit.gravity - 9.81) < 1.96 * fit.gravity_error < 0.3 for fit in fits) >= 88
    assert sum(abs(x.length_offset - 0.012) < 1.96 * x.length_offset_error for x in fits) >= 88


def test_a_release_from_80_degrees_is_right_where_a_damped_cosine_is_not():
    def cosine(time, size, decay, period, phase):
        return size * np.exp(-decay * time) * np.cos(math.tau * time / period + phase)

    time, angle = swing(80, linear=0.02, quadratic=0.005)
    ours = glpend.fit(write(HEADER, time, angle)).period
    theirs = curve_fit(cosine, time, angle, (1.4, 0.02, 1.09 * PERIOD, 0))[0][2]
    assert f"{ours / PERIOD - 1:.4%}, {theirs / PERIOD - 1:.1%}" == "0.0003%, 8.3%"


@pytest.mark.parametrize(
    "case",
    [
        {"degrees": 1.5, "noise": 1e-4},
        {"degrees": 160, "noise": 0.01, "rate": 12},
        {"seconds": 2.3 * PERIOD},
        {"seconds": 300 * PERIOD, "degrees": 60, "linear": 0.004, "rate": 5},
        {"rate": 4.3 / PERIOD, "seconds": 60},
        {"rate": 10_000, "seconds": 2.5 * PERIOD},
        {"linear": 0.5, "seconds": 12},
        {"noise": 0.1, "seconds": 60},
        {"noise": 0.0, "linear": 0.0},
    ],
    ids=str,
)
def test_hard_recordings(case):
    fit = glpend.fit(write(HEADER, *swing(**case)))
    assert abs(fit.period - PERIOD) < min(4 * fit.period_error, 0.002 * PERIOD)
    assert not fit.cautions


@pytest.mark.parametrize(
    "truth",
    [{"linear": 0.06}, {"quadratic": 0.04}, {"dry": 0.15}, {"quadratic": 0.03, "dry": 0.08}],
    ids=str,
)
def test_it_tells_which_losses_there_are(truth):
    fit = glpend.fit(write(HEADER, *swing(60, 45, **{"linear": 0.0} | truth)))
    assert {name for name, loss in fit.losses.items() if loss.supported} == set(truth)
    for name, loss in fit.losses.items():
        assert loss.value == pytest.approx(truth.get(name, 0), rel=0.02)
    assert sum(loss.share for loss in fit.losses.values()) == pytest.approx(1)


def test_a_short_decay_gives_q_but_claims_no_kind_of_loss():
    fit = glpend.fit(write(HEADER, *swing(10, 12, linear=0.02)))
    assert fit.quality == pytest.approx(math.tau / PERIOD / 0.02, abs=3 * fit.quality_error)
    assert fit.quality_error < 0.05 * fit.quality
    assert [loss.supported for loss in fit.losses.values()] == [False] * 3


def test_with_no_loss_there_is_no_q():
    fit = glpend.fit(write(HEADER, *swing(linear=0.0)))
    assert fit.quality is None and "no loss shows" in str(fit)


def test_length_and_gravity_follow_from_the_period():
    path, length = write(HEADER, *swing()), 9.81 * (PERIOD / math.tau) ** 2
    assert glpend.fit(path).gravity is None
    fit = glpend.fit(path, length=0.995 * length, length_error="3mm")
    assert (fit.length, fit.gravity) == pytest.approx((length, 0.995 * 9.81), rel=1e-4)
    assert fit.gravity_error == pytest.approx(9.81 * 0.003 / length, rel=0.01)
    assert fit.amplitude == pytest.approx(math.radians(30), rel=0.002)
    assert fit.rms == pytest.approx(0.002, rel=0.1) and not fit.cautions


@pytest.mark.parametrize(
    ("length", "advice"), [(71.8, "as in 71.8cm"), (1.077, "two thirds"), (0.68, "bob's centre")]
)
def test_an_implausible_g_is_warned_of(length, advice):
    (caution,) = glpend.fit(write(HEADER, *swing()), length=length).cautions
    assert "implausible" in caution and advice in caution


def test_g_is_implausible_from_2_percent_outside_the_earths_range():
    path, gravities = write(HEADER, *swing(seconds=8)), np.array([9.57, 9.6, 10.02, 10.04])
    fits = [glpend.fit(path, length=length) for length in gravities * (PERIOD / math.tau) ** 2]
    assert [len(fit.cautions) for fit in fits] == [1, 0, 0, 1]


def test_a_poor_fit_is_warned_of():
    time, angle = swing()
    fit = glpend.fit(write(HEADER, time, angle + 0.04 * np.sin(0.9 * time)))
    assert "the fit is poor" in fit.cautions[0]


def test_whole_degrees_are_no_poor_fit():
    time, angle = swing(6, rate=100, noise=1e-4)
    assert not glpend.fit(write("t,angle (deg)", time, np.rint(np.degrees(angle)))).cautions


def test_a_wandering_phase_widens_the_error():
    time = np.arange(1800) / 30
    truth, errors = motion(20, 61), []
    for wander in (0, 3e-4):
        rng = np.random.default_rng(1)
        late = np.cumsum(rng.normal(0, wander, len(time)))
        angle = truth(time + late)[0] + rng.normal(0, 0.002, len(time))
        errors.append((fit := glpend.fit(write(HEADER, time, angle))).period_error)
        assert abs(fit.period - PERIOD) < 3 * fit.period_error
    assert errors[1] > 20 * errors[0]


def test_the_scene_runs_as_the_fit_does():
    time, angle = swing(70, linear=0.03, quadratic=0.02, dry=0.1)
    fit = glpend.fit(write(HEADER, time + 5, angle), length=0.72)
    run = glpend.simulate(fit.scene, every=0.002)
    replayed = np.interp(fit.time - 5, run.time, run.angles[:, 0])
    assert replayed == pytest.approx(angle[: len(replayed)], abs=0.01)
    assert replayed == pytest.approx(fit.fitted, abs=0.002)
    assert (fit.scene.links[0].length, fit.scene.gravity) == pytest.approx((0.72, fit.gravity))
