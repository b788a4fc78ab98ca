"""Turns a trace into straight-line Python."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from glpend.physics.tracer import Graph, Scalar, Symbol

_TEMPLATES = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "negate": "-{}",
    "sin": "sin({})",
    "cos": "cos({})",
    "wrap": f"{{}} % {math.tau!r}",
}

Function = Callable[[Sequence[float]], tuple[float, ...]]


def compile_python(
    graph: Graph,
    parameters: Sequence[Scalar],
    variables: Sequence[Scalar],
    outputs: Sequence[Scalar],
) -> Callable[[Sequence[float]], Function]:
    """Return `bind`, such that `bind(parameters)(variables)` gives the outputs.

    Whatever depends only on the parameters is computed once, in `bind`.
    """
    varying = set(variables)
    once, each_call = [], []
    for symbol in graph.needed_for(outputs):
        expression = _TEMPLATES[symbol.operation].format(*map(_name, symbol.operands))
        if varying.isdisjoint(symbol.operands):
            once.append(f"    {_name(symbol)} = {expression}")
        else:
            varying.add(symbol)
            each_call.append(f"        {_name(symbol)} = {expression}")
    lines = [
        "def bind(parameters):",
        f"    {_names(parameters)} = parameters",
        *once,
        "    def function(variables):",
        f"        {_names(variables)} = variables",
        *each_call,
        f"        return {_names(outputs)}",
        "    return function",
    ]
    # The source holds only generated names and the equations' own constants, never user text.
    namespace: dict[str, Any] = {"sin": math.sin, "cos": math.cos}
    exec(compile("\n".join(lines), "<traced equations>", "exec"), namespace)
    bind: Callable[[Sequence[float]], Function] = namespace["bind"]
    return bind


def _name(value: Scalar) -> str:
    return f"v{value.index}" if isinstance(value, Symbol) else repr(float(value))


def _names(values: Sequence[Scalar]) -> str:
    return "(" + "".join(f"{_name(value)}, " for value in values) + ")"
