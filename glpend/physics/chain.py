"""The angular accelerations of a planar chain of rigid links, in O(N).

        pivot o            Angles are absolute: from straight down, counter-clockwise.
              |\\           Each link has its own frame, with e = (sin θ, −cos θ) along
              |θ\\          it and n = (cos θ, sin θ) across it. Vectors are (e, n) parts.
              |  O → n
                  ↘ e

This is the articulated-body method. All that hangs below a joint, when the joint accelerates
by a, needs the force M a + p. A pass from the tip to the pivot finds M and p at each joint.
A pass back down then starts from the pivot's known acceleration.
"""

from collections.abc import Sequence
from typing import NamedTuple

from glpend.physics.tracer import Scalar, cos, sin

Vector = tuple[Scalar, Scalar]


class Body(NamedTuple):
    """One link at one instant."""

    length: Scalar
    mass: Scalar
    center: Scalar  # from the joint above to the centre of mass
    inertia: Scalar  # about the centre of mass
    angle: Scalar
    velocity: Scalar
    torque: Scalar
    force: Vector = (0.0, 0.0)  # at the centre of mass, in the link's frame


class _Load(NamedTuple):
    """M, which is symmetric, and p."""

    ee: Scalar = 0.0
    en: Scalar = 0.0
    nn: Scalar = 0.0
    bias: Vector = (0.0, 0.0)


class _Response(NamedTuple):
    """A link turns by θ″ = free − coupling · a when the joint above accelerates by a."""

    free: Scalar
    coupling: Vector


def accelerations(bodies: Sequence[Body], pivot_acceleration: Vector) -> list[Scalar]:
    """θ″ of each link. The pivot's acceleration is (x, y); gravity counts as (0, +g)."""
    above = [0.0, *(body.angle for body in bodies[:-1])]
    bends = [body.angle - angle for body, angle in zip(bodies, above, strict=True)]
    turns = [(cos(bend), sin(bend)) for bend in bends]

    load = _Load()
    responses = []
    for body, turn in zip(reversed(bodies), reversed(turns), strict=True):
        response, load = _hang(body, load)
        responses.append(response)
        load = _turned_load(load, *turn)

    x, y = pivot_acceleration
    joint: Vector = (-y, x)  # in the frame of a link that hangs straight down
    result = []
    for body, (c, s), response in zip(bodies, turns, reversed(responses), strict=True):
        along, across = _turned(joint, c, -s)
        acceleration = response.free - response.coupling[0] * along - response.coupling[1] * across
        joint = (
            along - body.length * (body.velocity * body.velocity),
            across + body.length * acceleration,
        )
        result.append(acceleration)
    return result


def _hang(body: Body, below: _Load) -> tuple[_Response, _Load]:
    """How `body` responds with `below` on its end, and the load that they are together."""
    length, moment = body.length, body.mass * body.center
    spin = body.velocity * body.velocity
    h_e = below.bias[0] - length * spin * below.ee
    h_n = below.bias[1] - length * spin * below.en
    u_e, u_n = length * below.en, moment + length * below.nn
    inertia = body.inertia + moment * body.center + length * length * below.nn
    torque = body.torque + body.center * body.force[1] - length * h_n

    mobility = 1.0 / inertia
    free, coupling = torque * mobility, (u_e * mobility, u_n * mobility)
    return _Response(free, coupling), _Load(
        below.ee + body.mass - u_e * coupling[0],
        below.en - u_e * coupling[1],
        below.nn + body.mass - u_n * coupling[1],
        (h_e - body.force[0] - moment * spin + u_e * free, h_n - body.force[1] + u_n * free),
    )


def _turned(vector: Vector, c: Scalar, s: Scalar) -> Vector:
    return c * vector[0] - s * vector[1], s * vector[0] + c * vector[1]


def _turned_load(load: _Load, c: Scalar, s: Scalar) -> _Load:
    """`load` in the frame of the link above: R M Rᵀ and R p."""
    first = _turned((load.ee, load.en), c, s)
    second = _turned((load.en, load.nn), c, s)
    ee, en = _turned((first[0], second[0]), c, s)
    _, nn = _turned((first[1], second[1]), c, s)
    return _Load(ee, en, nn, _turned(load.bias, c, s))
