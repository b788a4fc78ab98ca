"""The measured pendulum, played beside a scene."""

import math

import numpy as np
import pytest

import glpend
from glpend.apps.live.keys import Action
from glpend.apps.live.player import Player
from glpend.cli.main import main
from tests.apps.desktop import quit_and_load, screenshot, window, xdotool
from tests.measure.recordings import motion, swing, write
from tests.support import PURE_COLORS, decode, read_png, sends_input

TIME, ANGLE = swing(50, 12, rate=6)
TRUTH = motion(50, 12)
SIZE = (400, 400)


def ghost_angle(picture, pivot=(200, 200)):
    """Return the ghost's angle from its yellow pixels, or None if there are none."""
    red, green, blue = np.moveaxis(picture[..., :3].astype(int), 2, 0)
    y, x = np.nonzero((red > 120) & (green > 120) & (blue < 0.6 * red)) + np.array(0.5)
    return math.atan2(x.mean() - pivot[0], y.mean() - pivot[1]) if len(x) else None


@pytest.mark.parametrize("header", ["t,angle", "t,omega"])
def test_the_ghost_follows_the_motion_between_sparse_rows(header):
    values = ANGLE if header == "t,angle" else TRUTH(TIME)[1] + 0.1 + 0.002 * np.cos(9 * TIME)
    replay, times = (
        glpend.fit(write(header, TIME + 7, values))._measured_motion,
        np.linspace(0, 11, 200),
    )
    assert list(map(replay.angle_at, times)) == pytest.approx(TRUTH(times)[0], abs=0.008)


def test_the_ghost_is_the_data_and_not_the_fit_and_it_has_gaps():
    measured = ANGLE + 0.03 * np.sin(TIME)
    measured[40:50] = np.nan
    fit = glpend.fit(write("t,angle", TIME, measured))
    played = np.array([fit._measured_motion.angle_at(time) for time in fit.time[2:30]])
    assert played == pytest.approx(fit.measured[2:30], abs=0.001) and fit.rms > 0.01
    assert fit._measured_motion.angle_at(7.5) is fit._measured_motion.angle_at(13) is None


def test_a_video_shows_it_where_it_was_measured():
    still = glpend.Scene().with_values(PURE_COLORS | {"view.speed": 4})
    data = write("t,angle", TIME, ANGLE)
    glpend.render(still, "a.mov", duration=16, fps=3, size=SIZE, data=data)
    *seen, before_last, last = map(ghost_angle, decode("a.mov"))
    assert seen[:9] == pytest.approx(TRUTH(np.arange(9) * 4 / 3)[0], abs=0.02)
    assert before_last is last is None


def test_the_angle_plot_has_it_too_with_its_gaps():
    measured = np.where((TIME > 3) & (TIME < 5), np.nan, ANGLE)
    fit = glpend.fit(write("t,angle", TIME, measured))
    times = np.array([0.3, 2.71, 4, 9, 13])
    expected = np.where([1, 1, 0, 1, 0], TRUTH(times)[0], np.nan)
    assert fit._measured_motion.angles_at(times) == pytest.approx(expected, abs=0.008, nan_ok=True)
    still = glpend.Scene().with_values(PURE_COLORS | {"view.panels": ["angle"]})
    for name, data in (("with.png", fit), ("without.png", None)):
        glpend.render(still, name, duration=4, size=(800, 400), data=data)  # the ghost is in a gap
    assert ghost_angle(read_png("with.png")) is not None
    assert ghost_angle(read_png("without.png")) is None


def test_with_no_scene_it_plays_beside_its_own_fit(capsys):
    write("angle", ANGLE)
    flags = ["--data", "lab.csv", "--data-fps", "6", "--duration", "5", "--size", "400x400"]
    assert main(["fit", "lab.csv", "--fps", "6", "--save", "fitted.toml"]) == 0
    assert main(["render", *flags, "-o", "a.png"]) == 0
    assert "as frames at 6 a second" in capsys.readouterr().err
    assert main(["render", "fitted.toml", *flags, "-o", "b.png"]) == 0
    assert (read_png("a.png") == read_png("b.png")).all()
    assert main(["render", *flags[:2], "-o", "c.png"]) == 2
    assert "--data-fps" in capsys.readouterr().err


def test_a_reset_starts_it_again():
    fit = glpend.fit(write("t,angle", TIME, ANGLE))
    player = Player(fit.scene, measured=fit._measured_motion)
    player.tick(0.5)
    assert player.snapshot().measured == pytest.approx(TRUTH(np.array([player.time]))[0], abs=0.01)
    player.press(Action.RESET)
    assert player.snapshot().measured == pytest.approx(ANGLE[0], abs=0.002)


@sends_input
def test_the_window_shows_it(desktop):
    write("t,angle", TIME, ANGLE)
    still = ["--set", "links.1.angle=0", "--set", "view.hud=false", "--set", "view.framing=reach"]
    with window("simple", "--data", "lab.csv", *still, size="400x400") as (process, _):
        xdotool("key", "space", "r")
        assert ghost_angle(screenshot()) == pytest.approx(math.radians(50), abs=0.02)
        quit_and_load(process)
