"""Draws the trails, the fading recent paths of the pendulums' last bobs."""

import moderngl
import numpy as np

from glpend import limits
from glpend.draw.gl.uniforms import set_uniforms
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.proportions import TRAIL_WIDTH
from glpend.draw.theme import Color
from glpend.gpu.resources import Resources
from glpend.numerics import FloatArray

_BUFFER_BYTES = limits.TRAIL_POINTS * 2 * 5 * 4  # each point is two vertices of five floats


class TrailRenderer:
    """Draws the recent path of each pendulum's last bob, as a triangle strip that fades with age.

    One vertex buffer is refilled for each path.
    """

    def __init__(self, resources: Resources, transparent: bool) -> None:
        gl, self._transparent = resources.context, transparent
        self._program = resources.program("trail.vert", "trail.frag")
        self._vertices = resources.own(gl.buffer(reserve=_BUFFER_BYTES, dynamic=True))
        content = [(self._vertices, "2f 1f 2f", "position", "freshness", "normal")]
        self._array = resources.own(gl.vertex_array(self._program, content))

    def draw(self, frame: FrameLayout) -> None:
        """Draw the fading path of each pendulum's last bob, with the main pendulum's on top."""
        snapshot, camera, colors = frame.snapshot, frame.camera, frame.colors
        width = TRAIL_WIDTH * frame.sizes.detail / (1 + len(snapshot.copies)) ** 0.25
        set_uniforms(self._program, camera.view, width=width * camera.scale)
        for index, copy in enumerate(snapshot.copies):
            for trail in copy.trails:
                self._draw_path(trail, camera.scale, colors.copy_color(index), None)
        is_over_others = snapshot.copies or snapshot.start.ensemble.count * len(snapshot.trails) > 1
        fade = None if is_over_others or self._transparent else colors.background
        for trail, color in zip(snapshot.trails, colors.pendulums, strict=True):
            self._draw_path(trail, camera.scale, color, fade)

    def _draw_path(self, path: FloatArray, scale: float, color: Color, fade: Color | None) -> None:
        """Draw a bob's recent path, which fades with age to the colour `fade`, or to clear if None.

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
        set_uniforms(self._program, color=color, background=(*fade, 1) if fade else (*color, 0))
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=len(vertices))


def _normals(points: FloatArray) -> FloatArray:
    """Return a vector perpendicular to a polyline at each point, shape (n, 2), not normalised."""
    along = np.diff(points, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-300
    # Where the bob turns back, the direction is flipped, so that the strip does not twist.
    turns_back = np.sum(along[1:] * along[:-1], axis=1) < 0
    along[1:] *= np.cumprod(np.where(turns_back, -1.0, 1.0))[:, None]
    tangents = np.vstack([along[:1], along[:-1] + along[1:], along[-1:]])
    return np.column_stack([-tangents[:, 1], tangents[:, 0]])
