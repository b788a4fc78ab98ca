"""`glpend term` in a real Windows console, with its output read through a terminal emulator."""

import re
import signal
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL

import pyte
import pytest

from glpend import Scene
from tests.apps.desktop import values_set
from tests.forked import copying_the_console, in_a_terminal
from tests.support import command, finished, started, wait_for, windows_only

pytestmark = windows_only
SHIFT, ALT, CTRL, ALT_GR = 0x10, 0x2, 0x8, 0x9
UP, DOWN, ESCAPE = 0x26, 0x28, 0x1B


@contextmanager
def term():
    faults = [in_a_terminal, copying_the_console]
    with started("term", "--record", "take.toml", faults=faults) as process:
        shows("Forced(.|\n)*[⠁-⣿](.|\n)*H help")
        yield process
    before, during, after = Path("modes").read_text().splitlines()
    assert before == after != during and int(during.split()[1]) & 4  # escape sequences are on
    assert Path("output").read_bytes().endswith(b"\x1b[?1049l")


def shows(pattern):
    def text():
        screen = pyte.Screen(300, 200)
        if Path("output").exists():
            pyte.ByteStream(screen).feed(Path("output").read_bytes())
        return "\n".join(screen.display)

    wait_for(lambda: re.search(pattern, text()))


def press(process, *keys):
    process.at_the_console("keys", *(f"{code},{ord(text)},{held}" for code, text, held in keys))


def test_keys_steer_it_under_any_layout():
    with term() as process:
        press(process, (UP, "\0", 0), (DOWN, "\0", SHIFT), (UP, "\0", CTRL), (0x51, "q", ALT))
        shows("11.59 N·m")
        press(process, (0x54, "е", 0), (0x20, " ", 0), (0x52, "r", 0), (0x39, "]", ALT_GR))
        press(process, (0xBE, ".", 0), (ESCAPE, "\x1b", 0))
        assert finished(process).returncode == 0
    recording = Scene.load("take.toml")
    assert values_set(recording, "view.trail") == [0]
    assert recording.duration - recording.events[-1].time == pytest.approx(2 / 60, abs=0.005)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "Ctrl-Break"])
def test_an_interrupt_restores_the_console_and_keeps_the_recording(number):
    with term() as process:
        process.send_signal(number)
        result = finished(process)
    assert result.returncode == 130 and "the recording is in take.toml" in result.stderr


def test_nul_is_not_a_terminal():
    result = command("term", stdin=DEVNULL, stdout=DEVNULL)
    assert result.returncode == 2 and "needs a terminal" in result.stderr
