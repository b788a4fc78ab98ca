"""The equations, traced once for each number of links and bound to a scene's values."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from glpend.physics.energy import energy, link_ends
from glpend.physics.model import Model, drive_torque, number_at, slope, state_paths
from glpend.physics.python_code import Function, compile_python
from glpend.physics.rk4 import rk4_step
from glpend.physics.tracer import Graph, Scalar, wrap
from glpend.scene.schema import Settings

State = tuple[float, ...]


class Engine(NamedTuple):
    """Fast functions of a state, for fixed settings and a fixed step."""

    step: Function  # the state one step on
    partial_step: Function  # the same for any step, which follows the state in the argument
    link_ends: Function  # x1, y1, x2, y2, …
    measure: Function  # energy, drive torque


def advanced(model: Model, state: Sequence[Scalar], step: Scalar) -> list[Scalar]:
    *motion, phase = rk4_step(partial(slope, model), state, step)
    return [*motion, wrap(phase)]  # a phase left to grow would lose its precision


def bind_engine(settings: Settings, step: float) -> Engine:
    paths, binders = _trace(len(settings.links))
    parameters = [step, *(number_at(settings, path) for path in paths)]
    return Engine(*(bind(parameters) for bind in binders))


@cache
def _trace(link_count: int) -> tuple[list[str], list[Callable[[Sequence[float]], Function]]]:
    graph = Graph()
    constants: dict[str, Scalar] = {}
    model = Model.build(link_count, lambda path: constants.setdefault(path, graph.input()))
    state = [graph.input() for _ in state_paths(link_count)]
    step, any_step = graph.input(), graph.input()
    compiled = partial(compile_python, graph, [step, *constants.values()])
    return list(constants), [
        compiled(state, advanced(model, state, step)),
        compiled([*state, any_step], advanced(model, state, any_step)),
        compiled(state, [part for end in link_ends(model, state) for part in end]),
        compiled(state, [energy(model, state), drive_torque(model, state)]),
    ]
