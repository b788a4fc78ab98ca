"""Compiles a kernel for an OpenGL device or the CPU, and runs it in short jobs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from glpend.codegen.kernel_code import KernelCode
from glpend.errors import Error
from glpend.gpu.backends import backend_for, buffer_bytes, layout_of, result_bytes
from glpend.gpu.cpu_backend import HostBuffer
from glpend.gpu.devices import Context, has_doubles
from glpend.physics.parameters import Parameters

Buffer = moderngl.Buffer | HostBuffer
Rows = NDArray[Any]  # a structured array in a kernel's own layout, with a row for each member

# llvmpipe silently ends loops at 65,535 iterations, and drivers reset if a job takes a few seconds.
_MAX_JOB_STEPS = 2048
_JOB_SECONDS = 0.025
_MIN_JOB_OPERATIONS, _MAX_JOB_OPERATIONS = 2**26, 2**38
_MIN_MEMBERS = 1024  # with fewer in a job, most of the device would be idle


def new_buffer(context: Context, size: int) -> Buffer:
    """Allocate at least `size` bytes on a device, for a kernel to read or write."""
    return HostBuffer(size) if context is None else new_gl_buffer(context, size)


def new_gl_buffer(context: moderngl.Context, size: int) -> moderngl.Buffer:
    """Allocate an OpenGL buffer of at least `size` bytes."""
    buffer = context.buffer(reserve=buffer_bytes(size), dynamic=True)
    if context.error == "GL_OUT_OF_MEMORY":  # unchecked, this would give results of 0
        raise Error("the device has run out of memory. Use fewer pendulums, or single precision.")
    return buffer


def read_rows(buffer: Buffer, layout: np.dtype[Any], count: int) -> Rows:
    """Copy the first `count` rows of a buffer into a new array."""
    rows = np.empty(count, layout)
    buffer.read_into(rows.view(np.uint8), size=rows.nbytes)
    return rows


class Kernels(dict[KernelCode, "Kernel"]):
    """A cache of one device's kernels, which compiles each when first looked up."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __missing__(self, code: KernelCode) -> "Kernel":
        return self.setdefault(code, Kernel(self.context, code))

    def close(self) -> None:
        """Free the compiled kernels in this cache, whose OpenGL context must be current."""
        for kernel in self.values():
            kernel.release()


class Kernel:
    """A compiled program that does the same work for each pendulum of an ensemble.

    The work is divided into jobs of about 25 ms. How it is divided has no effect on the results.
    """

    def __init__(self, context: Context, code: KernelCode) -> None:
        if context and code.is_double and not has_doubles(context):
            raise Error(
                f"this device ({context.info['GL_RENDERER']}) has no double precision. "
                'Use the precision "single", or another device.'
            )
        self.code, self.layout = code, layout_of(code)
        self.result_bytes = result_bytes(code)
        self._context, self._backend = context, backend_for(context, code)
        self._budget = _MIN_JOB_OPERATIONS  # the operations that one job has time for

    def set_constants(self, parameters: Parameters, step: float) -> None:
        """Set the parameters that all pendulums share, and the time step in s."""
        values = [step if x == "step" else parameters(x) for x in self.code.inputs.constants]
        self._backend.set_constants(np.array(values, self.layout[0]))

    def run(self, source: Buffer, target: Buffer, count: int, steps: range) -> Iterator[float]:
        """Run a kernel on `count` pendulums, for each of the time steps numbered in `steps`.

        The kernel reads the buffer `source` and writes `target`, which may be the same buffer.
        This is a generator. Each iteration does about 25 ms of the work, and yields the fraction
        done so far.
        """
        first, cost = steps.start, max(self.code.operations, 1)
        while first < steps.stop:
            affordable = self._budget // (cost * min(count, _MIN_MEMBERS))
            batch = min(max(affordable, 1), _MAX_JOB_STEPS, steps.stop - first)
            self._backend.bind(source, target, count, range(first, first + batch))
            done = 0
            while done < count:
                size = max(self._budget // (cost * batch * _MIN_MEMBERS), 1)
                members = range(done, min(done + size * _MIN_MEMBERS, count))
                self._run_timed(members, cost * batch)
                done = members.stop
                yield (first - steps.start + batch * done / count) / len(steps)
            first += batch

    @contextmanager
    def loaded(self, rows: Rows) -> Iterator[Buffer]:
        """Upload an array to a new buffer, which is freed when the `with` block ends."""
        buffer = new_buffer(self._context, rows.nbytes)
        try:
            buffer.write(rows.view(np.uint8))
            yield buffer
        finally:
            buffer.release()

    def release(self) -> None:
        """Free the compiled program and the OpenGL objects that it uses."""
        self._backend.release()

    def _run_timed(self, members: range, operations: int) -> None:
        """Run a kernel on a batch of pendulums, and adjust the size of later batches to take 25 ms.

        `operations` is the number of arithmetic operations that this batch does for each pendulum.
        """
        start = time.perf_counter()
        self._backend.run(members)
        rate = len(members) * operations / max(time.perf_counter() - start, 1e-9)
        wanted = min(int(rate * _JOB_SECONDS), 2 * self._budget)
        self._budget = min(max(wanted, _MIN_JOB_OPERATIONS), _MAX_JOB_OPERATIONS)
