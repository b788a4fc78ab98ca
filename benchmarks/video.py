"""Times 20 s, 720p, 60 fps clips and a zoom, each side by side with what it is compared with.

Usage: python benchmarks/video.py [REPEATS [plain|butterfly|cinema|zoom ...]]. Needs ffmpeg for
matplotlib, and git for the first release.
"""

import io
import itertools
import math
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Interpolation
from numpy.typing import NDArray
from PIL import Image

import glpend
from glpend.numerics import smoothstep

SECONDS, FPS, RELEASE = 20, 60, "fec6e80"
DURATION = ["--duration", str(SECONDS)]
STRIDE = 5  # every fifth frame is compared with its original
MATPLOTLIB = [sys.executable, str(Path(__file__).with_name("matplotlib_clip.py"))]
GLPEND = [sys.executable, "-m", "glpend", "render"]
ACCURATE = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
Picture = NDArray[np.uint8]


def run(command: list[str], folder: Path) -> tuple[float, float]:
    """Run a command, and return its elapsed seconds and its peak memory in megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def race(commands: dict[str, list[str]], repeats: int, folder: Path) -> None:
    """Time some commands in turn, so that a busy spell slows them all, and print the medians."""
    turns = [[run(command, folder) for command in commands.values()] for _ in range(repeats)]
    medians = {}
    for name, runs in zip(commands, zip(*turns, strict=True), strict=True):
        times = sorted(seconds for seconds, _ in runs)
        medians[name], memory = statistics.median(times), max(megabytes for _, megabytes in runs)
        print(f"{name}: {medians[name]:.1f} s ({times[0]:.1f} to {times[-1]:.1f}), {memory:.0f} MB")
    first, last = next(iter(medians)), next(reversed(medians))
    print(f"{first} takes {medians[first] / medians[last]:.2f} times as long as {last}", flush=True)


def first_release(folder: Path) -> list[str]:
    """Unpack the first release, and return the command with which it renders."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / RELEASE, filter="data")
    return ["env", f"PYTHONPATH={folder / RELEASE}", *GLPEND]


def decoded(path: Path) -> Iterator[Picture]:
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="rgb24", interpolation=ACCURATE)


def quality(video: Path, originals: Iterator[Picture]) -> str:
    """Report a video's PSNR, in RGB and in luma, against the frames that went into the encoder."""
    errors = []
    copies = itertools.islice(decoded(video), 0, None, STRIDE)
    for copy, original in zip(copies, originals, strict=True):
        error = copy.astype("f4") - original
        errors.append((np.mean(error**2), np.mean((error @ [0.2126, 0.7152, 0.0722]) ** 2)))
    rgb, luma = (10 * math.log10(255**2 / error) for error in np.mean(errors, axis=0))
    return f"PSNR {rgb:.1f} dB in RGB, {luma:.1f} dB in luma; {video.stat().st_size / 1e6:.1f} MB"


def print_quality(name: str, command: list[str], video: str, folder: Path) -> None:
    """Print the quality of the video that a command has made, by having it draw PNGs too."""
    with tempfile.TemporaryDirectory(dir=folder) as stills:
        run([*command, "--fps", str(FPS / STRIDE), "-o", f"{stills}/%04d.png"], folder)
        originals = (np.asarray(Image.open(x)) for x in sorted(Path(stills).iterdir()))
        print(f"{name}: {quality(folder / video, originals)}", flush=True)


def plain(repeats: int, folder: Path) -> None:
    ours, old = [*GLPEND, *DURATION], [*first_release(folder), *DURATION]
    commands = {"matplotlib": [*MATPLOTLIB, "matplotlib.mp4", str(SECONDS * FPS)]}
    commands |= {RELEASE: [*old, "-o", "old.mp4"], "glpend": [*ours, "-o", "new.mp4"]}
    race(commands, repeats, folder)
    print_quality(RELEASE, old, "old.mp4", folder)
    print_quality("glpend", ours, "new.mp4", folder)
    (folder / "matplotlibrc").write_text("animation.codec: png\n")  # lossless
    run([*MATPLOTLIB, "lossless.mov", str(SECONDS * FPS)], folder)
    originals = itertools.islice(decoded(folder / "lossless.mov"), 0, None, STRIDE)
    print("matplotlib:", quality(folder / "matplotlib.mp4", originals))
    _, memory = run([*GLPEND, "--duration", str(5 * SECONDS), "-o", "long.mp4"], folder)
    print(f"glpend, five times as long: {memory:.0f} MB")


def butterfly(repeats: int, folder: Path) -> None:
    ours, old = [*GLPEND, "butterfly"], [*first_release(folder), "butterfly"]
    race({RELEASE: [*old, "-o", "old.mp4"], "glpend": [*ours, "-o", "new.mp4"]}, repeats, folder)
    print_quality(RELEASE, old, "old.mp4", folder)
    print_quality("glpend", ours, "new.mp4", folder)


def cinema(repeats: int, folder: Path) -> None:
    looks = {x: [*GLPEND, *DURATION, "--set", f"view.look={x}"] for x in ("cinema", "plain")}
    race(
        {name: [*command, "-o", f"{name}.mp4"] for name, command in looks.items()}, repeats, folder
    )
    for name, command in looks.items():
        print_quality(name, command, f"{name}.mp4", folder)


def zoom(_repeats: int, folder: Path) -> None:
    """Time a zoom, and maps of an even sample of its frames, with no start-up counted for those."""
    (x, y), frames = (1.93, -1.36), 10 * FPS
    command = [*GLPEND[:-1], "map", "flip", "double", "--duration", "10"]
    seconds, _ = run([*command, "--zoom-to", f"{x},{y}", "-o", "zoom.mp4"], folder)
    times = []
    for number in range(frames // 20, frames, frames // 10):
        width = 100 ** -smoothstep(number / (frames - 1))
        moved, half = (1 - width) / 0.99, math.pi * width
        axes = [
            (f"links.{n}.angle", c * moved - half, c * moved + half) for n, c in ((1, x), (2, y))
        ]
        start = time.perf_counter()
        glpend.flip_map("double", x=axes[0], y=axes[1], duration=10, size=(512, 512))
        times.append(time.perf_counter() - start)
    each = statistics.mean(times)
    print(f"zoom: {seconds:.1f} s; a map: {each:.2f} s ({min(times):.2f} to {max(times):.2f})")
    print(f"a map for each frame takes {each * frames / seconds:.1f} times as long as the zoom")


if __name__ == "__main__":
    for part in (plain, butterfly, cinema, zoom):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(int(sys.argv[1]) if len(sys.argv) > 1 else 3, Path(scratch))
