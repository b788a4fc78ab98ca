"""Times 131,072 double pendulums for 1,000 steps: NumPy, Numba, tuned C and `glpend.evolve`.

Usage: python benchmarks/ensemble.py [REPEATS]. Needs gcc, and Numba: pip install -e ".[bench]"
"""

import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numba
import numpy as np
from numpy.typing import NDArray

import glpend
from glpend.gpu.devices import ensemble_device

COUNT, STEPS, STEP, GRAVITY = 131_072, 1000, 0.001, 9.81
SCENE = glpend.Scene().with_values({"links": [{}, {}], "solver.step": STEP})
PRECISIONS = {"single": np.float32, "double": np.float64}
Array = NDArray[np.floating]
Integrator = Callable[[Array], Array]  # from the starting angles to the last ones


def baseline(real: type, compiled: bool) -> Integrator:
    """Build RK4 for two equal bobs in NumPy or Numba, with every constant of the type `real`."""
    jit = numba.njit(fastmath=True, inline="always") if compiled else lambda function: function
    g, h, half, sixth, two = map(real, (GRAVITY, STEP, STEP / 2, STEP / 6, 2))

    @jit
    def accelerations(a, b, u, v):
        sine, cosine = np.sin(a - b), np.cos(a - b)
        first, second = -v * v * sine - two * g * np.sin(a), u * u * sine - g * np.sin(b)
        mobility = real(1) / (two - cosine * cosine)
        return (first - cosine * second) * mobility, (two * second - cosine * first) * mobility

    @jit
    def integrate(a, b, u, v):
        for _ in range(STEPS):
            p1, q1 = accelerations(a, b, u, v)
            u2, v2 = u + half * p1, v + half * q1
            p2, q2 = accelerations(a + half * u, b + half * v, u2, v2)
            u3, v3 = u + half * p2, v + half * q2
            p3, q3 = accelerations(a + half * u2, b + half * v2, u3, v3)
            u4, v4 = u + h * p3, v + h * q3
            p4, q4 = accelerations(a + h * u3, b + h * v3, u4, v4)
            a, b = a + sixth * (u + two * (u2 + u3) + u4), b + sixth * (v + two * (v2 + v3) + v4)
            u, v = u + sixth * (p1 + two * (p2 + p3) + p4), v + sixth * (q1 + two * (q2 + q3) + q4)
        return a, b

    def with_numpy(angles):
        first, second = angles.T.copy()
        return np.column_stack(integrate(first, second, 0 * first, 0 * first))

    @numba.njit(parallel=True, fastmath=True)
    def with_numba(angles):
        ends = np.empty_like(angles)
        for index in numba.prange(len(angles)):
            ends[index] = integrate(angles[index, 0], angles[index, 1], real(0), real(0))
        return ends

    return lambda angles: (with_numba if compiled else with_numpy)(angles.astype(real))


def tuned_c() -> Integrator:
    """Compile `tuned_rk4.c`, which is in float32, for this processor's widest vectors."""
    flags = [
        "-O3",
        "-ffast-math",
        "-march=native",
        "-mprefer-vector-width=512",
        "-fopenmp",
        "-shared",
        "-fPIC",
    ]
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("tuned_rk4.c"), f"{folder}/rk4.so"
        subprocess.run(["gcc", *flags, source, "-o", library], check=True)
        evolve = ctypes.CDLL(library).evolve

    def run(angles: Array) -> Array:
        state = np.zeros((4, len(angles)), np.float32)
        state[:2] = angles.T
        evolve(ctypes.c_void_p(state.ctypes.data), len(angles), STEPS, ctypes.c_float(STEP))
        return state[:2].T

    return run


def with_glpend(precision: str, angles: Array) -> Array:
    """Run double pendulums from rest with `glpend.evolve`, and return their final angles."""
    duration = STEPS * STEP
    return glpend.evolve(SCENE, angles, 0 * angles, duration=duration, precision=precision)[0]


def timed(run: Integrator, angles: Array) -> tuple[float, Array]:
    """Return the seconds that one run takes, and its final angles."""
    start = time.perf_counter()
    ends = run(angles)
    return time.perf_counter() - start, ends


def starts(count: int) -> Array:
    """Return random starting angles of shape (count, 2), the same on every call."""
    return np.random.default_rng(1).uniform(-np.pi, np.pi, (count, 2))


def compare_speeds(precision: str, repeats: int) -> None:
    """Time each integrator at one precision, and print their speeds.

    They take turns, so that a busy machine slows all alike. A first, small call compiles.
    """
    real, angles = PRECISIONS[precision], starts(COUNT)
    integrators = {"Numba": baseline(real, True), "glpend": partial(with_glpend, precision)}
    integrators |= {"C": tuned_c()} if precision == "single" else {}
    first_calls = {name: timed(run, angles[:64])[0] for name, run in integrators.items()}
    turns = [
        {name: timed(run, angles) for name, run in integrators.items()} for _ in range(repeats)
    ]
    results = {"NumPy": [timed(baseline(real, False), angles)]}
    results |= {name: [turn[name] for turn in turns] for name in integrators}
    medians = {name: statistics.median(time for time, _ in runs) for name, runs in results.items()}
    for name, runs in results.items():
        times = sorted(time for time, _ in runs)
        gap = np.median(np.abs(runs[0][1] - results["NumPy"][0][1]))
        print(
            f"{precision} {name:7}{medians[name]:6.2f} s ({times[0]:.2f} to {times[-1]:.2f}), "
            f"{COUNT * STEPS / medians[name] / 1e6:5.1f} M steps/s, "
            f"first call {first_calls.get(name, 0):.2f} s, median gap to NumPy {gap:.0e} rad"
        )
    own = medians.pop("glpend")
    ratios = (f"{seconds / own:.2f}× {name}" for name, seconds in medians.items())
    print(f"{precision}: glpend is {' and '.join(ratios)}", flush=True)


def scaling(repeats: int) -> None:
    """Print how glpend's time grows with the number of pendulums."""
    counts, run = (40_000, 400_000, 4_000_000), partial(with_glpend, "single")
    turns = [[timed(run, starts(count))[0] for count in counts] for _ in range(repeats)]
    medians = np.median(turns, axis=0)
    for count, seconds, ratio in zip(
        counts, medians, [1, *medians[1:] / medians[:-1]], strict=True
    ):
        print(f"{count:>9,} members: {seconds:6.2f} s, {ratio:.1f} times the line above")


if __name__ == "__main__":
    print(f"{ensemble_device(None)}; Numba has {numba.get_num_threads()} threads")
    for name in PRECISIONS:
        compare_speeds(name, int(sys.argv[1]) if len(sys.argv) > 1 else 3)
    scaling(3)
