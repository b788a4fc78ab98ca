"""Generates straight-line JavaScript from equations that are recorded as an expression graph."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count, product
from string import ascii_letters, ascii_uppercase

from glpend.codegen.statements import listed, name, statements
from glpend.codegen.tracer import Graph, Scalar

_VARIABLE = re.compile(r"\bv\d+")


def javascript_source(
    graph: Graph, parameters: Sequence[Scalar], inputs: Sequence[Scalar], outputs: Sequence[Scalar]
) -> str:
    """Return a JavaScript expression for a function `bind` that evaluates an expression graph.

    `bind(parameters)(x, y)` reads the inputs from the array x, and writes the outputs to the array
    y. Values that depend only on the parameters are computed once, when `bind` is called.
    """
    once, each_call = graph.split_invariant(outputs, inputs)
    needed = {*outputs, *(operand for symbol in each_call for operand in symbol.operands)}
    constants = [symbol for symbol in once if symbol in needed]
    setup, values = statements(once, constants, "javascript")
    body, results = statements(each_call, outputs, "javascript")
    loads = [f"{name(symbol)} = x[{n}]" for n, symbol in enumerate(inputs) if symbol in needed]
    stores = [f"y[{n}] = {result}" for n, result in enumerate(results)]
    constant_names, arguments = listed(map(name, constants)), listed(map(name, parameters))
    return _minified(
        f"([{arguments}]) => {{{_block(setup)}"
        f"return(([{constant_names}]) => (x, y) => {{{_block(loads + body)}{';'.join(stores)}}})"
        f"([{listed(values)}])}}"
    )


def _block(assignments: Sequence[str]) -> str:
    """Return one statement that declares some variables and makes their assignments in order."""
    return f"var\n{', '.join(assignments)};" if assignments else ""  # var may declare a name again


def _minified(source: str) -> str:
    """Remove needless spaces, and give the shortest names to the most used variables."""
    # No keyword starts with a capital, and the longer names have digits.
    pairs = map("".join, product(ascii_uppercase, ascii_letters))
    names = chain(ascii_uppercase, pairs, map("${}".format, count()))
    used = (variable for variable, _ in Counter(_VARIABLE.findall(source)).most_common())
    short = dict(zip(used, names, strict=False))
    return re.sub(r"(?<!-) | (?!-)", "", _VARIABLE.sub(lambda match: short[match[0]], source))
