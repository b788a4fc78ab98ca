"""Finds the time within a step at which a function of the state passes through zero."""

from collections.abc import Callable
from typing import Any

from glpend.numerics import find_root
from glpend.physics.engine import Engine
from glpend.physics.state import State
from glpend.run.stepping_loop import Batch

_ITERATIONS = 3  # each gains about two digits, because a step is short compared with the motion


def locate_in_batch(
    engine: Engine, batch: Batch, part: int, function: Callable[[State], float]
) -> tuple[float, State]:
    """Find when `function(state)` passes through 0 within one part of a batch of time steps.

    Return the seconds since the start of the batch, and the state then.
    """
    before, after = map(tuple, batch.parts[part : part + 2].tolist())
    start, end = (batch.positions[part : part + 2] * batch.step).tolist()
    delay, state = locate_zero(engine.advance, before, end - start, function, function(after))
    return start + delay, state


def locate_zero(
    advance: Callable[[State, float], State],
    state: State,
    step: Any,
    function: Callable[[State], float],
    value_after: Any,
) -> tuple[float, State]:
    """Find when `function(state)` passes through 0 within one time step that starts at `state`.

    Return the seconds into the step, and the state then. `value_after` is the function's value at
    the step's end, and its sign must be opposite to that at the start. The search takes trial steps
    of shorter lengths, so it does not disturb the run. It also works on arrays of states.
    """
    values = function(state), value_after
    time = find_root(lambda time: function(advance(state, time)), (0.0, step), values, _ITERATIONS)
    return time, advance(state, time)
