"""Files that could pass for something else. Each gives the truth, a caution or an error."""

import math
from pathlib import Path

import numpy as np
import pytest

import glpend
from tests.measure.recordings import PERIOD, motion, swing, write

TIME = np.arange(900) / 30
ANGLE, VELOCITY = motion(35, 30, 0.03)(TIME)
NOISE = np.random.default_rng(3).normal(0, 1, (3, len(TIME)))
LENGTH = 9.81 * (PERIOD / math.tau) ** 2
X, Y = LENGTH * np.array([np.sin(ANGLE), -np.cos(ANGLE)]) + 3e-4 * NOISE[:2]


def acceleration(angle, velocity):
    """Return what an accelerometer on the bob reads, in g. It has twice the swing's frequency."""
    return np.cos(angle) + LENGTH * velocity**2 / 9.81


def assert_is_true(fit, degrees=35):
    assert fit.period == pytest.approx(PERIOD, rel=5e-4)
    assert np.degrees(fit.amplitude) == pytest.approx(degrees, rel=0.04)


@pytest.mark.parametrize("header", ["t,AcX,AcY,AcZ", "t,gFx,gFy,gFz", "t,x,y,z", "t,Gx,Gy,Gz", ""])
@pytest.mark.parametrize("axis", [0, 1])
def test_an_accelerometer_is_not_taken_for_a_swing_of_half_the_period(header, axis):
    axes = np.outer(np.eye(3)[axis], acceleration(ANGLE, VELOCITY)) + 0.002 * NOISE
    assert_is_true(glpend.fit(write(header, TIME, *axes)))


def test_an_accelerometer_is_warned_of_if_called_an_angle_and_found_if_it_hardly_decays():
    path = write("t,tension", TIME, acceleration(ANGLE, VELOCITY) + 0.002 * NOISE[0])
    first, *_, last = glpend.fit(path, angle=2, length=LENGTH).cautions
    assert "asymmetric" in first and "twice the frequency" in last
    path = write("", TIME, acceleration(*motion(35, 30, 0.0015)(TIME)) + 0.001 * NOISE[0])
    assert glpend.fit(path).period == pytest.approx(PERIOD, rel=0.002)


def twisting(size, period):
    axes = np.array([VELOCITY, 0 * TIME, size * np.sin(math.tau * TIME / period)]) + 0.01 * NOISE
    return write("t,gyro x,gyro y,gyro z", TIME, *axes)


@pytest.mark.parametrize(("size", "period"), [(6, 4), (0.9, 0.6)])
def test_a_twist_that_may_be_the_swing_is_a_choice_for_the_user(size, period):
    with pytest.raises(glpend.Error, match=r"`rate=2` \(.*1\.7\d s\)") as caught:
        glpend.fit(path := twisting(size, period))
    assert "`rate=4`" in str(caught.value)
    assert_is_true(glpend.fit(path, rate=2))


@pytest.mark.parametrize(("size", "period"), [(0.8, 2.6), (3, 7)])
def test_a_slow_twist_is_left_out_and_named(size, period):
    assert_is_true(fit := glpend.fit(twisting(size, period)))
    assert "taken for a twist" in fit.cautions[0] and "`rate=4`" in fit.cautions[0]


def test_a_twist_that_is_quicker_and_larger_than_the_swing_names_the_swing():
    (caution,) = glpend.fit(twisting(3, 0.9)).cautions
    assert "a period of 1.73 s" in caution and "give `rate=2`" in caution


def test_x_and_y_in_different_units():
    assert_is_true(fit := glpend.fit(write("t,x (m),y (cm)", TIME, X, 100 * Y)))
    assert not fit.cautions


@pytest.mark.parametrize("y_scale", [0.75, 16 / 9])
def test_x_and_y_on_different_scales_are_warned_of(y_scale):
    fit = glpend.fit(write("t,x,y", TIME, X, y_scale * Y))
    assert fit.period == pytest.approx(PERIOD, rel=0.002) and "different scales" in fit.cautions[0]


def test_slow_motion_is_warned_of():
    path = write("t (s),x (m),y (m)", 4 * TIME, X, Y)
    assert "slow motion" in glpend.fit(path).cautions[0]
    assert_is_true(fit := glpend.fit(path, fps=30))
    assert not fit.cautions


@pytest.mark.parametrize(
    ("header", "counts"),
    # A heading that tells nothing takes the same path as none.
    [("", 90), ("t,pot", 173), ("", 250), ("t,angle", 90), ("t,angle", 173), ("t,angle", 250)],
)
def test_counts_are_not_taken_for_degrees(header, counts):
    assert_is_true(glpend.fit(write(header, TIME, np.rint(512 + counts * ANGLE + 0.3 * NOISE[0]))))


@pytest.mark.parametrize("degrees", [70, 100])
def test_counts_of_a_wide_swing_that_never_decays(degrees):
    fit = glpend.fit(write("t,raw", TIME, np.rint(800 * swing(degrees, 30, linear=0.0)[1])))
    assert abs(fit.period - PERIOD) < min(3 * fit.period_error, 0.01 * PERIOD)


@pytest.mark.parametrize("degrees", [15, 35, 50])
@pytest.mark.parametrize("unit", [1, math.degrees(1)])
def test_a_gyroscope_with_no_header_is_not_taken_for_an_angle(degrees, unit):
    rate = motion(degrees, 30, 0.03)(TIME)[1] + 0.004 * NOISE[0]
    assert glpend.fit(write("", TIME, unit * rate)).period == pytest.approx(PERIOD, rel=5e-4)


def test_a_driven_swing_is_warned_of():
    angle = 0.4 * (1 - np.exp(-TIME / 8)) * np.sin(math.tau * TIME / PERIOD) + 0.001 * NOISE[0]
    assert any("grows" in words for words in glpend.fit(write("t,angle", TIME, angle)).cautions)


def test_a_tracker_that_sticks_for_a_period_or_two():
    angle = ANGLE + 0.002 * NOISE[0]
    angle[400:470] = angle[400]
    assert_is_true(fit := glpend.fit(write("t,angle", TIME, angle)))
    is_stuck = (fit.time > TIME[405]) & (fit.time < TIME[465])
    assert is_stuck.sum() == 59 and fit.kept[is_stuck].mean() <= 0.2


@pytest.mark.parametrize(
    ("header", "columns", "sentinel"),
    [
        ("t,angle", [np.degrees(ANGLE) + 0.1 * NOISE[0]], -999),
        ("t,x,y", [400 * X + 640, 30 - 400 * Y], 0),
        ("t,distance (cm)", [100 * X + 60], 400),
    ],
)
def test_a_number_that_stands_for_no_reading(header, columns, sentinel):
    is_lost = np.random.default_rng(0).random(len(TIME)) < 0.25
    assert_is_true(fit := glpend.fit(write(header, TIME, *np.where(is_lost, sentinel, columns))))
    assert fit.read_as["blank"].startswith(f"{sentinel} in ") and not fit.cautions


def test_a_students_own_model_is_not_taken_for_the_data():
    model = 0.6 * np.exp(-0.015 * TIME) * np.cos(math.tau * TIME / 1.72)
    fit = glpend.fit(write("t,model angle,angle", TIME, model, ANGLE + 0.01 * NOISE[0]))
    assert_is_true(fit)
    assert_is_true(glpend.fit(write("t,simulated angle", TIME, ANGLE)))


def test_a_tiny_swing_elsewhere_is_not_worth_a_warning():
    angle = np.concatenate([swing(1, 20, noise=1e-4)[1], ANGLE + 1e-4 * NOISE[0]])
    assert_is_true(fit := glpend.fit(write("t,angle", np.arange(1500) / 30, angle)))
    assert not fit.cautions


def test_a_loss_that_is_not_there_is_seldom_called_supported():
    truth, false = motion(30, 30, 0.02, 0.0, 0.03)(TIME)[0], 0
    for seed in range(20):
        angle = truth + np.random.default_rng(seed).normal(0, 0.002, len(TIME))
        false += glpend.fit(write("t,angle (rad)", TIME, angle)).losses["quadratic"].supported
    assert false <= 1


def test_a_fit_is_never_saved_over_its_lab_file(monkeypatch):
    fit = glpend.fit(path := write("t,angle", TIME, ANGLE))
    before = path.read_bytes()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with pytest.raises(glpend.Error, match="it is the lab file"):
        fit.save(".." / path)
    assert (".." / path).read_bytes() == before
