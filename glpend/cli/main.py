"""The `glpend` command: runs a subcommand, and turns its outcome into an exit status."""

import os
import sys
from collections.abc import Sequence

from glpend import interrupts
from glpend.cli.console import note
from glpend.cli.parser import parse
from glpend.errors import Error, InputError

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with interrupts.raising():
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
        # Python would fail again as it flushes standard output at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as after `| head`, which is no failure
            note(f"error: {error.filename or 'standard output'}: {error.strerror}.")
            return FAILED
    return DONE
