"""The positions of an ensemble's pendulums at one time, in GPU buffers that are ready to draw."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

JOINT_BYTES = 8  # x and y, as float32
# Each member's position in the ensemble, from 0 to 1, and its trail in rows of x, y and opacity.
MemberPaths = Sequence[tuple[float, NDArray[np.float64]]]
_Point = TypeVar("_Point")


class PoseBlock(NamedTuple):
    """The GPU buffers with the positions of `length` consecutive pendulums of an ensemble."""

    poses: moderngl.Buffer  # rows of x, y for each joint; or the last link's angle and velocity
    fractions: moderngl.Buffer  # each member's position in the ensemble, from 0 to 1
    length: int


class PoseBuffers(NamedTuple):
    """GPU buffers that hold the positions of all the pendulums of an ensemble, ready to draw.

    The pendulums are in an order such as 0, 4, 2, 6, 1, 3, 5, 7, so that the first half or quarter
    is an even sample. A pendulum whose integration has diverged is placed far outside the picture.
    """

    blocks: Sequence[PoseBlock]
    row_bytes: int
    trails: MemberPaths = ()

    @property
    def length(self) -> int:
        """The number of pendulums in an ensemble, summed over the GPU buffers that hold them."""
        return sum(part.length for part in self.blocks)


def joint_positions(
    pendulums: Sequence[range], tops: Sequence[_Point], ends: Sequence[_Point]
) -> list[_Point]:
    """List a member's joints in the order of its row: each pivot, and then its links' ends."""
    return [point for x in pendulums for point in (tops[x.start], *ends[x.start : x.stop])]


def upper_joints(pendulums: Sequence[range]) -> list[int]:
    """Return the index, in a member's row, of the joint that each link hangs from."""
    return [index + number for number, links in enumerate(pendulums) for index in links]


def sampling_order(count: int) -> NDArray[np.int64]:
    """Order the indices 0 to `count` − 1 from coarse to fine, as in 0, 4, 2, 6, 1, 3, 5, 7.

    If a buffer's items are in this order, drawing only its start draws every second item, or every
    fourth, and so on.
    """
    strides = [2**power for power in reversed(range(count.bit_length()))]
    return np.concatenate([[0], *(np.arange(stride, count, 2 * stride) for stride in strides)])


def even_sample(count: int, limit: int) -> int:
    """Return how many of `count` pendulums to draw, so that at most `limit` are drawn.

    The count is halved, rounding up, until it fits. If a buffer holds the pendulums in an order
    such as 0, 4, 2, 6, 1, 3, 5, 7, then that many from its start are an evenly spaced sample.
    """
    while count > limit:
        count = (count + 1) // 2
    return count
