"""Chooses the scale and position at which to draw the pendulum.

Until the user zooms or pans, the expected motion is in view and clear of the text. With the framing
"reach", so is all that the links can reach.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from pyglm import glm

from glpend.draw.layout import Box, Point
from glpend.draw.pendulum.motion_bounds import MotionBounds, motion_bounds, outline_of
from glpend.draw.pendulum.sizes import PartSizes
from glpend.draw.proportions import BUFFER
from glpend.draw.theme import Palette
from glpend.numerics import FloatArray
from glpend.run.snapshot import Snapshot

_Corners = tuple[Point, ...]
_OFF_CENTRE_GAIN = 0.9  # the pendulum stays centred unless that makes it smaller than this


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

    def aimed(self, snapshot: Snapshot, size: tuple[int, int]) -> "Camera":
        """Return this camera with a scene's zoom and pan, and any followed link in the middle."""
        view, (x, y, weight) = snapshot.settings.view, snapshot.focus
        if view.stage == "grid":
            x = y = weight = 0.0
        left, top = (a + (b / 2 - a) * weight for a, b in zip(self.origin, size, strict=True))
        x, y, scale = x + view.center[0], y + view.center[1], self.scale * view.zoom
        return Camera((left - x * scale, top + y * scale), scale)


class FrameLayout(NamedTuple):
    """The state of a simulation in one frame, with the sizes, camera and colours for drawing it."""

    snapshot: Snapshot
    sizes: PartSizes
    camera: Camera
    stage: Box  # the pendulum's area of the picture
    em: int  # the height of ordinary text in pixels, or 0 for no text
    colors: Palette

    def distance_to_edge(self, point: Point, direction: float) -> float:
        """Return the metres from `point` to the stage's edge, at an angle from the x axis."""
        (x, y), cos, sin = self.camera.pixel(point), math.cos(direction), math.sin(direction)
        across = (self.stage.right - x if cos > 0 else x) / max(abs(cos), 1e-9)
        upward = (y if sin > 0 else self.stage.bottom - y) / max(abs(sin), 1e-9)
        return min(across, upward) / self.camera.scale


def fit_camera(
    snapshot: Snapshot, sizes: PartSizes, size: tuple[int, int], margins: Point, corners: _Corners
) -> Camera:
    """Choose a mapping from metres to pixels that keeps the pendulum in view wherever it swings.

    The fit allows for the pivot's own motion, and leaves `margins` pixels free at the picture's
    edges. It also avoids blocks of text at the top left, whose bottom right corners are `corners`.
    The result has no zoom or pan.
    """
    if snapshot.framing == "motion" or any(link.anchor for link in snapshot.start.links):
        return _fit_outline(size, margins, corners, motion_bounds(snapshot, sizes))
    (shake_x, shake_y), reach = snapshot.extents.shake, sizes.reach
    fixed, on_track = (
        _fit_circle(size, margins, corners, ((shake_x + travel) / reach, shake_y / reach))
        for travel in (0.0, (0.5 + BUFFER) * snapshot.extents.track_length)
    )
    # The view moves gradually from one fit to the other as the track appears.
    radius, x, y = (
        a + (b - a) * snapshot.track_visibility for a, b in zip(fixed, on_track, strict=True)
    )
    return Camera((x, y), radius / reach)


@lru_cache(maxsize=8)
def _fit_outline(
    size: tuple[int, int], margins: Point, corners: _Corners, bounds: MotionBounds
) -> Camera:
    """Fit a motion's outline into a picture, as large as the text at the top left allows.

    It is centred, or else moved towards the bottom right by as little as clears the text.
    """
    points = outline_of(bounds) * (1, -1)  # y points down, as in the picture
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.maximum(np.subtract(size, np.multiply(2, margins)), np.multiply(0.2, size))
    # Only a point with no other above it and to its left can be the first to touch the text.
    points = points[np.argsort(points[:, 0])]
    points = points[points[:, 1] == np.minimum.accumulate(points[:, 1])]
    text = np.reshape(corners, (-1, 1, 2))

    def origin(scale: float, shift: float) -> FloatArray:
        slack = room - scale * (high - low)
        return np.asarray((size - scale * (low + high) + shift * slack) / 2)

    def is_clear(scale: float, shift: float) -> bool:
        return not (origin(scale, shift) + scale * points < text).all(axis=2).any()

    largest = float((room / (high - low)).min())
    centered, shifted = (_largest_passing(partial(is_clear, shift=x), largest) for x in (0, 1))
    scale = max(centered, (1 + _OFF_CENTRE_GAIN) / 2 * shifted, 0.2 * largest)
    x, y = origin(scale, 1 - _largest_passing(lambda x: is_clear(scale, 1 - x), 1.0)).tolist()
    return Camera((x, y), scale)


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
    while radius > max(centered_radius / _OFF_CENTRE_GAIN, min_radius):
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
    if test(high):
        return high
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if test(middle) else (low, middle)
    return low


def _half_chord(radius: float, offset: float) -> float:
    """Return half the length of the chord that lies `offset` from a circle's centre.

    A negative offset counts as 0, and so gives the radius.
    """
    return math.sqrt(radius**2 - max(offset, 0) ** 2)
