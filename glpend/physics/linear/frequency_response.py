"""Linear theory of how small oscillations die away, and of how they respond to a drive.

Near hanging, the vector x of the angles and angular velocities obeys

    x′ = A x + Re(f exp(i ω t))

Free oscillations decay at the rates given by the real parts of A's eigenvalues, and the steady
state has the complex amplitude (i ω − A)⁻¹ f. Both A and f are read off the true equations, without
the terms that have no linear form: dry friction, quadratic drag, a vertical shake and the mouse.
"""

import cmath
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from glpend.numerics import FloatArray
from glpend.physics.dynamics import dynamics
from glpend.physics.kinematics import Kinematics
from glpend.physics.linear.normal_modes import restoring_matrix
from glpend.physics.model import Model
from glpend.physics.support import Support
from glpend.scene.schema import Settings


def slowest_decay_rate(settings: Settings) -> float:
    """Return the rate at which the longest-lived small oscillation dies away, in 1/s."""
    return max(-float(np.linalg.eigvals(_state_matrix(_linear_model(settings))).real.max()), 0.0)


def steady_state_response(settings: Settings, frequency: float) -> NDArray[np.complex128]:
    """Return each link's complex amplitude in the linear steady state, in rad, shape (N,).

    A link's angle is the real part of its amplitude × exp(i frequency t), with `frequency` in
    rad/s. The driving torque and the pivot's sideways shake each contribute only if they are at
    that frequency.
    """
    model, drive, pivot = _linear_model(settings), settings.drive, settings.pivot
    torque = drive.amplitude * cmath.exp(1j * drive.phase) * (drive.frequency == frequency)
    speed = pivot.x_amplitude * frequency * (pivot.frequency == frequency)
    force = _forcing_term(model, torque.real, speed, 0.0)
    force = force + 1j * _forcing_term(model, torque.imag, 0.0, speed * frequency)
    # A tiny real part keeps the matrix regular at the resonance of a mode with no linear losses.
    i_omega = frequency * complex(math.ulp(1e3), 1)
    amplitudes = np.linalg.solve(i_omega * np.eye(len(force)) - _state_matrix(model), force)
    return np.asarray(amplitudes[: len(model.links)], np.complex128)


def _linear_model(settings: Settings) -> Model:
    """Return a pendulum's parameters for linear theory: with no forcing, and only linear losses."""
    return Model.unforced(settings)._replace(quadratic_drag=0.0)


@lru_cache(maxsize=4)  # a sweep of the frequency repeats the same arguments
def _forcing_term(model: Model, torque: float, speed: float, acceleration: float) -> FloatArray:
    """Return the forcing term f in a pendulum's linearised equation x′ = A x + f, shape (2N,).

    The vector x holds the N angles and then the N angular velocities. The forcing is the drive's
    torque, and a sideways speed and acceleration of the support.
    """
    rest, support = [0.0] * len(model.links), Support((0.0, 0.0), (speed, 0.0), (acceleration, 0.0))
    accelerations = dynamics(model, Kinematics(rest, rest, torque, support)).accelerations
    return np.array([*rest, *accelerations], np.float64)


@lru_cache(maxsize=4)
def _state_matrix(model: Model) -> FloatArray:
    """Return the matrix A of a pendulum's linearised free motion x′ = A x, shape (2N, 2N).

    The vector x holds the N angles and then the N angular velocities.
    """
    count = len(model.links)
    forces = np.hstack([restoring_matrix(model, "angles"), restoring_matrix(model, "velocities")])
    return np.vstack([np.eye(count, 2 * count, count), -forces])
