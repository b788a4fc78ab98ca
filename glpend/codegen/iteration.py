"""Compiles a loop that applies an expression graph again and again, such as to take time steps.

Each application turns one row of an array into the next row. It also judges the row that it was
given. If it rejects that row, the loop goes back to the row before, halves that row's last number,
and tries again. That number is meant to be the length of the step.
"""

import ctypes
from collections.abc import Callable, Sequence
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

import numpy as np

from glpend.codegen.native import jit
from glpend.codegen.native.ir import IrWriter
from glpend.codegen.python import compile_python
from glpend.codegen.tracer import Graph, Scalar
from glpend.numerics import FloatArray

# The arguments are the parameters, the first row, the most rows to make, and the shortest step. The
# results are the accepted rows, and whether the loop ended because it could halve no further.
Loop = Callable[[Sequence[float], Sequence[float], int, float], tuple[FloatArray, bool]]


class Verdict(IntEnum):
    """What a loop does with a row: go on from it, end with it, or try again from the row before."""

    ACCEPT, FINISH, REJECT = 0, 1, 2


def verdict(is_valid: Scalar, is_last: Scalar) -> Scalar:
    """Return the symbolic `Verdict` on a row, from two conditions that are each 1 or 0."""
    return int(Verdict.FINISH) * is_last * is_valid + int(Verdict.REJECT) * (1.0 - is_valid)


class Iteration(NamedTuple):
    """The symbolic body of a loop: the next row and a `Verdict`, given the present row."""

    graph: Graph
    parameters: Sequence[Scalar]
    row: Sequence[Scalar]
    next_row: Sequence[Scalar]
    verdict: Scalar


def compile_loop(body: Iteration) -> Loop:
    """Compile a loop to machine code if that is possible, and otherwise to Python."""
    return native_loop(body) if jit.is_available() else python_loop(body)


def python_loop(body: Iteration) -> Loop:
    """Compile a loop to Python. It is the reference, which machine code matches to the last bit."""
    bind = compile_python(body.graph, body.parameters, body.row, [], [*body.next_row, body.verdict])

    def loop(
        parameters: Sequence[float], first: Sequence[float], capacity: int, shortest: float
    ) -> tuple[FloatArray, bool]:
        function, rows = bind(parameters), [list(first)]
        while True:
            try:
                *row, outcome = function(rows[-1])
            except (ArithmeticError, ValueError):  # machine code gives NaN, as for sin(∞)
                outcome = Verdict.REJECT
            if outcome == Verdict.REJECT:
                if len(rows) > 1:
                    rows.pop()
                    if rows[-1][-1] > shortest:
                        rows[-1][-1] *= 0.5
                        continue
                return np.array(rows), True
            if outcome == Verdict.FINISH or len(rows) == capacity:
                return np.array(rows), False
            rows.append(row)

    return loop


def native_loop(body: Iteration) -> Loop:
    """Compile a loop to machine code."""
    ir, width = IrWriter(), len(body.row)
    source = f"""
        {ir.declarations()}
        define i64 @run(ptr noalias %parameters, ptr %rows, i64 %capacity, double %shortest) {{
        start:
            br label %apply
        apply:
            %index = phi i64 [0, %start], [%count, %accept], [%before, %halve]
            %count = add i64 %index, 1
            %before = sub i64 %index, 1
            %row = getelementptr [{width} x double], ptr %rows, i64 %index
            %next = getelementptr double, ptr %row, i64 {width}
            {ir.loads("%parameters", body.parameters)}
            {ir.loads("%row", body.row)}
            {ir.statements(body.graph.topological_order([*body.next_row, body.verdict]))}
            {ir.stores("%next", body.next_row)}
            %verdict = fptosi double {ir.name(body.verdict)} to i64
            switch i64 %verdict, label %reject
                [i64 {Verdict.ACCEPT}, label %accept  i64 {Verdict.FINISH}, label %finish]
        accept:
            %is_full = icmp eq i64 %count, %capacity
            br i1 %is_full, label %finish, label %apply
        finish:
            ret i64 %count
        reject:
            %is_first = icmp eq i64 %index, 0
            br i1 %is_first, label %fail, label %halve
        halve:
            %address = getelementptr double, ptr %row, i64 -1
            %step = load double, ptr %address
            %can_halve = fcmp ogt double %step, %shortest
            %factor = select i1 %can_halve, double 0.5, double 1.0
            %half = fmul double %step, %factor
            store double %half, ptr %address
            br i1 %can_halve, label %apply, label %fail
        fail:
            %kept = phi i64 [1, %reject], [%index, %halve]
            %negated = sub i64 0, %kept
            ret i64 %negated
        }}"""
    run = jit.compile_ir(source, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_double)
    pack = Struct(f"{len(body.parameters)}d").pack

    def loop(
        parameters: Sequence[float], first: Sequence[float], capacity: int, shortest: float
    ) -> tuple[FloatArray, bool]:
        rows = np.empty((capacity + 1, width))
        rows[0] = first
        address = ctypes.addressof(ctypes.c_char.from_buffer(rows.data))  # quicker than rows.ctypes
        count = run(pack(*parameters), address, capacity, shortest)
        return rows[: abs(count)], count < 0

    return loop
