"""Compiles an expression graph into a function that is applied to every row of an array."""

import ctypes
from collections.abc import Callable, Sequence

import numpy as np

from glpend.codegen.native import jit
from glpend.codegen.native.ir import IrWriter
from glpend.codegen.python import compile_python
from glpend.codegen.tracer import Graph, Scalar
from glpend.numerics import FloatArray

# It takes the parameters and the rows. The result has the shape (rows, tangents or 1, outputs).
BatchFunction = Callable[[Sequence[float], FloatArray], FloatArray]


def compile_batch(
    graph: Graph,
    parameters: Sequence[Scalar],
    row: Sequence[Scalar],
    outputs: Sequence[Scalar],
    tangents: Sequence[Scalar] = (),
) -> BatchFunction:
    """Compile an expression graph to machine code if that is possible, and otherwise to NumPy.

    If there are `tangents`, each row is evaluated with them set to each unit vector in turn. That
    turns a Jacobian-vector product into the transpose of the Jacobian.
    """
    basis = np.eye(max(len(tangents), 1), len(tangents))
    if not jit.is_available():
        bind = compile_python(graph, parameters, row, tangents, outputs, on_arrays=True)

        def with_numpy(values: Sequence[float], rows: FloatArray) -> FloatArray:
            columns = bind(values)(np.ascontiguousarray(rows.T), *basis.T[:, :, None])
            return np.array([np.broadcast_to(x, (len(basis), len(rows))) for x in columns]).T

        return with_numpy

    ir, (each_row, each_tangent) = IrWriter(), graph.split_invariant(outputs, tangents)
    source = f"""
        {ir.declarations()}
        define i64 @run(ptr %parameters, ptr %rows, ptr %basis, ptr %results, i64 %count) {{
        start:
            br label %test
        test:
            %i = phi i64 [0, %start], [%next_i, %tangent_done]
            %next_i = add i64 %i, 1
            %is_done = icmp eq i64 %i, %count
            br i1 %is_done, label %finish, label %each_row
        each_row:
            %row = getelementptr [{len(row)} x double], ptr %rows, i64 %i
            {ir.loads("%parameters", parameters)}
            {ir.loads("%row", row)}
            {ir.statements(each_row)}
            br label %row_done
        row_done:
            br label %each_tangent
        each_tangent:
            %j = phi i64 [0, %row_done], [%next_j, %tangent_done]
            %tangent = getelementptr [{len(tangents)} x double], ptr %basis, i64 %j
            %result = getelementptr [{len(basis)} x [{len(outputs)} x double]], ptr %results,
                i64 %i, i64 %j
            {ir.loads("%tangent", tangents)}
            {ir.statements(each_tangent)}
            {ir.stores("%result", outputs)}
            br label %tangent_done
        tangent_done:
            %next_j = add i64 %j, 1
            %is_last = icmp eq i64 %next_j, {len(basis)}
            br i1 %is_last, label %test, label %each_tangent
        finish:
            ret i64 0
        }}"""
    run = jit.compile_ir(source, *[ctypes.c_void_p] * 4, ctypes.c_int64)

    def natively(values: Sequence[float], rows: FloatArray) -> FloatArray:
        results = np.empty((len(rows), len(basis), len(outputs)))
        arrays = np.array(values, float), np.ascontiguousarray(rows, float), basis, results
        run(*(array.ctypes.data for array in arrays), len(rows))
        return results

    return natively
