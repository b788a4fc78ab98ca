"""Chooses the scale and position at which to draw the pendulum.

Until the user zooms or pans, all that a lone pendulum can reach is in view and clear of the text.
Pendulums side by side would be too small like that, so their expected motion is framed instead.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pyglm import glm

from glpend.draw.layout import Box, Point
from glpend.draw.pendulum.motion_bounds import Bounds, motion_bounds
from glpend.draw.pendulum.sizes import BUFFER, PartSizes
from glpend.draw.theme import Palette
from glpend.run.snapshot import Snapshot

_Corners = tuple[Point, ...]


class Camera(NamedTuple):
    """The mapping between metres, with y upward, and pixels, counted from the top left corner."""

    origin: Point  # where the pivot starts, in pixels
    scale: float  # pixels per metre

    @property
    def view(self) -> glm.mat4:
        """The matrix that takes positions in metres to pixels, for the shaders."""
        scaling = glm.scale(glm.vec3(self.scale, -self.scale, 1))
        return glm.translate(glm.vec3(*self.origin, 0)) * scaling

    def pixel(self, point: Point) -> Point:
        """Convert a position in metres to pixels."""
        return self.origin[0] + point[0] * self.scale, self.origin[1] - point[1] * self.scale

    def position(self, pixel: Point) -> Point:
        """Convert a position in pixels to metres."""
        return (pixel[0] - self.origin[0]) / self.scale, (self.origin[1] - pixel[1]) / self.scale


class FrameLayout(NamedTuple):
    """The state of a simulation in one frame, with the sizes, camera and colours for drawing it."""

    snapshot: Snapshot
    sizes: PartSizes
    camera: Camera
    stage: Box  # the pendulum's area of the picture
    em: int  # the height of ordinary text in pixels, or 0 for no text
    colors: Palette


def fit_camera(
    snapshot: Snapshot, sizes: PartSizes, size: tuple[int, int], margins: Point, corners: _Corners
) -> Camera:
    """Choose a mapping from metres to pixels that keeps the pendulum in view wherever it swings.

    The fit allows for the pivot's own motion, and leaves `margins` pixels free at the picture's
    edges. It also avoids blocks of text at the top left, whose bottom right corners are `corners`.
    The user's zoom and pan are applied last.
    """
    (shake_x, shake_y), view, reach = snapshot.extents.shake, snapshot.settings.view, sizes.reach
    if snapshot.extents.visited:
        scale, x, y = _fit_rectangle(size, margins[1], corners, motion_bounds(snapshot, sizes))
    else:
        fixed, on_track = (
            _fit_circle(size, margins, corners, ((shake_x + travel) / reach, shake_y / reach))
            for travel in (0.0, (0.5 + BUFFER) * snapshot.extents.track_length)
        )
        # The view moves gradually from one fit to the other as the track appears.
        radius, x, y = (
            a + (b - a) * snapshot.track_visibility for a, b in zip(fixed, on_track, strict=True)
        )
        scale = radius / reach
    scale *= view.zoom
    return Camera((x - view.center[0] * scale, y + view.center[1] * scale), scale)


def _fit_rectangle(
    size: tuple[int, int], margin: float, corners: _Corners, bounds: Bounds
) -> tuple[float, float, float]:
    """Fit a rectangle in metres into a picture, and return the scale and the origin's pixel.

    The rectangle goes to the right of some blocks of text and below the others, whichever makes it
    largest. It is then centred in the height that is left, and as near to the picture's middle as
    the text allows.
    """
    width, height, fits = bounds.right - bounds.left, bounds.top - bounds.bottom, []
    for left in {margin, *(max(x, margin) for x, _ in corners)}:
        top = max([margin, *(y + margin for x, y in corners if x > left)])
        room = size[0] - margin - left, size[1] - margin - top
        fits.append((min(room[0] / width, room[1] / height), -left, top))
    scale, left, top = max(fits)
    scale = max(scale, 0.2 * min(size[0] / width, size[1] / height))
    left, top = (
        max(-left, (size[0] - scale * width) / 2),
        (top + size[1] - margin - scale * height) / 2,
    )
    return scale, left - scale * bounds.left, top + scale * bounds.top


@lru_cache(maxsize=8)
def _fit_circle(
    size: tuple[int, int], margins: Point, corners: _Corners, travel: Point
) -> tuple[float, float, float]:
    """Fit a large circle into a picture, and return its radius and its centre's x and y in pixels.

    The circle avoids blocks of text at the top left, whose bottom right corners are `corners`. It
    also has room to move by `travel`, which is a distance in radii along x and along y. The circle
    is centred, unless moving it right or down lets it be more than about 10% larger.
    """
    x, y = size[0] / 2, size[1] / 2
    room_x, room_y = x - margins[0], y - margins[1]
    span_x, span_y = 1 + travel[0], 1 + travel[1]

    def center_nearest_text(radius: float) -> Point:
        return x - travel[0] * radius, y - travel[1] * radius

    def is_clear(radius: float) -> bool:
        left, top = center_nearest_text(radius)
        return all(math.hypot(max(left - a, 0), max(top - b, 0)) >= radius for a, b in corners)

    radius = min(room_x / span_x, room_y / span_y)
    min_radius = 0.2 * min(x / span_x, y / span_y)
    centered_radius = _largest_passing(is_clear, radius)
    while radius > max(centered_radius / 0.9, min_radius):
        left, top = center_nearest_text(radius)
        right = max(a + _half_chord(radius, top - b) for a, b in corners if top - b < radius) - left
        down = max(b + _half_chord(radius, left - a) for a, b in corners if left - a < radius) - top
        if right + span_x * radius <= room_x:
            return radius, x + right, y
        if down + span_y * radius <= room_y:
            return radius, x, y + down
        radius *= 0.98
    return max(centered_radius, min_radius), x, y


def _largest_passing(test: Callable[[float], bool], high: float) -> float:
    """Find by bisection the largest value from 0 to `high` that passes a test.

    All values below one that passes must pass too.
    """
    low = 0.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if test(middle) else (low, middle)
    return low


def _half_chord(radius: float, offset: float) -> float:
    """Return half the length of the chord that lies `offset` from a circle's centre.

    A negative offset counts as 0, and so gives the radius.
    """
    return math.sqrt(radius**2 - max(offset, 0) ** 2)
