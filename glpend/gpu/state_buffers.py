"""Stores the states of many pendulums in buffers, each small enough for any driver to bind."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glpend.gpu.devices import Context
from glpend.gpu.kernel import Buffer, Rows, new_buffer, read_rows

_MAX_BLOCK_BYTES, _MAX_BLOCK_MEMBERS = 2**24, 2**18
_SAMPLE_ROWS = 512


class StateBlock(NamedTuple):
    """One buffer, and the range of an ensemble's pendulums whose states it holds."""

    buffer: Buffer
    members: slice

    @property
    def length(self) -> int:
        """The number of pendulums whose states this buffer holds."""
        return int(self.members.stop - self.members.start)


class StateBuffers:
    """The buffers that together hold the states of `count` pendulums, a row for each."""

    def __init__(self, context: Context, count: int, link_count: int) -> None:
        self._context, self._count = context, count
        # The blocks depend only on the links, so they stay the same when the rows gain columns.
        length = min(_MAX_BLOCK_BYTES // (8 * (4 * link_count + 5)), _MAX_BLOCK_MEMBERS)
        ranges = (slice(first, min(first + length, count)) for first in range(0, count, length))
        self.blocks = [StateBlock(new_buffer(context, 1), members) for members in ranges]
        self.layout: np.dtype[Any] = np.dtype([])

    def fill(self, layout: np.dtype[Any], rows_for: Callable[[StateBlock], Rows]) -> None:
        """Overwrite the states of an ensemble's pendulums, one buffer at a time.

        `rows_for` is called with a `StateBlock`, which is one buffer and its range of pendulums. It
        may read that buffer's old states, and must return the new ones as an array of the dtype
        `layout`. That dtype replaces the previous one.
        """
        for index, block in enumerate(self.blocks):
            rows = rows_for(block)
            if block.buffer.size < rows.nbytes:
                block.buffer.release()
                self.blocks[index] = block._replace(buffer=new_buffer(self._context, rows.nbytes))
            self.blocks[index].buffer.write(rows.view(np.uint8))
        self.layout = layout

    def read(self, block: StateBlock) -> Rows:
        """Copy the states in one buffer to a structured array, a row for each pendulum."""
        return read_rows(block.buffer, self.layout, block.length)

    def sample(self) -> Rows:
        """Read back the states of a few hundred pendulums, as a structured array.

        The pendulums are evenly spread through their ensemble.
        """
        size, stride = self.layout.itemsize, max(self._count // _SAMPLE_ROWS, 1)
        chunks = (
            block.buffer.read_chunks(size, 0, stride * size, max(block.length // stride, 1))
            for block in self.blocks
        )
        return np.frombuffer(b"".join(chunks), self.layout)

    def release(self) -> None:
        """Free all the buffers that hold an ensemble's states."""
        for block in self.blocks:
            block.buffer.release()
