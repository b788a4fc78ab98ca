"""The forces on a scene's links, and the accelerations, tensions and energies that result.

Units are SI, with x to the right and y up. Each angle θ is from straight down, counter-clockwise,
and ω is its rate of change. The links from one anchor to the next form a pendulum. All pendulums
hang from one support, and act on each other only through springs. Besides gravity, the loads are:

    Drive   the torque τ on the link below a joint, and its reaction on the link above
    Motor   the same, with a steady torque
    Joint   the torque −b (ω − ω_above) on the link below it, and its reaction on the link above
    Air     the force −(drag + quadratic_drag |v|) v at a centre of mass, whose velocity is v
    Spring  the force that `springs.py` gives

So one bob of mass m, on a rod of length l with a fixed pivot and no air, obeys

    θ″ = −(g/l) sin θ − b ω/(m l²) + τ/(m l²)

To add a force, put it in `applied_forces`. Then add its potential energy to `kinematics.potential`,
or its power to the power or the loss. The force must be periodic in each angle, because ensembles
and the analyses wrap angles to ±π.
"""

from collections.abc import Sequence
from typing import NamedTuple

from glpend.codegen.operations import absolute, greater, sqrt
from glpend.codegen.tracer import Scalar, dot, total
from glpend.physics.articulated_body import (
    ChainAccelerations,
    Vector,
    in_link_frame,
    in_room_frame,
    solve,
)
from glpend.physics.hand import grip_force
from glpend.physics.kinematics import (
    Kinematics,
    bodies_of,
    kinetic_energies,
    link_positions,
    potential,
    spring_stretches,
    top_velocities,
)
from glpend.physics.model import Model
from glpend.scene.pendulums import pendulums_of


class Dynamics(NamedTuple):
    """The links' accelerations, tensions, energies and power at one instant, in SI units.

    The energies obey (kinetic + potential)′ = power − loss.
    """

    accelerations: Sequence[Scalar]
    tensions: Sequence[Scalar]  # along each link at its top; negative in compression
    kinetic: Scalar  # in the frame of the room
    potential: Scalar  # of gravity and the springs, with heights from where the support starts
    power: Scalar  # from the drive, the motors, the support and the hand
    loss: Scalar  # to the joints, the air, the springs' dampers and dry friction
    braked_inertias: Sequence[Scalar] = ()  # that dry friction acts against, in each pendulum


class AppliedForces(NamedTuple):
    """The forces and torques on each link, with the velocities and accelerations that go with them.

    Each vector is in its link's own frame, unless a comment says otherwise. Each torque is the sum
    of those from the joints at both ends of its link.
    """

    center_velocities: list[Vector]
    air: list[Vector]
    hands: list[Vector]  # on each link's end; it is 0 unless that link is held
    springs: list[Vector]  # (x, y), from each spring on its first link
    damping_torques: list[Scalar]
    drive_torques: list[Scalar]
    motor_torques: list[Scalar]
    solutions: list[ChainAccelerations]  # one for each pendulum
    power: Scalar  # from the drive, the motors, the support and the hand
    damping_loss: Scalar  # in the joints and the springs


def applied_forces(model: Model, now: Kinematics) -> AppliedForces:
    """Compute the forces and torques on each link at one instant, and the accelerations they give.

    They come from gravity, the drive, the motors, the joints' damping and friction, air drag, the
    springs and the mouse.
    """
    bodies, pendulums = bodies_of(model, now), pendulums_of(model.links)
    tops, joints = [x.start for x in pendulums], top_velocities(model, now)

    def velocity_at(index: int, distance: Scalar) -> Vector:
        return joints[index][0], joints[index][1] + distance * now.velocities[index]

    def with_reactions(torques: list[Scalar]) -> list[Scalar]:
        """Add to the torque from each link's upper joint the reaction from its lower joint."""
        below = [0.0 if index in tops else x for index, x in enumerate(torques)][1:]
        return [own - other for own, other in zip(torques, [*below, 0.0], strict=True)]

    centers = [velocity_at(index, body.center) for index, body in enumerate(bodies)]
    air = [_air_force(model, velocity) for velocity in centers]
    # A joint's slip is the angular velocity of the link above it, relative to the link below.
    slips = [
        (0.0 if i in tops else now.velocities[i - 1]) - w for i, w in enumerate(now.velocities)
    ]
    damping = [link.damping * slip for link, slip in zip(model.links, slips, strict=True)]
    loss, damping_torques = dot(damping, slips), with_reactions(damping)
    drives = with_reactions([now.drive_torque * x for x in is_driven(model)])
    motors = with_reactions([link.torque for link in model.links])
    loaded = [
        body._replace(torque=braking + drive + motor, force=force)
        for body, braking, drive, motor, force in zip(
            bodies, damping_torques, drives, motors, air, strict=True
        )
    ]

    def apply_at(index: int, distance: Scalar, force: Vector) -> None:
        body = loaded[index]
        loaded[index] = body._replace(
            torque=body.torque + (distance - body.center) * force[1],
            force=(body.force[0] + force[0], body.force[1] + force[1]),
        )

    pulls: list[Vector] = []
    for spring, (extension, unit) in zip(model.springs, spring_stretches(model, now), strict=True):
        points = [(index, spring.at * bodies[index].length) for index in spring.ends]
        first, second = (
            dot(in_room_frame(velocity_at(*x), now.angles[x[0]]), unit) for x in points
        )
        rate = second - first
        tension = spring.stiffness * extension + spring.damping * rate
        for (index, distance), pull in zip(points, (tension, -tension), strict=True):
            along, across = in_link_frame(unit, now.angles[index])
            apply_at(index, distance, (pull * along, pull * across))
        pulls.append((tension * unit[0], tension * unit[1]))
        loss += spring.damping * rate * rate

    hands: list[Vector] = [(0.0, 0.0)] * len(bodies)
    hand_power: Scalar = 0.0
    if model.grip:
        is_held = _is_numbered(model.held, len(bodies))
        ends = link_positions(model, now)[1]
        end_velocities = [velocity_at(index, body.length) for index, body in enumerate(bodies)]
        end, velocity = (_selected(is_held, each) for each in (ends, end_velocities))
        hand = grip_force(model.grip, end, dot(is_held, now.angles), velocity)
        hands, hand_power = [(x * hand[0], x * hand[1]) for x in is_held], dot(hand, velocity)
        for index, body in enumerate(bodies):
            apply_at(index, body.length, hands[index])

    x, y = now.support.acceleration
    chains = (loaded[pendulum.start : pendulum.stop] for pendulum in pendulums)
    solutions = [solve(chain, (x, y + model.gravity), model.friction) for chain in chains]
    support_power = total(
        dot(solution.joint_forces[0], joints[top])
        for solution, top in zip(solutions, tops, strict=True)
    )
    power = dot(drives, now.velocities) + dot(motors, now.velocities) + support_power + hand_power
    torques = damping_torques, drives, motors
    return AppliedForces(centers, air, hands, pulls, *torques, solutions, power, loss)


def dynamics(model: Model, now: Kinematics) -> Dynamics:
    """Compute the links' accelerations, tensions, energies and power at one instant."""
    forces = applied_forces(model, now)
    solutions = forces.solutions
    air_power = total(map(dot, forces.air, forces.center_velocities))
    friction_power = total(
        solution.friction_torque * now.velocities[pendulum.start]
        for solution, pendulum in zip(solutions, pendulums_of(model.links), strict=True)
    )
    return Dynamics(
        accelerations=[x for solution in solutions for x in solution.accelerations],
        tensions=[-along for solution in solutions for along, _ in solution.joint_forces],
        kinetic=total(kinetic_energies(model, now)),
        potential=potential(model, now),
        power=forces.power,
        loss=forces.damping_loss - air_power - friction_power,
        braked_inertias=[solution.inertia for solution in solutions] if model.friction else (),
    )


def is_driven(model: Model) -> list[Scalar]:
    """Return 1 for each link whose upper joint the drive turns, and 0 for each other link."""
    is_named = _is_numbered(model.drive_link, len(model.links))
    every_top, tops = greater(0.5, model.drive_link), [x.start for x in pendulums_of(model.links)]
    return [x + float(index in tops) * every_top for index, x in enumerate(is_named)]


def _is_numbered(number: Scalar, link_count: int) -> list[Scalar]:
    """Return 1 for the link that has this number, counted from 1, and 0 for each other link."""
    return [greater(0.5, absolute(number - (index + 1.0))) for index in range(link_count)]


def _selected(is_chosen: Sequence[Scalar], vectors: Sequence[Vector]) -> Vector:
    """Pick out the vector for which `is_chosen` is 1, without a branch."""
    return dot(is_chosen, [x for x, _ in vectors]), dot(is_chosen, [y for _, y in vectors])


def _air_force(model: Model, velocity: Vector) -> Vector:
    """Return the linear plus quadratic air drag, in newtons, on a link with this velocity."""
    resistance = -(model.drag + model.quadratic_drag * sqrt(dot(velocity, velocity)))
    return resistance * velocity[0], resistance * velocity[1]
