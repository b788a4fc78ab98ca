"""Accelerometers, photogates, and light and distance sensors, against simulated truth."""

import math
from pathlib import Path

import numpy as np
import pytest

import glpend
from tests.measure import sensors
from tests.measure.recordings import PERIOD, motion, text, write
from tests.measure.sensors import LENGTH, G

TIME = np.arange(1500) / 50
ANGLE, VELOCITY = motion(25, 30, 0.03)(TIME)
NOISE = np.random.default_rng(0).normal(0, 1, (3, len(TIME)))
RADIAL = G * np.cos(ANGLE) + LENGTH * VELOCITY**2 + 0.02 * NOISE[0]
SIDEWAYS = -G * np.sin(ANGLE) + 0.02 * NOISE[1]
STILL = 0.02 * NOISE[2]
TWIST = 1.2 * np.sin(0.9 * TIME)


def assert_is_true(fit, tolerance=0.002):
    assert abs(fit.period - PERIOD) < min(3 * fit.period_error, tolerance * PERIOD)


ACCELEROMETERS = {
    "a phone on a string": ("t (s),ax (m/s^2),ay (m/s^2),az (m/s^2)", STILL, RADIAL, -STILL[::-1]),
    "upside down, in g": ("time,gFx,gFy,gFz", STILL / G, -RADIAL / G, NOISE[1] / 500),
    "with its magnitude": (
        "Time (s),Acceleration x (m/s^2),Acceleration y (m/s^2),Absolute acceleration (m/s^2)",
        *(STILL, RADIAL, np.hypot(STILL, RADIAL)),
    ),
    "twisting": (
        "t,accel_x,accel_y,accel_z",
        *(0.15 * SIDEWAYS * np.cos(TWIST) + STILL, 0.15 * SIDEWAYS * np.sin(TWIST), RADIAL),
    ),
    "the radial axis alone": ("t,a (m/s²)", RADIAL),
    "a force sensor": ("t,Force (N)", 0.2 * RADIAL),
    "a phone that takes out the mean": ("t,ax,ay,az", STILL, RADIAL - G, NOISE[1] / 50),
    "analog counts about 512": (
        "t,ax,ay,az",
        *np.rint(512 + 10 * np.array([0.4 * SIDEWAYS, RADIAL, STILL]) + 0.3 * NOISE),
    ),
    "analog counts on one axis": (
        "t,x,y,z",
        *np.rint(338 + 7 * np.array([STILL, STILL, RADIAL]) + 0.3 * NOISE),
    ),
    "x, y and z": ("t,x,y,z", STILL, NOISE[1] / 50, RADIAL),
    "one column with no heading": ("", RADIAL),
    "a height": ("t,y (m)", -LENGTH * np.cos(ANGLE) + STILL / 50),
    "a distance sensor below the bob": ("t,distance (m)", 1 - LENGTH * np.cos(ANGLE) + STILL / 50),
}


@pytest.mark.parametrize("name", ACCELEROMETERS)
def test_an_accelerometer_or_a_height_never_gives_half_the_period(name):
    header, *axes = ACCELEROMETERS[name]
    assert_is_true(fit := glpend.fit(write(header, TIME, *axes)))
    assert fit.quality == pytest.approx(math.tau / PERIOD / 0.03, rel=0.05)


def test_one_axis_with_no_gravity_is_taken_for_the_tangential_one_and_checked_by_the_length():
    path = write("t,Acceleration (m/s^2)", TIME, SIDEWAYS)
    assert_is_true(fit := glpend.fit(path))
    assert "once in each period. If it does so twice, give `y=2`" in fit.cautions[0]
    assert not glpend.fit(path, length=LENGTH).cautions
    steady = G + 0.1 * np.cos(2 * math.tau * TIME / PERIOD) + STILL / 10  # it shows no asymmetry
    for options in ({"length": LENGTH}, {"y": 2}):
        assert_is_true(glpend.fit(write("t,a (m/s²)", TIME, steady - G), **options), 0.005)


def test_a_speed_is_a_choice_whose_advice_gives_the_period():
    path = write("t,kinetic energy", TIME, VELOCITY**2 + STILL)
    with pytest.raises(glpend.Error, match=r"twice the pendulum's frequency.* `y=2`.* `x=2`"):
        glpend.fit(path)
    assert_is_true(glpend.fit(path, y=2))


def test_named_axes_are_read_as_an_accelerometer_in_the_given_unit():
    path = write("t,p,q,r", TIME, RADIAL / G, STILL / G, NOISE[1] / 500)
    assert_is_true(fit := glpend.fit(path, acceleration="p,q,r", unit="g"))
    assert math.degrees(fit.amplitude) == pytest.approx(25, rel=0.03) and fit.unit == ""


ENTERS, LEAVES = sensors.crossings(np.random.default_rng(3), 0.01)
PASSES = (ENTERS + LEAVES) / 2 + 2
COUNT = np.arange(len(PASSES))
EDGES = np.sort([*ENTERS, *LEAVES])
PERIODS = PASSES[2:] - PASSES[:-2]
SLOW = np.arange(0, 30, 0.005)
SWING = motion(15, 30, 0.03)(SLOW)[0]
FLICKER = np.random.default_rng(1).normal(0, 1, len(SLOW))
GATES = {
    "one column of seconds": ("", PASSES.round(4)),
    "numbered microseconds": ("n,micros", COUNT, np.rint(1e6 * PASSES)),
    "with missed and stray passes": ("t", np.sort([*np.delete(PASSES, [7, 20, 21]), 9.37, 0.3])),
    "well off centre": ("t (s)", PASSES + 0.2 * (COUNT % 2)),
    "both edges": ("t (s)", EDGES),
    "changes of state": ("Time (s),Gate State", EDGES, 1 - np.arange(len(EDGES)) % 2),
    "with the interval": ("n,t (ms),dt (ms)", COUNT[1:], 1e3 * PASSES[1:], 1e3 * np.diff(PASSES)),
    "with the speed": ("t,Speed (m/s)", PASSES, 0.02 / (LEAVES - ENTERS)),
    "half periods": ("n,half period (ms)", COUNT[1:], 1000 * np.diff(PASSES)),
    "mean periods": ("periodo medio (s)", PERIODS[::2]),
    "periods alone": ("Period (s)", PERIODS[::2]),
    "periods with no heading": ("", PERIODS[::2].round(4)),
    "numbered periods in ms": ("n,T (ms)", COUNT[:-2:2] / 2, 1000 * PERIODS[::2]),
    "periods with a missed pass": ("period", np.where(COUNT[:-2] == 8, 2.55, PERIODS)[::2]),
    "periods at times in ms": ("t (ms),period (s)", np.rint(1e3 * PASSES[2::2]), PERIODS[::2]),
    "a sampled beam": ("t,beam", SLOW, 5.0 * (np.abs(SWING) > 0.015)),
    "a wide shadow": ("t,A0", SLOW, np.rint(800 - 500 * np.exp(-((SWING / 0.08) ** 2)) + FLICKER)),
    "light at both ends": (
        "t,light",
        SLOW,
        np.maximum(SWING * (SWING + 0.05), 0.005) + FLICKER / 5e3,
    ),
    "light that follows the bob": ("t,Light (lx)", SLOW, 90 * np.exp(2 * SWING) + FLICKER / 5),
}


@pytest.mark.parametrize("name", GATES)
def test_a_gate_or_a_light_sensor_gives_the_period_and_g(name):
    assert_is_true(fit := glpend.fit(write(*GATES[name]), length=LENGTH), 0.003)
    assert abs(fit.gravity - G) < 3 * fit.gravity_error and not fit.cautions


@pytest.mark.parametrize("line", ["Beam broken at {:.0f} ms", "{:.0f},Broken"])
def test_a_gates_log_may_have_words(line):
    Path("log.txt").write_text("\n".join(["Ready", *map(line.format, 1000 * PASSES)]))
    assert_is_true(glpend.fit("log.txt"), 0.003)


def test_a_distance_sensor_that_often_loses_its_echo():
    is_lost = np.random.default_rng(0).random(len(TIME)) < 0.08
    distance = np.rint(np.where(is_lost, 1190, 50 + 100 * LENGTH * np.sin(ANGLE)) + NOISE[0] / 2)
    assert_is_true(glpend.fit(write("t,distance (cm)", TIME, distance)))


def test_the_time_blocked_gives_q():
    fit = glpend.fit(write("t,blocked", ENTERS, LEAVES - ENTERS))
    speeds = 1 / (LEAVES - ENTERS)
    drag = (speeds[0] ** 2 - speeds[-1] ** 2) / np.trapezoid(speeds**2, ENTERS)
    assert fit.quality == pytest.approx(math.tau / PERIOD / drag, abs=2 * fit.quality_error)
    assert fit.quality_error < 0.1 * fit.quality


def test_two_passes_a_period_are_assumed_until_the_length_or_the_user_says_otherwise():
    path = write("t", PASSES[::2])
    fit = glpend.fit(path)
    assert fit.period == pytest.approx(2 * PERIOD, rel=0.005) and "`periods=1`" in fit.cautions[0]
    assert_is_true(fit := glpend.fit(path, periods=1), 0.003)
    assert not fit.cautions and fit.read_as["interval"] == "one period"
    assert_is_true(fit := glpend.fit(path, length=LENGTH), 0.003)
    assert "one period, as the length shows" in fit.cautions[0]
    assert_is_true(glpend.fit(write("period", np.diff(PASSES)), length=LENGTH), 0.003)


def test_a_gate_can_be_named_and_cut_to_a_span():
    path = write("volts,when", np.random.default_rng(0).normal(0, 1, len(PASSES)), PASSES)
    with pytest.raises(glpend.Error, match="no column oscillates"):
        glpend.fit(path)
    assert_is_true(fit := glpend.fit(path, gate="when", start=10), 0.003)
    assert fit.start > 10
    with pytest.raises(glpend.Error, match="no motion"):
        glpend.fit(even := write("t", 0.85 * COUNT))
    assert_is_true(glpend.fit(even, gate=1), 0.003)


@pytest.mark.parametrize("seed", range(10))
def test_random_events_are_no_pendulum(seed):
    times = np.cumsum(np.random.default_rng(seed).exponential(0.8, 80))
    with pytest.raises(glpend.Error, match="no motion"):
        glpend.fit(write("t", times))


X, Y = np.rint(400 * np.array([1.5 + np.sin(ANGLE), np.cos(ANGLE)])).astype(int)
ROWS = list(zip(TIME.round(2), X, Y, strict=True))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("centre,time", '"({1}, {2})",{0}'),
        ("time,centre", '{0},"[{1}, {2}]"'),
        ("time;bob (px);area", "{0};({1},{2});50"),
        ("t\tposition", "{0}\t[[{1} {2}]]"),
        ("t,centre", '{0},"{1}, {2}"'),
        ("t,x,y", "{0},({1}, {2})"),
        ("", "{0} ({1}, {2})"),
    ],
)
def test_x_and_y_in_one_cell(header, row):
    Path("lab.csv").write_text("\n".join([header, *(row.format(*each) for each in ROWS)]))
    expected = glpend.fit(write("t,x,y", TIME, X, Y, name="plain.csv"))
    assert glpend.fit("lab.csv").period == pytest.approx(expected.period, rel=1e-9)
    assert_is_true(expected)


def test_a_pair_in_one_cell_leaves_the_other_columns_their_numbers():
    rows = [f'"({x}, {y})",{t},{angle}' for (t, x, y), angle in zip(ROWS, ANGLE, strict=True)]
    Path("lab.csv").write_text(text("centre,t,tilt") + "\n".join(rows))
    assert_is_true(glpend.fit("lab.csv", time=2, angle=3))
    assert_is_true(glpend.fit("lab.csv", x=1, y=4))


def test_a_cell_that_holds_no_pair_is_a_lost_frame():
    rows = [f'"({x}, {y})",{t}' if i % 9 else f"None,{t}" for i, (t, x, y) in enumerate(ROWS)]
    Path("lab.csv").write_text(text("centre,t") + "\n".join(rows))
    assert_is_true(glpend.fit("lab.csv"))
