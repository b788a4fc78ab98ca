"""The live view: a loop that plays, draws and listens."""

import itertools
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from glpend import interrupts
from glpend.apps.arguments import read_size
from glpend.apps.controls import Controls
from glpend.apps.display import Display
from glpend.apps.keys import ACTIONS, Action
from glpend.apps.pacing import Pacer
from glpend.apps.player import Player
from glpend.draw.renderer import Renderer
from glpend.errors import Error
from glpend.export.images import save_png
from glpend.files import PathLike
from glpend.run.recording import Recorder
from glpend.scene.scene import Scene


def run_window(
    scene: Scene,
    size: object,
    record: PathLike | None,
    until: float | None,
    tell: Callable[[str], None] = lambda message: None,
) -> Scene:
    """Show `scene` until the window closes or the time is `until`, and return the recording."""
    window_size = read_size(size)
    player = Player(scene, until)
    recorder = Recorder(scene, player.simulation, record, tell)

    def on_disconnect() -> None:
        try:
            recorder.finish()
        except Error as error:
            tell(f"error: {error}")
        tell("error: the display went away.")

    # Signals wait for the end of a frame, so that the recording never holds half an event.
    title = f"{scene.title} – glpend" if scene.title else "glpend"
    with interrupts.deferred() as signals, closing(Display(title, window_size)) as display:
        display.on_disconnect(on_disconnect)
        try:
            with closing(Renderer(display.context, display.size)) as renderer:
                Window(player, display, renderer).run(signals)
        finally:
            recording = recorder.finish()
    if signals:
        raise KeyboardInterrupt
    return recording


class Window:
    def __init__(self, player: Player, display: Display, renderer: Renderer) -> None:
        self._player, self._display, self._renderer = player, display, renderer
        self._controls = Controls(player, in_window=True)
        display.listen(self)

    def run(self, signals: list[int]) -> None:
        self._draw()  # the first frame compiles the shaders, and its time should not count
        pacer = Pacer(time.perf_counter())
        while not (self._controls.is_over or self._display.closed or signals):
            time.sleep(pacer.wait(time.perf_counter()))
            self._player.tick(pacer.elapsed(time.perf_counter()), self._display.shift)
            self._draw()

    def key_down(self, name: str) -> None:
        if ACTIONS.get(name) is Action.SCREENSHOT:
            self._save_screenshot()
        else:
            self._controls.key_down(name, self._display.shift)

    def key_up(self, name: str) -> None:
        self._controls.key_up(name)

    def focus_lost(self) -> None:
        self._player.release_all()  # their releases will go to another window

    def _draw(self) -> None:
        self._renderer.resize(self._display.size)
        self._renderer.draw(self._player.snapshot(), self._controls.overlay())
        self._display.present(self._renderer.canvas)

    def _save_screenshot(self) -> None:
        """Save the picture as a video would hold it, under a name that is free."""
        names = (Path(f"glpend-{number:03}.png") for number in itertools.count(1))
        path = next(name for name in names if not name.exists())
        self._renderer.draw(self._player.snapshot())
        try:
            save_png(self._renderer.canvas.read(), path)
        except Error as error:
            self._controls.announce(str(error))
        else:
            self._controls.announce(f"Saved {path}")
