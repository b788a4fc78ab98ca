"""The one renderer behind the window and the video."""

import moderngl

from glpend.draw.camera import frame
from glpend.draw.canvas import Canvas, Size
from glpend.draw.gui import Gui
from glpend.draw.hud import draw_force_label, draw_readouts, text_size
from glpend.draw.overlay import draw_overlay
from glpend.draw.proportions import proportions_of
from glpend.draw.readouts import Overlay
from glpend.draw.stage import Stage
from glpend.draw.theme import palette_of
from glpend.gpu.resources import Resources
from glpend.run.snapshot import Snapshot


class Renderer:
    """Builds its buffers once. Call `close` while its context is still current."""

    def __init__(self, context: moderngl.Context, size: Size) -> None:
        self._context = context
        self.canvas = Canvas(context, size)
        self._resources = Resources(context)
        self._stage = Stage(self._resources)
        self._gui = Gui(self._resources)
        context.enable_only(moderngl.BLEND)
        # Alpha has its own factors, or smoothed edges would make holes in the background.
        context.blend_func = (  # type: ignore[assignment]
            *(moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA),
            *(moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA),
        )

    def resize(self, size: Size) -> None:
        if size != self.canvas.size:
            self.canvas.release()
            self.canvas = Canvas(self._context, size)

    def draw(self, moment: Snapshot, overlay: Overlay | None = None) -> None:
        gui, size, view = self._gui, self.canvas.size, moment.settings.view
        colors, sizes = palette_of(view), proportions_of(moment)
        em = text_size(size)
        has_hud = view.hud and em > 0
        self.canvas.framebuffer.use()
        self.canvas.framebuffer.clear(*colors.background, 1.0)

        with gui.frame(size):
            speed = overlay.speed if overlay else view.speed
            corners = draw_readouts(gui, moment, speed, size, colors) if has_hud else ()
            margins = (2.6 * em + 2, 1.6 * em + 2)  # for the arrow's label, and for the key hints
            camera = frame(size, margins, corners, sizes, view)
            self._stage.draw(moment, sizes, camera, colors)
            if has_hud:
                draw_force_label(gui, moment, sizes, camera, colors)
            if overlay and em:
                draw_overlay(gui, overlay, size, colors)

    def close(self) -> None:
        self._resources.release()
        self.canvas.release()
