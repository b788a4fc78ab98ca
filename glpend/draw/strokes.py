"""The lines and dots of the plots, gathered and then drawn together. Places are in pixels."""

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from glpend.draw.camera import pixel_projection
from glpend.draw.theme import Color
from glpend.gpu.resources import Resources, uniform

_BATCH = 8192
_FLOATS = 9  # two ends, a radius and a colour
_TWO_TRIANGLES = (0, 1, 2, 2, 1, 3)


class Strokes:
    def __init__(self, resources: Resources) -> None:
        gl = resources.context
        self._program = resources.program("stroke.vert", "stroke.frag")
        self._vertices = resources.own(gl.buffer(reserve=_BATCH * 4 * _FLOATS * 4, dynamic=True))
        # Not instanced: llvmpipe starts a draw of its own for each instance.
        corners = 4 * np.arange(_BATCH)[:, None] + _TWO_TRIANGLES
        indices = resources.own(gl.buffer(corners.astype("u4")))
        content = [(self._vertices, "4f 1f 4f", "ends", "radius", "color")]
        self._array = resources.own(gl.vertex_array(self._program, content, indices))
        self._gathered: list[NDArray[np.float32]] = []

    def add(
        self, ends: ArrayLike, width: float, color: Color | ArrayLike, alpha: float = 1
    ) -> None:
        """`ends` has a row of x, y, x, y for each stroke, and `color` may have a row for each."""
        rows = np.empty((np.shape(ends)[0], _FLOATS), np.float32)
        if len(rows):
            rows[:, :4], rows[:, 4], rows[:, 5:8], rows[:, 8] = ends, width / 2, color, alpha
            self._gathered.append(rows)

    def draw(self, size: tuple[int, int]) -> None:
        rows, self._gathered = np.concatenate(self._gathered or [np.empty(0, np.float32)]), []
        uniform(self._program, "projection").write(pixel_projection(size))
        for first in range(0, len(rows), _BATCH):
            batch = rows[first : first + _BATCH]
            self._vertices.write(batch.repeat(4, axis=0))
            self._array.render(moderngl.TRIANGLES, vertices=len(_TWO_TRIANGLES) * len(batch))
