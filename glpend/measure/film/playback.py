"""Gives the frame of a film that is on show at any time, for playing it or drawing over it."""

import math
import time as clock
from collections.abc import Iterator
from pathlib import Path

import av

from glpend.measure.film.reader import Film

_SEEK_SECONDS = 1.0  # a longer jump ahead starts again from a key frame


class Playback:
    """Decodes a film as it is needed. Close it after use."""

    def __init__(self, path: Path) -> None:
        self.film = Film(path)
        self._frames: Iterator[tuple[float, av.VideoFrame]] = self.film.frames()
        self._shown, self._asked = next(self._frames), 0.0
        self._next, self.close = next(self._frames, None), self.film.close

    @property
    def is_behind(self) -> bool:
        """Whether the frame that was last asked for has not been reached yet."""
        return bool(self._next and self._next[0] - self._asked < self._asked - self._shown[0])

    def frame_at(self, time: float, timeout: float = math.inf) -> tuple[float, av.VideoFrame]:
        """Return the frame that is nearest to a time in s, with its own time.

        If decoding takes longer than `timeout` in s, return the last frame that was reached.
        """
        deadline = clock.monotonic() + timeout
        if not 0 <= time - self._asked < _SEEK_SECONDS:
            self._frames = self.film.frames(time)
            self._shown, self._next = next(self._frames, self._shown), next(self._frames, None)
        self._asked = time
        while self._next and self.is_behind and clock.monotonic() < deadline:
            self._shown, self._next = self._next, next(self._frames, None)
        return self._shown
