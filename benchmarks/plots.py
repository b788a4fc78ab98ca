"""Times a 20 s, 720p, 60 fps clip with four plots, by matplotlib and by glpend.

Usage: python benchmarks/plots.py [REPEATS]. Needs ffmpeg for matplotlib.
"""

import sys
import tempfile
from pathlib import Path

from video import FPS, GLPEND, MATPLOTLIB, SECONDS, race, run

BASELINE = [*MATPLOTLIB, "matplotlib.mp4", str(SECONDS * FPS), "--plots"]
OURS = [*GLPEND, "--duration", str(SECONDS), "--set", "view.panels=all", "-o"]


def main(repeats: int, folder: Path) -> None:
    race({"matplotlib": BASELINE, "glpend": [*OURS, "glpend.mp4"]}, repeats, folder)
    for suffix in (".webm", ".mov", ".gif"):
        seconds, memory = run([*OURS, f"glpend{suffix}"], folder)
        size = (folder / f"glpend{suffix}").stat().st_size / 1e6
        print(f"glpend, as {suffix}: {seconds:.1f} s, {memory:.0f} MB; the file has {size:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 3, Path(scratch))
