"""A pendulum's small-angle equations, derived automatically from its exact equations of motion.

For one bob on a fixed pivot, the result is  θ″ = −(g/l) θ − b ω/(m l²) + τ/(m l²).

The angles, the velocities, the drive, the motors and the support's sideways motion count as small,
and each symbolic result is replaced by its Taylor series in them. The accelerations stop at first
order, and the tensions and energies at second. That leaves linear equations, together with the
quadratic energy balance that they satisfy exactly.
"""

from glpend.codegen.autodiff import taylor_expand
from glpend.codegen.tracer import Graph, Scalar
from glpend.physics.dynamics import Dynamics, dynamics
from glpend.physics.kinematics import Kinematics
from glpend.physics.model import Model
from glpend.physics.support import Support


def linear_dynamics(graph: Graph, model: Model, now: Kinematics) -> Dynamics:
    """Return a pendulum's accelerations, tensions and energies in the small-angle approximation.

    The results are symbolic expressions in `graph`. Dry friction, quadratic drag and the mouse's
    pull on a link have no linear form, and are left out.
    """
    small_inputs: dict[Scalar, Scalar] = {}

    def small(value: Scalar) -> Scalar:
        small_inputs[placeholder := graph.input()] = value
        return placeholder

    support = Support(*((small(x), y) for x, y in now.support))
    angles, velocities = list(map(small, now.angles)), list(map(small, now.velocities))
    links = tuple(link._replace(torque=small(link.torque)) for link in model.links)
    exact = dynamics(
        model._replace(links=links, friction=None, quadratic_drag=0.0, grip=None),
        Kinematics(angles, velocities, small(now.drive_torque), support),
    )
    energies = exact.kinetic, exact.potential, exact.power, exact.loss
    *tensions, kinetic, potential, power, loss = taylor_expand(
        graph, [*exact.tensions, *energies], small_inputs
    )
    accelerations = taylor_expand(graph, exact.accelerations, small_inputs, order=1)
    return Dynamics(accelerations, tensions, kinetic, potential, power, loss)
