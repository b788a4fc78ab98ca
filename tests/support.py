"""Helpers that several tests share."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
import pytest
from av.video.reformatter import Interpolation
from PIL import Image

from tests.forked import Forked, spawned_arguments

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"
KILLED = 1 if WINDOWS else -signal.SIGKILL  # the exit status after `kill`

# A test that needs what only some systems have is left out on the others.
linux_only = pytest.mark.only_on("linux")
posix_only = pytest.mark.only_on("linux", "darwin")
windows_only = pytest.mark.only_on("win32")
sends_input = pytest.mark.only_on("linux", "win32")  # macOS would ask the user's permission
needs_gl_doubles = pytest.mark.only_on("linux", "win32")  # Apple's GPUs have none

# These settings give each part of the picture a colour channel of its own.
PURE_COLORS = {
    "view.background": "#000000",
    "view.force_color": "#ff0000",
    "view.bob_color": "#00ff00",
    "view.rod_color": "#0000ff",
    "view.hud": False,
    "view.trail": 0,
    "view.framing": "reach",  # so that the pivot is at the centre
}
GL_4_1 = {"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_GLSL_VERSION_OVERRIDE": "410"}
NO_DOUBLES = {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_gpu_shader_fp64"} | {
    "MESA_GL_VERSION_OVERRIDE": "3.3",
    "MESA_GLSL_VERSION_OVERRIDE": "330",
}
ENDLESS_CLIP = ("render", "--duration=3000", "--size=320x240")
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}  # with a heap for each thread, the memory in use is erratic
RED, GREEN, BLUE = range(3)


class WindowsProcess(subprocess.Popen):
    """A process with a hidden console of its own, where SIGINT is Ctrl-C and SIGTERM Ctrl-Break."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, creationflags=subprocess.CREATE_NO_WINDOW, **options)

    def at_the_console(self, *arguments):
        program = [sys.executable, "-IS", ROOT / "tests" / "windows_console.py", str(self.pid)]
        subprocess.run([*program, *arguments], check=True, capture_output=True, timeout=60)

    def send_signal(self, number):
        self.at_the_console("event", "0" if number == signal.SIGINT else "1")

    def terminate(self):
        self.send_signal(signal.SIGTERM)


@contextmanager
def python(*arguments, env=None, **options):
    """Start a Python process, and kill it at the end of the block."""
    variables = os.environ | (env or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    if not WINDOWS:  # tests that were started in the background would pass on an ignored Ctrl-C
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    start = WindowsProcess if WINDOWS else subprocess.Popen
    with start([sys.executable, *arguments], env=variables, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def started(*arguments, env=None, faults=(), **options):
    """Start a glpend command: by a quick fork or, if Popen options are given, as a fresh Python."""
    if sys.platform == "linux" and not options:
        return Forked(arguments, os.environ | (env or {}), faults)
    program = spawned_arguments(arguments, faults) if faults else ("-m", "glpend", *arguments)
    return python(*map(str, program), env=env, **options)


def finished(process):
    output, errors = process.communicate(timeout=120)
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def command(*arguments, **options):
    with started(*arguments, **options) as process:
        return finished(process)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while True:
        start = time.monotonic()
        if result := condition():
            return result
        assert start < deadline, "the awaited condition never came true"
        time.sleep(0.01 + min(time.monotonic() - start, 0.1))  # leave the CPU to what is awaited


def a_draft_has_frames():
    for draft in Path().glob(".glpend-*"):
        with suppress(FileNotFoundError):  # the file that probes the folder is gone at once
            if draft.stat().st_size > 1000:
                return True
    return False


def files_here():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file())


def decode(path, pixel_format="rgb24"):
    exact = Interpolation.BICUBIC | 0x40000 | 0x2000  # SWS_ACCURATE_RND and SWS_FULL_CHR_H_INT
    with av.open(str(path)) as video:
        stream = video.streams.video[0]
        codec = stream.codec_context
        if codec.name == "vp9":  # FFmpeg's own decoder drops the alpha
            codec = av.CodecContext.create("libvpx-vp9", "r")
        frames = (frame for packet in video.demux(stream) for frame in codec.decode(packet))
        # PyAV 15 heeds a frame's colour space only if it is asked for another.
        options = {"format": pixel_format, "interpolation": exact, "dst_colorspace": "DEFAULT"}
        return [frame.to_ndarray(**options) for frame in frames]


def read_png(path):
    with Image.open(path) as image:
        return np.asarray(image)


def points(picture, channel):
    """Return the (x, y) centres of the pixels that are mostly of one pure colour."""
    rows, columns = np.nonzero(picture[..., channel] > 128)
    mostly = picture[rows, columns].argmax(axis=1) == channel
    return np.column_stack([columns, rows])[mostly] + 0.5


def distinct_section_angles(plots):
    """Count the distinct angles among the latest eight points of the live Poincaré section."""
    return 1 + (np.diff(np.sort(plots.section[-8:, 0] % (2 * np.pi))) > 5e-3).sum()
