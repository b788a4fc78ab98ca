"""Runs an ensemble's kernel on all the CPU's cores, in place of a GPU. It needs no OpenGL."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.native.vector_kernel import compile_vector_kernel

_MIN_THREAD_OPERATIONS = 2**22  # with less work, waking a thread costs more than it saves
_CACHE_LINE = 64  # bytes; a vector that straddles two lines is slower to reach


class HostBuffer:
    """Ordinary memory with the methods of an OpenGL buffer, to hold pendulums for the CPU."""

    def __init__(self, size: int) -> None:
        self.size, self.bytes = size, np.zeros(size, np.uint8)

    def write(self, data: NDArray[Any]) -> None:
        self.bytes[: data.nbytes] = data.reshape(-1).view(np.uint8)

    def read_into(self, data: NDArray[np.uint8], size: int) -> None:
        data.reshape(-1)[:size] = self.bytes[:size]

    def read_chunks(self, size: int, start: int, stride: int, count: int) -> bytes:
        return bytes(self.bytes[start + stride * np.arange(count)[:, None] + np.arange(size)])

    def release(self) -> None:
        """Do nothing, since Python frees the memory."""


class CpuBackend:
    """Runs a kernel as machine code. Its methods are those of the backends that run shaders."""

    def __init__(self, code: KernelCode, row_bytes: int, result_bytes: int) -> None:
        self._code, self._kernel = code, compile_vector_kernel(code)
        self._real = np.dtype("f8" if code.is_double else "f4")
        self._row_bytes = row_bytes, result_bytes
        self.set_constants(np.empty(0))
        self._threads = ThreadPoolExecutor(core_count())

    def set_constants(self, values: NDArray[Any]) -> None:
        """Set the values that all the pendulums share."""
        self._constants = values

    def bind(self, source: Any, target: Any, count: int, steps: range) -> None:
        """Choose the `HostBuffer` to read and the one to write, and the time steps to take."""
        kinds = self._real, np.dtype("f4") if self._code.results else self._real
        self._source, self._target = (
            buffer.bytes[: count * size].view(kind).reshape(count, -1)
            for buffer, size, kind in zip((source, target), self._row_bytes, kinds, strict=True)
        )
        self._steps = steps

    def run(self, members: range) -> None:
        """Run the kernel on the pendulums in the given rows, which are shared among the cores."""
        lanes, work = self._kernel.lanes, len(members) * len(self._steps) * self._code.operations
        threads = min(work // _MIN_THREAD_OPERATIONS + 1, core_count())
        length = -(-len(members) // (threads * lanes)) * lanes
        own, *others = (members[first : first + length] for first in range(0, len(members), length))
        futures = [self._threads.submit(self._run_part, part) for part in others]
        self._run_part(own)
        for future in futures:
            future.result()

    def release(self) -> None:
        """End the threads."""
        self._threads.shutdown()

    def _run_part(self, members: range) -> None:
        """Rearrange some pendulums' rows as vectors, run the kernel on those, and store them."""
        (run, width, lanes), columns = self._kernel, len(self._code.columns)
        count, results = -(-len(members) // lanes), len(self._code.results)
        size = count * width * lanes * self._real.itemsize
        memory = np.empty(size + _CACHE_LINE, np.uint8)
        groups = memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(self._real)
        by_member = groups.reshape(count, width, lanes).swapaxes(1, 2)
        # Lanes past the end repeat the last pendulum.
        rows = np.minimum(members.start + np.arange(count * lanes), members[-1])
        by_member[..., :columns] = self._source.take(rows, 0)[:, :columns].reshape(count, lanes, -1)
        by_member[..., columns : width - results] = self._constants
        run(groups.ctypes.data, count, self._steps.start, len(self._steps))
        outputs = by_member[..., -results:] if results else by_member[..., :columns]
        flat = outputs.reshape(count * lanes, -1)[: len(members)]
        self._target[members.start : members.stop, : flat.shape[1]] = flat


def core_count() -> int:
    """Return the number of CPU cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
