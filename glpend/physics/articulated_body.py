"""The accelerations and joint forces of a planar chain of rigid links, in O(N).

        pivot o            Angles are absolute: from straight down, counter-clockwise.
              |\\           Each link has its own frame, with e = (sin θ, −cos θ) along
              |θ\\          it and n = (cos θ, sin θ) across it. Vectors are (e, n) parts.
              |  O → n
                  ↘ e

This is the articulated-body algorithm (Featherstone 1983), in the plane. All that hangs below a
joint, when the joint accelerates by a, needs the force M a + p, where M is the articulated inertia
and p is the bias force. A pass from the tip to the pivot finds M and p at each joint. A pass back
down then starts from the pivot's known acceleration.
"""

from collections.abc import Sequence
from typing import NamedTuple

from glpend.codegen.operations import clamp, cos, sin
from glpend.codegen.tracer import Scalar

Vector = tuple[Scalar, Scalar]


class Body(NamedTuple):
    """One link's dimensions, motion and applied loads at one instant, in SI units."""

    length: Scalar
    mass: Scalar
    center: Scalar  # the distance from the joint above to the centre of mass
    inertia: Scalar  # about the centre of mass
    angle: Scalar
    velocity: Scalar
    torque: Scalar = 0.0
    force: Vector = (0.0, 0.0)  # at the centre of mass, in the link's frame


class DryFriction(NamedTuple):
    """Coulomb friction at the pivot, which can slow the first link or hold it still."""

    max_torque: Scalar  # N m
    stopping_time: Scalar  # s, for a link that it can hold; this is the integrator's step


class ChainAccelerations(NamedTuple):
    """The angular accelerations of a chain's links, and the forces in its joints."""

    accelerations: list[Scalar]  # rad/s²
    joint_forces: list[Vector]  # N, on each link from the joint above, in the link's frame
    friction_torque: Scalar  # N m, on the first link
    inertia: Scalar  # kg m², with which the whole chain resists a torque at the pivot


class _ArticulatedInertia(NamedTuple):
    """The symmetric 2 × 2 inertia matrix and the bias force of all that hangs below a joint."""

    ee: Scalar = 0.0
    en: Scalar = 0.0
    nn: Scalar = 0.0
    bias: Vector = (0.0, 0.0)


class _JointResponse(NamedTuple):
    """How a link's angular acceleration depends on the acceleration a of the joint above it.

    The angular acceleration is `free` − `coupling` · a, with vectors in the link's frame.
    """

    free: Scalar
    coupling: Vector
    inertia: Scalar  # kg m², with which the link and all below it resist a torque on the link


def solve(
    bodies: Sequence[Body], pivot_acceleration: Vector, friction: DryFriction | None = None
) -> ChainAccelerations:
    """Compute a chain's angular accelerations and joint forces by the articulated-body algorithm.

    The pivot's acceleration is (x, y) in m/s². Gravity is included by adding (0, +g) to it.
    """
    rotations = _joint_rotations(bodies)
    below = _ArticulatedInertia()
    tip_first = []
    for body, rotation in zip(reversed(bodies), reversed(rotations), strict=True):
        response, load = _backward_pass(body, below)
        tip_first.append((response, load))
        below = _rotated_inertia(load, *rotation)

    joint = _in_hanging_frame(pivot_acceleration)
    accelerations: list[Scalar] = []
    forces = []
    friction_torque: Scalar = 0.0
    for body, (c, s), (response, load) in zip(bodies, rotations, reversed(tip_first), strict=True):
        along, across = _rotated(joint, c, -s)
        acceleration = response.free - response.coupling[0] * along - response.coupling[1] * across
        force = (
            load.ee * along + load.en * across + load.bias[0],
            load.en * along + load.nn * across + load.bias[1],
        )
        if friction is not None and not accelerations:
            # Friction comes as near as it can to stopping link 1 within a step. A torque
            # proportional to sign(ω) would chatter, and so let the link creep.
            limit = friction.max_torque / response.inertia
            stopping = -body.velocity / friction.stopping_time
            braked = clamp(stopping, acceleration - limit, acceleration + limit)
            friction_torque, acceleration = (braked - acceleration) * response.inertia, braked
            force = (
                force[0] + response.coupling[0] * friction_torque,
                force[1] + response.coupling[1] * friction_torque,
            )
        joint = (
            along - body.length * (body.velocity * body.velocity),
            across + body.length * acceleration,
        )
        accelerations.append(acceleration)
        forces.append(force)
    return ChainAccelerations(accelerations, forces, friction_torque, tip_first[-1][0].inertia)


def joint_velocities(bodies: Sequence[Body], pivot_velocity: Vector) -> list[Vector]:
    """Return the velocity of the joint above each link, in m/s and in that link's frame.

    The pivot's velocity is given as (x, y).
    """
    joint = _in_hanging_frame(pivot_velocity)
    velocities = []
    for body, (c, s) in zip(bodies, _joint_rotations(bodies), strict=True):
        along, across = _rotated(joint, c, -s)
        velocities.append((along, across))
        joint = (along, across + body.length * body.velocity)
    return velocities


def in_room_frame(vector: Vector, angle: Scalar) -> Vector:
    """Convert a vector from its components along and across a link at `angle` to (x, y)."""
    along, across = vector
    return along * sin(angle) + across * cos(angle), across * sin(angle) - along * cos(angle)


def in_link_frame(vector: Vector, angle: Scalar) -> Vector:
    """Convert an (x, y) vector to its components along and across a link at `angle`."""
    x, y = vector
    return x * sin(angle) - y * cos(angle), x * cos(angle) + y * sin(angle)


def _joint_rotations(bodies: Sequence[Body]) -> list[Vector]:
    """Return the cosine and sine of each link's angle relative to the link above it."""
    above = [0.0, *(body.angle for body in bodies[:-1])]
    bends = [body.angle - angle for body, angle in zip(bodies, above, strict=True)]
    return [(cos(bend), sin(bend)) for bend in bends]


def _in_hanging_frame(vector: Vector) -> Vector:
    """Convert an (x, y) vector to its components along and across a link hanging straight down."""
    x, y = vector
    return -y, x


def _backward_pass(
    body: Body, below: _ArticulatedInertia
) -> tuple[_JointResponse, _ArticulatedInertia]:
    """Take one step of the articulated-body algorithm's inward pass, adding the link `body`.

    `below` is the articulated inertia of all that hangs from the link's end. Return how the link's
    angular acceleration depends on its upper joint's acceleration, and the articulated inertia at
    that joint.
    """
    length, moment = body.length, body.mass * body.center
    omega2 = body.velocity * body.velocity
    # h is the bias force at the link's end, with the end's centripetal acceleration included.
    h_e = below.bias[0] - length * omega2 * below.ee
    h_n = below.bias[1] - length * omega2 * below.en
    # u is the force that the joint must give for each unit of the link's angular acceleration.
    u_e, u_n = length * below.en, moment + length * below.nn
    inertia = body.inertia + moment * body.center + length * length * below.nn
    torque = body.torque + body.center * body.force[1] - length * h_n

    mobility = 1.0 / inertia
    free, coupling = torque * mobility, (u_e * mobility, u_n * mobility)
    return _JointResponse(free, coupling, inertia), _ArticulatedInertia(
        below.ee + body.mass - u_e * coupling[0],
        below.en - u_e * coupling[1],
        below.nn + body.mass - u_n * coupling[1],
        (h_e - body.force[0] - moment * omega2 + u_e * free, h_n - body.force[1] + u_n * free),
    )


def _rotated(vector: Vector, c: Scalar, s: Scalar) -> Vector:
    """Rotate a vector counter-clockwise by the angle whose cosine is `c` and whose sine is `s`."""
    return c * vector[0] - s * vector[1], s * vector[0] + c * vector[1]


def _rotated_inertia(load: _ArticulatedInertia, c: Scalar, s: Scalar) -> _ArticulatedInertia:
    """Express an inertia matrix M and bias force p in the frame of the link above: R M Rᵀ, R p."""
    first = _rotated((load.ee, load.en), c, s)
    second = _rotated((load.en, load.nn), c, s)
    ee, en = _rotated((first[0], second[0]), c, s)
    _, nn = _rotated((first[1], second[1]), c, s)
    return _ArticulatedInertia(ee, en, nn, _rotated(load.bias, c, s))
