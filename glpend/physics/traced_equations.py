"""Runs a pendulum's equations on symbols, which records them for the code generators."""

from collections import defaultdict
from functools import cached_property, partial
from itertools import chain

from glpend.codegen.iteration import Iteration
from glpend.codegen.tracer import Graph, Scalar, total
from glpend.physics.dynamics import dynamics
from glpend.physics.kinematics import (
    Kinematics,
    elastic_energy,
    gravitational_energies,
    kinetic_energies,
    link_positions,
    potential,
)
from glpend.physics.linear.small_angle import linear_dynamics
from glpend.physics.model import ModelStructure
from glpend.physics.parameters import model_at
from glpend.physics.state import Variables, state_layout
from glpend.physics.step_division import Division, StepControl, divided_step
from glpend.physics.system import DynamicsFunction, kinematics_of, step_state
from glpend.scene.pendulums import pendulums_of


class TracedEquations:
    """A pendulum's equations, as an expression graph whose inputs are `parameters` and `state`.

    `names` has the name of each parameter, such as "drive.amplitude".
    """

    def __init__(self, structure: ModelStructure, linearised: bool) -> None:
        self.graph, self.layout = Graph(), state_layout(structure.link_count)
        parameters: dict[str, Scalar] = defaultdict(self.graph.input)
        self._model_at = partial(model_at, structure, parameters.__getitem__)
        self._law: DynamicsFunction = (
            partial(linear_dynamics, self.graph) if linearised else dynamics
        )
        self.state = [self.graph.input() for _ in self.layout.names]
        self.step = self.graph.input()
        self.model = self._model_at(Variables.of(self.state).clock)
        self.now = kinematics_of(self.model, self.state)
        self._at_rest = Kinematics([0.0] * structure.link_count, [0.0] * structure.link_count)
        self.names, self.parameters = list(parameters), list(parameters.values())

    @cached_property
    def next_state(self) -> list[Scalar]:
        """The state after one undivided RK4 step, whose length is the input `step`."""
        return step_state(self._model_at, self.state, self.step, self._law).state

    def divided_steps(self) -> Iteration:
        """Return the body of a loop that takes RK4 steps, and divides those that are too long.

        A `StepControl` follows the equations' own parameters.
        """
        graph, state = self.graph, self.state
        control = StepControl(*(graph.input() for _ in StepControl._fields))
        now = Division(*(graph.input() for _ in Division._fields))
        last_k4 = [graph.input() for _ in state[self.layout.motion]]
        step = step_state(self._model_at, state, control.step * now.part, self._law)
        inputs = [*self.parameters, *control], [*state, *last_k4, *now]
        return Iteration(graph, *inputs, *divided_step(control, state, last_k4, now, step))

    def derived_quantities(self) -> list[Scalar]:
        """List the energies, the drive's torque, the pivot, the tensions and the links' ends."""
        now, result = self.now, self._law(self.model, self.now)
        energies = (result.kinetic, result.potential, potential(self.model, self._at_rest))
        outputs = [*energies, now.drive_torque, *now.support.position, *result.tensions]
        return [*outputs, *chain(*link_positions(self.model, now)[1])]

    def separate_energies(self) -> list[Scalar]:
        """List each pendulum's energy above that of hanging, and then the springs'."""
        model, now = self.model, self.now
        raised, hanging = (gravitational_energies(model, x) for x in (now, self._at_rest))
        kinetic = kinetic_energies(model, now)
        energies = [
            total(kinetic[index] + (raised[index] - hanging[index]) for index in pendulum)
            for pendulum in pendulums_of(model.links)
        ]
        return [*energies, elastic_energy(model, now)]
