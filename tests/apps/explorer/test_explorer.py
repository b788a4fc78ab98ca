"""The map explorer, and the window with an ensemble in it."""

import math
import re

import numpy as np
import pytest

from glpend import Scene, flip_map, render
from glpend.draw.maps.view import map_layout
from tests.apps.desktop import opened, quit_and_load, screen, screenshot, window, xdotool
from tests.forked import no_llvmlite
from tests.support import GL_4_1, WINDOWS, finished, read_png, sends_input, wait_for

pytestmark = sends_input
SIZE = (800, 450)
_, PAPER, _, STAGE = map_layout(SIZE)
SCENE = Scene.load("double").with_values({"duration": 1, "solver.step": 0.01})


def within(box):
    return screen()[box.top : box.bottom, box.left : box.right]


def explorer(**options):
    SCENE.save("scene.toml")
    return opened("map", "flip", "scene.toml", "--size", "{}x{}".format(*SIZE), **options)


def last_view(process):
    xdotool("key", "q")
    result = finished(process)
    assert result.returncode == 0, result.stderr
    ends = re.search(r"--x \S+=(\S+):(\S+) --y \S+=(\S+):(\S+)", result.stderr).groups()
    return np.array(ends, float).reshape(2, 2), result.stderr


@pytest.mark.parametrize(
    ("device", "options"),
    [("cpu", {}), (0, {"env": GL_4_1, "faults": [no_llvmlite]})],
    ids=["cpu", "feedback"],
)
def test_the_map_fills_in_and_a_click_plays_that_pixels_pendulum(desktop, device, options):
    flips = flip_map(SCENE, size=(PAPER.width, PAPER.height), device=device)
    flips.save("map.png", bare=True)
    with explorer(**options) as (process, _):
        wait_for(lambda: np.array_equal(within(PAPER), read_png("map.png")))
        assert not (within(STAGE) == (0x56, 0xB4, 0xE9)).all(axis=2).any()
        xdotool("mousemove", str(PAPER.left + 400), str(PAPER.bottom - 1 - 30), "click", "1")
        wait_for(lambda: (within(STAGE) == (0x56, 0xB4, 0xE9)).all(axis=2).any())  # a bob
        first = within(STAGE)
        wait_for(lambda: (within(STAGE) != first).any())
        _, messages = last_view(process)
    assert f"--set links.1.angle={flips.x[400]} --set links.2.angle={flips.y[30]} " in messages


def test_a_drag_pans_and_the_wheel_zooms_about_the_mouse(desktop):
    with explorer() as (process, identifier):
        x, y = PAPER.left + 100, PAPER.top + 100
        xdotool("mousemove", str(x + 50), str(y + 20), "mousedown", "1")
        xdotool("mousemove", str(x), str(y), "mouseup", "1", "click", "--repeat", "3", "4")
        xdotool("mousemove", "5", "5")
        screenshot()
        width = 400 if WINDOWS else 150  # Windows keeps room for the title bar's buttons
        xdotool("windowsize", identifier, str(width), "90")
        wait_for(lambda: screenshot().shape == (90, width, 3))
        ranges, messages = last_view(process)
    assert "Watching" not in messages and np.diff(ranges) == pytest.approx(math.tau / 1.3**3)
    grabbed = np.array([150.5 / PAPER.width, 1 - 120.5 / PAPER.height]) * math.tau - math.pi
    fractions = np.array([100.5 / PAPER.width, 1 - 100.5 / PAPER.height])
    assert ranges[:, 0] + fractions * np.diff(ranges).ravel() == pytest.approx(grabbed)


def test_keys_steer_a_whole_ensemble_and_its_recording_replays(desktop):
    values = ("--set", "ensemble.count=2000", "--set", "view.hud=false")
    with window("cloud", *values) as (process, _):
        xdotool("key", "Down", "Down", "Left", "d")
        for _ in range(3):
            screenshot()
        xdotool("key", "space")
        live = screenshot()
        recording = quit_and_load(process)
    render(recording, "replay.png", size=(640, 360))
    assert np.array_equal(read_png("replay.png"), live)
    render(recording.with_values({"events": []}), "unsteered.png", size=(640, 360))
    assert (read_png("unsteered.png") != live).any(axis=2).sum() > 300
