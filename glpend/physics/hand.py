"""The damped spring, called the hand, by which the mouse drags a pendulum's link or its pivot.

    F = M (Ω² d − 2 ζ Ω v)

Here d runs from the held point to the mouse, v is the held point's velocity, and ζ is the damping
ratio. Ω is the spring's natural frequency with a mass M on it. The pivot has no mass, so dragging
it gives it the acceleration F/M.

The length of d is capped, which gives the held point a top speed. A time step can therefore be
chosen that is stable however far or fast the mouse moves.
"""

from typing import NamedTuple

from glpend.codegen.operations import clamp, sqrt
from glpend.codegen.tracer import Scalar
from glpend.physics.articulated_body import Vector, in_link_frame

DAMPING_RATIO = 0.7  # the spring settles soonest at about this ratio, with little overshoot
_NO_LIMIT = 1e30  # m; larger than any distance, yet finite in float32


class Grip(NamedTuple):
    """The mouse's position, and the spring by which the mouse pulls the end of a link."""

    x: Scalar
    y: Scalar
    frequency: Scalar  # rad/s, the spring's natural frequency with `mass` on it
    max_extension: Scalar  # m, beyond which the spring's force stops growing
    mass: Scalar  # kg


class Tow(NamedTuple):
    """The mouse's x position, and the spring by which the mouse drags the pivot sideways."""

    x: Scalar
    frequency: Scalar  # rad/s
    max_extension: Scalar  # m


def grip_force(grip: Grip, position: Vector, angle: Scalar, velocity: Vector) -> Vector:
    """Return the force in newtons with which the mouse's damped spring pulls the end of a link.

    The end is at `position`, which is (x, y) in metres. The force, and the end's `velocity`, are
    components along and across the link.
    """
    x, y = grip.x - position[0], grip.y - position[1]
    scale = grip.max_extension / clamp(sqrt(x * x + y * y), grip.max_extension, _NO_LIMIT)
    along, across = in_link_frame((x, y), angle)
    return (
        grip.mass * _spring_acceleration(grip.frequency, scale * along, velocity[0]),
        grip.mass * _spring_acceleration(grip.frequency, scale * across, velocity[1]),
    )


def tow_acceleration(tow: Tow, end: Scalar, position: Scalar, velocity: Scalar) -> Scalar:
    """Return the acceleration in m/s² with which the mouse's spring drags the pivot along a rail.

    The spring pulls the pivot no further than the ends of the rail, which are at ±`end` metres.
    """
    extension = clamp(clamp(tow.x, -end, end) - position, -tow.max_extension, tow.max_extension)
    return _spring_acceleration(tow.frequency, extension, velocity)


def _spring_acceleration(frequency: Scalar, extension: Scalar, velocity: Scalar) -> Scalar:
    return frequency * frequency * extension - 2.0 * DAMPING_RATIO * frequency * velocity
