"""Integrates a damped pendulum and its derivatives by each parameter, for fitting to data.

    θ″ = −gravity sin θ − linear θ′ − quadratic |θ′| θ′ − dry sign θ′

This is the simulator's own equation of motion, for 1 kg on a rod of 1 m. A fit needs the motion to
depend smoothly on the parameters, but dry friction jumps when the swing reverses. So an integration
step ends at each reversal, and friction is constant within a step.
"""

import math
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import PPoly
from scipy.linalg.lapack import dtbtrs

from glpend.codegen.autodiff import jvp
from glpend.codegen.batch import BatchFunction, compile_batch
from glpend.codegen.iteration import Iteration, Loop, compile_loop, verdict
from glpend.codegen.operations import absolute, greater
from glpend.codegen.python import Binder, compile_python
from glpend.codegen.tracer import Graph, Scalar
from glpend.numerics import FloatArray
from glpend.physics.dynamics import dynamics
from glpend.physics.kinematics import Kinematics
from glpend.physics.model import LinkModel, Model
from glpend.physics.rk4 import rk4_step
from glpend.physics.state import State
from glpend.physics.step_size import MAX_STEP_ANGLE
from glpend.run.zero_crossing import locate_zero

LOSSES = ("linear", "quadratic", "dry")  # the fields of SwingParameters that are kinds of damping
_MAX_PIECE_STEPS = 256  # taken at a time; half an oscillation usually has fewer
_MIN_STEP_FRACTION = 1e-6  # a shorter part of a step would only add rounding errors


class SwingParameters(NamedTuple):
    """The initial state of a free pendulum, and the four constants of its equation of motion."""

    angle: float  # rad, at time 0
    velocity: float  # rad/s, at time 0
    gravity: float  # 1/s²: the square of the small-angle angular frequency
    linear: float  # 1/s
    quadratic: float  # 1/rad
    dry: float  # rad/s²

    def in_direction(self, direction: float) -> "SwingParameters":
        """Return the parameters for time that runs forward (1) or backward (−1)."""
        velocity, *losses = (direction * value for value in (self.velocity, *self[3:]))
        return SwingParameters(self.angle, velocity, self.gravity, *losses)


class SwingSolution:
    """The motion of a free pendulum, integrated by RK4 and interpolated between the steps.

    It runs from time 0 to at least `duration` in s, unless the bob stops or goes over the top.
    """

    def __init__(self, swing: SwingParameters, duration: float, step: float) -> None:
        self._swing = swing
        nodes, self._ends_early = _integrate(swing, duration, step)
        self._times, self._angles, self._velocities, self._signs = nodes.T
        self.end = float(self._times[-1])  # after this time, the angle is held constant
        # Ending early is valid if the bob came to rest, but not if it went over the top.
        self.is_valid = not self._ends_early or self._velocities[-1] == 0
        self.angle = self._spline(self._angles, self._velocities)  # angle(t, 1) is the velocity

    def state(self, time: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the angles in rad and the angular velocities in rad/s at these times in s."""
        return self.angle(time), self.angle(time, 1)

    def amplitude(self, time: FloatArray) -> FloatArray:
        """Return the pendulum's amplitude in rad at each time in s, computed from its energy."""
        angle, velocity = self.state(time)
        height = np.sin(angle / 2) ** 2 + velocity**2 / (4 * self._swing.gravity)
        return np.asarray(2 * np.arcsin(np.sqrt(np.minimum(height, 1 - 1e-9))))

    def restarted_at(self, time: float) -> SwingParameters:
        """Return the pendulum's parameters with its state at `time` in s as the initial state."""
        angle, velocity = (float(self.angle(time, order)) for order in (0, 1))
        return self._swing._replace(angle=angle, velocity=velocity)

    def sensitivity(self) -> PPoly:
        """Return the angle's derivatives by the six `SwingParameters`, as a spline in time."""
        count, size = len(self._times) - 1, len(SwingParameters._fields)
        before = (self._angles[:-1], self._velocities[:-1], np.diff(self._times), self._signs[:-1])
        rows = _compiled_step()[2](self._swing[2:], np.column_stack(before))
        jacobians = rows.T.reshape(size, 2, count)

        # A change in velocity moves a turning point in time, and with it friction's reversal.
        torque = -self._swing.gravity * np.sin(self._angles[1:])
        old, new = (torque - self._swing.dry * s for s in (self._signs[:-1], self._signs[1:]))
        jacobians[:, 1] *= np.divide(new, old, out=np.ones(count), where=old != 0)

        # Each step's sensitivities follow from the last's, which makes a triangular, banded system.
        bands, forcing = np.zeros((4, 2 * count + 2)), np.zeros((2 * count + 2, size))
        bands[2:4, 0:-2:2], bands[1:3, 1:-2:2] = -jacobians[0], -jacobians[1]
        forcing[:2, :2], forcing[2:, 2:] = np.eye(2), jacobians[2:].T.reshape(2 * count, size - 2)
        solved = dtbtrs(bands, forcing, "L", diag="U")[0]
        return self._spline(solved[0::2], solved[1::2])

    def _spline(self, values: FloatArray, slopes: FloatArray) -> PPoly:
        """Return the cubic Hermite spline through the RK4 steps, without SciPy's slow checks."""
        times = self._times
        if self._ends_early:  # a last, constant piece holds the values for all later times
            times, values = np.append(times, self.end + 1), np.concatenate([values, values[-1:]])
            slopes = np.concatenate([slopes[:-1], 0 * slopes[-1:], 0 * slopes[-1:]])
        steps = np.diff(times).reshape(-1, *[1] * (values.ndim - 1))
        excess = np.diff(values, axis=0) / steps - slopes[:-1]
        curvature = (np.diff(slopes, axis=0) - 2 * excess) / steps
        cubics = [curvature / steps, excess / steps - curvature, slopes[:-1], values[:-1]]
        return PPoly.construct_fast(np.array(cubics, order="C"), np.ascontiguousarray(times))


def _integrate(swing: SwingParameters, duration: float, step: float) -> tuple[FloatArray, bool]:
    """Integrate a free pendulum by RK4, ending a step at each turning point of the swing.

    Return a row for each state, and a flag. A row has the time, the angle, the velocity, and the
    velocity's sign during the next step. The flag is true if the bob stopped or went over the top
    before `duration`.
    """
    # NumPy's scalars would make the search for each turning point several times slower.
    swing = SwingParameters(*map(float, swing))
    time, duration, step = 0.0, float(duration), float(step)
    bind, loop, _ = _compiled_step()
    state: State = swing[:2]
    sign = math.copysign(1.0, swing.velocity or -math.sin(swing.angle))
    # Each piece has the states before its steps, and the time and sign at which they start.
    pieces: list[tuple[float, float, FloatArray]] = []
    ends_early = False
    while time <= duration and not ends_early:
        steps = min(int((duration - time) / step) + 1, _MAX_PIECE_STEPS)
        rows, ends_early = loop((*swing[2:], sign), (*state, step), steps + 1, step)
        after: State = tuple(rows[-1, :2].tolist())
        has_turned, is_over_top = len(rows) > 1 and after[1] * sign <= 0, abs(after[0]) >= math.pi
        # A last step that went past a turning point or over the top is not kept.
        kept = max(len(rows) - 1 - (has_turned or is_over_top), 0)
        state, start, time = tuple(rows[kept, :2].tolist()), time, time + kept * step
        ends_early = ends_early or is_over_top
        if ends_early or not has_turned:
            pieces.append((start, sign, rows[:kept]))
            continue
        part, after = locate_zero(bind((*swing[2:], sign)), state, step, itemgetter(1), after[1])
        if part >= _MIN_STEP_FRACTION * step:
            kept, time = kept + 1, time + part
        pieces.append((start, sign, rows[:kept]))
        state, torque, sign = (after[0], 0.0), -swing.gravity * math.sin(after[0]), -sign
        ends_early = abs(torque) <= max(swing.dry, 0.0) or torque * sign < 0  # it cannot swing back
    starts, signs, states = zip(*pieces, (time, sign, np.array([[*state, step]])), strict=True)
    counts = list(map(len, states))
    places = np.arange(sum(counts)) - np.repeat(np.cumsum(counts) - counts, counts)
    times = np.repeat(starts, counts) + places * step
    nodes = np.column_stack([times, np.concatenate(states)[:, :2], np.repeat(signs, counts)])
    return nodes, ends_early


@cache
def _compiled_step() -> tuple[Binder, Loop, BatchFunction]:
    """Compile a damped pendulum's RK4 step, a loop of such steps, and the step's Jacobian.

    The parameters of the first two are gravity, three damping coefficients and the velocity's sign.
    The loop's rows are (angle, velocity, step), and it ends once the bob turns back or goes over
    the top. The Jacobian's rows end with the sign, and it differentiates the new angle and velocity
    by the old ones and by the four constants.
    """
    graph = Graph()
    inputs: list[Any] = [graph.input() for _ in SwingParameters._fields]
    swing, sign, step = SwingParameters(*inputs), graph.input(), graph.input()
    model = Model((LinkModel(1.0, 1.0, 1.0, 0.0, 0.0),), swing[2], (), *swing[3:5])

    def derivative(state: Sequence[Scalar]) -> list[Scalar]:
        motion = Kinematics(state[:1], state[1:], drive_torque=-sign * swing.dry)
        return [state[1], *dynamics(model, motion).accelerations]

    after = rk4_step(derivative, swing[:2], step).state
    jacobians = [x for field in inputs for x in jvp(graph, after, {field: 1.0})]
    # The first row may be at rest, since it is often a turning point.
    goes_on = (1.0 - greater(0.0, swing.velocity * sign)) * greater(math.pi, absolute(swing.angle))
    is_valid = greater(MAX_STEP_ANGLE, absolute(swing.velocity) * step)
    parameters, row = [*inputs[2:], sign], [*inputs[:2], step]
    return (
        compile_python(graph, parameters, swing[:2], [step], after),
        compile_loop(
            Iteration(graph, parameters, row, [*after, step], verdict(is_valid, 1.0 - goes_on))
        ),
        compile_batch(graph, swing[2:], [*row, sign], jacobians),
    )
