"""Draws the many lines and dots of the plots in a few OpenGL calls."""

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from glpend.draw.gl.uniforms import set_uniforms
from glpend.draw.theme import Color
from glpend.gpu.resources import Resources

_BATCH_SIZE = 8192  # lines or dots in one draw call
_TWO_TRIANGLES = (0, 1, 2, 2, 1, 3)
_STYLE = 5  # floats that follow a vertex's coordinates: a radius and an RGBA colour
_LINE_BYTES = 4 * (4 + _STYLE) * 4  # four corners, each with both ends and the style

_Rows = NDArray[np.float32]


class LineBatch:
    """Collects line segments and dots, with positions in pixels, and draws them all at once."""

    def __init__(self, resources: Resources) -> None:
        gl = resources.context
        self._vertices = resources.own(gl.buffer(reserve=_BATCH_SIZE * _LINE_BYTES, dynamic=True))
        # The lines are not instanced, because llvmpipe starts a draw of its own for each instance.
        corners = 4 * np.arange(_BATCH_SIZE)[:, None] + _TWO_TRIANGLES
        indices = resources.own(gl.buffer(corners.astype("u4")))
        stroke, dot = (resources.program(f"{x}.vert", f"{x}.frag") for x in ("stroke", "dot"))
        lines = [(self._vertices, "4f 1f 4f", "ends", "radius", "color")]
        dots = [(self._vertices, "2f 1f 4f", "position", "radius", "color")]
        self._line_array = resources.own(gl.vertex_array(stroke, lines, indices))
        self._dot_array = resources.own(gl.vertex_array(dot, dots))
        self._lines: list[_Rows] = []
        self._dots: list[_Rows] = []

    def add_lines(
        self, ends: ArrayLike, width: float, color: Color | ArrayLike, alpha: float = 1
    ) -> None:
        """Queue line segments for drawing, given as rows of x0, y0, x1, y1 in pixels.

        `color` is either one colour for all the segments or a colour for each.
        """
        self._lines.append(_with_style(np.reshape(ends, (-1, 4)), width, color, alpha))

    def add_dots(
        self, points: ArrayLike, width: float, color: Color | ArrayLike, alpha: float
    ) -> None:
        """Queue round dots, given as rows of x and y in pixels, to be drawn over any lines."""
        self._dots.append(_with_style(np.reshape(points, (-1, 2)), width, color, alpha))

    def draw(self) -> None:
        """Draw the queued lines and dots on the bound framebuffer, and empty the queues."""
        for array in (self._line_array, self._dot_array):
            set_uniforms(array.program)
        for batch in _pop_batches(self._lines):
            self._vertices.write(batch.repeat(4, axis=0))
            self._line_array.render(moderngl.TRIANGLES, vertices=len(_TWO_TRIANGLES) * len(batch))
        for batch in _pop_batches(self._dots):
            self._vertices.write(batch)
            self._dot_array.render(moderngl.POINTS, vertices=len(batch))


def _with_style(
    points: NDArray[np.generic], width: float, color: Color | ArrayLike, alpha: float
) -> _Rows:
    """Append a radius and an RGBA colour to each row of coordinates, to make vertex data."""
    rows = np.empty((len(points), points.shape[1] + _STYLE), np.float32)
    rows[:, :-_STYLE], rows[:, -_STYLE] = points, width / 2
    rows[:, -4:-1], rows[:, -1] = color, alpha
    return rows


def _pop_batches(queue: list[_Rows]) -> list[_Rows]:
    """Remove all the queued vertex data from a list, and return it in GPU-buffer-sized batches."""
    rows = np.concatenate(queue or [np.empty(0, np.float32)])
    queue.clear()
    return [rows[first : first + _BATCH_SIZE] for first in range(0, len(rows), _BATCH_SIZE)]
