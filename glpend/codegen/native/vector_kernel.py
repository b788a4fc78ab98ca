"""Compiles an ensemble's kernel for the CPU, with one pendulum in each lane of a vector."""

import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.native import jit
from glpend.codegen.native.ir import IrWriter

# A short kernel keeps the CPU waiting for each result, unless it has other registers to work on.
# A long one has enough independent work, and would only take longer to compile.
_SHORT_KERNEL_OPERATIONS, _SHORT_KERNEL_REGISTERS = 1500, 2


class VectorKernel(NamedTuple):
    """A compiled kernel, which works in place on an array of shape (groups, width, lanes).

    Each group begins with the pendulums' columns. The constants follow, and then any results.
    """

    run: Callable[[int, int, int, int], int]  # takes an address, groups, the first step and steps
    width: int
    lanes: int


@lru_cache(maxsize=16)
def compile_vector_kernel(code: KernelCode) -> VectorKernel:
    """Compile a kernel to machine code that uses the processor's widest vector instructions."""
    registers = _SHORT_KERNEL_REGISTERS if code.operations < _SHORT_KERNEL_OPERATIONS else 1
    lanes = registers * jit.vector_bytes() // (8 if code.is_double else 4)
    ir, (columns, constants, earlier_steps) = IrWriter(code.is_double, lanes), code.inputs
    inputs, (once, each_step) = [*columns.values(), *constants.values()], code.statements
    width, bits = len(inputs) + len(code.results), 8 * jit.vector_bytes()
    changes = {columns[name]: ir.name(new) for name, new in code.updates.items()}
    status = ir.name(columns["status"] if changes else 0.0)
    # The values that change stay in memory between steps, where a stopped pendulum's are kept.
    # A store that was not volatile would become a masked one, which is slow on AMD's processors.
    changing = [x if x in changes else None for x in inputs]
    stores = (
        f"%new{n} = select <{lanes} x i1> %is_running, {ir.type} {changes[x]},"
        f" {ir.type} {ir.name(x)}\n"
        f"store volatile {ir.type} %new{n}, ptr {ir.name(x)}.address, align 4"
        for n, x in enumerate(changes)
    )
    source = f"""
        {ir.declarations()}
        define i64 @run(ptr %groups, i64 %count, i64 %first_step, i64 %steps)
                "prefer-vector-width"="{bits}" "min-legal-vector-width"="{bits}" {{
        start:
            %last_step = add i64 %first_step, %steps
            br label %each_group
        each_group:
            %i = phi i64 [0, %start], [%next_i, %group_done]
            %group = getelementptr [{width} x {ir.type}], ptr %groups, i64 %i
            %results = getelementptr {ir.type}, ptr %group, i64 {len(inputs)}
            {ir.loads("%group", [None if x in changes else x for x in inputs])}
            {ir.statements(once)}
            br label %ready
        ready:
            br label %each_step
        each_step:
            %step = phi i64 [%first_step, %ready], [%next_step, %step_done]
            %number = sitofp i64 %step to {ir.real}
            %lane = insertelement {ir.type} poison, {ir.real} %number, i64 0
            {ir.name(earlier_steps)} = shufflevector {ir.type} %lane, {ir.type} poison,
                <{lanes} x i32> zeroinitializer
            {ir.loads("%group", changing)}
            {ir.statements(each_step)}
            {ir.stores("%results", code.results)}
            %is_running = fcmp oeq {ir.type} {status}, zeroinitializer
            {" ".join(stores)}
            %running = bitcast <{lanes} x i1> %is_running to i{lanes}
            %none_runs = icmp eq i{lanes} %running, 0
            br i1 %none_runs, label %group_done, label %step_done
        step_done:
            %next_step = add i64 %step, 1
            %is_last = icmp eq i64 %next_step, %last_step
            br i1 %is_last, label %group_done, label %each_step
        group_done:
            %next_i = add i64 %i, 1
            %is_done = icmp eq i64 %next_i, %count
            br i1 %is_done, label %finish, label %each_group
        finish:
            ret i64 0
        }}"""
    return VectorKernel(
        jit.compile_ir(source, ctypes.c_void_p, *[ctypes.c_int64] * 3), width, lanes
    )
