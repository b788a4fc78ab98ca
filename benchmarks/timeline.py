"""Times going back to moments of a ten-minute take, and checks that each state is the same.

The take is played frame by frame. The hand drags the pendulum for one second in every ten.

Usage: python benchmarks/timeline.py
"""

import math
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import glpend
from glpend.run.observers.rewindable_runner import RewindableRunner

SECONDS, FPS, JUMPS = 600, 10, 40


def measure(preset: str, count: int) -> None:
    """Play a preset with `count` copies in all, and print how long going back takes."""
    events = [{"time": 0, "add": True}] * (count - 1)
    runner = RewindableRunner(glpend.Scene.load(preset).with_values({"events": events}))
    runner.apply({"view.panels": ("angle", "phase", "energy", "poincare")})
    frames = set(random.Random(0).sample(range(SECONDS * FPS), JUMPS))
    states, durations = {}, []
    for frame in range(SECONDS * FPS + 1):
        runner.advance(frame / FPS)
        if (phase := frame % (10 * FPS)) <= FPS:
            runner.apply({"hand.link": int(phase < FPS), "hand.x": math.sin(frame), "hand.y": -0.5})
        if frame in frames:
            states[runner.time] = runner.state, list(runner.copies.states)
    for moment in random.Random(0).sample(sorted(states), len(states)):
        start = time.perf_counter()
        runner.go_to(moment)
        runner.snapshot_at(moment)
        durations.append(time.perf_counter() - start)
        assert (runner.state, runner.copies.states) == states[moment]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(
        f"{preset:8} ×{count:<3} median {sorted(durations)[JUMPS // 2]:.3f} s, "
        f"longest {max(durations):.3f} s, {megabytes:.0f} MB",
        flush=True,
    )


if __name__ == "__main__":
    for case in [
        ("forced", 1),
        ("chain", 1),
        ("wave", 4),
        ("forced", 64),
        ("double", 64),
        ("triple", 64),
    ]:
        with ProcessPoolExecutor(1) as pool:  # so that each has its own peak of memory
            pool.submit(measure, *case).result()
