"""Picks out the bob from the things that move in a film: it swings to and fro along an arc."""

from typing import NamedTuple

import numpy as np

from glpend.measure.extract.circle_fit import PlanePoints, project_on_main_axis
from glpend.measure.extract.segments import Segment, find_segments
from glpend.measure.film.linking import link_blobs
from glpend.measure.robust_stats import mad_sigma, median, quantile, weighted_line_fit
from glpend.numerics import FloatArray

_PARTS = (0, 1), (0, 0.5), (0.25, 0.75), (0.5, 1), (0.7, 1)  # of a path, as fractions
_MIN_AMPLITUDE = 3.0  # reduced pixels
_AIM = 5.0  # reduced pixels, by which a user may miss the bob
_MAX_SCATTER = 0.3  # about the arc, relative to the amplitude
_SAME_PERIOD, _SAME_PHASE = 0.004, 0.2  # relative, and in half cycles
_RIVAL_QUALITY = 0.3  # relative to the best pendulum's, for a second one to count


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
    def amplitude(self) -> float:
        return median(self.segment.amplitude)

    @property
    def quality(self) -> float:
        """A rating that grows with the length and the regularity of the oscillation."""
        return self.segment.score

    @property
    def prominence(self) -> float:
        """A rating by which a bob beats its own shadow, string or reflection."""
        return quantile(self.blobs["contrast"], 0.6) * self.quality**0.5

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
    swings = []
    for path in link_blobs(blobs):
        # What comes before the release, or after the bob is caught, can hide the oscillation.
        parts = (path[int(start * len(path)) : int(end * len(path))] for start, end in _PARTS)
        if found := list(filter(None, map(_as_swing, parts))):
            swings.append(max(found, key=lambda swing: swing.quality))
    return sorted(swings, key=lambda swing: -swing.prominence)


def separate_pendulums(swings: list[Swing]) -> list[Swing]:
    """Return the first swing, and each clear one that goes on at the same time but independently."""
    pendulums = swings[:1]
    for swing in swings[1:]:
        is_clear = swing.quality > _RIVAL_QUALITY * swings[0].quality
        if is_clear and all(_are_independent(swing, other) for other in pendulums):
            pendulums.append(swing)
    return pendulums


def swing_at(point: complex, swings: list[Swing]) -> Swing | None:
    """Return the swing that passes through a point, or near it."""
    near = [each for each in swings if each.distance_to(point) < _AIM + each.amplitude / 2]
    return max(
        near, key=lambda x: x.prominence / (1 + (x.distance_to(point) / _AIM) ** 2), default=None
    )


def _as_swing(path: np.ndarray) -> Swing | None:
    """Return the part of a path that oscillates freely along an arc, if there is one."""
    time, points = path["time"], path["position"]
    if len(path) < 10 or not (segments := find_segments(time, project_on_main_axis(points))):
        return None
    segment = segments[0]
    margin = segment.period / 4
    path = path[(segment.time[0] - margin <= time) & (time <= segment.time[-1] + margin)]
    if len(path) < 10 or median(segment.amplitude) < max(_MIN_AMPLITUDE, 5 * segment.noise):
        return None
    along, across = (project_on_main_axis(path["position"], turn) for turn in (1, 1j))
    arc = np.polynomial.Polynomial.fit(along, across, 2)
    if mad_sigma(across - arc(along)) > _MAX_SCATTER * median(segment.amplitude):
        return None
    return Swing(path, along, segment)


def _are_independent(first: Swing, second: Swing) -> bool:
    """Return whether two things swing at the same time, and neither just follows the other."""
    reference = first.segment
    is_shared = (reference.time[0] < second.segment.time) & (second.segment.time < reference.time[-1])
    if is_shared.sum() < 3:
        return False
    # The second's phase, in the first's half cycles, is a whole number if it follows the first.
    phases = np.interp(second.segment.time[is_shared], reference.time, reference.number)
    numbers = second.segment.number[is_shared]
    lags = phases - numbers
    intercept, drift = weighted_line_fit(numbers, lags)
    error = np.std(lags - intercept - drift * numbers) / np.std(numbers) / (len(lags) - 2) ** 0.5
    is_drifting = abs(drift) > _SAME_PERIOD + 5 * error
    is_shifted = abs(lags.mean() - round(lags.mean())) > _SAME_PHASE
    return bool(is_drifting or is_shifted)
