"""Writes an expression graph's operations as LLVM IR, on single numbers or on vectors of them."""

import re
import struct
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from glpend.codegen.operations import OPERATIONS
from glpend.codegen.tracer import Scalar, Symbol
from glpend.platforms import SINCOS_MATCHES

_BLOCK_OPERATIONS = 200  # LLVM's time to compile a basic block grows faster than its length


class IrWriter(NamedTuple):
    """A writer of LLVM IR for numbers of one type.

    With one lane, the code rounds exactly as generated Python does. With more, it works on vectors,
    and may fuse a multiplication with an addition.
    """

    is_double: bool = True
    lanes: int = 1

    @property
    def real(self) -> str:
        """The IR type of one number."""
        return "double" if self.is_double else "float"

    @property
    def type(self) -> str:
        """The IR type of a value: one number, or a vector with a number in each lane."""
        return self.real if self.lanes == 1 else f"<{self.lanes} x {self.real}>"

    def name(self, value: Scalar) -> str:
        """Return IR for a value: a register's name if it is symbolic, or else a constant."""
        if isinstance(value, Symbol):
            return f"%v{value.index}"
        with np.errstate(over="ignore"):
            exact = value if self.is_double else float(np.float32(value))
        bits = f"0x{struct.pack('>d', exact).hex()}"
        return bits if self.lanes == 1 else f"splat ({self.real} {bits})"

    def statements(self, symbols: Iterable[Symbol]) -> str:
        """Return the instructions that compute some nodes of an expression graph, in order."""
        lines = []
        for count, symbol in enumerate(symbols, 1):
            operands = map(self.name, symbol.operands)
            lines.append(_template(self, symbol.operation).format(*operands, y=self.name(symbol)))
            if count % _BLOCK_OPERATIONS == 0:
                lines.append(f"br label %block{symbol.index}\nblock{symbol.index}:")
        return "\n".join(lines)

    def loads(self, pointer: str, symbols: Sequence[Scalar | None]) -> str:
        """Return instructions that read `symbols` from the array `pointer`. None skips a place."""
        return "\n".join(
            f"{x}.address = getelementptr {self.type}, ptr {pointer}, i64 {index}\n"
            f"{x} = load {self.type}, ptr {x}.address, align 4"
            for index, symbol in enumerate(symbols)
            if symbol is not None and (x := self.name(symbol))
        )

    def stores(self, pointer: str, values: Sequence[Scalar]) -> str:
        """Return instructions that write `values` to the array that `pointer` names."""
        return "\n".join(
            f"{pointer}.out{index} = getelementptr {self.type}, ptr {pointer}, i64 {index}\n"
            f"store {self.type} {self.name(value)}, ptr {pointer}.out{index}, align 4"
            for index, value in enumerate(values)
        )

    def declarations(self) -> str:
        """Return the declarations of the functions that the operations call."""
        kind = self.type
        lines = [f"declare {kind} @llvm.{x}({kind})" for x in ("sqrt", "fabs", "rint")]
        # These are the C library's, which Python calls too. LLVM joins each pair into one call of
        # sincos, unless told not to.
        effects = "memory(none) willreturn" if SINCOS_MATCHES else "nobuiltin"
        lines += [f"declare double @{x}(double) nounwind {effects}" for x in ("sin", "cos")]
        return "\n".join(lines)


@cache
def _template(writer: IrWriter, operation: str) -> str:
    """Return the IR for an operation, with {0}, {1}… for operands and {y} for the result."""
    *earlier, last = OPERATIONS[operation].llvm.split("; ")
    lines = [f"${letter} = {line}" for letter, line in zip("abc", earlier, strict=False)]
    text = "\n".join([*lines, f"{{y}} = {last}"]).replace("$", "{y}.")
    if writer.lanes > 1:
        text = re.sub("fadd|fsub|fmul", r"\g<0> contract", text)
    boolean = "i1" if writer.lanes == 1 else f"<{writer.lanes} x i1>"
    return text.replace("T", writer.type).replace("B", boolean)
