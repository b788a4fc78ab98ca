"""Reads, writes and sets the modes of a Windows console, such as Windows Terminal.

It has the same methods as the class for Linux and macOS, and reports keys as the same bytes.
"""

import ctypes
import os
import struct
import sys
from contextlib import AbstractContextManager, nullcontext, suppress

assert sys.platform == "win32"

import msvcrt
from ctypes.wintypes import DWORD, HANDLE

from glpend.errors import Error

_KERNEL = ctypes.WinDLL("kernel32")
_PROCESSED, _LINE_INPUT, _ECHO_INPUT, _WINDOW_INPUT, _SEQUENCE_INPUT = 1, 2, 4, 8, 0x200
_SEQUENCE_OUTPUT = 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
# An INPUT_RECORD: its kind and, for a key, its direction, repeats, code, character and modifiers.
_RECORD = struct.Struct("HxxiHHxxHI")
_KEY_EVENT, _RESIZE_EVENT = 1, 4
_ALT, _CONTROL, _SHIFT = 0x3, 0xC, 0x10
_ARROWS = {0x25: "D", 0x26: "A", 0x27: "C", 0x28: "B"}  # by virtual-key code


class Terminal:
    """The console on standard input and output."""

    def __init__(self) -> None:
        self._input, self._output = (_handle(x.fileno()) for x in (sys.stdin, sys.stdout))
        self.closed = self.needs_redraw = self.wants_to_suspend = False

    @staticmethod
    def is_terminal(descriptor: int) -> bool:
        """Return whether a file descriptor belongs to a console. `isatty` accepts NUL as well."""
        return _mode(_handle(descriptor)) is not None

    @staticmethod
    def color_count() -> int:
        """Return how many colours the console has, in Windows 10 and later."""
        return 2**24

    def size(self) -> tuple[int, int, int, int]:
        """Return the columns, the rows, and the width and height in pixels. 0 means unknown."""
        columns = rows = 0
        with suppress(OSError):
            columns, rows = os.get_terminal_size(sys.stdout.fileno())
        return columns, rows, 0, 0

    def watched(self) -> AbstractContextManager[None]:
        """Do nothing, because a resize arrives with the keys."""
        return nullcontext()

    def suspend(self) -> None:
        """Do nothing, because Windows has no job control."""

    def set_modes(self) -> bool:
        """Make keys arrive at once, turn on escape sequences, and return True."""
        self._modes = reading, writing = _mode(self._input) or 0, _mode(self._output) or 0
        reading &= ~(_LINE_INPUT | _ECHO_INPUT | _SEQUENCE_INPUT)
        if not _KERNEL.SetConsoleMode(self._output, writing | _PROCESSED | _SEQUENCE_OUTPUT):
            raise Error("this console has no escape sequences. Run term in Windows Terminal.")
        _KERNEL.SetConsoleMode(self._input, reading | _PROCESSED | _WINDOW_INPUT)
        return True

    def restore_modes(self) -> None:
        """Undo `set_modes`, and keep the last keys from the shell."""
        for handle, mode in zip((self._input, self._output), self._modes, strict=True):
            _KERNEL.SetConsoleMode(handle, mode)
        _KERNEL.FlushConsoleInputBuffer(self._input)

    def read(self, _timeout: float) -> bytes:
        """Return the bytes for the keys that the user has typed. Each key comes whole, at once."""
        count, typed = DWORD(), ""
        self.closed |= not _KERNEL.GetNumberOfConsoleInputEvents(self._input, ctypes.byref(count))
        if not count.value:
            return b""
        records = ctypes.create_string_buffer(count.value * _RECORD.size)
        _KERNEL.ReadConsoleInputW(self._input, records, count, ctypes.byref(count))
        for kind, is_down, repeats, *key in _RECORD.iter_unpack(records.raw):
            self.needs_redraw |= kind == _RESIZE_EVENT
            if kind == _KEY_EVENT and is_down:
                typed += _key_text(*key) * repeats
        return typed.encode(errors="ignore")

    def write(self, text: str) -> None:
        """Write `text` to the console, or set the flag `closed` if writing fails."""
        try:
            print(text, end="", flush=True)
        except OSError:
            self.closed = True


def _handle(descriptor: int) -> HANDLE:
    return HANDLE(msvcrt.get_osfhandle(descriptor))


def _mode(handle: HANDLE) -> int | None:
    """Return a console's mode flags, or None if the handle is not a console's."""
    mode = DWORD()
    return mode.value if _KERNEL.GetConsoleMode(handle, ctypes.byref(mode)) else None


def _key_text(code: int, character: int, modifiers: int) -> str:
    """Return what xterm sends for a key, or "" for a shortcut. AltGr arrives as Ctrl with Alt."""
    if bool(modifiers & _ALT) != bool(modifiers & _CONTROL):
        return ""
    if code in _ARROWS:
        return f"\x1b[{'1;2' if modifiers & _SHIFT else ''}{_ARROWS[code]}"
    return chr(character) if character else ""
