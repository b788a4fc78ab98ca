"""Fits the pendulum's reach into the picture, clear of the HUD. Needs no GL."""

import math
from dataclasses import dataclass
from functools import lru_cache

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
        return pixel_projection(self.size)

    def pixel(self, point: Point) -> Point:
        return self.pivot[0] + point[0] * self.scale, self.pivot[1] - point[1] * self.scale


def pixel_projection(size: tuple[int, int]) -> glm.mat4:
    return glm.ortho(0, size[0], 0, size[1], -1, 1)


def frame(
    size: tuple[int, int], margins: Point, corners: tuple[Point, ...], reach: float, view: View
) -> Camera:
    """View a circle of radius `reach`, clear of the boxes from the top left to `corners`."""
    radius, x, y = _clear_circle(size, margins, corners)
    scale = radius / reach * view.zoom
    return Camera(size, (x - view.center[0] * scale, y + view.center[1] * scale), scale)


@lru_cache(maxsize=8)
def _clear_circle(
    size: tuple[int, int], margins: Point, corners: tuple[Point, ...]
) -> tuple[float, float, float]:
    """A radius and a centre: in the middle if that costs little, or else slid right or down."""
    x, y = size[0] / 2, size[1] / 2
    room_x, room_y = x - margins[0], y - margins[1]
    radius = min(room_x, room_y)
    in_middle = min([radius, *(math.hypot(max(x - a, 0), max(y - b, 0)) for a, b in corners)])
    while radius > max(in_middle / 0.9, 0.2 * min(x, y)):
        right = max(a + _half_chord(radius, y - b) for a, b in corners if y - b < radius)
        down = max(b + _half_chord(radius, x - a) for a, b in corners if x - a < radius)
        if right - x + radius <= room_x:
            return radius, right, y
        if down - y + radius <= room_y:
            return radius, x, down
        radius *= 0.98
    return max(in_middle, 0.2 * min(x, y)), x, y


def _half_chord(radius: float, offset: float) -> float:
    return math.sqrt(radius**2 - max(offset, 0) ** 2)
