"""Where the links are, and their energy. The pivot is the origin, and the zero of height."""

from collections.abc import Sequence

from glpend.physics.chain import Vector
from glpend.physics.model import Model, bodies
from glpend.physics.tracer import Scalar, cos, sin


def link_ends(model: Model, state: Sequence[Scalar]) -> list[Vector]:
    """The (x, y) of each link's lower end."""
    ends: list[Vector] = [(0.0, 0.0)]
    for link, angle in zip(model.links, state, strict=False):
        x, y = ends[-1]
        ends.append((x + link.length * sin(angle), y - link.length * cos(angle)))
    return ends[1:]


def energy(model: Model, state: Sequence[Scalar]) -> Scalar:
    """Kinetic plus potential energy."""
    total: Scalar = 0.0
    height: Scalar = 0.0  # of the joint above each link in turn, as are these speeds
    speed_x: Scalar = 0.0
    speed_y: Scalar = 0.0
    for body in bodies(model, state):
        c, s, turning = cos(body.angle), sin(body.angle), body.velocity
        x, y = speed_x + body.center * turning * c, speed_y + body.center * turning * s
        total += 0.5 * (body.mass * (x * x + y * y) + body.inertia * turning * turning)
        total += body.mass * model.gravity * (height - body.center * c)
        height -= body.length * c
        speed_x += body.length * turning * c
        speed_y += body.length * turning * s
    return total
