"""A real window, and functions that send it input and read its screen."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from glpend import Scene, simulate
from tests.support import WINDOWS, finished, read_png, started, wait_for


def xdotool(*arguments):
    done = subprocess.run(["xdotool", *arguments], check=True, capture_output=True, timeout=60)
    return done.stdout.decode().strip()


def screen():
    return np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))


def screen_size():
    return screen().shape[1::-1]


if WINDOWS:
    from tests.apps.windows_desktop import screen, xdotool


def window(*arguments, size="640x360"):
    return opened("view", "--size", size, "--record", "take.toml", *arguments)


@contextmanager
def opened(*arguments, **options):
    with started(*arguments, **options) as process:
        wait_for(lambda: process.poll() is not None or screen().any())
        assert process.poll() is None, finished(process).stderr
        identifier = xdotool("search", "--name", "glpend")
        xdotool("windowmove", identifier, "0", "0", "windowfocus", "--sync", identifier)
        if WINDOWS and "--size" in arguments:  # undo the scaling of whatever screen this is
            xdotool("windowsize", identifier, *arguments[arguments.index("--size") + 1].split("x"))
        try:
            yield process, identifier
        except AssertionError as failure:
            if process.poll():
                failure.add_note(f"The window had ended: {process.stderr.read()}")
            raise


def screenshot():
    """Press S. Once its file is there, all the earlier keys have been handled too."""
    path = Path(f"glpend-{len(list(Path().glob('glpend-*.png'))) + 1:03}.png")
    xdotool("key", "s")
    wait_for(path.exists)
    return read_png(path)


def quit_and_load(process):
    xdotool("key", "q")
    assert finished(process).returncode == 0
    return Scene.load("take.toml")


def values_set(recording, path):
    return [value for event in recording.events for name, value in event.changes if name == path]


def assert_replays_bit_for_bit():
    live = dict(re.findall(r"# last (\w+) = \[(.*)\]", Path("take.toml").read_text()))
    run = simulate("take.toml")
    assert run.angles[-1, 0].hex() == float(live["angles"]).hex()
    assert run.velocities[-1, 0].hex() == float(live["velocities"]).hex()
    assert run.velocities[-1, 0] != 0
