"""Times 1,000 s of one double pendulum, beside heyoka's Taylor method, at equal energy error.

Usage: python benchmarks/trajectory.py. Needs heyoka: pip install -e ".[bench]"
"""

import math
import statistics
import time
from collections.abc import Callable

import heyoka
import numpy as np

import glpend

DURATION, GRAVITY, ANGLE, MAX_ERROR, REPEATS = 1000, 9.81, math.radians(120), 1e-8, 5
TIMES = np.linspace(0, DURATION, 101)
ENERGY_RANGE = 6 * GRAVITY  # J, from hanging to upright, for two bobs of 1 kg on rods of 1 m
Run = Callable[[], np.ndarray]  # returns the two angles and two velocities at each of TIMES


def with_glpend(step: float) -> Run:
    links = [{"angle": ANGLE}] * 2
    scene = glpend.Scene(links=links, gravity=GRAVITY, solver={"step": step}, duration=DURATION)

    def run() -> np.ndarray:
        motion = glpend.simulate(scene, every=TIMES[1])
        return np.hstack([motion.angles, motion.velocities])

    return run


def with_heyoka(tolerance: float) -> Run:
    a, b, u, v = heyoka.make_vars("a", "b", "u", "v")
    sine, cosine = heyoka.sin(a - b), heyoka.cos(a - b)
    first = -v * v * sine - 2 * GRAVITY * heyoka.sin(a)
    second, inertia = u * u * sine - GRAVITY * heyoka.sin(b), 2 - cosine * cosine
    rates = [u, v, (first - cosine * second) / inertia, (2 * second - cosine * first) / inertia]
    start = [ANGLE, ANGLE, 0.0, 0.0]
    taylor = heyoka.taylor_adaptive(
        list(zip((a, b, u, v), rates, strict=True)), start, tol=tolerance
    )

    def run() -> np.ndarray:
        taylor.time, taylor.state[:] = 0.0, start
        return taylor.propagate_grid(TIMES)[-1]

    return run


def energy_error(run: Run) -> float:
    """Return the largest change in energy during a run, as a fraction of the energy's range."""
    a, b, u, v = run().T
    energy = u * u + v * v / 2 + u * v * np.cos(a - b) - GRAVITY * (2 * np.cos(a) + np.cos(b))
    return np.abs(energy - energy[0]).max() / ENERGY_RANGE


def loosest(build: Callable[[float], Run], settings: list[float]) -> Run:
    """Return the run for the first step or tolerance that holds the energy well enough."""
    for setting in settings:
        if (error := energy_error(run := build(setting))) <= MAX_ERROR:
            print(f"{build.__name__} at {setting:.3g}: energy error {error:.1e}")
            return run
    raise SystemExit("no setting holds the energy")


def seconds(run: Run) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


if __name__ == "__main__":
    own = loosest(with_glpend, [1 / n for n in range(1000, 3001, 100)])
    peer = loosest(with_heyoka, [10.0**-n for n in range(8, 17)])
    turns = [(seconds(own), seconds(peer)) for _ in range(REPEATS)]
    own_time, peer_time = map(statistics.median, zip(*turns, strict=True))
    print(f"glpend {own_time:.3f} s, heyoka {peer_time:.4f} s: {own_time / peer_time:.1f} times")
