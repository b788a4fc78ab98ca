"""Generates and compiles straight-line Python from equations recorded as an expression graph."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from glpend.codegen.operations import OPERATIONS
from glpend.codegen.statements import expression, listed, name, statements
from glpend.codegen.tracer import Graph, Scalar

# A binder takes the parameters' values, and returns the compiled function with those values fixed.
Binder = Callable[[Sequence[float]], Callable[..., tuple[float, ...]]]


def compile_python(
    graph: Graph,
    parameters: Sequence[Scalar],
    state: Sequence[Scalar],
    extras: Sequence[Scalar],
    outputs: Sequence[Scalar],
    on_arrays: bool = False,
) -> Binder:
    """Compile an expression graph into a Python function that works on floats or NumPy arrays.

    Return a function `bind`, such that `bind(parameters)(state, *extras)` gives the graph's
    outputs. Values that depend only on the parameters are computed once, when `bind` is called.
    """
    once, each_call = graph.split_invariant(outputs, [*state, *extras])
    local = [*state, *extras, *each_call]
    assignments, results = statements(each_call, outputs, "python")
    body = [f"[{listed(map(name, state))}] = state", *assignments, f"return ({listed(results)})"]
    lines = [
        "def bind(parameters):",
        f"    [{listed(map(name, parameters))}] = parameters",
        *(f"    {name(x)} = {expression(x, {}, 'python')}" for x in once),
        f"    def function(state, {listed(map(name, extras))}):",
        *(f"        {line}" for line in [_declaration(body, local), *body]),
        "    return function",
    ]
    # The source holds only generated names and the equations' own constants, never user text.
    namespace: dict[str, Any] = {
        key: x.array_value if on_arrays else x.value for key, x in OPERATIONS.items()
    }
    exec(compile("\n".join(lines), "<traced equations>", "exec"), namespace)
    bind: Binder = namespace["bind"]
    return bind


def _declaration(body: Sequence[str], local: Iterable[Scalar]) -> str:
    """Return a do-nothing line of Python that speeds up the generated function that it begins.

    CPython numbers local variables in order of appearance, and is slower to reach those past 255.
    The line mentions the most used variables first, so that they get the low numbers.
    """
    own = set(map(name, local))
    counts = Counter(x for x in re.findall(r"v\d+", " ".join(body)) if x in own)
    # Without this line, the equations of a pendulum of 32 links take 40% longer.
    return f"if False: del {listed(x for x, _ in counts.most_common())}"
