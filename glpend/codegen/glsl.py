"""Generates straight-line GLSL from equations that are recorded as an expression graph.

The generated code is inserted into the shaders `shaders/members.*`, which run it for each pendulum
of an ensemble. It computes in a type named `real`. That type is a float or a double, or a vector
that holds one such number for each of several pendulums.
"""

from collections.abc import Iterable
from typing import NamedTuple

from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.operations import OPERATIONS
from glpend.codegen.tracer import Scalar, Symbol


def glsl_source(code: KernelCode) -> str:
    """Return the GLSL function `void work()`, which runs a kernel for one pendulum."""
    glsl, (columns, constants, earlier_steps) = _GlslWriter(code.is_double), code.inputs
    once, each_step = code.statements
    loads = {x: f"column({n})" for n, x in enumerate(columns.values())}
    loads |= {x: f"real(constants[{n}])" for n, x in enumerate(constants.values())}
    lines = [f"real {glsl.name(symbol)} = {load};" for symbol, load in loads.items()]
    lines += glsl.statements(once)
    if code.results:
        lines += [
            f"real {glsl.name(earlier_steps)} = real(first_step);",
            *glsl.statements(each_step),
            *(f"put({n}, result({glsl.name(value)}));" for n, value in enumerate(code.results)),
        ]
    else:
        status = glsl.name(columns["status"])
        changes = [(glsl.name(columns[x]), glsl.name(new)) for x, new in code.updates.items()]
        lines += [
            f"for (int taken = 0; taken < steps && any_running({status}); taken++) {{",
            f"real {glsl.name(earlier_steps)} = real(first_step + taken);",
            *glsl.statements(each_step),
            *(f"real {x}next = if_running({status}, real({new}), {x});" for x, new in changes),
            *(f"{x} = {x}next;" for x, _ in changes),
            "}",
            *(f"put({n}, {glsl.name(symbol)});" for n, symbol in enumerate(columns.values())),
        ]
    return "\n".join(["void work() {", *lines, "}"])


class _GlslWriter(NamedTuple):
    """A writer of an expression graph's values and operations as GLSL, in floats or in doubles."""

    is_double: bool

    def name(self, value: Scalar) -> str:
        """Return GLSL source for a value: a variable's name if it is symbolic, or a literal."""
        if isinstance(value, Symbol):
            return f"v{value.index}"
        return f"({float(value):.17e}{'LF' * self.is_double})"

    def statements(self, symbols: Iterable[Symbol]) -> Iterable[str]:
        """Yield a GLSL statement that declares and computes each node of an expression graph."""
        for symbol in symbols:
            template = OPERATIONS[symbol.operation].glsl
            assert template, "sines and cosines must be expanded first"
            yield f"real {self.name(symbol)} = {template.format(*map(self.name, symbol.operands))};"
