"""Writes an expression graph as a list of assignments, for generated Python and JavaScript."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from glpend.codegen.operations import OPERATIONS
from glpend.codegen.tracer import Scalar, Symbol

_MAX_NESTING = 30  # levels of brackets in one expression, since Python's parser has a limit

Language = Literal["python", "javascript"]


def statements(
    symbols: Sequence[Symbol], outputs: Sequence[Scalar], language: Language
) -> tuple[list[str], list[str]]:
    """Return the assignments that evaluate some operations, and an expression for each output.

    For speed, they use few variables: a value that is used once is written inline, and a variable
    is reused once its value is no longer needed.
    """
    # With few variables and few live floats, the cost stays proportional to the number of links.
    uses = Counter([*outputs, *(operand for symbol in symbols for operand in symbol.operands)])
    text: dict[Scalar, str] = {}
    depth: Counter[Scalar] = Counter()
    reads: dict[Scalar, list[Scalar]] = {}  # the named values that each symbol's text refers to
    free_names: list[str] = []
    lines = []
    for symbol in symbols:
        operands = symbol.operands
        source = expression(symbol, text, language)
        named = [value for operand in operands for value in reads.get(operand, ())]
        nesting = 1 + max(depth[operand] for operand in operands)
        if uses[symbol] == 1 and nesting < _MAX_NESTING:
            text[symbol], depth[symbol], reads[symbol] = source, nesting, named
            continue
        for value in named:
            uses[value] -= 1
            if not uses[value]:
                free_names.append(text[value])
        text[symbol], reads[symbol] = free_names.pop() if free_names else name(symbol), [symbol]
        lines.append(f"{text[symbol]} = {source}")
    return lines, [text.get(value, name(value)) for value in outputs]


def expression(symbol: Symbol, text: dict[Scalar, str], language: Language) -> str:
    """Return an expression, such as "(v1 + v2)", for one operation of an expression graph.

    `text` maps operands to source code that was already generated for them. Any other operand is
    written as a variable's name or a literal.
    """
    template: str = getattr(OPERATIONS[symbol.operation], language)
    return template.format(*(text.get(x, name(x)) for x in symbol.operands))


def name(value: Scalar) -> str:
    """Return source for a value: a variable's name if it is symbolic, or else a literal."""
    return f"v{value.index}" if isinstance(value, Symbol) else repr(float(value))


def listed(items: Iterable[str]) -> str:
    """Join strings with a comma after each, so that even a single item makes a Python tuple."""
    return "".join(f"{item}, " for item in items)
