"""Saves an interactive run as a scene file, whose timed events replay the run exactly."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread

from glpend import files, limits
from glpend.errors import Error
from glpend.run.runner import Runner
from glpend.scene.events import Event
from glpend.scene.framing import framed_like
from glpend.scene.scene import Scene, settings_of
from glpend.scene.toml_writer import event_text, toml_text
from glpend.version import VERSION

_SAVE_INTERVAL = 2.0  # s of real time; a crash loses about this much


class RecordingFile:
    """The TOML file, if any, in which an interactive run is saved as a scene that replays it.

    The file's name is checked before the run starts. The file is written every few seconds, and
    when the run ends. An older file of that name is kept, because a run cannot be made again.
    """

    def __init__(
        self, scene: Scene, runner: Runner, path: files.PathLike | None, log: Callable[[str], None]
    ) -> None:
        self._scene, self._runner, self._log = scene, runner, log
        self._name = None if path is None else files.check_output(path, [".toml"])
        self._path = self._name  # a numbered name, once another program has taken the first
        self._older: Path | None = None
        self._written = self._failure = ""
        self._event_texts: dict[int, tuple[Event, str]] = {}  # by the event's id
        self._due, self._saver = time.monotonic() + _SAVE_INTERVAL, Thread()

    def save_if_due(self, announce: Callable[[str], None]) -> None:
        """Start to save the run so far, if that is due, and `announce` if the last save failed.

        Call this between frames. The file is written on another thread, so no frame waits for it.
        """
        if not self._path or time.monotonic() < self._due or self._saver.is_alive():
            return
        if self._failure:
            announce(f"Recording: {self._failure}")
        self._due = time.monotonic() + _SAVE_INTERVAL
        self._saver = Thread(target=self._try_to_save, args=self._contents(), name="glpend-saver")
        self._saver.start()

    def finish(self) -> Scene:
        """Return a scene that replays the run so far, and save that scene if a file was named.

        If the write fails, the recording goes to the temporary folder instead, and an Error says
        where it is, or that this failed too.
        """
        if self._path:
            self._wait()
            self._try_to_save(*self._contents())
            if self._failure:
                raise Error(f"{self._failure} {_rescue(self._text(*self._contents()))}")
        recording = recording_of(self._runner, self._scene)
        if self._path:
            older = f", and the older file in {self._older}" if self._older else ""
            self._log(
                f"Recorded {recording.duration:.2f} s; the recording is in {self._path}{older}."
            )
        return recording

    def set_aside(self) -> Path | None:
        """Save the recording of the run so far, with a number added to the file's name.

        The name without a number stays free for the next recording. Return the path that was
        written, or None if the run is not being recorded to a file.
        """
        if not (self._name and self._path):
            return None
        self._wait()
        so_far = self._path.resolve() if self._is_as_written(self._path) else None
        self._path, self._written = files.numbered(self._name), ""
        self.finish()
        if so_far:
            files.discard(so_far)
        return self._path

    def _wait(self) -> None:
        if self._saver.is_alive():
            self._saver.join()

    def _contents(self) -> tuple[str, Sequence[Event]]:
        """Return the text of the recording before its events, and a copy of the list of events.

        The text starts with a comment that gives the run's final angles and velocities, unless the
        recording was cut short or the user has gone back from its end.
        """
        runner, layout = self._runner, self._runner.engine.layout
        header = f"# Recorded with glpend {VERSION}.\n"
        if is_within_event_limit(runner) and runner.time == runner.end:
            header += f"# last angles = {list(runner.state[layout.angles])}\n"
            header += f"# last velocities = {list(runner.state[layout.velocities])}\n"
        duration, events = _duration_and_events(runner)
        return header + toml_text(replace(settings_of(self._scene), duration=duration), ()), events

    def _text(self, start: str, events: Sequence[Event]) -> str:
        """Return the file's whole text. Each event is formatted only once, as there may be many."""
        known = self._event_texts
        known.update({id(x): (x, event_text(x)) for x in events if id(x) not in known})
        return start + "".join(known[id(event)][1] for event in events)

    def _try_to_save(self, start: str, events: Sequence[Event]) -> None:
        """Write the file, or else leave the reason in `_failure`."""
        assert self._name and self._path
        text, self._failure = self._text(start, events), ""
        try:
            if self._is_as_written(self._path):
                if text != self._written:
                    files.write_text_atomically(self._path, text)
            else:
                if self._written and self._path.exists():  # as when two windows share a name
                    self._path = files.numbered(self._name)
                self._older = files.write_keeping_older(self._path, text) or self._older
        except files.InUseError as error:
            self._path = error.kept
        except (Error, OSError) as error:
            self._failure = str(error)
            return
        self._written = text

    def _is_as_written(self, path: Path) -> bool:
        """Return whether a file holds just what this recording last wrote."""
        with suppress(OSError):
            return bool(self._written) and path.read_bytes() == self._written.encode()
        return False


def recording_of(runner: Runner, scene: Scene, end: float = 0.0) -> Scene:
    """Return a scene that replays a run with all its events, up to its last step or to `end`."""
    duration, events = _duration_and_events(runner, end)
    return framed_like(scene.with_values({"duration": duration, "events": events}), scene)


def is_within_event_limit(runner: Runner) -> bool:
    """Return whether a run's events, past and planned, are few enough to save in one scene."""
    return len(runner.history) + len(runner.pending) <= limits.EVENTS


def _duration_and_events(runner: Runner, end: float = 0.0) -> tuple[float, list[Event]]:
    """Return how long a run has lasted, in s, and its events, including those still to come.

    A scene can hold only so many events, so a run with more is cut short at that limit.
    """
    events = [*runner.history, *runner.pending]
    duration = max(runner.end, end)
    if len(events) > limits.EVENTS:
        duration = min(duration, events[limits.EVENTS].time)
    return duration, events[: limits.EVENTS]


def _rescue(text: str) -> str:
    """Write a recording to the temporary folder, and return a sentence that says how that went."""
    try:
        path = Path(tempfile.mkdtemp(prefix="glpend-"), "recording.toml")
        files.write_text_atomically(path, text)
    except (Error, OSError):
        return "The temporary folder could not take the recording either."
    return f"The recording is in {path}."
