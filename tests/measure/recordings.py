"""Simulated lab files. The motion is SciPy's, and owes nothing to glpend's."""

import math
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from scipy.integrate import odeint
from scipy.interpolate import CubicHermiteSpline

PERIOD = 1.7


@cache
def motion(degrees=30, seconds=25, linear=0.02, quadratic=0.0, dry=0.0, period=PERIOD):
    """A function from times to angles and velocities. It is released at 0, and held before."""
    pull, step = (math.tau / period) ** 2, period / 1000

    def slope(state, time, way):
        angle, velocity = state.tolist()
        losses = (linear + quadratic * abs(velocity)) * velocity + way * dry
        return velocity, -pull * math.sin(angle) - losses

    times, states = [[0.0]], [[(math.radians(degrees), 0.0)]]
    while (start := times[-1][-1]) < seconds and abs(pull * math.sin(states[-1][-1][0])) > dry:
        way = -math.copysign(1, states[-1][-1][0])
        grid = start + np.arange(0, period if dry else seconds + period, step)
        found = odeint(slope, states[-1][-1], grid, (way,), rtol=1e-11, atol=1e-12)
        if dry:  # it reverses with the bob, so each half swing is solved by itself
            end = np.flatnonzero(found[:, 1] * way < 0)[0]
            (angle, before), (_, after) = found[end - 1 : end + 1]
            rest = step * before / (before - after)
            grid = np.append(grid[:end], grid[end - 1] + rest)
            found = np.vstack([found[:end], (angle + before * rest / 2, 0)])
        times.append(grid[1:])
        states.append(found[1:])
    times, states = np.concatenate(times), np.concatenate(states)
    curve = CubicHermiteSpline(times, *states.T)

    def at(moments):
        moments = np.clip(moments, 0, times[-1])
        return np.array([curve(moments), curve(moments, 1)])

    return at


def swing(degrees=30, seconds=25, rate=30, noise=0.002, seed=0, **constants):
    """Times, and noisy angles."""
    time = np.arange(round(seconds * rate)) / rate
    angle = motion(degrees, seconds, **constants)(time)[0]
    return time, angle + np.random.default_rng(seed).normal(0, noise, len(time))


def correlated(rng, count, memory):
    """Noise of size 1, in which each row keeps that share of the last."""
    white = rng.normal(0, math.sqrt(1 - memory**2), count + 500)
    return np.array([*accumulate(white.tolist(), lambda last, new: memory * last + new)][500:])


def text(header, *columns, separator=","):
    cells = ([f"{x:.8g}" if x == x else "" for x in np.asarray(c).tolist()] for c in columns)
    rows = map(separator.join, zip(*cells, strict=True))
    return "\n".join([header, *rows] if header else rows) + "\n"


def write(header, *columns, name="lab.csv", separator=","):
    (path := Path(name)).write_text(text(header, *columns, separator=separator), "utf-8")
    return path


def edited(data, edits):
    """Each edit is a place, the length that it takes out, and what it puts in."""
    data = bytearray(data)
    for place, length, new in edits:
        data[place : place + length] = new
    return data
