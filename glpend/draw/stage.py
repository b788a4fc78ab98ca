"""Draws the picture's parts from back to front: trails, support, pendulums and force arrow."""

import math

from pyglm import glm

from glpend.draw.camera import Camera
from glpend.draw.links import draw_bobs, draw_ghost, draw_rods, link_places
from glpend.draw.proportions import Proportions
from glpend.draw.ribbon import Ribbon
from glpend.draw.shapes import Shapes, moved
from glpend.draw.support import draw_dial, draw_pivot, draw_shake, draw_track
from glpend.draw.theme import Color, Palette, mix
from glpend.gpu.resources import Resources
from glpend.run.snapshot import Snapshot

_TRAIL_WIDTH = 0.38  # times Proportions.detail
# As shares of the chain's length.
_SHAFT_WIDTH, _HEAD_LENGTH, _HEAD_WIDTH = 0.026, 0.11, 0.09


class Stage:
    def __init__(self, resources: Resources) -> None:
        self._shapes = Shapes(resources)
        self._ribbon = Ribbon(resources)

    def draw(self, moment: Snapshot, sizes: Proportions, camera: Camera, colors: Palette) -> None:
        shapes, links = self._shapes, moment.settings.links
        shapes.look_through(camera)
        self._draw_trails(moment, sizes, camera, colors)
        if moment.settings.view.hud:
            draw_dial(shapes, moment, camera, colors)
        draw_track(shapes, moment, sizes, colors)
        draw_shake(shapes, moment, sizes, colors)

        for index, copy in reversed(list(enumerate(moment.copies))):
            color, places = colors.of_copy(index), link_places(copy)
            draw_rods(
                shapes, places, links, sizes, color, mix(colors.background, color, 0.7), colors
            )
            draw_bobs(shapes, places, links, sizes, color)

        places = link_places(moment)
        draw_rods(shapes, places, links, sizes, colors.bob, colors.rod, colors)
        draw_pivot(shapes, moment, sizes, colors)
        if moment.force:
            bob = moved(places[0], links[0].length)
            tangent = moved(bob, 0, angle=math.copysign(math.pi / 2, moment.force))
            self._draw_arrow(moved(tangent, sizes.radii[0]), sizes, colors.force)
        draw_bobs(shapes, places, links, sizes, colors.bob)
        if moment.ghost:
            draw_ghost(shapes, link_places(moment.ghost), links, sizes, colors.muted)

    def _draw_trails(
        self, moment: Snapshot, sizes: Proportions, camera: Camera, colors: Palette
    ) -> None:
        width = _TRAIL_WIDTH * sizes.detail / (1 + len(moment.copies)) ** 0.25
        for index, copy in enumerate(moment.copies):
            self._ribbon.draw(copy.trail, camera, width, colors.of_copy(index), None)
        background = None if moment.copies else colors.background
        self._ribbon.draw(moment.trail, camera, width, colors.bob, background)

    def _draw_arrow(self, rim: glm.mat4, sizes: Proportions, color: Color) -> None:
        length = sizes.arrow
        # An arrow shorter than its head shrinks as a whole, so that the head keeps its shape.
        unit = min(sizes.length, length / _HEAD_LENGTH)
        head, width = _HEAD_LENGTH * unit, _SHAFT_WIDTH * unit
        # The shaft runs a little under the bob and the head, so that no seam shows.
        start, end = -min(width, sizes.radii[0]), length - 0.7 * head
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
