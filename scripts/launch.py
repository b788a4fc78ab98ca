"""Runs glpend or its tests in .venv, installing what they need the first time.

Usage: launch.py run [GLPEND ARGUMENTS] | test [PYTEST ARGUMENTS]. The scripts `run` and `test`, and
their .cmd twins, only find a Python to run this with.
"""

import os
import signal
import subprocess
import sys

import environment

PYTEST = ["-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "8", "--dist", "worksteal"]


def main(purpose: str, *arguments: str) -> None:
    environment.prepare(purpose, *arguments)
    command = [str(environment.PYTHON), "-P", "-m", "glpend", *arguments]
    if purpose == "test":
        command = [str(environment.PYTHON), *PYTEST, *arguments]
        os.chdir(environment.ROOT)
        # Many tests start Python, which would compile glpend anew each time. Each core has a
        # worker, so BLAS gains nothing from threads.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches both, and this one waits while glpend saves.
    for number in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(number, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(*sys.argv[1:])
