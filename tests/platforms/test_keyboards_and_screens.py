"""The real window under other keyboard layouts, and on a scaled screen."""

import ctypes
import os
import subprocess

import numpy as np
import pytest

from glpend import Scene
from tests.apps.desktop import (
    opened,
    quit_and_load,
    screen,
    screen_size,
    screenshot,
    values_set,
    xdotool,
)
from tests.support import GREEN, WINDOWS, finished, linux_only, points, sends_input, wait_for

# X11's codes for the keys that a user of each layout presses. 108 is AltGr, and 50 is Shift.
KEYS = {
    "ru": {"A": "38", "T": "28", "R": "27", "[": "34", "]": "35", ".": "60", "Q": "24", "@": "11"},
    "de": {"A": "38", "[": "108+17", "]": "108+18", ".": "60", "@": "108+24"},
    "fr": {"A": "24", "Q": "38", "[": "108+14", "]": "108+20", ".": "50+59", "@": "108+38"},
    "us -variant dvorak": {"T": "45", "R": "32", "[": "20", "]": "21", ".": "26", "Q": "53"},
}


@linux_only
@pytest.mark.parametrize("layout", KEYS)
def test_each_key_does_what_its_legend_says(desktop, layout):
    subprocess.run(["setxkbmap", *layout.split()], check=True)
    keys = KEYS["ru"] | {" ": "65"} | KEYS[layout]
    with opened("view", "simple", "--size", "320x240", "--record", "take.toml") as (process, _):
        for legend in "@ TAR[]]].Q":
            *modifiers, key = keys[legend].split("+")
            for modifier in modifiers:
                xdotool("keydown", modifier)
            xdotool("key", key, *(word for x in modifiers for word in ("keyup", x)))
        assert finished(process).returncode == 0
    recording = Scene.load("take.toml")
    assert values_set(recording, "view.trail") == [0]
    assert values_set(recording, "pivot.push") == [-5, 0]
    assert recording.duration - recording.events[-1].time == pytest.approx(4 / 60, abs=0.005)


def set_scaling(percent):
    """Set the X resource Xft.dpi, as a Linux desktop does."""
    x11, text = ctypes.CDLL("libX11.so.6"), f"Xft.dpi: {96 * percent // 100}\n".encode()
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(os.environ["DISPLAY"].encode()))
    root, resources, string = map(ctypes.c_ulong, (x11.XDefaultRootWindow(display), 23, 31))
    x11.XChangeProperty(display, root, resources, string, 8, 0, text, len(text))
    x11.XCloseDisplay(display)


@sends_input
@pytest.mark.parametrize("percent", ["as it is"] if WINDOWS else [150, 200])
def test_on_a_scaled_screen_the_window_fits_is_sharp_and_the_mouse_is_true(desktop, percent):
    def bob(picture):
        return points(picture * (picture[..., GREEN, None] == 255), GREEN).mean(axis=0)

    if not WINDOWS:
        set_scaling(percent)
    values = ("links.1.angle=0", "view.bob_color=#00ff00", "view.hud=false")
    values += ("view.framing=reach",)  # so that the whole bob stays in view after the zoom
    arguments = ("view", "simple", "--record", "take.toml", *(f"--set={x}" for x in values))
    with opened(*arguments) as (process, _):
        picture, (free_width, free_height) = screenshot(), screen_size()
        height, width, _ = picture.shape
        assert width <= free_width and height <= free_height
        assert width >= min(1280, 0.8 * free_width) and abs(width / height - 16 / 9) < 0.01
        wait_for(lambda: (screen()[:height, :width] == picture).all())

        x, y = np.round(bob(picture)).astype(int).astype(str)
        xdotool("mousemove", x, y, "click", "--repeat", "3", "4")
        wait_for(lambda: (screenshot() != picture).any())
        assert bob(screenshot()) == pytest.approx(bob(picture), abs=1)
        xdotool("click", "1")
        screenshot()
        assert values_set(quit_and_load(process), "hand.link") == [1, 0]


@linux_only
def test_a_size_is_multiplied_by_the_scaling(desktop):
    set_scaling(150)
    with opened("view", "--size", "400x300"):
        assert screenshot().shape == (450, 600, 3)
