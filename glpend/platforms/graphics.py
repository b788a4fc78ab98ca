"""What differs between the systems in getting an OpenGL context, with or without a window."""

import ctypes
import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from glpend.errors import Error
from glpend.platforms import LINUX, MACOS

MAX_DEVICES = 64 if LINUX else 1  # only EGL lets a program choose its device
DRIVER_REMEDY = "Install or update the graphics driver."
# The libraries are named in full, because the short names need the -dev packages.
WINDOW_SETTINGS: dict[str, Any] = {}
if LINUX:
    DRIVER_REMEDY = "On Debian or Ubuntu, run: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"
    WINDOW_SETTINGS = {"libgl": "libGL.so.1", "libx11": "libX11.so.6"}


def gl_versions() -> tuple[int, ...]:
    """Return the versions of OpenGL to ask for in turn, as in 330 for 3.3.

    Some drivers give just the version that is asked for, and compute shaders need 4.3. macOS always
    gives 4.1, and moderngl would leak that context if it had asked for more.
    """
    return (330,) if MACOS else (430, 330)


def headless_settings(device_number: int) -> dict[str, Any]:
    """Return moderngl's keyword arguments for a context with no window, on one device."""
    if not LINUX:
        return {}
    # Mesa warns of each device that it cannot open, although the search goes on to the next.
    os.environ.setdefault("EGL_LOG_LEVEL", "fatal")
    libraries = {"libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
    return {"backend": "egl", "device_index": device_number, **libraries}


def can_reuse_contexts() -> bool:
    """Return whether this thread may share in the contexts that are kept for later use.

    Except with EGL, a context stays bound to the thread that made it, and may end with it.
    """
    return LINUX or threading.current_thread() is threading.main_thread()


def emulates_doubles(renderer: str) -> bool:
    """Return whether a GPU claims double precision, but runs shaders that use it in software."""
    return renderer.startswith("Apple M")


def start_drawing() -> None:
    """Let the current context begin on the commands so far, while Python prepares the next ones.

    moderngl has no glFlush. This works only on Linux, and does nothing elsewhere.
    """
    if LINUX:
        _gl_library().glFlush()


def wait_for_drawing() -> None:
    """Wait for the current OpenGL context to finish drawing, without blocking other Python threads.

    This calls glFinish directly, because moderngl holds the GIL while it waits. It works only on
    Linux, and returns at once elsewhere.
    """
    if LINUX:
        _gl_library().glFinish()


def check_for_a_display(advice: str) -> None:
    """Raise an Error that ends with `advice`, if it is plain that no window can be opened."""
    if MACOS and threading.current_thread() is not threading.main_thread():
        raise Error(f"on macOS, only the main thread can open a window. {advice}")
    if LINUX and not os.environ.get("DISPLAY"):
        raise Error(f"there is no display to open a window on (DISPLAY is not set). {advice}")


def choose_glfw_library() -> None:
    """On Linux, make the package glfw load its library for X11. Call this before importing it.

    moderngl finds the window's context through GLX, so a Wayland desktop must use XWayland.
    """
    if LINUX and (package := find_spec("glfw")) and package.origin:
        library = Path(package.origin).with_name("x11") / "libglfw.so"
        if library.exists():
            os.environ.setdefault("PYGLFW_LIBRARY", str(library))


@cache
def _gl_library() -> ctypes.CDLL:
    return ctypes.CDLL("libGL.so.1")
