"""The forces on a chain of links, and the accelerations, tensions and energies that result.

Units are SI, with x to the right and y up. Each angle θ is from straight down, counter-clockwise,
and ω is its rate of change. Besides gravity, the loads include:

    Drive   the torque τ on link 1
    Joint   the torque −b (ω − ω_above) on the link below it, and its reaction on the link above
    Air     the force −(drag + quadratic_drag |v|) v at a centre of mass, whose velocity is v

So one bob of mass m, on a rod of length l with a fixed pivot and no air, obeys

    θ″ = −(g/l) sin θ − b ω/(m l²) + τ/(m l²)

To add a force, put it in `applied_forces`. Then add its potential energy to `potential`, or its
power to `dynamics`. The force must be periodic in each angle, because ensembles and the analyses
wrap angles to ±π.
"""

from collections.abc import Sequence
from typing import NamedTuple

from glpend.codegen.operations import cos, sin, sqrt
from glpend.codegen.tracer import Scalar, dot, total
from glpend.physics.articulated_body import (
    Body,
    ChainAccelerations,
    Vector,
    joint_velocities,
    solve,
)
from glpend.physics.hand import grip_force
from glpend.physics.model import Model
from glpend.physics.support import Support


class Kinematics(NamedTuple):
    """The motion of the links and of the support, and the drive's torque, at one instant."""

    angles: Sequence[Scalar]
    velocities: Sequence[Scalar]
    drive_torque: Scalar = 0.0
    support: Support = Support()


class Dynamics(NamedTuple):
    """A chain's accelerations, tensions, energies and power at one instant, in SI units.

    The energies obey (kinetic + potential)′ = power − loss.
    """

    accelerations: Sequence[Scalar]
    tensions: Sequence[Scalar]  # along each link at its top; negative in compression
    kinetic: Scalar  # in the frame of the room
    potential: Scalar  # with heights from where the pivot starts
    power: Scalar  # from the drive, the support and the hand
    loss: Scalar  # to the joints, the air and dry friction
    braked_inertia: Scalar  # the inertia that dry friction acts against; 0 without friction


class AppliedForces(NamedTuple):
    """The forces and torques on each link, with the velocities and accelerations that go with them.

    Each vector is in its link's own frame.
    """

    joint_velocities: list[Vector]
    center_velocities: list[Vector]
    air: list[Vector]
    hand: Vector  # on the end of the link that is held
    joint_torques: list[Scalar]  # from the dampers at both ends
    solution: ChainAccelerations
    hand_power: Scalar
    damping_loss: Scalar


def applied_forces(model: Model, now: Kinematics) -> AppliedForces:
    """Compute the forces and torques on each link at one instant, and the accelerations they give.

    They come from gravity, the drive, the joints' damping and friction, air drag and the mouse.
    """
    bodies = bodies_of(model, now)
    joints = joint_velocities(bodies, now.support.velocity)
    centers = [(e, n + b.center * b.velocity) for b, (e, n) in zip(bodies, joints, strict=True)]
    air = [_air_force(model, velocity) for velocity in centers]

    # A joint's slip is the angular velocity of the link above it, relative to the link below.
    # Its torque acts on the link below it, and in reaction on the link above.
    slips = [a - b for a, b in zip([0.0, *now.velocities[:-1]], now.velocities, strict=True)]
    damping = [link.damping * slip for link, slip in zip(model.links, slips, strict=True)]
    torques = [own - below for own, below in zip(damping, [*damping[1:], 0.0], strict=True)]

    loaded = [
        body._replace(torque=torque, force=force)
        for body, torque, force in zip(bodies, torques, air, strict=True)
    ]
    loaded[0] = loaded[0]._replace(torque=torques[0] + now.drive_torque)
    hand: Vector = (0.0, 0.0)
    hand_power: Scalar = 0.0
    if model.grip:
        body, (e, n) = loaded[model.held - 1], joints[model.held - 1]
        end_velocity = (e, n + body.length * body.velocity)
        end = joint_positions(model, now)[model.held]
        hand = grip_force(model.grip, end, body.angle, end_velocity)
        hand_power = dot(hand, end_velocity)
        loaded[model.held - 1] = body._replace(
            torque=body.torque + (body.length - body.center) * hand[1],
            force=(body.force[0] + hand[0], body.force[1] + hand[1]),
        )
    x, y = now.support.acceleration
    solution = solve(loaded, (x, y + model.gravity), model.friction)
    damping_loss = dot(damping, slips)
    return AppliedForces(joints, centers, air, hand, torques, solution, hand_power, damping_loss)


def dynamics(model: Model, now: Kinematics) -> Dynamics:
    """Compute the chain's accelerations, tensions, energies and power at one instant."""
    forces = applied_forces(model, now)
    solution, centers = forces.solution, forces.center_velocities
    air_power = total(map(dot, forces.air, centers))
    support_power = dot(solution.joint_forces[0], forces.joint_velocities[0])
    return Dynamics(
        accelerations=solution.accelerations,
        tensions=[-along for along, _ in solution.joint_forces],
        kinetic=total(
            0.5 * (link.mass * dot(center, center) + link.inertia * omega * omega)
            for link, center, omega in zip(model.links, centers, now.velocities, strict=True)
        ),
        potential=potential(model, now),
        power=now.drive_torque * now.velocities[0] + support_power + forces.hand_power,
        loss=forces.damping_loss - air_power - solution.friction_torque * now.velocities[0],
        braked_inertia=solution.inertia if model.friction else 0.0,
    )


def bodies_of(model: Model, now: Kinematics) -> list[Body]:
    """Return each link as a rigid body with its present angle and velocity, and no loads."""
    return [
        Body(link.length, link.mass, link.center, link.inertia, angle, velocity)
        for link, angle, velocity in zip(model.links, now.angles, now.velocities, strict=True)
    ]


def joint_positions(model: Model, now: Kinematics) -> list[Vector]:
    """Return the (x, y) of the pivot, and then of each link's lower end, in metres."""
    positions = [now.support.position]
    for link, angle in zip(model.links, now.angles, strict=True):
        x, y = positions[-1]
        positions.append((x + link.length * sin(angle), y - link.length * cos(angle)))
    return positions


def _air_force(model: Model, velocity: Vector) -> Vector:
    """Return the linear plus quadratic air drag, in newtons, on a link with this velocity."""
    resistance = -(model.drag + model.quadratic_drag * sqrt(dot(velocity, velocity)))
    return resistance * velocity[0], resistance * velocity[1]


def potential(model: Model, now: Kinematics) -> Scalar:
    """Return a pendulum's gravitational potential energy, in joules.

    Heights are measured from the level of the pivot when it is not shaken.
    """
    heights = [y for _, y in joint_positions(model, now)]
    return total(
        link.mass * model.gravity * (height - link.center * cos(angle))
        for link, angle, height in zip(model.links, now.angles, heights, strict=False)
    )
