"""Divides an RK4 step where an estimate of its error is too large, as when a light bob whips round.

A part whose error is too large is taken again as two halves. Each whole step starts undivided, so
how it is divided depends only on the state at its start. The error of a part is known once the next
part has found its first stage, so each row of the loop carries the last stage of the part before.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from glpend.codegen.iteration import verdict
from glpend.codegen.operations import absolute, clamp, greater, round_nearest
from glpend.codegen.tracer import Scalar, dot
from glpend.physics.rk4 import Step, is_accurate
from glpend.physics.state import link_count_of, state_layout

# Once a step must be divided, its parts meet a tolerance that is this much tighter. Such steps are
# rare, but they cause most of a run's error.
_DIVIDED_TOLERANCE = 0.01


class StepControl(NamedTuple):
    """The parameters of a loop that takes time steps, as numbers or as symbols."""

    step: Any  # s
    steps: Any  # the number to take
    tolerance: Any  # for an angle in rad, and for an angular velocity ω as a fraction of 1 + |ω|
    max_angle: Any  # rad, by which the links may turn in one part
    longest_part: Any  # as a fraction of the step: 1, 1/2, 1/4…


class Division(NamedTuple):
    """How far a loop has come, in units of its time step. These numbers end each of its rows."""

    position: Any  # since the loop began; it is a whole number between two steps
    last_part: Any  # the length of the part that led here, or 0 at the start
    part: Any  # the length of the next part


def divided_step(
    control: StepControl,
    state: Sequence[Scalar],
    last_k4: Sequence[Scalar],
    now: Division,
    step: Step,
) -> tuple[list[Scalar], Scalar]:
    """Return the next row of a loop that takes time steps, and a `Verdict` on the present row.

    A row holds `state`, `last_k4` and `now`. `last_k4` has the rates of the angles and velocities
    at the last stage of the part before. `step` is the result of taking the next part.
    """
    layout = state_layout(link_count_of(state))
    velocities, seconds = state[layout.velocities], control.step * now.last_part
    was_divided = greater(control.longest_part, now.last_part)
    tolerance = control.tolerance * (1.0 - was_divided * (1.0 - _DIVIDED_TOLERANCE))
    tolerances = [tolerance] * len(velocities)
    tolerances += [tolerance * (1.0 + absolute(omega)) for omega in velocities]
    is_valid = is_accurate(last_k4, step.k1[layout.motion], seconds, tolerances)
    square_turn = dot(velocities, velocities) * (seconds * seconds)
    is_valid *= 1.0 - greater(square_turn, control.max_angle * control.max_angle)
    is_last = 1.0 - greater(control.steps, now.position)

    # After the second of two halves the parts double again, and after a whole step they start anew.
    position = now.position + now.part
    longer = now.part * (1.0 + _is_whole(position / (2.0 * now.part))) + _is_whole(position)
    following = Division(position, now.part, clamp(longer, 0.0, control.longest_part))
    return [*step.state, *step.k4[layout.motion], *following], verdict(is_valid, is_last)


def _is_whole(x: Scalar) -> Scalar:
    return 1.0 - greater(absolute(x - round_nearest(x)), 0.0)
