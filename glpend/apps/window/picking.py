"""Finds which part of the pendulum is under the mouse."""

from glpend.draw.layout import Point
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.proportions import CARRIAGE
from glpend.scene.schema import is_rigid

SUPPORT = 0  # stands for the support where a link's number is expected
_TOLERANCE = 0.015  # as a fraction of the stage's height; a moving bob is hard to hit exactly


def part_at(frame: FrameLayout, pixel: Point) -> tuple[int, Point] | None:
    """Find the pendulum's link or support that is drawn at a pixel, or return None if neither is.

    The result is the link's number, or SUPPORT, and the point in metres that a drag would pull on.
    """
    if frame.snapshot.settings.view.stage == "grid":
        return None
    snapshot, sizes, mouse = frame.snapshot, frame.sizes, complex(*frame.camera.position(pixel))
    width, height = (fraction * sizes.length for fraction in CARRIAGE)
    carriage, side = complex(snapshot.support_x), snapshot.track_visibility * (width - height) / 2
    to_pivot = min(abs(mouse - complex(*pivot)) for pivot in snapshot.pivots)
    to_support = min(_distance(mouse, carriage - side, carriage + side), to_pivot)
    # Each part has its distance from the mouse, its radius, its number and its grip point.
    parts = [(to_support, height / 2, SUPPORT, (snapshot.support_x, 0.0))]
    for pose in (snapshot, *snapshot.copies):
        for number, link in enumerate(snapshot.settings.links, 1):
            top, end = complex(*pose.tops[number - 1]), complex(*pose.ends[number - 1])
            # A click on the top quarter of a bar belongs to the part that it hangs from.
            first = top + 0.25 * (end - top) if is_rigid(link) else end
            distance = _distance(mouse, first, end)
            parts.append((distance, sizes.radii[number - 1], number, pose.ends[number - 1]))
    slack = _TOLERANCE * frame.stage.height / frame.camera.scale
    hits = [(gap, part, grip) for gap, radius, part, grip in parts if gap <= radius + slack]
    return min(hits)[1:] if hits and frame.stage.contains(pixel) else None


def _distance(point: complex, first: complex, last: complex) -> float:
    """Return the distance from a point to a line segment, with all positions given as x + iy."""
    fraction = ((point - first) / (last - first)).real if last != first else 0.0
    return abs(point - first - min(max(fraction, 0.0), 1.0) * (last - first))
