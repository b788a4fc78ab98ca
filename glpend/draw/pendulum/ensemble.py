"""Draws an ensemble of pendulums by additive blending, as if each one gave off a little light.

The light is summed in a floating-point texture, which is then laid over the picture. So members
that are close together look bright and scattered ones look faint, and the result does not depend on
their order, nor much on their number.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import moderngl
from pyglm import glm

from glpend.draw.gl.canvas import use_alpha_blending
from glpend.draw.gl.textured_quad import TexturedQuad
from glpend.draw.gl.uniforms import set_uniforms
from glpend.draw.layout import Box
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.theme import Palette
from glpend.gpu.pose_buffers import PoseBlock, PoseBuffers, even_sample
from glpend.gpu.resources import Resources
from glpend.scene.pendulums import pendulums_of

# Every member's bobs are drawn. Beyond this many rods, only an evenly spaced sample of rods is.
MAX_RODS, MAX_RODS_LOW_DETAIL = 40_000, 1300
_JOINT_BYTES = 8  # x and y, as float32
_MAX_LIGHT = 2.5  # from one member, which is reached if there are few

# The total light of all the members is proportional to a size in pixels.
_ROD_LIGHT = 0.9  # times the chain's length
_BOB_LIGHT = 0.45  # times the square of the chain's length
_POINT_LIGHT = 0.12  # times the area of the phase plane


class EnsembleRenderer:
    """Draws the many pendulums of an ensemble straight from their buffers on the GPU."""

    def __init__(self, resources: Resources, max_rods: int) -> None:
        self._gl, self._max_rods = resources.context, max_rods
        programs = (resources.program(f"glow_{x}.vert", f"glow_{x}.frag") for x in ("rod", "dot"))
        self._rods, self._dots = (resources.own(self._gl.vertex_array(x, [])) for x in programs)
        self._quad = TexturedQuad(resources, "glow.frag")
        self._accumulator = resources.own(Resources(self._gl))  # rebuilt when the size changes
        self._size = (0, 0)

    def draw_chains(self, poses: PoseBuffers, frame: FrameLayout) -> None:
        """Draw an ensemble of pendulums, with all their bobs but only some of their rods.

        The pendulums that get rods are spaced evenly through the ensemble.
        """
        sizes, scale = frame.sizes, frame.camera.scale
        link_count, length = len(sizes.radii), sizes.length * scale
        # In a row of a buffer, each chain's pivot comes before the ends of its links.
        pendulums = pendulums_of(frame.snapshot.start.links)
        tops = [index + number for number, links in enumerate(pendulums) for index in links]
        count = even_sample(poses.length, max(self._max_rods // link_count, 1))
        width = max(0.12 * sizes.detail * scale / count**0.15, 1.0)
        with self._summing_light(frame.stage, frame.camera.view, frame.colors):
            light = min(_ROD_LIGHT * length / (width * count), _MAX_LIGHT)
            set_uniforms(self._rods.program, radius=width / 2, light=light)
            for block in poses.blocks:
                if (drawn := min(count, block.length)) > 0:
                    for top in tops:
                        self._bind(self._rods, block, top, poses.row_bytes)
                        self._rods.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=drawn)
                count -= drawn
            for top, radius in zip(tops, sizes.radii, strict=True):
                radius *= scale / poses.length**0.25
                self._draw_dots(poses, top + 1, radius, _BOB_LIGHT * length**2 / link_count)

    def draw_points(self, poses: PoseBuffers, box: Box, max_speed: float, colors: Palette) -> None:
        """Draw each pendulum of an ensemble as a point of its last link's angle and velocity.

        The rectangle `box` spans ±π rad along x and ±`max_speed` rad/s along y.
        """
        middle = glm.vec3(box.left + box.width / 2, box.top + box.height / 2, 0)
        scale = glm.vec3(box.width / math.tau, -box.height / (2 * max_speed), 1)
        with self._summing_light(box, glm.translate(middle) * glm.scale(scale), colors):
            radius = 0.025 * box.height / poses.length**0.25
            self._draw_dots(poses, 0, radius, _POINT_LIGHT * box.width * box.height)

    def _draw_dots(self, poses: PoseBuffers, joint: int, radius: float, total_light: float) -> None:
        """Draw a glowing dot at one joint of every pendulum in an ensemble.

        The dots are blended by addition, and share the brightness `total_light` equally.
        """
        radius = min(max(radius, 0.6), 30.0)
        light = min(total_light / (math.pi * radius**2 * poses.length), _MAX_LIGHT)
        set_uniforms(self._dots.program, radius=radius, light=light)
        for block in poses.blocks:
            self._bind(self._dots, block, joint, poses.row_bytes)
            self._dots.render(moderngl.POINTS, vertices=block.length)

    def _bind(self, array: moderngl.VertexArray, block: PoseBlock, joint: int, stride: int) -> None:
        """Point a vertex array at the GPU buffers that hold an ensemble of pendulums.

        The array then reads each pendulum's colour and the position of its joint number `joint`.
        """
        # Rods read two joints, and take one pendulum per instance. Dots take one per vertex.
        divisor = int(array is self._rods)
        for name, buffer, offset, step in (
            ("joints", block.poses, joint * _JOINT_BYTES, stride),
            ("fraction", block.fractions, 0, 4),
        ):
            attribute = array.program[name]
            assert isinstance(attribute, moderngl.Attribute)
            location, floats = attribute.location, f"{attribute.dimension}f"
            array.bind(location, "f", buffer, floats, offset=offset, stride=step, divisor=divisor)

    @contextmanager
    def _summing_light(self, box: Box, view: glm.mat4, colors: Palette) -> Iterator[None]:
        """Sum the colours of all that is drawn in a `with` block, using a floating-point texture.

        When the block ends, the sum is composited over the rectangle `box` of the picture.
        """
        picture = self._gl.fbo
        if self._size != picture.size:
            self._accumulator.release()
            self._size = picture.size
            self._texture = self._accumulator.own(self._gl.texture(self._size, 4, dtype="f4"))
            self._framebuffer = self._accumulator.own(self._gl.framebuffer([self._texture]))
        self._framebuffer.use()
        self._framebuffer.scissor = (*box[:2], box.width, box.height)
        self._framebuffer.clear()
        self._gl.blend_func = moderngl.ONE, moderngl.ONE
        for array in (self._rods, self._dots):
            set_uniforms(array.program, view, gradient=list(colors.gradient))
        yield
        use_alpha_blending(self._gl)
        picture.use()
        self._quad.draw(self._texture, box, hottest=colors.text, is_on_dark=colors.theme == "dark")
