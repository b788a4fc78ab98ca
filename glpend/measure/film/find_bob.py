"""Picks out the bob from the things that move in a film: it swings to and fro along an arc."""

import math
from typing import NamedTuple

import numpy as np

from glpend.measure.extract.circle_fit import project_on_main_axis
from glpend.measure.extract.segments import Segment, find_segments
from glpend.measure.film.linking import link_blobs
from glpend.measure.robust_stats import median, quantile, weighted_line_fit
from glpend.numerics import FloatArray, PlanePoints

_PARTS = (0, 1), (0, 0.5), (0.25, 0.75), (0.5, 1), (0.7, 1)  # of a path, as fractions
_MIN_HALF_CYCLES = 3  # between the first and the last that are timed, so two whole periods
_MIN_AMPLITUDE = 3.0  # reduced pixels
_AIM = 5.0  # reduced pixels, by which a user may miss the bob
_MAX_SCATTER = 0.3  # about the arc, relative to the amplitude
_SAME_PERIOD, _SAME_PHASE = 0.004, 0.2  # relative, and in half cycles
_LAG_ERROR = 0.015  # half cycles; a few lags may agree better than this by chance
_RIVAL_PROMINENCE = 0.2  # relative to the best pendulum's, for a second one to count


class Swing(NamedTuple):
    """Something in a film that oscillates as a pendulum does. Lengths are in reduced pixels."""

    blobs: np.ndarray  # one for each frame of the oscillation in which it was seen
    along: FloatArray  # their positions along the arc's chord
    segment: Segment

    @property
    def points(self) -> PlanePoints:
        """Its positions, in the film's first frame."""
        return self.blobs["position"]

    @property
    def radius(self) -> float:
        return median(self.blobs["radius"])

    @property
    def reach(self) -> float:
        return median(self.blobs["reach"])

    @property
    def amplitude(self) -> float:
        return median(self.segment.amplitude)

    @property
    def quality(self) -> float:
        """A rating that grows with the length and the regularity of the oscillation."""
        return self.segment.score

    @property
    def prominence(self) -> float:
        """A rating by which a bob beats its own shadow, string or reflection."""
        return quantile(self.blobs["contrast"], 0.6) * math.sqrt(self.quality)

    @property
    def turning_time(self) -> float:
        """The time in s of a frame, in the second oscillation, that has the bob farthest out."""
        time, start = self.blobs["time"], self.segment.time[0] + self.segment.period / 2
        is_early = np.abs(time - start - self.segment.period / 2) < self.segment.period / 2
        return float(time[np.where(is_early, self.along, -np.inf).argmax()])

    def distance_to(self, point: complex) -> float:
        """Return how near the edge of this comes to a point."""
        return max(float(np.abs(self.points - point).min()) - self.radius, 0.0)


def find_swings(blobs: np.ndarray) -> list[Swing]:
    """Return all that oscillates among blobs of shape (frames, slots), the most prominent first."""
    swings = list(filter(None, map(_best_part, link_blobs(blobs))))
    blobs = blobs[np.isfinite(blobs["time"][:, 0])]
    # A faint rod breaks up into blobs that come and go along it, but their mean still swings.
    if len(blobs) and not swings:
        path = blobs[:, 0].copy()
        means = np.average(blobs["position"], 1, blobs["contrast"])
        path["position"] = means.real + 1j * median(means.imag)
        swings = list(filter(None, [_best_part(path)]))
    return sorted(swings, key=lambda swing: -swing.prominence)


def separate_pendulums(swings: list[Swing]) -> list[Swing]:
    """Return the first swing, and each clear one that goes on beside it, independently."""
    pendulums = swings[:1]
    for swing in swings[1:]:
        is_clear = swing.prominence > _RIVAL_PROMINENCE * swings[0].prominence
        if is_clear and all(_are_independent(swing, other) for other in pendulums):
            pendulums.append(swing)
    return pendulums


def swing_at(point: complex, swings: list[Swing]) -> Swing | None:
    """Return the swing that passes through a point, or near it."""
    near = [each for each in swings if each.distance_to(point) < _AIM + each.amplitude / 2]
    return max(
        near, key=lambda x: x.prominence / (1 + (x.distance_to(point) / _AIM) ** 2), default=None
    )


def _best_part(path: np.ndarray) -> Swing | None:
    """Search a path in parts, as what comes before the release can hide the oscillation."""
    parts = (path[int(start * len(path)) : int(end * len(path))] for start, end in _PARTS)
    return max(filter(None, map(_as_swing, parts)), key=lambda swing: swing.quality, default=None)


def _as_swing(path: np.ndarray) -> Swing | None:
    """Return the part of a path that oscillates freely along an arc, if there is one."""
    time, points = path["time"], path["position"]
    if len(path) < 10 or not (segments := find_segments(time, project_on_main_axis(points))):
        return None
    segment = segments[0]
    path = path[(segment.time[0] <= time) & (time <= segment.time[-1])]
    amplitude = median(segment.amplitude)
    if len(path) < 10 or segment.number[-1] < _MIN_HALF_CYCLES or amplitude < _MIN_AMPLITUDE:
        return None
    along, across = (project_on_main_axis(path["position"], turn) for turn in (1, 1j))
    phases = np.pi * np.interp(path["time"], segment.time, segment.number)
    sinusoid = np.interp(path["time"], segment.time, segment.amplitude) * np.sin(phases)
    misfits = _residuals(sinusoid, along, degree=1), _residuals(along, across, degree=2)
    if quantile(np.hypot(*misfits), 0.7) > _MAX_SCATTER * amplitude:
        return None
    return Swing(path, along, segment)


def _residuals(x: FloatArray, y: FloatArray, degree: int) -> FloatArray:
    """Return the residuals of y from the polynomial in x that fits it best."""
    design = np.vander(x - x.mean(), degree + 1)
    return np.asarray(y - design @ np.linalg.lstsq(design, y)[0])


def _are_independent(first: Swing, second: Swing) -> bool:
    """Return whether two things swing at the same time, and neither just follows the other."""
    reference = first.segment
    is_shared = (reference.time[0] < second.segment.time) & (
        second.segment.time < reference.time[-1]
    )
    if is_shared.sum() < 3:
        return False
    # The second's phase, in the first's half cycles, is a whole number if it follows the first.
    phases = np.interp(second.segment.time[is_shared], reference.time, reference.number)
    numbers = second.segment.number[is_shared]
    lags = phases - numbers
    intercept, drift = weighted_line_fit(numbers, lags)
    scatter = max(np.std(lags - intercept - drift * numbers), _LAG_ERROR)
    error = scatter / np.std(numbers) / (len(lags) - 2) ** 0.5
    is_drifting = abs(drift) > _SAME_PERIOD + 5 * error
    is_shifted = abs(lags.mean() - round(lags.mean())) > _SAME_PHASE
    return bool(is_drifting or is_shifted)
