"""Draws the pendulum: its dial, trail, rods, pivot, bobs and force arrow."""

import math

from pyglm import glm

from glpend.draw.camera import Camera
from glpend.draw.proportions import Proportions
from glpend.draw.ribbon import Ribbon
from glpend.draw.shapes import Shapes, moved
from glpend.draw.theme import Color, Palette
from glpend.gpu.resources import Resources, uniform
from glpend.run.snapshot import Snapshot

# As multiples of Proportions.detail.
_ROD_WIDTH, _TRAIL_WIDTH, _PIVOT_RADIUS, _AXLE_RADIUS = 0.2, 0.38, 0.46, 0.2
# As shares of the chain's length.
_SHAFT_WIDTH, _HEAD_LENGTH, _HEAD_WIDTH = 0.026, 0.11, 0.09

_ORIGIN = glm.mat4()
_DOWN = -math.pi / 2


class Stage:
    def __init__(self, resources: Resources) -> None:
        self._shapes = Shapes(resources)
        self._ribbon = Ribbon(resources)

    def draw(self, moment: Snapshot, sizes: Proportions, camera: Camera, colors: Palette) -> None:
        shapes, links, detail = self._shapes, moment.settings.links, sizes.detail
        shapes.look_through(camera)
        self._ribbon.draw(moment.trail, camera, _TRAIL_WIDTH * detail, colors)
        if moment.settings.view.hud:
            self._draw_dial(links[0].length, camera, colors.faint)

        bobs = []
        for link, joint, angle in zip(links, moment.joints, moment.angles, strict=False):
            rod = moved(_ORIGIN, *joint, angle + _DOWN)  # its x runs along the link
            shapes.bar.draw(rod, link.length, _ROD_WIDTH * detail, colors.rod)
            bobs.append(moved(rod, link.length))
        for share, color in ((_PIVOT_RADIUS, colors.rod), (_AXLE_RADIUS, colors.background)):
            shapes.disc.draw(_ORIGIN, share * detail, share * detail, color)

        if moment.force:
            tangent = moved(bobs[0], 0, angle=math.copysign(math.pi / 2, moment.force))
            rim = moved(tangent, sizes.bob_radii[0])
            self._draw_arrow(rim, sizes, colors.force)
        for bob, radius in zip(bobs, sizes.bob_radii, strict=True):
            radius = max(radius, 0.1 * detail)  # never thinner than its rod
            shapes.disc.draw(bob, radius, radius, colors.bob)

    def _draw_dial(self, radius: float, camera: Camera, color: Color) -> None:
        line = max(0.006 * radius * camera.scale, 1.0)
        uniform(self._shapes.dial.program, "line_width").value = line
        self._shapes.dial.draw(_ORIGIN, radius, radius, color)
        plumb_line = moved(_ORIGIN, 0, angle=_DOWN)
        self._shapes.bar.draw(plumb_line, 0.92 * radius, line / camera.scale, color)

    def _draw_arrow(self, rim: glm.mat4, sizes: Proportions, color: Color) -> None:
        length = sizes.arrow
        # An arrow shorter than its head shrinks as a whole, so that the head keeps its shape.
        unit = min(sizes.length, length / _HEAD_LENGTH)
        head, width = _HEAD_LENGTH * unit, _SHAFT_WIDTH * unit
        # The shaft runs a little under the bob and the head, so that no seam shows.
        start, end = -min(width, sizes.bob_radii[0]), length - 0.7 * head
        pieces = [(start, end)]
        if sizes.arrow_is_broken:
            cuts = (0.45 * length - width, 0.45 * length + width)
            pieces = [(start, cuts[0]), (cuts[1], end)]
            for cut in cuts:
                slash = moved(moved(rim, cut, angle=math.radians(65)), -1.8 * width)
                self._shapes.bar.draw(slash, 3.6 * width, 0.55 * width, color)
        for first, last in pieces:
            self._shapes.bar.draw(moved(rim, first), last - first, width, color)
        self._shapes.head.draw(moved(rim, length - head), head, _HEAD_WIDTH * unit, color)
