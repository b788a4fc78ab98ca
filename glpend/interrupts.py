"""Catches or delays Ctrl-C, SIGTERM and the like, so that glpend can tidy up before it stops."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
    if hasattr(signal, name)
]


def raising() -> AbstractContextManager[None]:
    """Within a block, make SIGTERM, Ctrl-Break and the like raise KeyboardInterrupt."""
    return _handled_by(_raise_interrupt)


@contextmanager
def deferred() -> Iterator[list[int]]:
    """Record Ctrl-C and other stop signals during a `with` block, instead of acting on them.

    Yield a list, to which each signal's number is appended. The caller decides when to stop.
    """
    received: list[int] = []
    with _handled_by(lambda number, _frame: received.append(number)):
        yield received


@contextmanager
def postponed() -> Iterator[None]:
    """Hold back Ctrl-C and other stop signals during a block, and deliver them at its end."""
    try:
        with deferred() as received:
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


def _raise_interrupt(_number: int, _frame: FrameType | None) -> None:
    raise KeyboardInterrupt


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Install a handler for Ctrl-C and the other stop signals, for the duration of a block."""
    # A signal that the host program handles or ignores (as under nohup) is left alone.
    replaceable = (signal.SIG_DFL, signal.default_int_handler, _raise_interrupt)
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, handler)
        for number in _STOP_SIGNALS
        if on_main_thread and signal.getsignal(number) in replaceable
    }
    try:
        yield
    finally:
        for number, old_handler in previous.items():
            signal.signal(number, old_handler)
