"""Times whole commands, in turn with those of another commit.

Usage: python benchmarks/commands.py COMMIT [REPEATS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = [
    "poincare double",
    "simulate chain --duration 30",
    "lyapunov double",
    # These do almost no work, so they show the time to start.
    "--help",
    "simulate --duration 0.1",
    "simulate chain --duration 0.1",
    "info double --duration 0.1",
    "poincare --skip 0 --points 2",
    "lyapunov double --duration 1",
    "resonance resonance --vary drive.frequency=2:3:2",
    "bifurcation --vary drive.amplitude=1:2:2 --skip 0 --points 2",
    "map flip double --duration 0.1 --size 4x4 -o map.npz",
    "render --duration 0.1 --size 64x64 -o frame.png",
    "render butterfly --duration 0.1 --size 64x64 -o frame.png",
]


def seconds(command: str, source: Path | str, folder: str) -> float:
    """Return the time that a fresh Python takes to run a command from the code in `source`."""
    variables = os.environ | {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    arguments, start = [sys.executable, "-m", "glpend", *command.split()], time.perf_counter()
    subprocess.run(arguments, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    commit, repeats = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 3
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", old], input=archive, check=True)
        for command in COMMANDS:
            turns = [[seconds(command, x, folder) for x in (old, ROOT)] for _ in range(repeats)]
            before, now = map(statistics.median, zip(*turns, strict=True))
            change = f"{before / now:4.1f}× as fast, {now - before:+6.2f} s"
            print(f"{before:6.2f} s at {commit}, {now:5.2f} s now, {change}: {command}", flush=True)
