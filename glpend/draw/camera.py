"""Fits the pendulum's reach into the picture, clear of the HUD. Needs no GL."""

import math
from dataclasses import dataclass

from pyglm import glm

from glpend.scene.schema import View

Point = tuple[float, float]


@dataclass(frozen=True)
class Camera:
    """Pixels count from the top left corner."""

    size: tuple[int, int]
    pivot: Point  # in pixels
    scale: float  # pixels in a metre

    @property
    def view(self) -> glm.mat4:
        return glm.translate(glm.vec3(*self.pivot, 0)) * glm.scale(
            glm.vec3(self.scale, -self.scale, 1)
        )

    @property
    def projection(self) -> glm.mat4:
        return glm.ortho(0, self.size[0], 0, self.size[1], -1, 1)

    def pixel(self, point: Point) -> Point:
        return self.pivot[0] + point[0] * self.scale, self.pivot[1] - point[1] * self.scale


def frame(size: tuple[int, int], margin: float, corner: Point, reach: float, view: View) -> Camera:
    """The largest view of a circle of radius `reach` that avoids the top left up to `corner`."""
    width, height = size
    x, y = width / 2, height / 2
    full_radius = min(x - margin / 2, y - margin)
    gap_x, gap_y = max(x - corner[0], 0), max(y - corner[1], 0)
    options = [
        (min(full_radius, math.hypot(gap_x, gap_y)), x, y),
        _circle_in(corner[0], margin, width - margin / 2, height - margin),
        _circle_in(margin / 2, corner[1], width - margin / 2, height - margin),
    ]
    # Stay in the middle unless beside or below the HUD there is clearly more room.
    largest = max(options)
    radius, x, y = options[0] if options[0][0] >= 0.9 * largest[0] else largest
    scale = max(radius, 1) / reach * view.zoom
    return Camera(size, (x - view.center[0] * scale, y + view.center[1] * scale), scale)


def _circle_in(left: float, top: float, right: float, bottom: float) -> tuple[float, float, float]:
    return min(right - left, bottom - top) / 2, (left + right) / 2, (top + bottom) / 2
