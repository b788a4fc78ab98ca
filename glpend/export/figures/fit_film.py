"""Draws a frame of a film with the bob's track, the fitted arc and the pivot on it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from glpend.export.film_overlay import FIT_COLOR, OUTLINE_COLOR, TRACK_COLOR
from glpend.measure.film_track import FilmTrack, FittedPath

_MARGIN = 0.04  # around a pivot that is out of the frame, as a fraction of the frame's longer side
_PORTRAIT_MARGIN = 0.15  # above and below the pendulum, as a fraction of the frame's width
_MAX_DOTS = 3000


def plot_film(plot: Axes, track: FilmTrack, path: FittedPath) -> None:
    """Show one frame, in pixels, with room for a pivot that is not far outside it.

    A portrait frame would be small, so it is cropped to the height of the pendulum.
    """
    (width, height), index = track.film.size, track.picture_index
    time = track.time[index]
    plot.imshow(track.picture, extent=(0, width, height, 0))
    dots = (track.positions - path.drift)[np.isfinite(track.positions + path.positions)]
    dots = dots[:: len(dots) // _MAX_DOTS + 1]
    outline = [withStroke(linewidth=1.8, foreground=OUTLINE_COLOR)]
    plot.plot(dots.real, dots.imag, "o", color=OUTLINE_COLOR, ms=4.2, mew=0)
    plot.plot(dots.real, dots.imag, "o", color=TRACK_COLOR, ms=3.4, mew=0, label="tracked bob")
    plot.plot(
        path.arc.real,
        path.arc.imag,
        color=FIT_COLOR,
        lw=1,
        label="fitted arc",
        path_effects=outline,
    )
    corners = np.array([0, complex(width, height)])
    if path.pivot is not None:
        rod = np.array([path.pivot, track.positions[index]])
        plot.plot(rod.real, rod.imag, color=FIT_COLOR, lw=0.8, dashes=(4, 3))
        plot.plot(*rod[:1].view(float), "P", color=FIT_COLOR, mec=OUTLINE_COLOR, mew=0.6, ms=8)
        plot.lines[-1].set_label("pivot")
        if abs(path.pivot - corners.mean()) < 1.5 * max(width, height):
            margin = _MARGIN * max(width, height) * (1 + 1j)
            corners = np.append(corners, [path.pivot - margin, path.pivot + margin])
        if height > width:
            heights = np.append(path.arc.imag, path.pivot.imag)
            ends = np.array([heights.min(), heights.max()]) + _PORTRAIT_MARGIN * width * np.array(
                [-1, 1]
            )
            corners = [0, width] + 1j * ends.clip(corners.imag.min(), corners.imag.max())
    plot.set(xlim=(corners.real.min(), corners.real.max()), xlabel=f"x (pixels), at {time:.2f} s")
    plot.set(ylim=(corners.imag.max(), corners.imag.min()), ylabel="y (pixels)")
    plot.grid(False)
    layout = {"ncols": 3, "borderpad": 0, "handlelength": 1.2, "columnspacing": 1.2}
    plot.legend(loc="lower center", bbox_to_anchor=(0.5, 1), handletextpad=0.4, **layout)
