"""Reads, writes and sets the modes of a terminal on Linux and macOS."""

import os
import select
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

assert sys.platform != "win32"

import fcntl
import termios
import tty


class Terminal:
    """The terminal on standard input and output."""

    def __init__(self) -> None:
        self._input, self._output = sys.stdin.fileno(), sys.stdout.fileno()
        self.closed = False  # whether the terminal has gone, as when an SSH connection drops
        self.needs_redraw = self.wants_to_suspend = False

    @staticmethod
    def is_terminal(descriptor: int) -> bool:
        """Return whether a file descriptor belongs to a terminal."""
        return os.isatty(descriptor)

    @staticmethod
    def color_count() -> int:
        """Guess from environment variables how many colours the terminal has."""
        name = os.environ.get("TERM", "")
        if os.environ.get("COLORTERM") in ("truecolor", "24bit") or name.endswith("-direct"):
            return 2**24
        has_256 = any(sign in name for sign in ("256", "kitty", "alacritty", "foot", "ghostty"))
        return 256 if has_256 else 16

    def size(self) -> tuple[int, int, int, int]:
        """Return the columns, the rows, and the width and height in pixels. 0 means unknown."""
        rows = columns = width = height = 0
        with suppress(OSError):
            size = fcntl.ioctl(self._output, termios.TIOCGWINSZ, bytes(8))
            rows, columns, width, height = struct.unpack("4H", size)
        return columns, rows, width, height

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Within a block, let Ctrl-Z set `wants_to_suspend`, and a resize set `needs_redraw`."""
        numbers = signal.SIGTSTP, signal.SIGCONT, signal.SIGWINCH
        previous = {number: signal.signal(number, self._note_signal) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    def suspend(self) -> None:
        """Suspend the process until the shell's `fg` or `bg`."""
        self.wants_to_suspend = False
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)

    def set_modes(self) -> bool:
        """Make keys arrive at once and with no echo, and say whether that worked.

        In a background process, return False, because changing the modes would suspend it.
        """
        with suppress(OSError):
            if os.tcgetpgrp(self._input) != os.getpgrp():
                return False
        try:
            self._modes = termios.tcgetattr(self._input)
            tty.setcbreak(self._input, termios.TCSANOW)
        except termios.error:
            self.closed = True
        return not self.closed

    def restore_modes(self) -> None:
        """Undo `set_modes`, and keep the last keys from the shell."""
        with suppress(termios.error):
            termios.tcsetattr(self._input, termios.TCSANOW, self._modes)
            termios.tcflush(self._input, termios.TCIFLUSH)

    def read(self, timeout: float) -> bytes:
        """Return the bytes that the user has typed, waiting up to `timeout` seconds for some."""
        typed = b""
        if select.select([self._input], [], [], timeout)[0]:
            with suppress(OSError):
                typed = os.read(self._input, 4096)
            self.closed |= not typed
        return typed

    def write(self, text: str) -> None:
        """Write all of `text` to the terminal, or set the flag `closed` if writing fails."""
        data = text.encode()
        while data and not self.closed:
            try:
                data = data[os.write(self._output, data) :]
            except BlockingIOError:
                select.select([], [self._output], [])
            except OSError:
                self.closed = True

    def _note_signal(self, number: int, _frame: object) -> None:
        self.wants_to_suspend |= number == signal.SIGTSTP
        self.needs_redraw = True
