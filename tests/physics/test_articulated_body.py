"""The recursion against Lagrange's dense equations, and the traced step against plain floats."""

import numpy as np
import pytest

from glpend import Scene
from glpend.physics.articulated_body import Body, solve
from glpend.physics.engine import Engine
from glpend.physics.model import Model, ModelStructure
from glpend.physics.parameters import parameters_of
from glpend.physics.state import starting_state
from glpend.physics.system import step_state


def dense_accelerations(bodies, pivot_acceleration):
    angles, velocities = np.array([(body.angle, body.velocity) for body in bodies]).T
    along = np.array([np.sin(angles), -np.cos(angles)])
    across = np.array([np.cos(angles), np.sin(angles)])
    mass = np.diag([body.inertia for body in bodies])
    torques = np.array([body.torque for body in bodies])
    for i, body in enumerate(bodies):
        arms = np.zeros(len(bodies))
        arms[: i + 1] = [*(above.length for above in bodies[:i]), body.center]
        jacobian = across * arms
        bias = pivot_acceleration - along @ (arms * velocities**2)
        force = body.force[0] * along[:, i] + body.force[1] * across[:, i]
        mass += body.mass * jacobian.T @ jacobian
        torques += jacobian.T @ (force - body.mass * bias)
    return np.linalg.solve(mass, torques)


@pytest.mark.parametrize("count", [1, 2, 3, 8, 32])
def test_recursion_matches_the_mass_matrix(count):
    random = np.random.default_rng(count)
    bodies = [
        Body(*random.uniform(0.2, 2, 4), *random.uniform(-4, 4, 3), tuple(random.uniform(-4, 4, 2)))
        for _ in range(count)
    ]
    pivot = random.uniform(-10, 10, 2)
    expected = dense_accelerations(bodies, pivot)
    assert solve(bodies, tuple(pivot)).accelerations == pytest.approx(expected, rel=1e-9, abs=0)


EVERY_FORCE = {
    "drag": 0.3,
    "quadratic_drag": 0.2,
    "pivot": {"x_amplitude": 0.1, "y_amplitude": 0.2, "frequency": 5, "friction": 1, "push": 3},
}


@pytest.mark.parametrize("forces", [{}, EVERY_FORCE])
@pytest.mark.parametrize("count", [1, 2, 32])
def test_traced_step_is_the_plain_step_with_no_term_left_out(count, forces):
    random = np.random.default_rng(count)
    names = ["length", "mass", "angle", "velocity"]
    names += ["damping", "center", "inertia"] if forces else []
    links = [{name: random.uniform(0.2, 2) for name in names} for _ in range(count)]
    scene = Scene(links=links, drive={"amplitude": 2, "frequency": 3, "phase": 6.28}, **forces)
    traced = plain = starting_state(scene, scene)
    engine = Engine.of(scene, traced, 0.002, ramps={})
    every_term = ModelStructure(count).with_all_terms()
    model = Model.build(every_term, parameters_of(scene, 0.002, {}))
    for _ in range(3):
        traced = engine.advance(traced, 0.002)
        plain = step_state(lambda _: model, plain, 0.002).state
    assert list(traced) == plain
