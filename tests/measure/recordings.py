"""Simulated lab files. The motion is SciPy's, and owes nothing to glpend's."""

import math
from functools import cache
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp
from scipy.signal import lfilter

PERIOD = 1.7


@cache
def motion(degrees=30, seconds=25, linear=0.02, quadratic=0.0, dry=0.0, period=PERIOD):
    """A function from times to angles and velocities. It is released at 0, and held before."""
    pull, start, angle, pieces = (math.tau / period) ** 2, 0.0, math.radians(degrees), []
    while start < seconds and abs(pull * math.sin(angle)) > dry:
        way = -math.copysign(1, angle)

        def slope(time, state, way=way):
            losses = linear * state[1] + way * (quadratic * state[1] ** 2 + dry)
            return state[1], -pull * math.sin(state[0]) - losses

        def turns(time, state):
            return state[1]

        turns.terminal, turns.direction = True, -way
        half = solve_ivp(
            slope,
            (start, seconds + 9),
            (angle, 0),
            "DOP853",
            None,
            True,
            turns,
            rtol=1e-10,
            atol=1e-12,
        )
        pieces.append((start, half.t[-1], half.sol))
        start, angle = half.t[-1], half.y[0, -1]

    def at(times):
        states = np.array([np.where(times < 0, math.radians(degrees), angle), 0 * times])
        for first, last, piece in pieces:
            if (is_in := (first <= times) & (times < last)).any():
                states[:, is_in] = piece(times[is_in])
        return states

    return at


def swing(degrees=30, seconds=25, rate=30, noise=0.002, seed=0, **constants):
    """Times, and noisy angles."""
    time = np.arange(round(seconds * rate)) / rate
    angle = motion(degrees, seconds, **constants)(time)[0]
    return time, angle + np.random.default_rng(seed).normal(0, noise, len(time))


def correlated(rng, count, memory):
    """Noise of size 1, in which each row keeps that share of the last."""
    white = rng.normal(0, math.sqrt(1 - memory**2), count + 500)
    return lfilter([1], [1, -memory], white)[500:]


def text(header, *columns, separator=","):
    rows = (
        separator.join(f"{x:.8g}" if x == x else "" for x in row)
        for row in zip(*columns, strict=True)
    )
    return "\n".join([header, *rows] if header else rows) + "\n"


def write(header, *columns, name="lab.csv", separator=","):
    (path := Path(name)).write_text(text(header, *columns, separator=separator), "utf-8")
    return path
