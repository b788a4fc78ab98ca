"""The system's window, through moderngl-window and pyglet, with their traps kept in one place."""

import os
import sys
from collections.abc import Callable
from typing import Any, Protocol

import moderngl

from glpend.draw.canvas import Canvas, Size
from glpend.errors import Error
from glpend.gpu.devices import GL_VERSION, no_gl_error

_X11 = sys.platform.startswith("linux")
_TO_RENDER = "To make a video with no display, run: glpend render -o pendulum.mp4"


class Listener(Protocol):
    def key_down(self, name: str) -> None: ...

    def key_up(self, name: str) -> None: ...

    def focus_lost(self) -> None: ...


class Display:
    def __init__(self, title: str, size: Size, *, visible: bool = True) -> None:
        self._window = _open_window(title, size, visible)
        self._window.exit_key = None  # Esc would close the window in the middle of a frame
        self._native = self._window._window
        self.context: moderngl.Context = self._window.ctx
        self.shift = False
        self._destroyed = self._fresh_press = False

    @property
    def size(self) -> Size:
        width, height = self._window.buffer_size
        return max(int(width), 1), max(int(height), 1)

    @property
    def closed(self) -> bool:
        return bool(self._window.is_closing) or self._destroyed

    def listen(self, listener: Listener) -> None:
        from pyglet.window import key

        def on_key(symbol: int, action: object, modifiers: Any) -> None:
            pressed = action == self._window.keys.ACTION_PRESS
            # X11 reports the modifiers as they were before the event.
            self.shift = pressed if symbol in (key.LSHIFT, key.RSHIFT) else modifiers.shift
            if not pressed:
                listener.key_up(key.symbol_string(symbol))
            else:
                self._fresh_press = True
                listener.key_down(key.symbol_string(symbol))

        def on_text(text: str) -> None:
            # Punctuation goes by what was typed, as its keys differ between layouts.
            # Text repeats while a key is held, which suits only the dot that steps.
            if text == "." or (self._fresh_press and not text.isalnum()):
                listener.key_down(text)
            self._fresh_press = False

        def is_desktops(_symbol: int, modifiers: int) -> bool:
            return bool(
                modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_WINDOWS | key.MOD_COMMAND)
            )

        self._window.key_event_func = on_key
        self._window.unicode_char_entered_func = on_text
        self._native.push_handlers(on_key_press=is_desktops, on_deactivate=listener.focus_lost)

    def on_disconnect(self, last_act: Callable[[], None]) -> None:
        """Xlib ends the process when the X server goes away. Run `last_act` first."""
        if not _X11:
            return
        from pyglet.libs.x11 import xlib

        def handle(_display: object) -> int:
            try:
                last_act()
            finally:
                os._exit(1)

        def note_destroyed(_event: object) -> None:
            self._destroyed = True

        self._handler = xlib.XIOErrorHandler(handle)
        self._previous_handler = xlib.XSetIOErrorHandler(self._handler)
        # pyglet would go on drawing to a window that another program has destroyed.
        self._native._event_handlers[xlib.DestroyNotify] = note_destroyed

    def present(self, canvas: Canvas) -> None:
        """Show the canvas, and deliver the input that has arrived."""
        from pyglet import gl

        width, height = canvas.size
        # By hand, since moderngl's copy can't flip and its size of the screen goes stale.
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, canvas.framebuffer.glo)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBlitFramebuffer(
            *(0, 0, width, height), *(0, height, width, 0), gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST
        )
        self._window.swap_buffers()

    def close(self) -> None:
        self._window.close()
        if hasattr(self, "_handler"):
            from pyglet.libs.x11 import xlib

            xlib.XSetIOErrorHandler(self._previous_handler)


def _open_window(title: str, size: Size, visible: bool) -> Any:
    if _X11 and not os.environ.get("DISPLAY"):
        raise Error(f"there is no display to open a window on (DISPLAY is not set). {_TO_RENDER}")
    try:
        import pyglet

        pyglet.options.shadow_window = False
        pyglet.options.dpi_scaling = "stretch"
        pyglet.display.get_display()
        from moderngl_window.context.pyglet.window import Window

        return Window(
            title=title,
            size=size,
            gl_version=(3, 3),
            visible=visible,
            context_creation_func=_current_context,
        )
    except Exception as error:  # pyglet's own classes can't be imported when a library is missing
        if type(error).__name__ == "NoSuchDisplayException":
            display = os.environ.get("DISPLAY")
            raise Error(f"cannot connect to the display {display}. {_TO_RENDER}") from None
        if isinstance(error, ImportError) and _X11:
            raise Error(
                f"a system library for the window is missing ({error}). On Debian or Ubuntu, "
                "run: sudo apt-get install libgl1 libxrender1"
            ) from None
        raise no_gl_error(str(error) or type(error).__name__) from None


def _current_context() -> moderngl.Context:
    libraries: dict[str, Any] = {"libgl": "libGL.so.1", "libx11": "libX11.so.6"} if _X11 else {}
    return moderngl.create_context(require=GL_VERSION, **libraries)
