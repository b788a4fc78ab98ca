"""The real window driven by real key presses."""

import ctypes
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from glpend import Scene, render, simulate
from glpend.apps.window.toolbar import toolbar_layout
from tests.apps.desktop import (
    assert_replays_bit_for_bit,
    quit_and_load,
    screen,
    screenshot,
    values_set,
    window,
    xdotool,
)
from tests.support import (
    WINDOWS,
    command,
    finished,
    linux_only,
    python,
    read_png,
    sends_input,
    wait_for,
)

pytestmark = sends_input


def test_keys_change_the_drive_and_the_recording_replays(desktop):
    with window() as (process, _):
        xdotool("key", "Right", "Left", "Left", "shift+Right", "t", "r", "bracketright")
        xdotool("keydown", "Up")
        for _ in range(6):
            time.sleep(0.1)
            screenshot()
        xdotool("keyup", "Up", "key", "Down")
        screenshot()
        recording = quit_and_load(process)
    *rising, last = values_set(recording, "drive.amplitude")
    assert rising[0] == 11.6 and len(rising) > 3 and rising == sorted(rising)
    assert last == pytest.approx(rising[-1] - 0.1)
    assert values_set(recording, "drive.frequency") == [2.12, 2.1, 2.08, 2.082]
    assert values_set(recording, "view.trail") == [0]
    assert [event.reset for event in recording.events].count(True) == 1
    assert_replays_bit_for_bit()


def test_pause_step_help_and_resize(desktop):
    with window("simple") as (process, identifier):
        xdotool("key", "space", "r")
        paused = screenshot()
        time.sleep(0.2)
        assert (screenshot() == paused).all()
        render("simple", "start.png", duration=0, size=(640, 360))
        assert np.array_equal(paused, read_png("start.png"))

        xdotool("windowmove", identifier, "0", "0", "windowsize", identifier, "700", "760")
        wait_for(lambda: screenshot().shape == (760, 700, 3))
        top = toolbar_layout((700, 760))[0].top
        render("simple", "above.png", duration=0, size=(700, top))
        picture, before = read_png("above.png"), screenshot()

        def screen_shows_picture():
            return np.abs(screen()[:top, :700].astype(int) - picture).mean() < 0.01

        wait_for(screen_shows_picture)
        xdotool("key", "h")
        wait_for(lambda: not screen_shows_picture())
        xdotool("key", "Escape")  # closes the help, not the window
        wait_for(screen_shows_picture)
        xdotool("key", "period")
        assert (screenshot() != before).any()
        recording = quit_and_load(process)
    assert recording.duration - recording.events[0].time == pytest.approx(1 / 60, abs=0.005)


@linux_only
def test_a_screenshot_in_the_same_frame_as_a_resize(desktop):
    with window("simple", size="320x240") as (process, identifier):
        process.send_signal(signal.SIGSTOP)
        xdotool("windowsize", identifier, "300", "200", "key", "s")
        process.send_signal(signal.SIGCONT)
        wait_for(Path("glpend-001.png").exists)
        wait_for(lambda: process.poll() or not screen()[205:240, :320].any())
        xdotool("key", "q")
        result = finished(process)
    assert result.returncode == 0, result.stderr


def test_desktop_shortcuts_and_key_repeat_do_nothing(desktop):
    with window() as (process, _):
        xdotool("key", "alt+r", "super+t", "ctrl+Up", "space", "r")
        xdotool("keydown", "bracketright", "sleep", "1", "keyup", "bracketright", "key", "period")
        recording = quit_and_load(process)
    (reset,) = recording.events
    assert recording.duration - reset.time == pytest.approx(2 / 60, abs=0.002)


def click_close_button(identifier):
    """Send the message that a window manager sends."""
    if WINDOWS:
        ctypes.windll.user32.PostMessageW(int(identifier), 0x10, 0, 0)
        return
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(os.environ["DISPLAY"].encode()))
    protocols, delete = (
        x11.XInternAtom(display, b"WM_" + n, 0) for n in (b"PROTOCOLS", b"DELETE_WINDOW")
    )
    client_message = (ctypes.c_long * 24)(33, 0, 0, 0, int(identifier), protocols, 32, delete)
    x11.XSendEvent(display, ctypes.c_ulong(int(identifier)), 0, ctypes.c_long(0), client_message)
    x11.XCloseDisplay(display)


ENDINGS = {
    "escape": (0, lambda process, identifier, server: xdotool("key", "Escape")),
    "close button": (0, lambda process, identifier, server: click_close_button(identifier)),
    "destroyed": (0, lambda process, identifier, server: xdotool("windowclose", identifier)),
    "server gone": (1, lambda process, identifier, server: server.terminate()),
    "ctrl-c": (130, lambda process, identifier, server: process.send_signal(signal.SIGINT)),
    "sigterm": (130, lambda process, identifier, server: process.terminate()),
}


X11_ENDINGS = ("destroyed", "server gone")


@pytest.mark.parametrize(
    "ending", [pytest.param(x, marks=[linux_only] * (x in X11_ENDINGS)) for x in ENDINGS]
)
def test_the_recording_is_saved_however_the_window_ends(desktop, ending):
    status, end = ENDINGS[ending]
    with window() as (process, identifier):
        xdotool("key", "Up", "period")
        screenshot()
        end(process, identifier, desktop)
        result = finished(process)
    assert result.returncode == status and "Traceback" not in result.stderr
    assert "Recorded" in result.stderr
    assert ("the display was lost" in result.stderr) == (ending == "server gone")
    assert values_set(Scene.load("take.toml"), "drive.amplitude")[0] == 11.6
    assert_replays_bit_for_bit()


def test_an_unstable_run_closes_the_window_and_keeps_the_recording(desktop):
    options = ["--set", "solver.step=0.2", "--set", "view.speed=20", "--record", "take.toml"]
    result = command(*options)
    assert result.returncode == 1 and "solver.step" in result.stderr
    assert Scene.load("take.toml").duration > 1


def test_windows_and_renders_share_a_process(desktop):
    script = """if True:
        import glpend
        for name in "ab":
            glpend.render("simple", f"{name}.png", size=(320, 240))
            print(glpend.show("simple", duration=0.1, size=(320, 240)).duration)"""
    with python("-c", script) as process:
        assert finished(process).stdout.split() == ["0.1", "0.1"]
    assert (read_png("a.png") == read_png("b.png")).all()


def test_doctor_finds_everything(desktop):
    result = command("doctor")
    assert result.returncode == 0 and "missing" not in result.stdout
    assert "a window opens" in result.stdout and "libx264" in result.stdout


def test_pushing_adding_and_the_ghost_replay_to_the_same_picture(desktop):
    with window("double") as (process, _):
        xdotool("key", "g", "l", "keydown", "d", "sleep", "0.6", "keyup", "d", "sleep", "0.2")
        xdotool("key", "g", "a", "sleep", "0.4", "key", "space")
        live = screenshot()
        recording = quit_and_load(process)
    assert values_set(recording, "pivot.push") == [5, 0, -5, 0]
    assert sum(event.add for event in recording.events) == 2
    run = simulate(recording)
    assert f"last angles = {run.angles[-1].tolist()}" in Path("take.toml").read_text()
    assert run.pivot_x.max() > 0.5
    render(recording, "replay.png", size=(640, 360))
    assert np.array_equal(live, read_png("replay.png"))
