"""A film's size, length and frame rate, and the sizes at which its frames are used."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Size = tuple[int, int]  # width and height, in pixels

_REDUCED_AREA = 480 * 270  # pixels
_MISSING_SECONDS = 0.5  # a complete film may be this much shorter than its header says


class FilmInfo(NamedTuple):
    """What is known of a film before it is decoded. Its times are those that a player shows."""

    path: Path
    size: Size  # of the upright frame
    duration: float  # s
    rate: float  # frames a second, not counting any gaps
    capture_rate: float | None  # the camera's frames a second, if the file says it is slow motion
    stated_duration: float  # s; more than `duration` if the file is cut off

    @property
    def is_cut_off(self) -> bool:
        """Whether the film ends sooner than its header says."""
        return self.stated_duration > self.duration + _MISSING_SECONDS

    @property
    def reduced_size(self) -> Size:
        """The size at which frames are searched and measured. A reduced pixel is one of these."""
        return reduced_size(self.size, _REDUCED_AREA)

    def time_scale(self, fps: float | None) -> float:
        """Return the real seconds in a second of the film, given any frame rate from the user."""
        return self.rate / (fps or self.capture_rate or self.rate)


def reduced_size(size: Size, area: int, may_enlarge: bool = False) -> Size:
    """Return a size of the same shape with even sides, and with about `area` pixels."""
    scale = min((area / (size[0] * size[1])) ** 0.5, math.inf if may_enlarge else 1)
    return 2 * max(round(scale * size[0] / 2), 8), 2 * max(round(scale * size[1] / 2), 8)
