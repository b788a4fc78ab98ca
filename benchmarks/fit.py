"""Times a fit of 5,000 rows over 180 swings: SciPy's least_squares over solve_ivp, and glpend.

Usage: python benchmarks/fit.py [ROUNDS]
"""

import math
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares
from video import run

import glpend

PERIOD, SWINGS, ROWS, NOISE = 2.0, 180, 5000, 0.003
TRUTH = np.array([math.radians(60), 0, (math.tau / PERIOD) ** 2, 0.004, 0.004, 0])
NEAR = TRUTH * [1.001, 1, 1.0001, 1.05, 0.95, 1] + [0, 0.01, 0, 0, 0, 0.01]
TOLERANCE = 1e-6  # of solve_ivp; a finer one only slows the baseline


def angles(unknowns, times, tolerance: float, stretch: float = 1.0):
    """`stretch` slows the decay, so that a longer recording ends as wide."""
    angle, velocity, gravity, linear, quadratic, offset = unknowns

    def slope(_, state):
        drag = (linear + quadratic * abs(state[1])) * state[1] / stretch
        return state[1], -gravity * math.sin(state[0]) - drag

    start, span = (angle, velocity), (0, times[-1])
    solved = solve_ivp(slope, span, start, "DOP853", times, rtol=tolerance, atol=tolerance)
    return solved.y[0] + offset


def recording(path: Path, rows: int, swings: int):
    times = np.linspace(0, swings * PERIOD, rows)
    measured = angles(TRUTH, times, 1e-11, swings / SWINGS)
    measured += np.random.default_rng(0).normal(0, NOISE, rows)
    np.savetxt(path, np.column_stack([times, measured]), "%.6f", ",", header="t,angle", comments="")
    return times, measured


def with_scipy(times, measured) -> float:
    """It is given the arrays and a start near the answer, and has no dry friction to fit."""
    found = least_squares(lambda x: angles(x, times, TOLERANCE) - measured, NEAR, x_scale="jac")
    return math.tau / math.sqrt(found.x[2])


def timed(label: str, work, rounds: int) -> float:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        period = work()
        seconds.append(time.perf_counter() - start)
    miss = f", period off by {period / PERIOD - 1:+.1e}" if period else ""
    print(f"{label:44} {(middle := statistics.median(seconds)):7.3f} s{miss}", flush=True)
    return middle


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "swing.csv"
        arrays = recording(path, ROWS, SWINGS)
        baseline = timed("least_squares over solve_ivp", partial(with_scipy, *arrays), rounds)
        glpend.fit(path)  # the imports, which SciPy's time leaves out too
        ours = timed("glpend.fit", lambda: glpend.fit(path).period, rounds)
        print(f"  {ours / baseline:.3f} of that")

        def command() -> None:
            run([sys.executable, "-m", "glpend", "fit", str(path)], path.parent)

        timed("glpend fit, the whole command", command, rounds)
        for label, swings in (("as many swings", SWINGS), ("ten times the swings", 10 * SWINGS)):
            recording(path, 10 * ROWS, swings)
            longer = timed(f"ten times the rows, {label}", lambda: glpend.fit(path).period, rounds)
            print(f"  {longer / ours:.1f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
