"""The real window, driven by a real mouse."""

import time
from pathlib import Path

import numpy as np
import pytest

from glpend import Scene, render, simulate
from tests.apps.desktop import (
    assert_replays_bit_for_bit,
    quit_and_load,
    screen,
    screenshot,
    values_set,
    window,
    xdotool,
)
from tests.physics.truth import imbalance
from tests.support import GREEN, points, read_png, sends_input, wait_for

pytestmark = sends_input
SIZE = "1024x720"
GREEN_BOB = ("--set", "view.bob_color=#00ff00", "--set", "view.trail=0")
# Where the panel has its controls, at that size.
PANEL_BUTTON, PRESETS, SAVE, FILE_NAME = (960, 695), (900, 24), (735, 51), (900, 51)
AMPLITUDE_SLIDER, AMPLITUDE, MASS, ANGLE, ADD = 128, (860, 105), (860, 374), (860, 562), (740, 273)


def click(pixel):
    xdotool("mousemove", *map(str, pixel), "click", "1")


def drag(*pixels, button="1"):
    for number, (x, y) in enumerate(pixels):
        xdotool("mousemove", str(round(x)), str(round(y)))
        if number == 0:
            xdotool("mousedown", button)
        screenshot()
    xdotool("mouseup", button)


def enter(pixel, text):
    click(pixel)
    xdotool("type", "--", text)
    xdotool("key", "Return")


def bob():
    picture = screenshot()
    return points(picture * (picture[..., GREEN, None] == 255), GREEN).mean(axis=0)


def test_a_throw_and_a_slider_replay_to_the_same_bits_and_picture(desktop):
    at_rest = ("--set", "links.1.angle=0")
    with window("simple", *GREEN_BOB, *at_rest, size=SIZE) as (process, _):
        x, y = bob()
        drag((x, y), (x + 80, y - 10), (x + 160, y - 60), (x + 230, y - 160))
        click(PANEL_BUTTON)
        drag((750, AMPLITUDE_SLIDER), (790, AMPLITUDE_SLIDER), (830, AMPLITUDE_SLIDER))
        click(PANEL_BUTTON)
        xdotool("mousemove", "300", "400", "click", "4", "key", "p", "f")
        drag((60, 600), (90, 560), button="3")
        time.sleep(0.3)
        xdotool("key", "space")
        screenshot()
        wait_for(lambda: (screen()[:680] == screenshot()[:680]).all())
        live = screen()[:680]  # above the key hints and the panel's button
        recording = quit_and_load(process)

    assert (
        values_set(recording, "hand.link") == [1, 0] and len(values_set(recording, "hand.x")) >= 3
    )
    amplitudes = values_set(recording, "drive.amplitude")
    assert len(amplitudes) == 3 and amplitudes == sorted(amplitudes)
    assert (
        values_set(recording, "view.zoom") == [1.15]
        and len(values_set(recording, "view.center")) == 2
    )
    assert_replays_bit_for_bit()
    run = simulate(recording)
    assert run.work.max() > 1 and imbalance(run) < 1e-5
    render(recording, "replay.png", size=(1024, 720))
    assert np.array_equal(live, read_png("replay.png")[:680])


def test_typed_values_are_accepted_or_rejected_in_the_panel_and_the_run_goes_on(desktop):
    with window("simple", size=SIZE) as (process, _):
        xdotool("key", "c")
        enter(ANGLE, "30")
        enter(AMPLITUDE, "25 N cm")
        screenshot()
        quiet = screen()[394:454, 700:]
        enter(MASS, "q r 100%")  # as keys, these would quit and reset
        before = screenshot()
        wait_for(lambda: (screen()[394:454, 700:] != quiet).mean() > 0.1)
        wait_for(lambda: (screenshot() != before).any())
        enter(MASS, "0")
        enter(AMPLITUDE, "0.25")  # what it holds already, by way of 0.2
        click(AMPLITUDE)
        xdotool("key", "7", "Escape")
        enter(FILE_NAME, "v1.5 ##a")
        click(SAVE)
        wait_for(Path("v1.5 ##a.toml").exists)
        recording = quit_and_load(process)
    edits = {"links.1.angle": "30 deg", "drive.amplitude": 0.25}
    assert Scene.load("v1.5 ##a.toml") == Scene.load("simple").with_values(edits)
    assert [dict(event.changes).keys() for event in recording.events] == [{path} for path in edits]


def test_a_pose_a_new_link_and_a_preset(desktop):
    with window("simple", *GREEN_BOB, size=SIZE) as (process, _):
        xdotool("key", "space")
        drag(bob(), (1000, 360))
        xdotool("key", "c")
        click(ADD)
        click(PRESETS)
        click((880, 55))
        wait_for(Path("take.2.toml").exists)
        click(PRESETS)
        xdotool("key", "Escape")  # hides the panel, and does not quit
        screenshot()
        last = quit_and_load(process)
    posed, longer = Scene.load("take.1.toml"), Scene.load("take.2.toml")
    (angle,) = values_set(posed, "links.1.angle")
    assert np.degrees(angle) == pytest.approx(round(np.degrees(angle)))  # whole degrees
    assert abs(np.degrees(angle) - 90) < 8 and [link.angle for link in longer.links] == [angle] * 2
    assert last.title == Scene.load("forced").title


def test_the_panel_adds_a_pendulum_joins_it_by_a_spring_and_removes_the_first(desktop):
    with window("simple", size=SIZE) as (process, _):
        xdotool("key", "c")
        # With a second link, the drive has one more row.
        for number, button in enumerate([(760, 300), (780, 354), (890, 327)], 1):
            screenshot()
            click(button)
            wait_for(Path(f"take.{number}.toml").exists)
        last = quit_and_load(process)
    pair, joined = Scene.load("take.2.toml"), Scene.load("take.3.toml")
    assert [link.anchor for link in pair.links] == [None, (0.8, 0)] and not pair.springs
    assert [spring.between for spring in joined.springs] == [(1, 2)] and joined.springs[0].stiffness
    assert (last.links, last.springs) == (Scene.load("simple").links, ())
