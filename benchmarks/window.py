"""Times the frames of the real window at 720p for 20 s: as it runs, and with no frame limit.

Usage: xvfb-run -s "-screen 0 1280x720x24" python benchmarks/window.py
"""

import time
from unittest import mock

import numpy as np

import glpend
from glpend.apps.display import Display
from glpend.apps.pacing import Pacer

SECONDS = 20


def measure(name: str) -> None:
    moments = []
    present = Display.present

    def timed_present(*arguments: object) -> None:
        present(*arguments)
        moments.append(time.perf_counter())

    with mock.patch.object(Display, "present", timed_present):
        glpend.show("forced", duration=SECONDS)
    frames = np.diff(moments)
    print(
        f"{name}: {1 / frames.mean():.1f} fps, 99% of frames within "
        f"{1000 * np.percentile(frames, 99):.1f} ms; {SECONDS} s took {frames.sum():.2f} s"
    )


if __name__ == "__main__":
    measure("as it runs")
    with mock.patch.object(Pacer, "wait", lambda *_: 0.0):
        measure("with no limit")
