"""Double pendulums, against the textbook equations of two rigid bodies as SciPy solves them."""

import json
import math
from functools import cache

import numpy as np
import pytest
from scipy.integrate import odeint

import glpend
from glpend.cli.main import main
from tests.measure.recordings import swing, write
from tests.support import PURE_COLORS, read_png

# Two uniform bars of 0.3 m and 0.24 m, with masses in the ratio 3 to 2.
G, LENGTHS, MASSES = 9.81, (0.3, 0.24), (3.0, 2.0)
INERTIA = np.array([[0.27, 0.072], [0.072, 0.0384]])
STIFFNESS = G * np.array([1.05, 0.24])
MODES = np.sort(np.linalg.eigvals(np.linalg.inv(INERTIA) * STIFFNESS)) ** 0.5
WILD, GENTLE = (2.2, 2.8), (0.3, 0.1)


@cache
def motion(start, seconds=8, rate=100):
    """Return the times, and both angles with shape (2, rows)."""

    def derivative(state, _):
        angles, velocities = state.reshape(2, 2)
        bends = np.subtract.outer(angles, angles)
        torques = -(INERTIA * np.sin(bends)) @ velocities**2 - STIFFNESS * np.sin(angles)
        return *velocities, *np.linalg.solve(INERTIA * np.cos(bends), torques - 0.002 * velocities)

    time = np.arange(seconds * rate) / rate
    return time, odeint(derivative, [*start, 0, 0], time, rtol=1e-10, atol=1e-10).T[:2]


def noisy(values, size=0.002, seed=0):
    return np.random.default_rng(seed).normal(values, size)


def points(angles):
    """Return x and y of the elbow and of the tip, in m."""
    links = np.array([np.sin(angles), -np.cos(angles)]) * np.array(LENGTHS)[:, None]
    return noisy(np.cumsum(links, axis=1).transpose(1, 0, 2).reshape(4, -1), 3e-4)


def files(start):
    time, angles = motion(start)
    (a, b), (x1, y1, x2, y2) = noisy(angles), points(angles)
    pixels = 900 * np.array([0 * x1, 0 * y1, x2, -y2, x1, -y1]) + 600
    lost = np.where((time > 3) & (time < 3.2) | (np.arange(len(time)) % 37 == 5), np.nan, x2)
    return {
        "encoders": ("t,theta1,theta2", time, a, b),
        "wrapped degrees": ("t,angle 1,angle 2", time, *np.degrees([a + 3, b + 1]) % 360),
        "relative and reversed": ("t,θ2 (rad),θ1 (rad)", time, a - b, a),
        "no headings": ("", time, a, b - a),
        "tracked": ("t,Y2,X2,Y1,X1", time, y2, x2, y1, x1),
        "pixels, with the pivot": ("", time, *np.rint(pixels)),
        "lost frames": ("t,x1,y1,x2,y2", time, x1, y1, lost, y2),
        "33 frames a second": ("t,x1,y1,x2,y2", *np.array([time, x1, y1, x2, y2])[:, ::3]),
    }


@pytest.mark.parametrize("name", files(WILD))
@pytest.mark.parametrize("start", [WILD, GENTLE], ids=["wild", "gentle"])
def test_it_is_found_unasked_and_gives_its_modes(start, name):
    fit = glpend.fit(write(*files(start)[name]))
    assert fit.links == 2 and fit.modes == pytest.approx(MODES, rel=0.003)
    assert (np.abs(fit.modes - MODES) < 4 * np.array(fit.mode_errors)).all()
    assert fit.period == pytest.approx(math.tau / fit.modes[0])
    assert fit.lyapunov > 1 if start is WILD else abs(fit.lyapunov) < 0.02
    assert 0.8 < fit.horizon < 7 if start is WILD else fit.horizon > 6


def test_its_scene_has_the_modes_follows_the_data_to_the_horizon_and_gives_g(capsys):
    path = write(*files(WILD)["tracked"])
    assert main(["fit", str(path), "--length", "30cm", "--json", "--save", "a.toml"]) == 0
    found, (time, angles) = json.loads(capsys.readouterr().out), motion(WILD)
    assert found["links"] == 2 and abs(found["gravity"] - G) < 3 * found["gravity_error"] < 0.1
    run = glpend.simulate("a.toml", every=0.01)
    apart = np.abs(run.angles - angles.T[: len(run.time)]).max(axis=1)
    assert time[np.argmax(apart > 0.3)] == pytest.approx(found["horizon"], abs=0.05)
    assert [link.length for link in glpend.Scene.load("a.toml").links] == pytest.approx(
        LENGTHS, 0.01
    )
    assert list(glpend.fit(path).columns())[1:3] == ["measured1", "fitted1"]


def test_both_links_play_beside_the_scene_and_are_in_the_figure():
    fit = glpend.fit(write(*files(GENTLE)["tracked"]))
    ghost, (_, angles) = fit._measured_motion, motion(GENTLE)
    assert (ghost.angle_at(2), ghost.lower_angle_at(2)) == pytest.approx(angles[:, 200], abs=0.01)
    scene = fit.scene.with_values(PURE_COLORS | {"view.framing": "reach"})
    glpend.render(scene, "a.png", duration=0, size=(400, 400), data=fit)
    red, green, blue = np.moveaxis(read_png("a.png")[..., :3].astype(int), 2, 0)
    rows = np.nonzero((red > 120) & (green > 120) & (blue < 0.6 * red))[0]
    assert rows.max() > 330  # the ghost reaches the tip; the elbow is near row 280
    assert [plot.get_ylabel() for plot in fit.figure().axes][:2] == [
        f"angle of link {n} (°)" for n in (1, 2)
    ]


def test_the_hand_that_lifts_it_is_left_out():
    _, angles = motion(WILD)
    lift = np.outer(WILD, np.minimum(np.arange(200) / 120, 1))
    fit = glpend.fit(write("t,θ1,θ2", np.arange(1000) / 100, *noisy(np.hstack([lift, angles]))))
    assert fit.modes == pytest.approx(MODES, rel=0.003) and 1.5 < fit.start < 2.4


def test_one_pendulum_that_is_measured_twice_is_not_double():
    time, angle = swing(30, 12)
    marks = np.array([np.sin(angle), -np.cos(angle)])
    for columns in (
        ("t,x1,y1,x2,y2", time, *noisy(np.vstack([0.4 * marks, 0.7 * marks]), 3e-4)),
        ("t,pitch,roll", time, *noisy([angle, 0.4 * angle])),
    ):
        fit = glpend.fit(write(*columns))
        assert (fit.links, fit.lyapunov, fit.cautions) == (1, None, ())
        with pytest.raises(glpend.Error, match="no double pendulum"):
            glpend.fit("lab.csv", links=2)


@pytest.mark.parametrize("degrees", [10, 25, 60])
def test_a_swing_and_its_harmonic_or_another_pendulum_are_not_two_modes(degrees):
    time, angle = swing(degrees, 12)
    for other in (30 * np.cos(angle), np.cos(angle), swing(degrees, 12, period=0.75)[1]):
        with pytest.raises(glpend.Error, match="no double pendulum"):
            glpend.fit(write("", time, np.sin(angle), noisy(other)), links=2)


def test_links_1_fits_a_single_pendulum():
    time, angles = motion((0.2, 0.27))
    path = write("t,x1,y1,x2,y2", time, *points(angles))
    assert glpend.fit(path).links == 2 and glpend.fit(path, links=1).links == 1
