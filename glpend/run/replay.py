"""A measured pendulum's angle, to be played beside a run."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Replay(NamedTuple):
    step: float  # between the angles, the first of which is at time 0
    angles: NDArray[np.float64]  # NaN in a gap

    def angle_at(self, time: float) -> float | None:
        """None where nothing was measured."""
        index, share = divmod(time / self.step, 1)
        if index + 1 >= len(self.angles):
            return None
        before, after = self.angles[int(index) : int(index) + 2].tolist()
        angle: float = before + share * (after - before)
        return None if math.isnan(angle) else angle
