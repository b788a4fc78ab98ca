"""The drive, the support and the chain as one system of differential equations, y′ = f(y).

    θ′ = ω                  ω′ = the chain's angular accelerations
    φ′ = drive.frequency    τ = drive.amplitude · cos φ
    work′ = power           heat′ = loss

The state y also holds the support's motion, and the time for settings that change gradually. Work
and heat are integrated with the motion, so a constant energy − work + heat is a true check on
a run.
"""

import math
from collections.abc import Callable, Sequence

from glpend.codegen.operations import cos, greater, modulo
from glpend.codegen.tracer import Scalar, total
from glpend.physics.dynamics import Dynamics, dynamics
from glpend.physics.kinematics import Kinematics
from glpend.physics.model import Model
from glpend.physics.rk4 import Step, rk4_step
from glpend.physics.state import Variables, state_layout
from glpend.physics.support import (
    ShakeState,
    TrackState,
    shake_derivative,
    support_motion,
    track_derivative,
)
from glpend.scene.pendulums import pendulums_of

DynamicsFunction = Callable[[Model, Kinematics], Dynamics]  # the exact equations, or the linearised
ModelAt = Callable[[Scalar], Model]  # gives the model at a time, since ramps change it


def kinematics_of(model: Model, state: Sequence[Scalar]) -> Kinematics:
    """Compute the motion of the links and the support, and the drive's torque, from a state."""
    now = Variables.of(state)
    shake_rates, track_rates = _support_rates(model, now)
    support = support_motion(
        now.shake if model.shake else ShakeState(),
        shake_rates,
        now.track if model.track else TrackState(),
        track_rates,
    )
    torque = model.drive_amplitude * cos(now.drive_phase)
    return Kinematics(now.angles, now.velocities, torque, support)


def derivative(
    model: Model, state: Sequence[Scalar], law: DynamicsFunction = dynamics
) -> list[Scalar]:
    """Return the derivative of a pendulum's flat state vector with respect to time."""
    now, chain = Variables.of(state), law(model, kinematics_of(model, state))
    shake_rates, track_rates = _support_rates(model, now)
    return Variables(
        angles=now.velocities,
        velocities=chain.accelerations,
        drive_phase=model.drive_frequency,
        work=chain.power,
        heat=chain.loss,
        clock=1.0,
        track=track_rates,
        shake=shake_rates,
    ).flat()


def step_state(
    model_at: ModelAt, state: Sequence[Scalar], step: Scalar, law: DynamicsFunction = dynamics
) -> Step:
    """Advance a pendulum's flat state vector by one RK4 step, and update its work and heat."""

    def extended_derivative(values: Sequence[Scalar]) -> list[Scalar]:
        """Return the time derivative of a state vector that has each ∫ ω dω appended to it.

        Here ω is the angular velocity of a pendulum's top link. The integral's exact value is
        known, so it measures RK4's error, which is used to correct the heat from dry friction.
        """
        rates = derivative(model_at(Variables.of(values[:size]).clock), values[:size], law)
        return [*rates, *(values[index] * rates[index] for index in braked)]

    model, size = model_at(Variables.of(state).clock), len(state)
    first_velocity = state_layout(len(model.links)).first_velocity
    braked = [first_velocity + x.start for x in pendulums_of(model.links) if model.friction]
    extended, k1, k4 = rk4_step(extended_derivative, [*state, *(0.0 for _ in braked)], step)
    then = Variables.of(after := extended[:size])

    if model.friction:
        # Dry friction can stop a link within a step. RK4 then gets the motion right, but not the
        # heat. Its error there is proportional to its error in ∫ ω dω, whose exact value is known.
        inertias = law(model, kinematics_of(model, state)).braked_inertias
        is_on = greater(model.friction.max_torque, 0.0)
        for index, integral, inertia in zip(braked, extended[size:], inertias, strict=False):
            old, new = state[index], after[index]
            error = integral - 0.5 * (new - old) * (new + old)
            then = then._replace(heat=then.heat + is_on * inertia * error)

    if (later := model_at(then.clock)) != model:
        # Ramping a setting that the energy depends on does work, found by the trapezoid rule.
        ends = [(_energy(later, end, law), _energy(model, end, law)) for end in (state, after)]
        if any(new != old for new, old in ends):
            then = then._replace(work=then.work + 0.5 * total(new - old for new, old in ends))

    # A phase left to grow would lose its precision.
    then = then._replace(drive_phase=modulo(then.drive_phase, math.tau))
    if model.shake:
        then = then._replace(shake=then.shake._replace(phase=modulo(then.shake.phase, math.tau)))
    return Step(then.flat(), k1[:size], k4[:size])


def _energy(model: Model, state: Sequence[Scalar], law: DynamicsFunction) -> Scalar:
    chain = law(model, kinematics_of(model, state))
    return chain.kinetic + chain.potential


def _support_rates(model: Model, now: Variables) -> tuple[ShakeState, TrackState]:
    """Return the time derivatives of the state of the pivot's oscillation, and of its sliding.

    If the pivot does not oscillate, or does not slide, that derivative is all zeros.
    """
    return (
        shake_derivative(model.shake, now.shake) if model.shake else ShakeState(),
        track_derivative(model.track, model.tow, now.track) if model.track else TrackState(),
    )
