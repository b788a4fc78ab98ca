"""A program that acts on another process's Windows console, as a user at its keyboard would.

Usage: windows_console.py PID signal NUMBER | keys CODE,CHARACTER,MODIFIERS...
"""

import ctypes
import msvcrt
import os
import struct
import sys

KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)


def handle(name):
    return ctypes.c_void_p(msvcrt.get_osfhandle(os.open(name, os.O_RDWR)))


def modes():
    values = [ctypes.c_uint(), ctypes.c_uint()]
    for name, value in zip(("CONIN$", "CONOUT$"), values, strict=True):
        assert KERNEL.GetConsoleMode(handle(name), ctypes.byref(value))
    return [value.value for value in values]


def main(process, action, *arguments):
    KERNEL.FreeConsole()
    assert KERNEL.AttachConsole(int(process)), ctypes.get_last_error()
    if action == "signal":
        ignore = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(lambda _: 1)
        KERNEL.SetConsoleCtrlHandler(ignore, True)
        assert KERNEL.GenerateConsoleCtrlEvent(int(arguments[0]), 0)
        os._exit(0)
    for key in arguments:
        code, character, modifiers = map(int, key.split(","))
        for is_down in (1, 0):
            record = struct.pack("HxxiHHxxHI", 1, is_down, 1, code, character, modifiers)
            written = ctypes.byref(ctypes.c_uint())
            assert KERNEL.WriteConsoleInputW(handle("CONIN$"), record, 1, written)


if __name__ == "__main__":
    main(*sys.argv[1:])
