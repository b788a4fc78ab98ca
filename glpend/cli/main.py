"""The entry point of the `glpend` program, which runs a command and sets the exit status."""

import io
import os
import sys
from collections.abc import Sequence

from glpend import interrupts
from glpend.cli.console import check_saved, note, silence
from glpend.cli.parser import parse
from glpend.errors import Error, InputError
from glpend.option_names import as_flags
from glpend.platforms import system

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, print any error, and return the exit status."""
    _prepare_streams()
    try:
        with interrupts.raising(), system.closed_terminal_as_signal(), as_flags(), check_saved():
            options = parse(sys.argv[1:] if arguments is None else arguments)
            options.command(options)
            sys.stdout.flush()
    except Error as error:
        note(f"error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt as interrupt:
        note(f"Interrupted; {interrupt}." if str(interrupt) else "Interrupted.")
        return INTERRUPTED
    except OSError as error:
        silence(sys.stdout)
        if not system.is_closed_pipe(error):
            target = error.filename or "standard output"
            note(f"error: {target}: {error.strerror}. Check that it can be used, and has room.")
            return FAILED
    except MemoryError:
        note("error: there is not enough memory. Choose a smaller size, count or duration.")
        return FAILED
    return DONE


def _prepare_streams() -> None:
    """Make printing safe when an output stream is closed, or cannot encode a letter such as π."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            system.prepare_output(stream)
            stream.reconfigure(errors="backslashreplace")
