"""Floating-point textures that are drawn on, and the texture that holds a palette."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import moderngl
import numpy as np

from glpend.draw.gl.canvas import Size, use_alpha_blending
from glpend.draw.layout import Box
from glpend.draw.theme import Color
from glpend.gpu.resources import Resources

_GRADIENT_TEXELS = 256


class RenderTarget:
    """An RGBA texture with a framebuffer, which is made again only when its size changes."""

    texture: moderngl.Texture

    def __init__(self, resources: Resources, dtype: str) -> None:
        """`dtype` is "f2" for half floats or "f4" for floats."""
        self._owned, self._dtype = resources.own(Resources(resources.context)), dtype
        self._size = (0, 0)

    @contextmanager
    def drawing(
        self, size: Size, *, clears: bool | Box = True, adds: bool = False
    ) -> Iterator[moderngl.Framebuffer]:
        """Draw on the texture in a `with` block. With `adds`, all that is drawn is summed.

        `clears` says whether to erase the texture first, or gives the only part to erase.
        """
        gl, own = self._owned.context, self._owned.own
        previous = gl.fbo
        if size != self._size:
            self._owned.release()
            self._size, self.texture = size, own(gl.texture(size, 4, dtype=self._dtype))
            self.texture.repeat_x = self.texture.repeat_y = False
            self._framebuffer = own(gl.framebuffer([self.texture]))
        self._framebuffer.use()
        if clears:
            box = clears if isinstance(clears, Box) else Box(0, 0, *size)
            self._framebuffer.clear(viewport=(*box[:2], box.width, box.height))
        if adds:
            gl.blend_func = moderngl.ONE, moderngl.ONE
        yield self._framebuffer
        use_alpha_blending(gl)
        previous.use()


class GradientTexture:
    """A palette as a texture, in which a shader looks up the colour at a fraction from 0 to 1."""

    def __init__(self, resources: Resources) -> None:
        self._texture = resources.own(resources.context.texture((_GRADIENT_TEXELS, 1), 4))
        self._texture.repeat_x = False
        self._stops: Sequence[Color] = ()

    def use(self, stops: Sequence[Color], unit: int) -> int:
        """Bind the gradient through evenly spaced `stops` to a texture unit, and return `unit`."""
        if stops != self._stops:
            self._stops, places = stops, np.linspace(0, len(stops) - 1, _GRADIENT_TEXELS)
            parts = [np.interp(places, range(len(stops)), x) for x in zip(*stops, strict=True)]
            texels = np.column_stack([*parts, np.ones(_GRADIENT_TEXELS)])
            self._texture.write(np.rint(255 * texels).astype(np.uint8))
        self._texture.use(unit)
        return unit
