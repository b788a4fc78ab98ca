"""Catches the two failures on which Xlib would end the process, with no `finally` block run."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from glpend.platforms import LINUX

# Xlib passes the display, and perhaps the error. Neither is needed here.
_Handler = ctypes.CFUNCTYPE(None)


@contextmanager
def handling_errors(
    on_error: Callable[[], None], on_disconnect: Callable[[], None]
) -> Iterator[None]:
    """Within a block, handle the errors of the X server, on systems that have one.

    `on_error` is called if a request fails, as when another program has destroyed the window.
    `on_disconnect` is called if the connection is lost, and must end the process.
    """
    if not LINUX:
        yield
        return
    xlib = ctypes.CDLL("libX11.so.6")
    setters = xlib.XSetErrorHandler, xlib.XSetIOErrorHandler
    handlers = _Handler(on_error), _Handler(on_disconnect)
    for setter in setters:
        setter.restype, setter.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
    previous = [setter(handler) for setter, handler in zip(setters, handlers, strict=True)]
    try:
        yield
    finally:
        for setter, handler in zip(setters, previous, strict=True):
            setter(handler)
