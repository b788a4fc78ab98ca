"""Checks the wells of `glpend map basins hubbard --size 24x24` in quadruple precision.

Usage: python benchmarks/wells.py. Needs heyoka: pip install -e ".[bench]"
"""

import math
import time
import warnings

import heyoka
import numpy as np

import glpend

SINK = (-2.04629, 0.39270)  # the attractor's angle and velocity at a whole number of periods


def true_wells(angles: np.ndarray, velocities: np.ndarray) -> np.ndarray:
    """Integrate θ″ + 0.1 θ′ + sin θ = cos t to 28 digits, and return each start's final well."""
    quad, (angle, velocity) = heyoka.real128, heyoka.make_vars("angle", "velocity")
    torque = heyoka.cos(heyoka.time) - heyoka.expression(quad(0.1)) * velocity - heyoka.sin(angle)
    equations = [(angle, velocity), (velocity, torque)]
    taylor = heyoka.taylor_adaptive(equations, [quad(0)] * 2, fp_type=quad, tol=quad(1e-28))

    def well(*start: float) -> int:
        taylor.time, taylor.state[:] = quad(0), list(map(quad, start))
        while True:
            taylor.propagate_for(quad(5 * math.tau))
            turn, speed = np.subtract(list(map(float, taylor.state)), SINK)
            if max(abs(math.remainder(turn, math.tau)), abs(speed)) < 0.02:
                return round(turn / math.tau)

    return np.array([[well(x, y) for x in angles] for y in velocities])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    truth = None
    for precision in (None, "single"):
        start = time.perf_counter()
        basins = glpend.basin_map("hubbard", size=(24, 24), precision=precision)
        seconds = time.perf_counter() - start
        truth = true_wells(basins.x, basins.y) if truth is None else truth
        wrong, undecided = (basins.status == 0) & (basins.well != truth), basins.status == 3
        print(
            f"{precision or 'default'}: {wrong.mean():.1%} wrong, "
            f"{undecided.mean():.1%} undecided, in {seconds:.0f} s"
        )
