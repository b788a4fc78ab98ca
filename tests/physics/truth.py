"""What the engine is held to, worked out without it, and random links to try it on."""

import math

import numpy as np
from hypothesis import strategies as st


def integrate(accelerations, angles, velocities, step=0.001):
    """Angles each 0.1 s to 2 s for θ″ = accelerations(t, θ, ω), by the 3/8 rule, not RK4."""

    def slope(time, state):
        return np.array([state[1], accelerations(time, *state)])

    state, found = np.array([angles, velocities], float), []
    for count in range(round(2 / step) + 1):
        if count % round(0.1 / step) == 0:
            found.append(state[0])
        time = count * step
        a = slope(time, state)
        b = slope(time + step / 3, state + step * a / 3)
        c = slope(time + 2 * step / 3, state + step * (b - a / 3))
        d = slope(time + step, state + step * (a - b + c))
        state = state + step * (a + 3 * b + 3 * c + d) / 8
    return np.array(found)


def elliptic_period(amplitude, length):
    """4 √(l/g) K(sin²(θ₀/2)), by the arithmetic-geometric mean."""
    a, b = 1.0, math.cos(amplitude / 2)
    for _ in range(12):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return math.tau * math.sqrt(length / 9.81) / a


def hanging_to_upright(scene):
    above = np.cumsum([0, *(link.length for link in scene.links)])
    centers = [link.length if link.center is None else link.center for link in scene.links]
    return 2 * 9.81 * np.dot([link.mass for link in scene.links], above[:-1] + centers)


def imbalance(run):
    return np.abs(run.energy - run.energy[0] - run.work + run.heat).max()


def table(required=None, **optional):
    def ranges(limits):
        return {name: st.floats(*bounds) for name, bounds in limits.items()}

    return st.fixed_dictionaries(ranges(required or {}), optional=ranges(optional))


LINK = table(
    {"length": (0.3, 2), "mass": (0.3, 3), "angle": (-3.2, 3.2), "velocity": (-5, 5)},
    center=(0.2, 1),
    inertia=(0, 0.5),
    damping=(0, 0.3),
)
