"""The normal modes of links that hang at rest, and their other responses to small disturbances.

For small angles θ from straight down, the links obey

    M θ″ + C θ′ + K θ = τ

The squared frequencies of its normal modes are the eigenvalues of M⁻¹K, and their shapes are the
eigenvectors. No matrix is written out here: each is read off the true equations of motion, by
giving one angle, velocity or torque at a time a value other than 0.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glpend.codegen.tracer import Scalar, as_float
from glpend.numerics import FloatArray
from glpend.physics.articulated_body import solve
from glpend.physics.dynamics import dynamics
from glpend.physics.energy_function import EnergyFunction, energy_function
from glpend.physics.kinematics import Kinematics, bodies_of, potential
from glpend.physics.model import LinkModel, Model, link_models, spring_models
from glpend.physics.springs import SpringModel
from glpend.scene.pendulums import pendulums_of
from glpend.scene.schema import Settings

_PERTURBATION = 2.0**-100  # so small that the response is linear to the last digit
_ROUNDING = 1e-13  # an eigenvalue under this fraction of the largest is 0


class LinearisedChain(NamedTuple):
    """The frequencies, decay rates and inverse mass matrix of N links that hang at rest.

    The values are for a gravity of 1 m/s² and an air drag of 1 N s/m. The squared frequency and the
    potential energy scale with gravity, and the decay rate due to air scales with the drag.
    """

    squared_frequency: float  # the fastest mode's ω², with no springs
    squared_spring_frequency: float  # the most that the springs can add to that, in any position
    damping_decay: float  # 1/s, the fastest rate at which the joints and springs slow a motion
    air_decay: float  # 1/s, the same for air drag
    inverse_mass: FloatArray  # (N, N), the angular accelerations from a unit torque on each link
    # A mobility is an acceleration per unit of force or torque.
    mobility: float  # the largest diagonal term of the inverse mass matrix
    joint_mobilities: list[float]  # the largest angular acceleration from each joint's unit torque
    potential: float  # J
    energy: EnergyFunction  # of any state, on a support at rest

    def highest_frequency(self, gravity: float) -> float:
        """Return a bound in rad/s on the fastest oscillation, under this gravity in m/s²."""
        return math.sqrt(gravity * self.squared_frequency + self.squared_spring_frequency)


def normal_modes(settings: Settings) -> tuple[list[float], list[list[float]]]:
    """Return the frequencies of a scene's undamped normal modes in rad/s, and their shapes.

    The frequencies ascend. Each shape is a list of the links' angles, the largest of size 1.
    """
    parts = link_models(settings.links), spring_models(settings.springs)
    return _normal_modes(*parts, settings.gravity)


@lru_cache(maxsize=16)
def _normal_modes(
    links: tuple[LinkModel, ...], springs: tuple[SpringModel, ...], gravity: float
) -> tuple[list[float], list[list[float]]]:
    # Gravity alone only scales the frequencies, so the shapes are found even where it is 0.
    model, scale = (
        (Model(links, gravity, springs), 1.0) if springs else (Model(links, 1.0), gravity)
    )
    restoring = restoring_matrix(model, "angles")
    if springs:  # equal frequencies need the symmetric form, or their shapes may come out alike
        root = np.linalg.cholesky(_linearised_chain(links, springs).inverse_mass)
        squares, vectors = np.linalg.eigh(np.linalg.solve(root, restoring @ root))
        squares, vectors = squares * (squares > _ROUNDING * squares[-1]), root @ vectors
    else:
        squares, vectors = (part.real for part in np.linalg.eig(restoring))
    order = np.argsort(squares, kind="stable")
    shapes = vectors.T[order] / np.abs(vectors).max(axis=0)[order, None]
    first_moving = shapes[np.arange(len(links)), (np.abs(shapes) > _ROUNDING).argmax(axis=1)]
    frequencies = np.sqrt(scale * np.maximum(squares[order], 0.0)) + 0.0  # turns −0 into 0
    return frequencies.tolist(), (shapes * np.sign(first_moving)[:, None]).tolist()


def lowest_mode_frequency(settings: Settings) -> float:
    """Return the slowest normal mode's frequency in rad/s, or 1 as a scale if that is 0."""
    return normal_modes(settings)[0][0] or 1.0


def characteristic_frequency(settings: Settings) -> float:
    """Return a slow angular frequency in rad/s that sets how long to simulate a pendulum.

    Let ω₀ be the frequency of the slowest normal mode. The result is the drive's frequency clamped
    to [ω₀/4, ω₀], or ω₀ if the drive's frequency is 0.
    """
    lowest = lowest_mode_frequency(settings)
    return min(max(settings.drive.frequency or lowest, lowest / 4), lowest)


def restoring_matrix(model: Model, variables: str) -> FloatArray:
    """Return minus the Jacobian of a hanging chain's angular accelerations, shape (N, N).

    It is taken with respect to "angles", which gives M⁻¹K, or to "velocities", which gives M⁻¹C.
    """
    count = len(model.links)
    rest, steps = Kinematics([0.0] * count, [0.0] * count), (np.eye(count) * _PERTURBATION).tolist()
    rows = [dynamics(model, rest._replace(**{variables: row})).accelerations for row in steps]
    return np.array(rows, np.float64).T / -_PERTURBATION


def linearised_chain(settings: Settings) -> LinearisedChain:
    """Return the frequencies, decay rates and inverse mass matrix of a scene's hanging links."""
    return _linearised_chain(link_models(settings.links), spring_models(settings.springs))


@lru_cache(maxsize=16)
def _linearised_chain(
    links: tuple[LinkModel, ...], springs: tuple[SpringModel, ...]
) -> LinearisedChain:
    count, model, pendulums = len(links), Model(links, gravity=1.0), pendulums_of(links)
    in_air = Model(tuple(link._replace(damping=0.0) for link in links), drag=1.0)
    rest = Kinematics([0.0] * count, [0.0] * count)
    bodies, inverse_mass = bodies_of(model, rest), np.zeros((count, count))
    joint_mobilities, levers = [], np.zeros((len(springs), count))
    for pendulum in pendulums:
        for target in pendulum:
            chain = [bodies[index]._replace(torque=float(index == target)) for index in pendulum]
            inverse_mass[target, pendulum] = np.array(solve(chain, (0.0, 0.0)).accelerations)
            reaction = inverse_mass[target - 1] * (target != pendulum.start)
            joint_mobilities.append(float(np.abs(inverse_mass[target] - reaction).max()))
            for row, spring in zip(levers, springs, strict=True):
                ends = [end for end in spring.ends if end in range(target, pendulum.stop)]
                fractions = (as_float(spring.at) if end == target else 1.0 for end in ends)
                row[target] = as_float(links[target].length) * sum(fractions)

    def fastest_rate(constants: list[Scalar]) -> float:
        """Bound the ω² that springs give, or the rate at which dampers slow a motion.

        A spring may come to lie in any direction, so each lever arm counts in full.
        """
        matrix = np.abs(inverse_mass) @ levers.T @ (np.array(constants)[:, None] * levers)
        return float(np.abs(np.linalg.eigvals(matrix)).max()) if springs else 0.0

    return LinearisedChain(
        squared_frequency=float(np.linalg.eig(restoring_matrix(model, "angles"))[0].real.max()),
        squared_spring_frequency=fastest_rate([spring.stiffness for spring in springs]),
        damping_decay=_fastest_decay_rate(model) + fastest_rate([x.damping for x in springs]),
        air_decay=_fastest_decay_rate(in_air),
        inverse_mass=inverse_mass,
        mobility=float(inverse_mass.diagonal().max()),
        joint_mobilities=joint_mobilities,
        potential=as_float(potential(model, rest)),
        energy=energy_function(links, springs),
    )


def _fastest_decay_rate(model: Model) -> float:
    return float(np.abs(np.linalg.eigvals(restoring_matrix(model, "velocities"))).max())
