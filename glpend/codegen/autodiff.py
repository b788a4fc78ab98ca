"""Forward-mode automatic differentiation of expression graphs: derivatives and Taylor series."""

from collections.abc import Mapping, Sequence

from glpend.codegen.operations import OPERATIONS, Series
from glpend.codegen.tracer import Graph, Scalar, total


def jvp(
    graph: Graph, outputs: Sequence[Scalar], input_tangents: Mapping[Scalar, Scalar]
) -> list[Scalar]:
    """Return the differential of each output of an expression graph (a Jacobian-vector product).

    `input_tangents` gives the inputs' differentials, and those that it leaves out are 0.
    """
    tangents = dict(input_tangents)
    for symbol in graph.topological_order(outputs):
        if any(operand in tangents for operand in symbol.operands):
            given = [tangents.get(operand, 0.0) for operand in symbol.operands]
            rule = OPERATIONS[symbol.operation].derivative
            tangents[symbol] = rule(symbol, symbol.operands, given)
    return [tangents.get(output, 0.0) for output in outputs]


def taylor_expand(
    graph: Graph, outputs: Sequence[Scalar], small: Mapping[Scalar, Scalar], order: int = 2
) -> list[Scalar]:
    """Return the Taylor polynomial, of order 1 or 2, of each output of an expression graph.

    The keys of `small` are the input variables to expand in, about 0. Each key maps to the value,
    possibly symbolic, that is substituted for that variable in the polynomials.
    """
    series = {symbol: Series(0.0, value) for symbol, value in small.items()}
    for symbol in graph.topological_order(outputs):
        if any(operand in series for operand in symbol.operands):
            operation = OPERATIONS[symbol.operation]
            operands = [series.get(x, Series(x)) for x in symbol.operands]
            if operation.series:
                series[symbol] = operation.series(*operands)
            else:  # with no curvature, the derivative carries each order by itself
                x, *orders = zip(*operands, strict=True)
                y = operation(*x)
                series[symbol] = Series(y, *(operation.derivative(y, x, d) for d in orders))
    return [total(series.get(x, Series(x))[: order + 1]) for x in outputs]
