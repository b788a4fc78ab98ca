"""Follows how widely each pendulum swings, so that the camera can frame its motion.

A pendulum's framed amplitude is the half-angle of a circular sector that holds it. The amplitude is
estimated at the start and at each reset. If the motion outgrows it, it eases to a larger value.
"""

import math

import numpy as np

from glpend.numerics import FloatArray
from glpend.physics.linear.frequency_response import steady_state_response
from glpend.physics.state import State
from glpend.scene.grid import has_grid
from glpend.scene.pendulums import pendulums_of
from glpend.scene.schema import Link, Settings, center_of

_MIN_AMPLITUDE = math.radians(20)
_NEARLY_UPRIGHT = math.radians(125)  # a wider swing gets the whole circle
_MAX_KEPT = math.radians(61)  # through a reset, so that small swings can be compared
_HEADROOM = 1.3  # on a measured amplitude or a linear response, so that the camera seldom moves
_EASE_SECONDS = 0.8  # of playing time
_TOLERANCE = 1e-3  # rad, so that rounding errors do not move the camera


class FramedAmplitudes:
    """The amplitude, in radians, for which the picture leaves room around each pendulum."""

    def __init__(self, start: Settings, state: State, measured: float) -> None:
        """`measured` is the amplitude of any real pendulum that is shown beside the first link."""
        self._measured = measured
        self._pendulums, self._ease = pendulums_of(start.links), _EASE_SECONDS * start.view.speed
        self._last = np.zeros(len(self._pendulums))
        self.restart(start, state)

    def restart(self, settings: Settings, state: State) -> None:
        """Estimate the amplitudes of a motion that starts in `state`."""
        self.bind(settings)
        free = np.abs(self._turning_angles(np.array([state]), self._rises)[0])
        angles = np.maximum(free, _forced(settings))
        angles[0] = max(angles[0], self._measured)
        angles[-1] += abs(settings.ensemble.spread) * (settings.ensemble.count > 1)
        angles += math.pi * has_grid(settings)
        # The lower links of a chain whip higher than any link starts.
        each = [angles[x].max() * (1 + (len(x) > 1) / len(x)) for x in self._pendulums]
        amplitudes = np.maximum(
            max(each) if settings.springs else each, [_MIN_AMPLITUDE] * len(each)
        )
        kept = self._last * (self._last <= _MAX_KEPT)
        self._first = self._last = self._reached = np.maximum(_rounded_up(amplitudes), kept)
        self._eased_at = -math.inf

    def bind(self, settings: Settings) -> None:
        """Use these settings from now on, to turn states into amplitudes."""
        lengths = np.array([link.length for link in settings.links])
        self._levers = np.zeros((len(lengths), len(lengths)))  # from links to the ends below them
        self._rises = np.array([_rise(link, settings.gravity) for link in settings.links])
        self._lone_rises = np.zeros(len(lengths))
        for pendulum in self._pendulums:
            links = slice(pendulum.start, pendulum.stop)
            fractions = lengths[links] / lengths[links].sum()
            self._levers[links, links] = np.triu(np.outer(fractions, np.ones(len(pendulum))))
            # Its own speed tells how high a link will rise only if nothing else holds it.
            if len(pendulum) == 1 and settings.hand.link != pendulum.stop:
                self._lone_rises[links] = self._rises[links]

    def watch(self, times: FloatArray, states: FloatArray) -> None:
        """Start to widen the amplitudes at any of `times` whose state needs more room."""
        if self._eased(times[0]).min() == math.pi:
            return
        needed = self._sectors(self._turning_angles(states, self._lone_rises))
        while (is_over := needed > self._last + _TOLERANCE).any():
            row = int(is_over.any(axis=1).argmax())
            self._first = self._eased(times[row])
            self._last = np.where(is_over[row], _rounded_up(_HEADROOM * needed[row]), self._last)
            self._eased_at = float(times[row])
        reached = self._sectors(states[:, : len(self._rises)])
        self._reached = np.maximum(self._reached, reached.max(axis=0))

    def at(self, time: float, state: State) -> tuple[float, ...]:
        """Return each pendulum's amplitude at `time`, which holds it even while the view eases."""
        reached = np.maximum(self._sectors(np.array([state[: len(self._rises)]]))[0], self._reached)
        return tuple(np.maximum(self._eased(time), reached - _TOLERANCE).tolist())

    def jump_to(self, state: State) -> None:
        """Make room at once for a state that was set by hand, as no time may pass to ease in."""
        needed = self._sectors(self._turning_angles(np.array([state]), self._lone_rises))[0]
        if (needed > self._last + _TOLERANCE).any():
            self._first = self._last = np.maximum(self._last, _rounded_up(needed))

    def _eased(self, time: float) -> FloatArray:
        remaining = 1 - min((time - self._eased_at) / self._ease, 1.0)
        return self._last + (self._first - self._last) * remaining**2

    def _turning_angles(self, states: FloatArray, rises: FloatArray) -> FloatArray:
        """Return the angle at which each link would stop if it swung alone, shape (states, N)."""
        angles, velocities = states[:, : len(rises)], states[:, len(rises) : 2 * len(rises)]
        turning = np.arccos(np.maximum(np.cos(angles) - rises * velocities**2, -1))
        return np.asarray(np.copysign(turning, np.sin(angles)))

    def _sectors(self, angles: FloatArray) -> FloatArray:
        """Return the least amplitudes that hold the links' ends, shape (states, pendulums)."""
        x, y = np.sin(angles) @ self._levers, -np.cos(angles) @ self._levers
        each = np.where(y > 0, np.arccos(-y.clip(0, 1)), np.arcsin(np.abs(x).clip(0, 1)))
        return np.maximum.reduceat(each, [x.start for x in self._pendulums], axis=1)


def _rise(link: Link, gravity: float) -> float:
    """Return the fall in a lone link's cos θ that a unit of squared angular velocity pays for."""
    center = center_of(link)
    return (link.inertia + link.mass * center**2) / max(2 * link.mass * gravity * center, 1e-30)


def _forced(settings: Settings) -> FloatArray:
    """Estimate the amplitude that the drive, the shake and any motor add to each link's angle."""
    drive, pivot = settings.drive, settings.pivot
    amplitudes = np.array(
        [
            2 * abs(x.torque) / max(x.mass * settings.gravity * x.length, 1e-30)
            for x in settings.links
        ]
    )
    for frequency, amplitude in {
        (drive.frequency, drive.amplitude),
        (pivot.frequency, pivot.x_amplitude),
    }:
        if amplitude and frequency and settings.gravity:
            amplitudes += _HEADROOM * np.abs(steady_state_response(settings, frequency))
    return amplitudes


def _rounded_up(amplitudes: FloatArray) -> FloatArray:
    """Return the amplitudes, with π in place of any that comes near the top."""
    return np.where(amplitudes <= _NEARLY_UPRIGHT, amplitudes, math.pi)
