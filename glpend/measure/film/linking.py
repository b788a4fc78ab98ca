"""Links successive frames' blobs into the paths of moving things, by the Viterbi algorithm."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from glpend.measure.film.blobs import CHROMA_WEIGHTS, SLOTS

_MAX_GAP = 10  # frames for which a thing may be hidden
_MIN_BLOBS, _MAX_PATHS = 12, 8
_GAP_COST = 0.15  # for each frame; a blob's reward is about 1
_JUMP, _COLOR_CHANGE = 10.0, 90.0  # in pixels and in grey levels: each costs about one reward


def link_blobs(blobs: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the smoothest paths through blobs of shape (frames, slots), the clearest first."""
    is_seen = np.isfinite(blobs["time"])
    rewards = np.where(is_seen, 0.6 + 0.3 * np.log1p(blobs["contrast"] / 4), -np.inf).ravel()
    # Where the bob jumps far between frames, it may still be the strongest blob in most of them.
    yield blobs[is_seen[:, 0], 0]
    for _ in range(_MAX_PATHS):
        if len(path := _best_path(blobs.ravel(), rewards)) < _MIN_BLOBS:
            return
        rewards[path] = -np.inf
        yield blobs.ravel()[path]


def _best_path(blobs: np.ndarray, rewards: NDArray[np.float64]) -> list[int]:
    """Return the indices of the path whose rewards most exceed the costs of its steps.

    A step costs more the further it lands from where the path's velocity leads, and the more the
    blob's size and colour change. A path may start and end in any frame.
    """
    positions, frames = blobs["position"], np.arange(len(blobs)) // SLOTS
    colors = blobs["color"] * CHROMA_WEIGHTS.ravel() / _COLOR_CHANGE
    looks = np.column_stack([colors, np.log(blobs["radius"] + 2)])
    scores, previous = rewards.copy(), np.full(len(blobs), -1)
    velocities = np.zeros(len(blobs), complex)
    for frame in np.unique(frames[np.isfinite(rewards) & (frames > 0)]).tolist():
        new = slice(frame * SLOTS, (frame + 1) * SLOTS)
        old = slice(max(frame - _MAX_GAP, 0) * SLOTS, new.start)
        gaps = frame - frames[old]
        steps = (positions[new, None] - positions[old]) / gaps
        allowed = _JUMP + 0.3 * np.abs(velocities[old]) + 0.5 * blobs["radius"][old]
        costs = np.log1p((np.abs(steps - velocities[old]) / allowed) ** 2 * gaps)
        costs += _GAP_COST * (gaps - 1)
        costs += np.square(looks[new, None] - looks[old]).sum(axis=2)
        totals = scores[old] - costs
        best = np.arange(SLOTS), totals.argmax(axis=1)
        is_linked = totals[best] > 0
        scores[new] += np.where(is_linked, totals[best], 0)
        previous[new] = np.where(is_linked, old.start + best[1], -1)
        velocities[new] = np.where(is_linked, steps[best], 0)
    path = [int(scores.argmax())]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return path[::-1]
