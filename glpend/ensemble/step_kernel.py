"""Builds the kernel for an ensemble's RK4 step, arranged to stay accurate in float32.

Each link's angle is stored within ±π, and its whole turns are counted separately. The
phase of a periodic forcing uses compensated summation. Otherwise its equal increments would all
round in the same direction, and the phase would drift.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, partial
from typing import NamedTuple

from glpend.codegen.kernel_code import KernelCode, KernelInputs
from glpend.codegen.operations import absolute, greater, precise_subtract, round_nearest
from glpend.codegen.sincos_polynomials import SincosAccuracy, expand_sincos, reduce_angle, split_sum
from glpend.codegen.tracer import Graph, Scalar, Symbol, dot
from glpend.gpu.pose_buffers import joint_positions
from glpend.physics.kinematics import link_positions
from glpend.physics.model import ModelStructure
from glpend.physics.parameters import Parameters, model_at
from glpend.physics.state import Variables, state_layout
from glpend.physics.step_size import MAX_STEP_ANGLE
from glpend.physics.system import derivative, kinematics_of, step_state
from glpend.scene.pendulums import pendulums_of

PHASES = ("drive.phase", "shake.phase")
# rad; float32 and float64 hold every multiple of these up to 8 exactly
_SINGLE_QUANTUM, _DOUBLE_QUANTUM = 2.0**-21, 2.0**-50
_NEGLIGIBLE_SINGLE, _NEGLIGIBLE_DOUBLE = 1e-15, 1e-100
_OFF_SCREEN = 1e18  # added to the position of a member that must not be drawn


class MemberStatus(IntEnum):
    """Whether a pendulum of an ensemble is running, has finished or has diverged.

    It is stored in the field "status" of the pendulum's record. Only a running pendulum is stepped.
    """

    RUNNING, FINISHED, DIVERGED = 0, 1, 2


class KernelSpec(NamedTuple):
    """A description of a kernel that steps pendulums, usable as a key for caching the kernel.

    It gives the terms in the equations, the accuracy of the sine approximations, and the parameters
    that differ among the pendulums. These determine the kernel's code, apart from any parameter
    values that are compiled in as constants.
    """

    structure: ModelStructure
    accuracy: SincosAccuracy
    varied: tuple[tuple[str, str], ...]  # each parameter that differs by member, and its column

    def with_own_steps(self) -> "KernelSpec":
        """Return a copy of a kernel's description that gives each pendulum its own time step.

        The kernel then reads that step from the field "step" of the pendulum's record.
        """
        return self._replace(varied=(*self.varied, ("step", "step"), ("solver.step", "step")))


def turns_of(angle: str) -> str:
    """Return the name of the field in a pendulum's record that counts an angle's turns."""
    return f"{angle}.turns"


def remainder_of(name: str) -> str:
    """Return the name of the field in a pendulum's record for a variable's rounding error."""
    return f"{name}.remainder"


class StepKernelBuilder:
    """Generates kernels that step pendulums in time, or that compute where to draw them.

    If `fixed` is given, it supplies the parameters' values, which become constants in the code.
    Otherwise the parameters are uniforms, which can change between runs of the kernel.
    """

    def __init__(self, spec: KernelSpec, fixed: Parameters | None = None) -> None:
        self.graph, self._spec, self._fixed = Graph(), spec, fixed
        self.columns: dict[str, Symbol] = defaultdict(self.graph.input)  # each made on first use
        self._uniforms: dict[str, Symbol] = defaultdict(self.graph.input)
        self.earlier_steps = self.graph.input()
        layout, self._is_double = state_layout(spec.structure.link_count), spec.accuracy.is_double
        self._names = names = layout.names
        self.angle_names, self.motion_names = names[layout.angles], names[layout.motion]
        self._step = self._parameter("step")
        clock = self.earlier_steps * self._parameter("solver.step")
        self._state = [clock if name == "clock" else self.columns[name] for name in names]
        self._model_at = partial(model_at, spec.structure, self._parameter)
        self._angles = {self.columns[name] for name in (*self.angle_names, *PHASES)}

    @cached_property
    def stepped(self) -> dict[str, Scalar]:
        """Expressions for the state variables one RK4 step later, keyed by name.

        Angles and phases are not yet wrapped into the range −π to π.
        """
        after = step_state(self._model_at, self._state, self._step).state
        # A single pendulum's step wraps a phase as its last operation, which is left out here.
        return {
            name: value.operands[0]
            if isinstance(value, Symbol) and value.operation == "modulo"
            else value
            for name, value in zip(self._names, after, strict=True)
        }

    def updates(self) -> dict[str, Scalar]:
        """Return expressions, by name, for the values in a pendulum's record after a time step.

        Fields that cannot change are left out. Each link's angle is wrapped to within ±π, and its
        whole turns are counted in a separate field.
        """
        stepped = self.stepped
        updates = {name: stepped[name] for name in self._changing_names()}
        for name in filter(self._decays_to_zero, self._changing_names()):
            updates |= self._flush_subnormals(name)
        for name in self.angle_names:
            updates[name], turns = reduce_angle(updates[name])
            updates[turns_of(name)] = self.columns[turns_of(name)] + turns
        for name in (name for name in PHASES if name in updates):
            updates[name], updates[remainder_of(name)] = self._compensated_phase(name)
        return updates

    def step_code(self, updates: Mapping[str, Scalar], is_finished: Scalar = 0.0) -> KernelCode:
        """Generate a kernel that steps each pendulum until it is finished or diverges.

        `updates` has an expression for each field's value after one step, by name. `is_finished` is
        an expression that is 1 to stop, and otherwise 0. A pendulum has diverged when it turns too
        fast for the time step.
        """
        velocities, step = Variables.of(self._state).velocities, self._step
        diverges = greater(dot(velocities, velocities) * (step * step), MAX_STEP_ANGLE**2)
        status = is_finished * (1.0 - diverges) + int(MemberStatus.DIVERGED) * diverges
        names = [*updates, "status"]
        values = self._expand_sincos([*updates.values(), status])
        inputs = self._inputs(values, [*names, *(column for _, column in self._spec.varied)])
        expanded = dict(zip(names, values, strict=True))
        return KernelCode(self.graph, inputs, self._is_double, updates=expanded)

    def pose_code(self, columns: Sequence[str], in_phase_plane: bool) -> KernelCode:
        """Generate a kernel that outputs the points at which to draw each pendulum.

        The points are each chain's pivot, followed by the lower end of each of its links. If
        `in_phase_plane` is true, there is one point instead: the last link's angle and angular
        velocity. To draw a moment between time steps, the kernel first extrapolates the state by
        the seconds in its uniform "step". `columns` names the fields of a pendulum's record.
        """
        model = self._model_at(Variables.of(self._state).clock)
        rates = derivative(model, self._state)
        # Euler's method is enough here, because its error is far below a pixel.
        state = [x + self._step * rate for x, rate in zip(self._state, rates, strict=True)]
        now = kinematics_of(model, state)
        points = joint_positions(pendulums_of(model.links), *link_positions(model, now))
        if in_phase_plane:
            points = [(reduce_angle(now.angles[-1])[0], now.velocities[-1])]
        offset = _OFF_SCREEN * self.columns["status"]
        results = self._expand_sincos([x + offset for point in points for x in point])
        inputs = self._inputs(results, columns)
        inputs = inputs._replace(columns={name: self.columns[name] for name in columns})
        return KernelCode(self.graph, inputs, self._is_double, results=results)

    def _parameter(self, name: str) -> Scalar:
        """Return the value that stands for a named parameter of the equations in a kernel.

        It is a per-pendulum input if the pendulums differ in that parameter, a plain number if the
        parameter is compiled in, and otherwise a uniform.
        """
        if column := dict(self._spec.varied).get(name):
            return self.columns[column]
        return self._fixed(name) if self._fixed and name != "step" else self._uniforms[name]

    def _changing_names(self) -> list[str]:
        """List the names of the state variables that a time step has to update.

        The drive's phase and the support's variables are left out where nothing can change them.
        """
        structure, names = self._spec.structure, list(self.motion_names)
        if self._parameter("drive.amplitude") != 0 or "drive.amplitude" in structure.ramped:
            names.append("drive.phase")
        if structure.pushed:
            names += ["pivot.x", "track.velocity"]
        if structure.shaken:
            names += [name for name in self._names if name.startswith("shake.")]
        return names

    def _decays_to_zero(self, name: str) -> bool:
        """Return whether the state variable with this name can decay exponentially towards 0."""
        terms = self._spec.structure
        if name in self.motion_names:
            has_drag = "drag" in terms.coefficients
            return any([terms.damping, terms.springs, has_drag, terms.friction, terms.held])
        return name not in PHASES

    def _flush_subnormals(self, name: str) -> dict[str, Scalar]:
        """Return expressions that step a decaying variable, and set it to 0 once it is negligible.

        This avoids subnormal numbers, on which a CPU is 30 times as slow. The expressions are keyed
        by name. An angle gets a second one for its rounding error, and in float64 so does a
        velocity, because a long chaotic transient magnifies even that.
        """
        stepped = self.stepped[name]
        threshold = _NEGLIGIBLE_DOUBLE if self._is_double else _NEGLIGIBLE_SINGLE
        if name not in (self.motion_names if self._is_double else self.angle_names):
            return {name: stepped * greater(absolute(stepped), threshold)}
        old, increment = self._split_increment(name)
        is_kept = greater(absolute(old + increment), threshold)
        # Without the remainder, a slow creep would round away to nothing.
        after = (old + increment) * is_kept
        remainder = precise_subtract(increment, precise_subtract(after, old))
        return {name: after, remainder_of(name): remainder * is_kept}

    def _compensated_phase(self, name: str) -> tuple[Scalar, Scalar]:
        """Return expressions for a phase one time step later, and for its rounding error.

        This is compensated summation: the error is added back in the next step, so the phase does
        not drift. The phase is wrapped to within ±π.
        """
        phase, increment = self._split_increment(name)
        quantum = _DOUBLE_QUANTUM if self._is_double else _SINGLE_QUANTUM
        # Only whole multiples of the quantum are added to the phase, so that the sum is exact.
        added = round_nearest(increment * (1 / quantum)) * quantum
        turns = round_nearest((phase + added) * (1 / math.tau))
        turn = round(math.tau / quantum) * quantum
        return phase + added - turns * turn, increment - added - turns * (math.tau - turn)

    def _split_increment(self, name: str) -> tuple[Scalar, Scalar]:
        """Return expressions for a variable before a time step, and for the amount to add to it.

        That amount is the step's increment, plus what was rounded off in the step before.
        """
        old, increment = split_sum(self.stepped[name], [self.columns[name]])
        return old, self.columns[remainder_of(name)] + increment

    def _expand_sincos(self, values: Sequence[Scalar]) -> list[Scalar]:
        """Return symbolic expressions with their sines and cosines replaced by polynomials."""
        return expand_sincos(self.graph, values, self._angles, self._spec.accuracy)

    def _inputs(self, values: Sequence[Scalar], kept: Collection[str]) -> KernelInputs:
        """Return the inputs that a kernel needs to compute the symbolic `values`.

        The inputs are uniforms, and fields of each pendulum's record. The fields named in `kept`
        are included even if no value depends on them.
        """
        used = {x for symbol in self.graph.topological_order(values) for x in symbol.operands}
        used.update(values, (self.columns[name] for name in kept))
        columns, uniforms = (
            {name: symbol for name, symbol in named.items() if symbol in used}
            for named in (self.columns, self._uniforms)
        )
        return KernelInputs(columns, uniforms, self.earlier_steps)
