"""A program that acts on another process's Windows console, as a user at its keyboard would.

Usage: windows_console.py PID event NUMBER | keys CODE,CHARACTER,MODIFIERS...
"""

import ctypes
import msvcrt
import os
import struct
import sys

KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
CLOSE = 2  # the event for closing the console; 0 is Ctrl-C, and 1 is Ctrl-Break


def handle(name):
    return ctypes.c_void_p(msvcrt.get_osfhandle(os.open(name, os.O_RDWR)))


def modes():
    values = [ctypes.c_uint(), ctypes.c_uint()]
    for name, value in zip(("CONIN$", "CONOUT$"), values, strict=True):
        assert KERNEL.GetConsoleMode(handle(name), ctypes.byref(value))
    return [value.value for value in values]


def send_event(number):
    """Start a thread at CtrlRoutine in each process on the console, as Windows does.

    GenerateConsoleCtrlEvent cannot send the closing of a console, nor Ctrl-Break under Wine.
    """
    processes, routine = (ctypes.c_uint * 16)(), ctypes.WinDLL("kernelbase").CtrlRoutine
    processes = processes[: KERNEL.GetConsoleProcessList(processes, 16)]
    newest_first = processes if processes[0] == os.getpid() else processes[::-1]
    for process in newest_first[1:]:
        target, event = KERNEL.OpenProcess(0x1FFFFF, False, process), ctypes.c_void_p(number)
        thread = KERNEL.CreateRemoteThread(target, None, None, routine, event, 0, None)
        KERNEL.WaitForSingleObject(thread, 30_000)
        if number == CLOSE:
            KERNEL.TerminateProcess(target, 1)


def main(process, action, *arguments):
    KERNEL.FreeConsole()
    assert KERNEL.AttachConsole(int(process)), ctypes.get_last_error()
    if action == "event":
        send_event(int(arguments[0]))
        return
    for key in arguments:
        code, character, modifiers = map(int, key.split(","))
        for is_down in (1, 0):
            record = struct.pack("HxxiHHxxHI", 1, is_down, 1, code, character, modifiers)
            written = ctypes.byref(ctypes.c_uint())
            assert KERNEL.WriteConsoleInputW(handle("CONIN$"), record, 1, written)


if __name__ == "__main__":
    main(*sys.argv[1:])
