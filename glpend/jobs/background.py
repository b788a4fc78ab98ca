"""Runs a long job in another process, so that a window stays responsive and can cancel it.

The two processes exchange pickles through pipes. The worker reports its progress now and then, and
each reply tells it whether to go on. So it also stops if the window's process has gone.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any, Generic, TypeVar

from glpend import interrupts
from glpend.errors import Error
from glpend.platforms import system
from glpend.progress import Progress

_Result = TypeVar("_Result")
_REPORT_INTERVAL = 0.05  # s
_WORKER = "from glpend.jobs.background import serve; serve()"


class BackgroundJob(Generic[_Result]):
    """A call of `function(report)` in another process. `report` takes the fraction that is done.

    The function and its result must be picklable.
    """

    def __init__(self, function: Callable[[Progress], _Result]) -> None:
        self.progress, self.is_cancelled = 0.0, False
        self._outcome: _Result | Error = Error(
            "the work stopped unexpectedly, perhaps for lack of memory. Try a smaller job."
        )
        program, variables = system.python_program()
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        try:
            self._process = subprocess.Popen(
                [program, "-P", "-c", _WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | variables,
            )
        except OSError as error:
            raise Error(f"cannot start the work: {error.strerror}. Close other programs.") from None
        self._thread = Thread(target=self._listen, args=[function], name="glpend-job")
        self._thread.start()

    def wait(self, seconds: float = 0.0) -> bool:
        """Wait at most so long for the job to end in any way, and return whether it has."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def result(self) -> _Result:
        """Wait for the job, and return its result or raise the Error that ended it."""
        self._thread.join()
        if isinstance(self._outcome, Error):
            raise self._outcome
        return self._outcome

    def cancel(self) -> None:
        """Ask the job to stop as it would after Ctrl-C, which keeps the first part of a video."""
        self.is_cancelled = True

    def kill(self) -> None:
        """End the job at once. This suits a job that writes no file."""
        self.cancel()
        self._process.kill()
        self._thread.join()

    def _listen(self, function: Callable[[Progress], _Result]) -> None:
        """Give the worker its function, and answer its reports until it sends the outcome."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            reply: object = function
            while True:
                pickle.dump(reply, process.stdin)
                process.stdin.flush()
                is_outcome, message = pickle.load(process.stdout)
                if is_outcome:
                    self._outcome = message
                    return
                self.progress, reply = message, self.is_cancelled


def serve() -> None:
    """Be the worker: read a function from standard input, call it, and send back its outcome."""
    system.lower_priority()
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a driver prints must not get among the messages
    due = 0.0

    def send(is_outcome: bool, message: object) -> None:
        pickle.dump((is_outcome, message), output)
        output.flush()

    def report(fraction: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due, is_cancelled = time.monotonic() + _REPORT_INTERVAL, True
            with suppress(OSError, EOFError):
                send(False, fraction)
                is_cancelled = pickle.load(sys.stdin.buffer)
            if is_cancelled:
                raise KeyboardInterrupt

    outcome: Any
    try:
        with interrupts.raising():
            outcome = pickle.load(sys.stdin.buffer)(report)
    except KeyboardInterrupt as interrupt:
        outcome = Error(f"stopped; {interrupt}." if str(interrupt) else "stopped.")
    except Error as error:
        outcome = Error(str(error))
    except Exception as error:  # the window has no other way to learn the cause
        outcome = Error(f"the work failed with {type(error).__name__}: {error}")
    send(True, outcome)
