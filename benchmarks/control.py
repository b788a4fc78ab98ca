"""Times Python loops that steer a pendulum every 10 ms, as multiples of real time.

Usage: python benchmarks/control.py
"""

import math
import statistics
import time
from collections.abc import Callable

import glpend

SECONDS, INTERVAL, REPEATS = 60, 0.01, 5


def torque(sim: glpend.Simulation) -> dict[str, float]:
    return {"links.1.torque": math.sin(3 * sim.time) - 0.3 * sim.velocities[0]}


def push(sim: glpend.Simulation) -> dict[str, float]:
    return {"pivot.push": math.sin(3 * sim.time) - sim.pivot_x}


def loop(preset: str, control: Callable, draws: bool = False) -> float:
    """Steer a preset in a loop, and return how many times faster than real time that was."""
    sim, seconds = glpend.Simulation(preset), SECONDS / (20 if draws else 1)
    start = time.perf_counter()
    while sim.time < seconds:
        sim.set(control(sim))
        sim.advance(INTERVAL)
        if draws:
            sim.frame()
    return seconds / (time.perf_counter() - start)


def simulate() -> float:
    start = time.perf_counter()
    glpend.simulate("simple", duration=SECONDS, control=torque, control_every=INTERVAL)
    return SECONDS / (time.perf_counter() - start)


if __name__ == "__main__":
    for name, run in {
        "a torque on one link": lambda: loop("simple", torque),
        "a torque on a double pendulum": lambda: loop("double", torque),
        "a push on the support": lambda: loop("simple", push),
        "a torque, through simulate": simulate,
        "a torque, and a frame each time": lambda: loop("simple", torque, draws=True),
    }.items():
        speeds = [run() for _ in range(REPEATS)]
        spread = f"{min(speeds):.3g} to {max(speeds):.3g}"
        print(f"{name:32} {statistics.median(speeds):.3g} times real time ({spread})", flush=True)
