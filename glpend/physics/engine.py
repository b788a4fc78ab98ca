"""Fast functions for stepping and measuring a pendulum, generated from its equations.

The equations of motion are run on symbols, and compiled once for each combination of terms (drag,
friction and so on) that is used. What runs at every step becomes machine code, and the rest becomes
Python. A scene's numbers are arguments of that code, so changing a setting compiles nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from glpend.codegen.autodiff import jvp
from glpend.codegen.batch import BatchFunction, compile_batch
from glpend.codegen.iteration import Iteration, Loop, compile_loop
from glpend.codegen.python import Binder, compile_python
from glpend.codegen.tracer import Graph, Scalar, as_float
from glpend.numerics import FloatArray
from glpend.physics.dynamics import Kinematics, dynamics, joint_positions, potential
from glpend.physics.free_body import FreeBody, free_bodies
from glpend.physics.linear.small_angle import linear_dynamics
from glpend.physics.model import ModelStructure
from glpend.physics.parameters import model_at, parameters_of, with_center_ramps
from glpend.physics.state import State, Variables, state_layout
from glpend.physics.step_division import Division, StepControl, divided_step
from glpend.physics.system import DynamicsFunction, kinematics_of, step_state
from glpend.scene.ramps import Ramp
from glpend.scene.schema import Settings


class DerivedQuantities(NamedTuple):
    """The energies, forces and pivot position that follow from one state of a pendulum."""

    kinetic: float  # J
    potential: float  # J
    hanging: float  # J, the potential energy of the chain when it hangs at rest
    drive_torque: float  # N m
    pivot: tuple[float, float]  # m
    tensions: tuple[float, ...]  # N

    @property
    def energy(self) -> float:
        """The kinetic plus the potential energy, in joules."""
        return self.kinetic + self.potential


class Engine:
    """A pendulum's compiled equations of motion, for given settings and a fixed time step.

    It advances a state, and computes a state's positions, energies and forces. Each of those
    functions is compiled on first use. `parameters(name)` gives the value of a parameter. With
    `on_arrays`, parameters and state variables may be NumPy arrays, for many pendulums at once.
    """

    def __init__(
        self,
        structure: ModelStructure,
        parameters: Callable[[str], Any],
        step: float,
        linearised: bool = False,
        on_arrays: bool = False,
    ) -> None:
        self.structure, self._parameters, self.step = structure, parameters, step
        self.layout = state_layout(structure.link_count)
        self._trace = _trace(structure, linearised, on_arrays)
        self._values = values = list(map(parameters, self._trace.names))
        self._bound = cache(lambda bind: bind(values))  # binds each compiled function only once

    @classmethod
    def of(
        cls,
        settings: Settings,
        state: State,
        step: float,
        ramps: Mapping[str, Ramp],
        linearised: bool = False,
    ) -> Self:
        """Build the compiled equations of motion for a scene's settings, to run on from `state`.

        `ramps` maps a setting's name, such as "drive.amplitude", to its linear change with time.
        The start time of each change is measured from the moment of `state`.
        """
        ramps = with_center_ramps(settings, ramps)
        parameters = parameters_of(settings, step, ramps, as_float(Variables.of(state).clock))
        return cls(ModelStructure.of(settings, state, ramps), parameters, step, linearised)

    @cached_property
    def linearised(self) -> "Engine":
        """The compiled equations of motion of this pendulum in the small-angle approximation."""
        return Engine(self.structure, self._parameters, self.step, linearised=True)

    @cached_property
    def advance(self) -> Callable[[State, float], State]:
        """The generated Python function (state, seconds) → state for one undivided RK4 step."""
        return self._trace.advance(self._values)

    def take_steps(
        self, state: State, control: StepControl, max_rows: int, shortest_part: float
    ) -> FloatArray:
        """Take RK4 steps from `state`, dividing them as needed, and return a row for each part.

        A row begins with a state and ends with a `Division`. The first row is that of `state`. The
        rows end early if even `shortest_part` of a step is too long.
        """
        first = (*state, *state[self.layout.motion], 0.0, 0.0, control.longest_part)
        return self._trace.loop((*self._values, *control), first, max_rows, shortest_part)[0]

    @cached_property
    def joints(self) -> Callable[[State], tuple[float, ...]]:
        """The compiled function from a state to the flat (x, y, x, y, ...) of the joints, in m.

        The pivot comes first, and then the lower end of each link.
        """
        return self._trace.joints(self._values)

    def measure(self, state: State) -> DerivedQuantities:
        """Compute a pendulum's energies, drive torque, pivot position and tensions in one state."""
        values = self._bound(self._trace.measure)(state)
        kinetic, potential, hanging, torque, x, y, *tensions = values
        torque += 0.0  # turns −0 into 0
        return DerivedQuantities(kinetic, potential, hanging, torque, (x, y), tuple(tensions))

    def bob_positions(self, states: FloatArray) -> FloatArray:
        """Return the last link's end, as (x, y) in m, for each row of `states`."""
        return self._trace.bob_positions(self._values, states)[:, 0]

    def jacobians(self, states: FloatArray, steps: FloatArray) -> FloatArray:
        """Return the Jacobian of one RK4 step from each row of `states`, shape (rows, 2N, 2N).

        `steps` has each step's length in s. A Jacobian is the derivative of the N links' angles and
        angular velocities after the step, with respect to those before the step.
        """
        return self._trace.jacobians(self._values, np.column_stack([states, steps])).mT

    def free_bodies(self, state: State) -> list[FreeBody]:
        """Compute the forces on each link, for the free-body diagram."""
        parts, each = self._bound(self._trace.free_bodies)(state), len(FreeBody._fields)
        vectors = list(zip(parts[::2], parts[1::2], strict=True))
        return [FreeBody(*vectors[first : first + each]) for first in range(0, len(vectors), each)]


class _TracedEquations:
    """Traces a pendulum's equations of motion symbolically, and compiles them on demand.

    Each public property is a compiled function. It takes the parameters' values first, in the order
    of `names`.
    """

    def __init__(self, structure: ModelStructure, linearised: bool, on_arrays: bool) -> None:
        self._graph, self._layout = Graph(), state_layout(structure.link_count)
        parameters: dict[str, Scalar] = defaultdict(self._graph.input)
        self._model_at = partial(model_at, structure, parameters.__getitem__)
        self._law: DynamicsFunction = (
            partial(linear_dynamics, self._graph) if linearised else dynamics
        )
        self._state = [self._graph.input() for _ in self._layout.names]
        self._step = self._graph.input()
        self._model = self._model_at(Variables.of(self._state).clock)
        self._now = kinematics_of(self._model, self._state)
        self.names, self._parameters = list(parameters), list(parameters.values())
        self._compiled = partial(
            compile_python, self._graph, self._parameters, self._state, on_arrays=on_arrays
        )

    @cached_property
    def _next_state(self) -> list[Scalar]:
        return step_state(self._model_at, self._state, self._step, self._law).state

    @cached_property
    def advance(self) -> Binder:
        return self._compiled([self._step], self._next_state)

    @cached_property
    def loop(self) -> Loop:
        graph, state = self._graph, self._state
        control = StepControl(*(graph.input() for _ in StepControl._fields))
        now = Division(*(graph.input() for _ in Division._fields))
        last_k4 = [graph.input() for _ in state[self._layout.motion]]
        step = step_state(self._model_at, state, control.step * now.part, self._law)
        inputs = [*self._parameters, *control], [*state, *last_k4, *now]
        outputs = divided_step(control, state, last_k4, now, step)
        return compile_loop(Iteration(graph, *inputs, *outputs))

    @cached_property
    def jacobians(self) -> BatchFunction:
        motion = self._layout.motion
        tangents: dict[Scalar, Scalar] = {x: self._graph.input() for x in self._state[motion]}
        outputs = jvp(self._graph, self._next_state[motion], tangents)
        row = [*self._state, self._step]
        return compile_batch(self._graph, self._parameters, row, outputs, [*tangents.values()])

    @cached_property
    def bob_positions(self) -> BatchFunction:
        bob = joint_positions(self._model, self._now)[-1]
        return compile_batch(self._graph, self._parameters, self._state, bob)

    @cached_property
    def joints(self) -> Binder:
        return self._compiled([], [x for xy in joint_positions(self._model, self._now) for x in xy])

    @cached_property
    def measure(self) -> Binder:
        now, chain = self._now, self._law(self._model, self._now)
        at_rest = Kinematics([0.0] * len(now.angles), [0.0] * len(now.angles))
        energies = (chain.kinetic, chain.potential, potential(self._model, at_rest))
        outputs = [*energies, now.drive_torque, *now.support.position, *chain.tensions]
        return self._compiled([], outputs)

    @cached_property
    def free_bodies(self) -> Binder:
        bodies = free_bodies(self._model, self._now)
        return self._compiled([], [x for body in bodies for force in body for x in force])


_trace = lru_cache(maxsize=64)(_TracedEquations)
