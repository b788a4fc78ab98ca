"""The positions and velocities of a scene's links, and the energies that follow from them.

Units are SI, with x to the right and y up. Each angle is from straight down, counter-clockwise.
"""

from collections.abc import Sequence
from typing import NamedTuple

from glpend.codegen.operations import cos, sin
from glpend.codegen.tracer import Scalar, dot, total
from glpend.physics.articulated_body import Body, Vector, joint_velocities
from glpend.physics.model import Model
from glpend.physics.springs import Stretch, stretch_of
from glpend.physics.support import Support
from glpend.scene.pendulums import pendulums_of


class Kinematics(NamedTuple):
    """The motion of the links and of the support, and the drive's torque, at one instant."""

    angles: Sequence[Scalar]
    velocities: Sequence[Scalar]
    drive_torque: Scalar = 0.0
    support: Support = Support()


def bodies_of(model: Model, now: Kinematics) -> list[Body]:
    """Return each link as a rigid body with its present angle and velocity, and no loads."""
    return [
        Body(link.length, link.mass, link.center, link.inertia, angle, velocity)
        for link, angle, velocity in zip(model.links, now.angles, now.velocities, strict=True)
    ]


def link_positions(model: Model, now: Kinematics) -> tuple[list[Vector], list[Vector]]:
    """Return the (x, y) in metres of each link's upper joint, and of each link's lower end."""
    tops, ends = [], []
    x, y = pivot = now.support.position
    for link, angle in zip(model.links, now.angles, strict=True):
        if link.anchor:
            x, y = pivot[0] + link.anchor[0], pivot[1] + link.anchor[1]
        tops.append((x, y))
        x, y = x + link.length * sin(angle), y - link.length * cos(angle)
        ends.append((x, y))
    return tops, ends


def top_velocities(model: Model, now: Kinematics) -> list[Vector]:
    """Return the velocity of each link's upper joint, in m/s and in that link's frame."""
    bodies, velocity = bodies_of(model, now), now.support.velocity
    chains = (bodies[x.start : x.stop] for x in pendulums_of(model.links))
    return [top for chain in chains for top in joint_velocities(chain, velocity)]


def spring_stretches(model: Model, now: Kinematics) -> list[Stretch]:
    """Return the extension and the direction of each spring."""
    if not model.springs:
        return []
    hanging = link_positions(model, Kinematics([0.0] * len(model.links), ()))[0]
    pendulums = pendulums_of(model.links)

    def point(index: int, fraction: Scalar) -> list[Scalar]:
        """Return x and y of a point on a link that hangs down, and then their change since."""
        above = next(range(x.start, index) for x in pendulums if index in x)
        levers = {i: model.links[i].length for i in above}
        levers[index] = fraction * model.links[index].length
        dx = total(lever * sin(now.angles[i]) for i, lever in levers.items())
        dy = total(lever * (1.0 - cos(now.angles[i])) for i, lever in levers.items())
        return [hanging[index][0], hanging[index][1] - levers[index], dx, dy]

    stretches = []
    for spring in model.springs:
        first, second = (point(index, spring.at) for index in spring.ends)
        x, y, dx, dy = (b - a for a, b in zip(first, second, strict=True))
        stretches.append(stretch_of((x, y), (dx, dy)))
    return stretches


def kinetic_energies(model: Model, now: Kinematics) -> list[Scalar]:
    """Return each link's kinetic energy in the frame of the room, in joules."""
    energies = []
    tops = top_velocities(model, now)
    for link, (along, across), omega in zip(model.links, tops, now.velocities, strict=True):
        center = along, across + link.center * omega
        energies.append(0.5 * (link.mass * dot(center, center) + link.inertia * omega * omega))
    return energies


def gravitational_energies(model: Model, now: Kinematics) -> list[Scalar]:
    """Return each link's potential energy in joules, with heights from the unshaken support."""
    tops, _ = link_positions(model, now)
    return [
        link.mass * model.gravity * (height - link.center * cos(angle))
        for link, angle, (_, height) in zip(model.links, now.angles, tops, strict=True)
    ]


def elastic_energy(model: Model, now: Kinematics) -> Scalar:
    """Return the energy that all the springs store, in joules."""
    pairs = zip(model.springs, spring_stretches(model, now), strict=True)
    return total(0.5 * spring.stiffness * x.extension * x.extension for spring, x in pairs)


def potential(model: Model, now: Kinematics) -> Scalar:
    """Return the potential energy of gravity and of the springs together, in joules."""
    return total(gravitational_energies(model, now)) + elastic_energy(model, now)


def mechanical_energy(model: Model, now: Kinematics) -> Scalar:
    """Return the kinetic plus the potential energy, in joules."""
    return total(kinetic_energies(model, now)) + potential(model, now)
