"""Lays out the rigid frame from which pendulums hang side by side."""

from glpend.draw.layout import Point
from glpend.draw.pendulum.sizes import PartSizes
from glpend.run.snapshot import Snapshot


def beam_segments(snapshot: Snapshot, sizes: PartSizes) -> list[tuple[Point, Point]]:
    """Return the ends, in metres, of a level beam and of a hanger down to each lower pivot.

    If the track is shown, the beam reaches its cart too. A single pivot needs no beam.
    """
    points = set(snapshot.pivots)
    if snapshot.track_visibility:
        points.add(snapshot.pivot)
    if len(points) == 1:
        return []
    (left, _), (right, _), height = min(points), max(points), max(y for _, y in points)
    beam = (left - sizes.detail, height), (right + sizes.detail, height)
    return [beam, *(((x, height), (x, y)) for x, y in points if y < height)]
