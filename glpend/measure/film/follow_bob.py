"""Measures a known bob's position in each frame, to a fraction of a pixel.

A pixel's colour is a mixture of the background's and the bob's. The bob's share is its coverage,
and the position is the centroid of the coverage. This does not depend on what the bob is in front
of, and a shadow or a hand, which has another colour, gives little coverage.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from glpend.measure.extract.circle_fit import PlanePoints
from glpend.measure.film.blobs import CHROMA_WEIGHTS
from glpend.measure.film.clips import Clip, Planes, exposed_like
from glpend.measure.film.find_bob import Swing
from glpend.measure.film.homography import transform
from glpend.measure.robust_stats import quantile

_NOISE = 10.0  # grey levels; a background this near the bob's colour tells little of the coverage
_MIN_COVERAGE = 0.25  # at the bob's centre; blur lowers it
_SAMPLED_RADIUS = 7  # pixels; a larger bob is measured on a coarser grid


class Sighting(NamedTuple):
    """The bob as measured in one frame. Lengths are in reduced pixels."""

    position: complex
    area: float  # the sum of the coverage
    peak: float  # the greatest coverage
    elongation: complex  # its angle is twice the long axis's, and its size is 1 for a line


MISSING = Sighting(complex(np.nan, np.nan), 0.0, 0.0, 0j)


class BobFollower:
    """Follows the bob that a swing describes through the clips of a film, given in order."""

    def __init__(self, swing: Swing) -> None:
        self._swing, self._radius = swing, swing.radius
        is_clear = swing.blobs["contrast"] >= quantile(swing.blobs["contrast"], 0.5)
        self._color = np.median(swing.blobs["color"][is_clear], axis=0).astype(np.float32)
        self._color = self._color[:, None, None]
        self._step = max(round(swing.radius / _SAMPLED_RADIUS), 1)
        self._arc = swing.points[:: len(swing.points) // 300 + 1]
        self._recent: list[complex] = []  # up to two last positions, in the film's first frame

    def follow(self, clip: Clip) -> Iterator[Sighting]:
        """Yield the bob in each frame of a clip, with positions in the film's first frame."""
        background, to_first = self._background(clip), np.linalg.inv(clip.from_first)
        arc = transform(clip.from_first, self._arc)
        recent = [transform(clip.from_first, point) for point in self._recent]
        reach = 2.5 * self._radius + 5
        for index in range(len(clip.frames)):
            found = MISSING
            if recent:
                expected = np.array([recent[-1], 2 * recent[-1] - recent[0]])
                found = self._measure(clip, index, background, expected, reach + 6)
            is_on_arc = np.abs(arc - found.position).min() < reach
            if not (is_on_arc and found.peak > 2 * _MIN_COVERAGE):
                rival = self._measure(clip, index, background, arc, reach)
                found = rival if rival.peak > (1.3 if is_on_arc else 0.9) * found.peak else found
            recent = [*recent[-1:], found.position] if found.peak else []
            yield found._replace(position=transform(to_first, found.position))
        self._recent = [transform(to_first, point) for point in recent]

    def _background(self, clip: Clip) -> Planes:
        """Return a clip's background, even where the bob lingers for more than half of the time.

        There the median has the bob's own colour, so the sample least like the bob replaces it.
        """
        background = clip.background.astype(np.float32)
        rows, columns = self._window(clip, transform(clip.from_first, self._arc), 4 * self._radius, 1)
        samples, median = clip.samples[:, :, rows, columns], background[:, rows, columns]
        distances = np.square(CHROMA_WEIGHTS * (samples - self._color)).sum(axis=1)
        order = np.argsort(distances, axis=0)[-2:-1]  # the very last may be a freak
        is_bob = 2 * np.median(distances, axis=0) < np.take_along_axis(distances, order, 0)[0]
        median[:, is_bob] = np.take_along_axis(samples, order[:, None], 0)[0][:, is_bob]
        return background

    def _window(
        self, clip: Clip, points: PlanePoints, margin: float, step: int
    ) -> tuple[slice, slice]:
        """Return the rows and the columns of a rectangle that holds some points, with a margin."""
        rows, columns = (
            slice(int(min(max(x.min() - margin, 0), side - 1)), int(max(x.max() + margin, 1)), step)
            for x, side in zip((points.imag, points.real), clip.background.shape[1:], strict=True)
        )
        return rows, columns

    def _measure(
        self, clip: Clip, index: int, background: Planes, near: PlanePoints, margin: float
    ) -> Sighting:
        """Find the bob within a margin of some points in a frame, or return MISSING."""
        step = self._step
        rows, columns = self._window(clip, near, margin, step)
        background = background[:, rows, columns]
        image = exposed_like(clip.aligned(index, rows, columns), background)
        change, full = (CHROMA_WEIGHTS * (x - background) for x in (image, self._color))
        full_squared = np.square(full).sum(axis=0) + _NOISE**2
        coverage = (change * full).sum(axis=0) / full_squared
        # What is left over is a change towards some other colour than the bob's.
        misfit = np.sqrt(np.square(change - coverage * full).sum(axis=0) / full_squared)
        coverage = (coverage.clip(0, 1) - 0.5 * misfit).clip(0)
        smooth = ndimage.gaussian_filter(coverage, max(0.25 * self._radius / step, 0.7), truncate=2.5)
        y, x = divmod(int(smooth.argmax()), smooth.shape[1])
        if (peak := float(smooth[y, x])) < _MIN_COVERAGE:
            return MISSING
        labels = ndimage.label(smooth > 0.45 * peak)[0]
        ys, xs = np.nonzero(labels == labels[y, x])
        weights = smooth[ys, xs] - 0.45 * peak
        points = complex(columns.start + 0.5, rows.start + 0.5) + step * (xs + 1j * ys)
        centroid = points @ weights / weights.sum()
        squares = (points - centroid) ** 2
        elongation = squares @ weights / (np.abs(squares) @ weights + 1e-9)
        return Sighting(centroid, step**2 * float(smooth[ys, xs].sum()), peak, elongation)
