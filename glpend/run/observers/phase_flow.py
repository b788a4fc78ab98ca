"""The flow of a single pendulum's equation in its phase plane, and its separatrix.

Both are found by stepping the true equation. They exist only if that does not depend on the time.
"""

import math
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from glpend.numerics import FloatArray, find_root
from glpend.physics.engine import Engine
from glpend.physics.forcing import Forcing
from glpend.physics.linear.normal_modes import linearised_chain, lowest_mode_frequency
from glpend.physics.state import starting_state
from glpend.scene.schema import Hand, Settings, View

_TURN_PER_STEP = 0.06  # rad; RK4 then follows the separatrix to a small fraction of a pixel
_MAX_STEPS = 1500  # along one branch of the separatrix
_MAX_SPEED = 5  # to which a branch is followed, in natural frequencies
_START_OFFSET = 1e-4  # rad, from the saddle point


def phase_flow(settings: Settings) -> "PhaseFlow | None":
    """Return a scene's flow, or None if it has several links or its forcing changes with time."""
    moves = settings.pivot.push or settings.hand.support
    if len(settings.links) > 1 or moves or Forcing(settings).frequency_paths:
        return None
    return _flow_of(replace(settings, title="", hand=Hand(), view=View()))


class PhaseFlow:
    """The vector field (θ′, ω′) of one link that nothing drives periodically."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._rest = settings, starting_state(settings, settings)[2:]
        self.natural_frequency = lowest_mode_frequency(settings)
        chain = linearised_chain(settings)
        rate = max(self.natural_frequency, chain.damping_decay + settings.drag * chain.air_decay)
        self._step = _TURN_PER_STEP / rate
        self._advance = Engine.of(settings, (0.0, 0.0, *self._rest), self._step, {}).advance

    def acceleration(self, angle: float, velocity: float) -> float:
        """Return the angular acceleration in rad/s² at a point of the phase plane."""
        state, step = (angle, velocity, *self._rest), 1e-4 * self._step
        return (self._advance(state, step)[1] - self._advance(state, -step)[1]) / (2 * step)

    @cached_property
    def separatrix(self) -> list[FloatArray]:
        """The curves that run into the saddle point, each as rows of angle and angular velocity.

        They part the motions that pass over the top from those that turn back. There are none if
        a torque leaves no equilibrium, or if dry friction holds the link at a range of angles.
        """
        angles = np.linspace(0, math.tau, 73).tolist()
        values = [self.acceleration(angle, 0.0) for angle in angles]
        rising = [n for n in range(len(angles) - 1) if values[n] < 0 <= values[n + 1]]
        if not rising or self._settings.pivot.friction:
            return []
        n = rising[0]
        ends, end_values = (angles[n], angles[n + 1]), (values[n], values[n + 1])
        saddle = find_root(lambda x: self.acceleration(x, 0.0), ends, end_values, 4)
        return [self._branch(saddle, side) for side in (-1, 1)]

    def _branch(self, saddle: float, side: int) -> FloatArray:
        """Follow one half of the saddle's stable manifold backward in time."""
        state, farthest = (saddle + side * _START_OFFSET, 0.0, *self._rest), 0.0
        points: list[tuple[float, ...]] = []
        while len(points) < _MAX_STEPS and abs(state[1]) < _MAX_SPEED * self.natural_frequency:
            points.append(state[:2])
            state = self._advance(state, -self._step)
            offset = math.remainder(state[0] - saddle, math.tau)
            distance = math.hypot(offset, state[1] / self.natural_frequency)
            if distance < 0.005 * (farthest := max(farthest, distance)):
                break  # with no losses, it has come from the saddle point itself
        return np.array(points)


_flow_of = lru_cache(maxsize=4)(PhaseFlow)
