"""Turns the regions measured in a film into the bob's positions, without the doubtful ones."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from glpend.measure.extract.circle_fit import fit_circle
from glpend.measure.film.find_bob import Swing
from glpend.measure.robust_stats import mad_sigma, median
from glpend.numerics import FloatArray, PlanePoints

_AREAS = 0.5, 2.0  # relative to the typical one; outside these, the bob is hidden or held
_ROD_ELONGATION = 0.8  # that of something three times as long as it is wide
_REPEAT_STEP = 0.02  # relative to the steps nearby


def clean_positions(regions: PlanePoints, time: FloatArray, swing: Swing) -> PlanePoints:
    """Return the position in each frame, or NaN if it can't be trusted.

    `regions` is what a `BobFollower` measured. The main colour misleads on a patterned bob, and the
    silhouette on a thick string or in clutter, so the one that keeps better to a circle is used.
    """
    first, last = swing.blobs["time"][[0, -1]]
    is_swinging = (first <= time) & (time <= last)

    def scatter(positions: PlanePoints) -> float:
        seen = positions[is_swinging & np.isfinite(positions)]
        circle = fit_circle(seen) if len(seen) else None
        return circle.scatter / len(seen) if circle else math.inf

    return min((_trusted(each, is_swinging) for each in regions.swapaxes(0, 1)), key=scatter)


def _trusted(regions: PlanePoints, is_swinging: NDArray[np.bool_]) -> PlanePoints:
    """Return the centroids of regions, with NaN for those that are not of the whole bob alone."""
    positions, areas, elongations = regions.T
    is_swinging = is_swinging & np.isfinite(positions)
    if not is_swinging.any():
        return np.asarray(positions)
    pivot = _rod_pivot(positions[is_swinging], elongations[is_swinging])
    if pivot is None:
        ratios = areas.real / median(areas.real[is_swinging])
        is_good = (_AREAS[0] < ratios) & (ratios < _AREAS[1])
    else:  # any part of a rod gives its angle
        radii = np.abs(positions - pivot)
        radius = median(radii[is_swinging])
        is_good = (radii > radius / 2) & (np.abs(elongations) > _ROD_ELONGATION / 2)
        positions = pivot + (positions - pivot) * (radius / radii)
    return np.where(is_good & ~_is_repeat(positions), positions, np.nan)


def _rod_pivot(positions: PlanePoints, elongations: PlanePoints) -> complex | None:
    """Return the point at which a rod's axes cross, or None if the bob is not a rod."""
    mean, chord = elongations.mean(), np.mean((positions - positions.mean()) ** 2)
    # A blurred bob is long too, but in the direction of its motion.
    spreads = np.abs(elongations)
    if median(spreads) < _ROD_ELONGATION or (mean * chord.conjugate()).real > 0:
        return None
    normals = 1j * np.exp(0.5j * np.angle(elongations))
    design, distances = np.c_[normals.real, normals.imag], (positions * normals.conj()).real
    is_kept = spreads >= _ROD_ELONGATION
    for _ in range(4):
        pivot = np.linalg.lstsq(design[is_kept], distances[is_kept])[0]
        residuals = distances - design @ pivot
        is_kept = np.abs(residuals) <= 3 * mad_sigma(residuals)
    return complex(*pivot)


def _is_repeat(positions: PlanePoints) -> NDArray[np.bool_]:
    """Mark each frame that repeats the one before, as an editor or a slow camera may make it."""
    steps = np.abs(np.diff(positions, prepend=np.nan))
    return np.asarray(steps < _REPEAT_STEP * maximum_filter1d(np.nan_to_num(steps), 5))
