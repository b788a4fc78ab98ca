"""Measures a known bob's position in each frame, to a fraction of a pixel.

A pixel's colour is a mixture of the background's and the bob's, and the bob's fraction is called
its coverage. The centroid of the coverage does not depend on what the bob is in front of. A shadow
or a hand has another colour, and so gives little coverage.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from glpend.measure.film.blobs import CHROMA_WEIGHTS, color_change
from glpend.measure.film.clips import Clip, Planes, exposed_like
from glpend.measure.film.find_bob import Swing
from glpend.measure.film.homography import transform
from glpend.measure.robust_stats import median
from glpend.numerics import PlanePoints

_NOISE = 10.0  # grey levels; a background this near the bob's colour tells little of the coverage
_MIN_COVERAGE, _CLEAR_COVERAGE = 0.2, 0.45  # at the bob's centre, where blur lowers it
_MISMATCH = 0.7  # the coverage that a pixel loses, for each unit of change to another colour
_SAMPLED_RADIUS = 6  # pixels; a larger bob is measured on a coarser grid
_SMOOTHING = 0.35  # of the bob's radius; this much erases its string


class Region(NamedTuple):
    """The moments of a region of a frame. Lengths are in reduced pixels."""

    centroid: complex = complex(np.nan, np.nan)
    area: float = 0.0
    elongation: complex = 0j  # its angle is twice the long axis's, and its size is 1 for a line


class _Sighting(NamedTuple):
    peak: float = 0.0  # the greatest coverage; 0 if the bob was not found
    color: Region = Region()  # what has the bob's main colour
    silhouette: Region = Region()  # that and whatever else moves with it


class BobFollower:
    """Follows the bob that a swing describes through the clips of a film, given in order."""

    def __init__(self, swing: Swing) -> None:
        is_clear = swing.blobs["contrast"] >= median(swing.blobs["contrast"])
        color = np.median(swing.blobs["color"][is_clear], axis=0)
        self._color = color.astype(np.float32)[:, None, None]
        self._step = max(round(swing.radius / _SAMPLED_RADIUS), 1)
        self._sigma = max(_SMOOTHING * swing.radius / self._step, 0.7)
        self._margin = swing.reach + 1.3 * swing.radius + 5
        self._arc = swing.points[:: len(swing.points) // 300 + 1]
        self._known = dict(zip(swing.blobs["time"].tolist(), swing.points, strict=True))
        self._recent: list[complex] = []  # up to two last positions, in the film's first frame

    def follow(self, clip: Clip) -> PlanePoints:
        """Measure the bob in a clip, as the region of its main colour and as a silhouette.

        The result has the shape (frames, 2, fields of a Region), and its centroids are in the
        film's first frame.
        """
        regions = np.array([each[1:] for each in self._sightings(clip)], complex)
        regions[..., 0] = transform(np.linalg.inv(clip.from_first), regions[..., 0])
        self._recent = [each for each in regions[-2:, 0, 0].tolist() if np.isfinite(each)]
        return regions

    def _sightings(self, clip: Clip) -> Iterator[_Sighting]:
        """Look where the bob is heading in each frame, and if in doubt all along its arc."""
        arc = transform(clip.from_first, self._arc)
        recent = [transform(clip.from_first, point) for point in self._recent]
        background = self._background(clip, arc)
        for index, time in enumerate(clip.times.tolist()):
            found = _Sighting()
            if time in self._known:  # the search saw it here
                recent = [transform(clip.from_first, self._known[time])]
            if recent:
                expected = np.array([recent[-1], 2 * recent[-1] - recent[0]])
                found = self._measure(clip, index, background, expected, self._margin + 6)
            is_on_arc = np.abs(arc - found.color.centroid).min() < self._margin
            if not (is_on_arc and found.peak > _CLEAR_COVERAGE):
                rival = self._measure(clip, index, background, arc, self._margin)
                found = rival if rival.peak > (1.3 if is_on_arc else 0.9) * found.peak else found
            recent = [*recent[-1:], found.color.centroid] if found.peak else []
            yield found

    def _background(self, clip: Clip, arc: PlanePoints) -> Planes:
        """Return a clip's background, even where the bob lingers for more than half of the time.

        There the median has the bob's own colour, so a sample that is unlike the bob replaces it.
        """
        background = clip.background.astype(np.float32)
        rows, columns = _window(clip, arc, self._margin, step=1)
        samples, near_arc = clip.samples[:, :, rows, columns], background[:, rows, columns]
        distances = np.square(CHROMA_WEIGHTS * (samples - self._color)).sum(axis=1)
        order = np.argsort(distances, axis=0)
        # The very least like it may show something that is passing.
        middle, unlike = np.take_along_axis(distances, order[[len(order) // 2, -4]], 0)
        is_bob = 3 * middle < np.minimum(unlike, np.median(unlike))
        near_arc[:, is_bob] = np.take_along_axis(samples, order[-4][None, None], 0)[0][:, is_bob]
        return background

    def _measure(
        self, clip: Clip, index: int, background: Planes, near: PlanePoints, margin: float
    ) -> _Sighting:
        """Look for the bob in a frame, within a margin of some points."""
        rows, columns = _window(clip, near, margin, self._step)
        background = background[:, rows, columns]
        image = exposed_like(clip.aligned(index, rows, columns), background)
        change, full = color_change(image, background), color_change(self._color, background)
        full_squared = np.square(full).sum(axis=0) + _NOISE**2
        coverage = ((change * full).sum(axis=0) / full_squared).clip(0, 1)
        # What is left over is a change towards some other colour than the bob's.
        other = np.sqrt(np.square(change - coverage * full).sum(axis=0) / full_squared)
        both = np.array([coverage - _MISMATCH * other, np.hypot(coverage, other)])
        color, silhouette = ndimage.gaussian_filter(
            both.clip(0, 1), self._sigma, truncate=2.5, axes=(1, 2)
        )
        peak = divmod(int(color.argmax()), color.shape[1])
        if color[peak] < _MIN_COVERAGE:
            return _Sighting()
        corner = complex(columns.start + 0.5, rows.start + 0.5)
        regions = (_region(each, peak, corner, self._step) for each in (color, silhouette))
        return _Sighting(float(color[peak]), *regions)


def _window(clip: Clip, points: PlanePoints, margin: float, step: int) -> tuple[slice, slice]:
    """Return the rows and the columns of a rectangle that holds some points, with a margin."""
    rows, columns = (
        slice(int(min(max(x.min() - margin, 0), side - 1)), int(max(x.max() + margin, 1)), step)
        for x, side in zip((points.imag, points.real), clip.background.shape[1:], strict=True)
    )
    return rows, columns


def _region(coverage: Planes, peak: tuple[int, int], corner: complex, step: int) -> Region:
    """Measure the connected region around a peak, down to half of its height.

    `corner` is the position of the first value, and `step` the distance between values.
    """
    level = coverage[peak] / 2
    labels = ndimage.label(coverage > level)[0]
    pixels = np.nonzero(labels == labels[peak])
    points, weights = corner + step * (pixels[1] + 1j * pixels[0]), coverage[pixels] - level
    centroid = points @ weights / weights.sum()
    squares = (points - centroid) ** 2
    elongation = squares @ weights / (np.abs(squares) @ weights + 1e-9)
    return Region(centroid, step**2 * float(coverage[pixels].sum()), elongation)
