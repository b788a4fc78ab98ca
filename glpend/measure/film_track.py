"""The positions of a bob in a film, and the fitted pendulum that is drawn over them.

A position is x + i y, in pixels from the top left corner of the upright frame.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend.measure.film_info import FilmInfo, Pixels
from glpend.numerics import FloatArray, PlanePoints


class FilmTrack(NamedTuple):
    """A bob's position in each frame of a film, with any motion of the camera taken out."""

    film: FilmInfo
    time: FloatArray  # s, as a player shows it
    positions: PlanePoints  # as if the camera had stayed as it is in `picture`; NaN if not seen
    to_frame: FloatArray  # shape (frames, 3, 3): homographies from those positions to each frame
    radius: float  # of the bob, in pixels
    picture: Pixels  # RGBA: one frame of the swing, perhaps reduced
    picture_index: int
    cautions: tuple[str, ...]

    @property
    def seen(self) -> NDArray[np.intp]:
        """The indices of the frames in which the bob was measured."""
        return np.flatnonzero(np.isfinite(self.positions))

    @property
    def has_camera_motion(self) -> bool:
        """Whether the camera was found to move."""
        return not np.allclose(self.to_frame, np.eye(3), atol=1e-6)

    def index_at(self, time: float) -> int:
        """Return the index of the frame that is nearest to a time in s."""
        return round(float(np.interp(time, self.time, np.arange(len(self.time)))))

    def columns(self, fps: float | None) -> dict[str, FloatArray]:
        """Return the real time in s, and x and y, in each of those frames. `fps` is the user's."""
        time, positions = self.time[self.seen], self.positions[self.seen]
        return {"time": time * self.film.time_scale(fps), "x": positions.real, "y": positions.imag}


class FittedPath(NamedTuple):
    """The fitted pendulum in a film, in the coordinates of its track."""

    positions: PlanePoints  # in each frame; NaN outside the span that was fitted
    arc: PlanePoints  # from one end of the widest swing to the other
    pivot: complex | None  # None if the arc is too flat to show it
    drift: PlanePoints  # in each frame: what to add to all those, where the whole swing has moved
