"""Draws the stage as a camera would record it: with motion blur, bloom and tone mapping.

The cinema look works in linear light, which is taken to be the square of a colour's value on the
screen. There, colours add up as light does, and may be brighter than white.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import NamedTuple

import moderngl

from glpend import limits
from glpend.draw.gl.canvas import Size, use_alpha_blending
from glpend.draw.gl.render_target import RenderTarget
from glpend.draw.gl.textured_quad import TexturedQuad
from glpend.draw.gl.uniforms import set_uniforms
from glpend.draw.layout import Box, Point
from glpend.draw.pendulum.camera import Camera, FrameLayout
from glpend.draw.theme import Color, Palette
from glpend.gpu.pose_buffers import PoseBuffers
from glpend.gpu.resources import Resources
from glpend.run.snapshot import Snapshot
from glpend.scene.grid import member_count
from glpend.scene.pendulums import pendulums_of
from glpend.scene.schema import Link, Settings

Moment = tuple[Snapshot, PoseBuffers | None]  # a scene's own pendulums, and its ensemble

_SAMPLE_SPACING = 1.5  # pixels that the fastest part may move from one moment to the next
# The light of a pendulum's last bob, of its others and of its rods; 1 is the colour as it is given.
_BOB_LIGHT, _JOINT_LIGHT, _ROD_LIGHT = 7.0, 1.8, 0.9
_BLOOM_SIDE = 14  # texels; the blur's pyramid ends before its shorter side falls below this
_BLOOM_LEVELS = 3  # the coarsest so many make the bloom, so it is the same at any size
_BLOOM_THRESHOLD = 0.004  # is taken off it, or a video would show its faint edge in bands
_SQUARE = 0.75, 0.75  # texels, to a corner of the points that a blur takes
_OCTAGON = (1.0, 1.0), (math.sqrt(2), 0.0)  # two squares, so that the widest blur is round
_TILE = 32  # pixels; the narrowest blur reaches further than a quarter of this
_BLOOM = 0.5  # the light in the bloom, as a fraction of its source's


class Exposure(NamedTuple):
    """The time for which a frame's shutter is open, and a way to see the scene within it."""

    seconds: float  # of simulated time
    final_settings: Settings  # as the ramps that are under way will leave them
    moment_within: Callable[[float], Moment]  # takes fractions of it from 0 to 1, in rising order


def sample_count(frame: FrameLayout, seconds: float, final_camera: Camera) -> int:
    """Return how many moments of an exposure must be drawn for its streaks to be smooth."""
    snapshot, links = frame.snapshot, frame.snapshot.settings.links
    rates = [abs(velocity) for velocity in snapshot.velocities]
    if member_count(snapshot.start) > 1 or snapshot.copies:
        rates = [max(rate, snapshot.max_speed / 2) for rate in rates]
    speed = max(sum(rates[i] * links[i].length for i in chain) for chain in pendulums_of(links))
    travel = (speed + snapshot.support_speed) * seconds * frame.camera.scale
    corners = (0, 0), frame.stage[2:]
    travel += max(math.dist(x, final_camera.pixel(frame.camera.position(x))) for x in corners)
    return min(math.ceil(travel / _SAMPLE_SPACING) + 1, limits.SHUTTER_SAMPLES)


def as_light(colors: Palette, links: Sequence[Link]) -> Palette:
    """Convert the colours of the pendulum's parts to linear light, in which the bobs shine."""

    def light(color: Color, gain: float = 1.0) -> Color:
        red, green, blue = (x * x * (gain if colors.theme == "dark" else 1) for x in color)
        return red, green, blue

    singles = {x.name: light(getattr(colors, x.name)) for x in fields(colors) if x.type is Color}
    gains = (_BOB_LIGHT if i == x[-1] else _JOINT_LIGHT for x in pendulums_of(links) for i in x)
    return replace(
        colors,
        links=tuple(map(light, colors.links, gains)),
        rods=tuple(light(color, _ROD_LIGHT) for color in colors.rods),
        **singles,  # type: ignore[arg-type]
    )


class Sensor:
    """Collects the light of one or more moments in floating point, and puts it in the picture."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._moment, self._sum = RenderTarget(resources, "f2"), RenderTarget(resources, "f4")
        self._pyramid: list[RenderTarget] = []
        self._smoothed = RenderTarget(resources, "f2")
        self._scaled = TexturedQuad(resources, "scaled.frag")
        self._blur = TexturedQuad(resources, "blur.frag")
        program = resources.program("tiles.vert", "tone_map.frag")
        self._tiles = resources.own(resources.context.vertex_array(program, []))
        self._light = self._moment

    @contextmanager
    def exposing(self, stage: Box, number: int, count: int) -> Iterator[None]:
        """Collect what a `with` block draws, as moment `number` of `count` in one frame."""
        with self._moment.drawing(stage[2:]):
            yield
        self._light = self._moment if count == 1 else self._sum
        if count > 1:
            # The trapezium rule, as the first and last moments are at the ends of the exposure.
            weight = (0.5 if number in (0, count - 1) else 1.0) / (count - 1)
            with self._sum.drawing(stage[2:], clears=not number, adds=True):
                self._scaled.draw(self._moment.texture, stage, weight=weight)

    def develop(self, stage: Box, is_cinema: bool) -> None:
        """Lay the collected light over the picture, with bloom and tone mapping for cinema."""
        gl, light = self._resources.context, self._light.texture
        if is_cinema:
            self._bloom(light).use(1)
        gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA  # alpha is premultiplied
        if is_cinema:
            light.use()
            uniforms = {"strength": _BLOOM / _BLOOM_LEVELS, "threshold": _BLOOM_THRESHOLD}
            set_uniforms(
                self._tiles.program, None, bloom=1, size=light.size, side=_TILE, **uniforms
            )
            tiles = math.prod(math.ceil(x / _TILE) for x in light.size)
            self._tiles.render(moderngl.TRIANGLES, vertices=6 * tiles)
        else:
            self._scaled.draw(light, stage, weight=1.0)
        use_alpha_blending(gl)

    def _bloom(self, light: moderngl.Texture) -> moderngl.Texture:
        """Return the sum of several blurs of the light, each twice as wide as the one before.

        Its alpha is from the narrowest blur alone, and so marks where the light itself is.
        """
        sizes: list[Size] = [(-(-light.width // 4), -(-light.height // 4))]
        while len(sizes) <= _BLOOM_LEVELS or min(sizes[-1]) >= 2 * _BLOOM_SIDE:
            sizes.append((-(-sizes[-1][0] // 2), -(-sizes[-1][1] // 2)))
        while len(self._pyramid) < len(sizes):
            self._pyramid.append(RenderTarget(self._resources, "f2"))
        levels, source = list(zip(self._pyramid, sizes, strict=False)), light

        def blur(target: RenderTarget, size: Size, clears: bool, *corners: Point) -> None:
            """Blur the last result with a square of points for each of `corners`."""
            nonlocal source
            weight = [x / len(corners) for x in (1, 1, 1, clears)]
            with target.drawing(size, clears=clears, adds=True):
                for corner in corners:
                    self._blur.draw(source, Box(0, 0, *size), corner=corner, weight=tuple(weight))
            source = target.texture

        for target, size in levels:
            blur(target, size, True, (1.0, 1.0) if source is light else _SQUARE)
        for depth, (target, size) in enumerate(reversed(levels[1:-1]), 1):
            blur(target, size, depth >= _BLOOM_LEVELS, *(_OCTAGON if depth == 1 else [_SQUARE]))
        blur(self._smoothed, source.size, True, (0.55, 0.55))  # or its texels would show as steps
        return source
