"""Tunes the spring by which the mouse drags a pendulum, and bounds the motion that it can cause.

The spring's stiffness is M Ω². For a chain of length L, the frequency Ω is chosen so that the
chain's weight and the drive stretch the spring by L/80, but Ω is never below 20 rad/s. The mass M
is the smaller of the chain's mass and 30 times the effective mass of the point that is held.
"""

import math

import numpy as np

from glpend.codegen.tracer import as_float
from glpend.physics.hand import DAMPING_RATIO, Grip, Tow
from glpend.physics.linear.normal_modes import linearised_chain
from glpend.scene.pendulums import (
    chain_length,
    chain_mass,
    driven_length,
    links_in,
    pendulum_with,
)
from glpend.scene.schema import Settings, effective_mass

_SAG = 0.0125  # the fraction of the chain's length by which its weight and drive stretch the spring
_MIN_FREQUENCY = 20.0  # rad/s; anything slower feels like rubber
_MAX_MASS_RATIO = 30.0  # of M to the held end's apparent mass; more would need very short steps


def grip_of(settings: Settings) -> Grip:
    """Choose the constants of the spring by which the mouse drags a link.

    A link must be held: `settings.hand.link` gives its number.
    """
    hand, (length, mass) = settings.hand, _held_size(settings)
    mass = min(mass, _MAX_MASS_RATIO / _end_mobility(settings))
    return Grip(hand.x, hand.y, hand_frequency(settings), length / 2, mass)


def tow_of(settings: Settings) -> Tow:
    """Choose the constants of the spring by which the mouse drags the pivot sideways."""
    max_extension = max(chain_length(settings) / 2, settings.pivot.track_length / 8)
    return Tow(settings.hand.x, hand_frequency(settings) / 2, max_extension)


def hand_frequency(settings: Settings) -> float:
    """Return the natural frequency in rad/s of the spring by which the mouse drags a link."""
    length, mass = _held_size(settings)
    acceleration = settings.gravity + abs(settings.drive.amplitude) / driven_length(settings) / mass
    return max(math.sqrt(acceleration / (_SAG * length)), _MIN_FREQUENCY)


def max_hand_rate(settings: Settings) -> float:
    """Return the fastest rate in 1/s at which a chain dragged by the mouse turns or vibrates.

    The rate at which the mouse's damped spring slows the chain counts too. The result limits the
    time step, and is 0 if the mouse holds nothing.
    """
    chain, rates = linearised_chain(settings), [0.0]

    def rotation_rate(omega: float, extension: float, mass: float) -> float:
        """Return the highest angular speed in rad/s at which the mouse can throw a link.

        The mouse pulls `mass` by a damped spring of natural frequency `omega`, stretched by
        `extension`. The mass reaches its terminal speed, and one link takes all its kinetic energy.
        """
        return omega * extension / (2 * DAMPING_RATIO) * math.sqrt(mass * chain.mobility)

    if settings.hand.link:
        _, _, omega, extension, mass = map(as_float, grip_of(settings))
        longest = max(link.length for link in settings.links[: settings.hand.link])
        decay = 2 * DAMPING_RATIO * omega * mass * _end_mobility(settings)
        vibration = omega * math.sqrt(2 * mass * extension * longest * chain.mobility)
        rates += [decay, vibration, rotation_rate(omega, extension, mass)]
    if settings.hand.support:
        _, omega, extension = map(as_float, tow_of(settings))
        vibration = chain.highest_frequency(omega * omega * extension)
        rates += [vibration, 2 * rotation_rate(omega, extension, chain_mass(settings))]
    return max(rates)


def _end_mobility(settings: Settings) -> float:
    """Return the acceleration per unit force, in 1/kg, at the point that the mouse holds.

    That point is the lower end of a link, and the force is sideways on the chain hanging at rest.
    The result is never less than 1 / (the chain's mass).
    """
    above = slice(pendulum_with(settings, settings.hand.link - 1).start, settings.hand.link)
    levers = np.array([link.length for link in settings.links[above]])
    mobility = levers @ linearised_chain(settings).inverse_mass[above, above] @ levers
    return max(float(mobility), 1 / _held_size(settings)[1])


def _held_size(settings: Settings) -> tuple[float, float]:
    """Return the length and mass of the pendulum in the hand, or else the largest of any."""
    if not settings.hand.link:
        return chain_length(settings), chain_mass(settings)
    links = links_in(settings, pendulum_with(settings, settings.hand.link - 1))
    return sum(link.length for link in links), sum(map(effective_mass, links))
