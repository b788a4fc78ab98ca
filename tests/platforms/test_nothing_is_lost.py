"""Files that are open in another program, pipes, and recordings that end with no warning."""

import errno
from functools import partial
from pathlib import Path

import pytest

from glpend import Error, Scene, simulate
from glpend.apps.live.keys import Action
from glpend.apps.window.recorder import Recorder
from glpend.run import recording
from tests.apps.desktop import assert_replays_bit_for_bit
from tests.forked import held_open, in_a_terminal
from tests.support import (
    ENDLESS_CLIP,
    ROOT,
    a_draft_has_frames,
    command,
    decode,
    files_here,
    finished,
    started,
    wait_for,
    windows_only,
)

CLIP = "render --duration 0.05 --size 64x64 -o"
LAB_FILE = ROOT / "tests" / "compat" / "format1-fit-data.csv"


@pytest.mark.parametrize(
    ("line", "name", "others"),
    [
        (f"{CLIP} a.mp4", "a.mp4", []),
        (f"{CLIP} %d.png", "1.png", ["0.png", "2.png"]),
        ("simulate --duration 1 -o a.csv", "a.csv", []),
        ("map flip --duration 0.1 --size 4x4 -o a.npz", "a.npz", []),
        ("lyapunov --duration 20 -o a.csv", "a.csv", []),
        ("fit lab.csv -o a.csv --save a.toml", "a.csv", ["a.toml"]),
    ],
)
def test_an_output_that_is_open_elsewhere_is_kept_under_a_nearby_name(line, name, others):
    Path("lab.csv").write_bytes(LAB_FILE.read_bytes())
    free = command(*line.split())
    size, kept = Path(name).stat().st_size, name.replace(".", ".1.")
    for other in others:
        Path(other).unlink()
    Path(name).write_text("older")
    result = command(*line.split(), faults=[partial(held_open, name)])
    assert result.returncode == 1 and f"The new file is {kept}." in result.stderr
    assert f"Wrote {line.split()[line.split().index('-o') + 1]}" not in result.stderr
    assert result.stdout == free.stdout
    assert Path(name).read_text() == "older" and Path(kept).stat().st_size == size
    assert files_here() == sorted([name, kept, "lab.csv", *others])


def test_so_is_a_recording(desktop):
    Path("a.toml").write_text("older")
    line = "view --duration 0.05 --size 64x64 --record a.toml"
    result = command(*line.split(), faults=[partial(held_open, "a.toml")])
    older, kept = sorted(files_here(), key=len)
    assert result.returncode == 0 and f"the recording is in {kept}." in result.stderr
    assert Path(older).read_text() == "older" and Scene.load(kept).duration > 0


@windows_only
def test_a_name_that_windows_forbids_is_refused_before_the_work():
    with pytest.raises(Error, match=r"allows no : or \? in a file's name"):
        Scene().save("take 2: why?.toml")


def test_piped_output_is_utf_8_with_the_line_ends_of_a_file():
    def piped(*arguments):
        return command(*arguments, encoding=None, env={"PYTHONIOENCODING": ""}).stdout

    assert command("simulate", "--duration", "0.1", "-o", "a.csv").returncode == 0
    assert piped("simulate", "--duration", "0.1") == Path("a.csv").read_bytes()
    assert "Poincaré" in piped("poincare", "--help").decode("utf-8")
    Scene().save("a.toml")
    assert b"\r" not in Path("a.toml").read_bytes()


def recorded_seconds():
    try:
        return Scene.load("take.toml").duration
    except Error:  # it is not there yet, or Windows is replacing it
        return 0


@pytest.mark.parametrize("view", ["view", "term"])
def test_a_killed_run_leaves_a_recording_and_keeps_the_older_one(desktop, view):
    Path("take.toml").write_text("older")
    faults = [in_a_terminal] * (view == "term")
    size = ["--size", "64x64"] * (view == "view")
    with started(view, "--record", "take.toml", *size, faults=faults) as process:
        first = wait_for(recorded_seconds)
        wait_for(lambda: recorded_seconds() > first)
        process.kill()
        process.wait(60)
    assert Path("take.1.toml").read_text() == "older" and not Path("take.2.toml").exists()
    assert_replays_bit_for_bit()


@windows_only
def test_closing_the_console_leaves_time_to_finish_a_partial_video():
    with started(*ENDLESS_CLIP, "-o", "a.mov") as process:
        wait_for(a_draft_has_frames)
        process.at_the_console("event", "2")
        finished(process)
    assert files_here() == ["a.partial.mov"] and decode("a.partial.mov")


class Take:
    """A window's recorder, whose periodic save is due whenever `save` is called."""

    def __init__(self, preset="sweep"):
        self.messages = []
        self.recorder = Recorder(Scene.load(preset), None, "take.toml", self.messages.append)

    def save(self):
        self.recorder.player.tick(0.1)
        self.recorder.player.press(Action.TRAIL)
        self.recorder.save_if_due()
        self.recorder._file._wait()


@pytest.fixture
def take(monkeypatch):
    monkeypatch.setattr(recording, "_SAVE_INTERVAL", 0)
    return Take


def test_each_periodic_save_is_the_whole_recording_so_far(take):
    live = take()
    for _ in range(3):
        live.save()
        runner = live.recorder.player.runner
        assert Scene.load("take.toml") == live.recorder.take().with_values(
            {"view.framing": "motion"}
        )
    assert simulate("take.toml").angles[-1, 0] == runner.state[0] and files_here() == ["take.toml"]


def test_a_new_take_moves_the_last_one_aside_and_leaves_no_copy(take):
    live = take()
    live.save()
    live.recorder.load(Scene.load("double"), "double")
    live.save()
    live.recorder.finish()
    titles = {name: Scene.load(name).title for name in files_here()}
    assert titles == {"take.1.toml": Scene.load("sweep").title, "take.toml": "Double pendulum"}


def test_two_windows_that_record_to_one_name_keep_a_file_each(take):
    first, second = take(), take("double")
    for live in (first, second, first, second, first):
        live.save()
    for live, name in ((first, "take.2.toml"), (second, "take.toml")):
        assert live.recorder.finish() == Scene.load(name) and name in live.messages[-1]
    assert len(files_here()) == 3


def test_a_periodic_save_that_fails_is_announced_and_tried_again(take, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    live = take()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        live.save()
        live.save()
    assert "No space left" in live.recorder.controls.overlay().notice and not files_here()
    live.save()
    assert len(Scene.load("take.toml").events) >= 3
