"""Times a 20 s, 720p, 60 fps clip with four plots, by matplotlib and by glpend.

Usage: python benchmarks/plots.py [ROUNDS]. Needs ffmpeg for matplotlib.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from video import FRAMES, GLPEND, MATPLOTLIB, SECONDS, run

COMMANDS = {
    "matplotlib": [*MATPLOTLIB, "matplotlib.mp4", str(FRAMES), "--plots"],
    "glpend": [*GLPEND, "--duration", str(SECONDS), "--set", "view.panels=all", "-o", "glpend.mp4"],
}


def main(rounds: int, folder: Path) -> None:
    # In turns, so that a busy spell slows both.
    turns = [[run(command, folder) for command in COMMANDS.values()] for _ in range(rounds)]
    medians = []
    for name, runs in zip(COMMANDS, zip(*turns, strict=True), strict=True):
        times = sorted(seconds for seconds, _ in runs)
        medians.append(statistics.median(times))
        memory = max(megabytes for _, megabytes in runs)
        print(f"{name}: {medians[-1]:.1f} s ({times[0]:.1f} to {times[-1]:.1f}), {memory:.0f} MB")
    print(f"glpend is {medians[0] / medians[1]:.1f} times as fast as matplotlib")
    for suffix in (".webm", ".mov", ".gif"):
        seconds, memory = run([*COMMANDS["glpend"][:-1], f"glpend{suffix}"], folder)
        size = (folder / f"glpend{suffix}").stat().st_size / 1e6
        print(f"glpend, as {suffix}: {seconds:.1f} s, {memory:.0f} MB; the file has {size:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 3, Path(scratch))
