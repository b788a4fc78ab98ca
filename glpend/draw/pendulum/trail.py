"""Draws the trails, the fading recent paths of the pendulums' last bobs."""

from functools import cached_property

import moderngl
import numpy as np

from glpend import limits
from glpend.draw.gl.canvas import use_alpha_blending
from glpend.draw.gl.render_target import GradientTexture
from glpend.draw.gl.uniforms import set_uniforms
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.proportions import TRAIL_WIDTH
from glpend.draw.theme import Color
from glpend.gpu.pose_buffers import MemberPaths
from glpend.gpu.resources import Resources
from glpend.numerics import FloatArray
from glpend.run.snapshot import Snapshot
from glpend.scene.grid import member_count

_BUFFER_BYTES = limits.TRAIL_POINTS * 2 * 5 * 4  # each point is two vertices of five floats
_LIGHT, _LIGHT_WIDTH = 4.0, 0.9  # of a trail in the cinema look; the second is over the plain one's


class TrailRenderer:
    """Draws the recent path of each pendulum's last bob, as a triangle strip that fades with age.

    One vertex buffer is refilled for each path.
    """

    def __init__(self, resources: Resources, transparent: bool) -> None:
        self._resources, self._transparent = resources, transparent
        self._vertices = resources.own(
            resources.context.buffer(reserve=_BUFFER_BYTES, dynamic=True)
        )
        self._array = self._vertex_array("trail.frag")

    def draw(self, frame: FrameLayout, members: MemberPaths) -> None:
        """Draw the fading path of each pendulum's last bob, with the main pendulum's on top."""
        snapshot, camera, colors = frame.snapshot, frame.camera, frame.colors
        width = TRAIL_WIDTH * frame.sizes.detail * camera.scale
        width /= (len(snapshot.copies) + _lit_members(snapshot)) ** 0.25
        paths = [(colors.copy_color(i), x) for i, c in enumerate(snapshot.copies) for x in c.trails]
        paths += zip(colors.pendulums, snapshot.trails, strict=True)
        is_alone = len(paths) * member_count(snapshot.start) == 1
        if snapshot.settings.view.look == "cinema":
            self._draw_as_light(frame, width, [] if is_alone else paths, members)
            return
        set_uniforms(self._array.program, camera.view, width=width)
        for color, path in paths:
            fade = (*colors.background, 1) if is_alone and not self._transparent else (*color, 0)
            self._draw_path(self._array, path, camera.scale, color=color, background=fade)

    def _draw_as_light(
        self,
        frame: FrameLayout,
        width: float,
        paths: list[tuple[Color, FloatArray]],
        members: MemberPaths,
    ) -> None:
        """Add the light of trails of one colour each, or else of one that spans the palette."""
        (array, gradient), gl, colors = self._light, self._resources.context, frame.colors
        light = _LIGHT / _lit_members(frame.snapshot) ** 0.4 if colors.theme == "dark" else 1.0
        set_uniforms(array.program, frame.camera.view, width=_LIGHT_WIDTH * width, light=light)
        # On a light background, trails are more like ink, and each covers those before it.
        behind = moderngl.ONE if colors.theme == "dark" else moderngl.ONE_MINUS_SRC_ALPHA
        gl.blend_func = moderngl.ONE, behind
        for stops, places, path in [
            *((colors.gradient, (x, x), path) for x, path in members),
            *(((color, color), (0, 1), path) for color, path in paths),
        ] or [(colors.gradient, (0, 1), frame.snapshot.trails[0])]:
            gradient.use(stops, 0)
            self._draw_path(array, path, frame.camera.scale, places=places)
        use_alpha_blending(gl)

    @cached_property
    def _light(self) -> tuple[moderngl.VertexArray, GradientTexture]:
        return self._vertex_array("light_trail.frag"), GradientTexture(self._resources)

    def _vertex_array(self, shader: str) -> moderngl.VertexArray:
        program = self._resources.program("trail.vert", shader)
        content = [(self._vertices, "2f 1f 2f", "position", "freshness", "normal")]
        return self._resources.own(self._resources.context.vertex_array(program, content))

    def _draw_path(
        self, array: moderngl.VertexArray, path: FloatArray, scale: float, **uniforms: object
    ) -> None:
        """Draw a bob's recent path, which fades with age.

        Each row of `path` is x and y in metres, and an opacity that rises from 0 to 1 at the bob.
        `scale` is in pixels per metre.
        """
        if len(path) < 2:
            return
        moves = np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1) * scale > 1e-3
        if not moves.any():
            return
        path = path[np.append(moves, True)]
        vertices = np.column_stack([path, _normals(path[:, :2])]).astype("f4").repeat(2, axis=0)
        self._vertices.write(vertices)
        set_uniforms(array.program, None, **uniforms)
        array.render(moderngl.TRIANGLE_STRIP, vertices=len(vertices))


def _lit_members(snapshot: Snapshot) -> int:
    """Return the number of an ensemble's members among which the trails' light is shared."""
    is_cinema = snapshot.settings.view.look == "cinema"
    return min(member_count(snapshot.start), limits.TRAILED_MEMBERS) if is_cinema else 1


def _normals(points: FloatArray) -> FloatArray:
    """Return a vector perpendicular to a polyline at each point, shape (n, 2), not normalised."""
    along = np.diff(points, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-300
    # Where the bob turns back, the direction is flipped, so that the strip does not twist.
    turns_back = np.sum(along[1:] * along[:-1], axis=1) < 0
    along[1:] *= np.cumprod(np.where(turns_back, -1.0, 1.0))[:, None]
    tangents = np.vstack([along[:1], along[:-1] + along[1:], along[-1:]])
    return np.column_stack([-tangents[:, 1], tangents[:, 0]])
