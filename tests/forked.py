"""A command in a process of its own, forked from one that has done the slow imports."""

import ctypes
import multiprocessing
import os
import resource
import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import NamedTemporaryFile

from glpend.cli.main import main

_SERVER = multiprocessing.get_context("forkserver")
_SLOW = ("apps.headless", "export.video", "export.map_figure", "export.page", "measure.fitting")
_SERVER.set_forkserver_preload([f"glpend.{name}" for name in ("cli.main", *_SLOW)])
ROOM = 60  # bytes, in a file on a disk that is nearly full


@contextmanager
def forked(line, *faults):
    """Yield the process, and a function that waits for its result. Each fault is called first."""
    with NamedTemporaryFile("r") as errors:
        arguments = (line.split(), faults, dict(os.environ), errors.name)
        process = _SERVER.Process(target=_run, args=arguments)
        process.start()

        def result():
            process.join(120)
            return CompletedProcess(line, process.exitcode, None, errors.read())

        try:
            yield process, result
        finally:
            process.kill()
            process.join()


def run_forked(line, *faults):
    with forked(line, *faults) as (_, result):
        return result()


def _run(arguments, faults, environment, errors):
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    # Through a pipe, which a limit on the size of files leaves alone.
    said, into = os.pipe()
    os.dup2(into, 2)
    os.set_blocking(said, False)
    for fault in faults:
        fault()
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout, sys.stderr = (os.fdopen(stream, "w", closefd=False) for stream in (1, 2))
    try:
        sys.exit(main(arguments))
    finally:
        _limit_files(resource.RLIM_INFINITY)
        os.write(into, b"\n")
        Path(errors).write_bytes(os.read(said, 1 << 16)[:-1])


def full_disk():
    _limit_files(ROOM)


def killed_in_mid_file():
    """The kernel ends the process, as with SIGKILL, at the first write past that byte."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _limit_files(ROOM)


def signalled_at_the_last_moment(number):
    def hook(event, arguments):
        if event == "os.rename" and ".glpend-" in str(arguments[0]):
            signal.raise_signal(number)

    sys.addaudithook(hook)


def no_privileges():
    """Root could otherwise write to a read-only folder."""
    header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, nothing) == 0


def closed_pipes():
    unread, pipe = os.pipe()
    os.close(unread)
    for stream in (1, 2):
        os.dup2(pipe, stream)


def in_a_terminal():
    _, terminal = os.openpty()  # nothing reads it, which does for a screenful
    for stream in (0, 1):
        os.dup2(terminal, stream)
    os.environ["TERM"] = "xterm"


def _limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
