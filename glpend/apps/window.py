"""The live view: a loop that plays, draws and listens."""

import itertools
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from glpend import interrupts, limits
from glpend.apps.arguments import read_size
from glpend.apps.display import Display
from glpend.apps.keys import ACTIONS, HELP, HINTS, Action
from glpend.apps.pacing import Pacer
from glpend.apps.player import Player
from glpend.draw.overlay import Overlay
from glpend.draw.renderer import Renderer
from glpend.errors import Error
from glpend.export.images import save_png
from glpend.files import PathLike, check_output
from glpend.run.recording import is_whole, recording_of, save_recording
from glpend.scene.scene import Scene

_NOTICE_SECONDS = 4


def run_window(
    scene: Scene,
    size: object,
    record: PathLike | None,
    until: float | None,
    tell: Callable[[str], None] = lambda message: None,
) -> Scene:
    """Show `scene` until the window closes or the time is `until`, and return the recording."""
    window_size = read_size(size)
    path = None if record is None else check_output(record, [".toml"])
    player = Player(scene, until)

    def keep_recording() -> Scene:
        recording = recording_of(player.simulation, scene)
        if path:
            where = save_recording(recording, player.simulation, path)
            tell(f"Recorded {recording.duration:.2f} s; {where}.")
        return recording

    def on_disconnect() -> None:
        try:
            keep_recording()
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
            recording = keep_recording()
    if signals:
        raise KeyboardInterrupt
    return recording


class Window:
    def __init__(self, player: Player, display: Display, renderer: Renderer) -> None:
        self._player, self._display, self._renderer = player, display, renderer
        self._quitting = self._shows_help = self._told_of_limit = False
        self._notice, self._notice_end = "", 0.0
        display.listen(self)

    def run(self, signals: list[int]) -> None:
        self._draw()  # the first frame compiles the shaders, and its time should not count
        pacer = Pacer(time.perf_counter())
        while not (self._quitting or self._display.closed or self._player.finished or signals):
            time.sleep(pacer.wait(time.perf_counter()))
            self._player.tick(pacer.elapsed(time.perf_counter()), self._display.shift)
            self._draw()

    def key_down(self, name: str) -> None:
        action = ACTIONS.get(name)
        if action is Action.HELP or (self._shows_help and name == "ESCAPE"):
            self._shows_help = not self._shows_help
        elif action is Action.QUIT:
            self._quitting = True
        elif action is Action.SCREENSHOT:
            self._save_screenshot()
        elif action:
            self._player.press(action, self._display.shift)

    def key_up(self, name: str) -> None:
        if action := ACTIONS.get(name):
            self._player.steering.release(action)

    def focus_lost(self) -> None:
        self._player.steering.release_all()  # their releases will go to another window

    def _draw(self) -> None:
        moment = self._player.snapshot()
        hints = HINTS if moment.settings.view.hud else ()
        help_rows = HELP if self._shows_help else ()
        self._renderer.resize(self._display.size)
        self._renderer.draw(moment, Overlay(self._player.speed, hints, self._status(), help_rows))
        self._display.present(self._renderer.canvas)

    def _status(self) -> str:
        if not self._told_of_limit and not is_whole(self._player.simulation):
            self._told_of_limit = True
            self._announce(f"The recording ends here, at its limit of {limits.EVENTS:,} events")
        if time.perf_counter() < self._notice_end:
            return self._notice
        if self._player.paused:
            return "Paused"
        return "The computer cannot keep up" if self._player.lagging else ""

    def _announce(self, notice: str) -> None:
        self._notice, self._notice_end = notice, time.perf_counter() + _NOTICE_SECONDS

    def _save_screenshot(self) -> None:
        """Save the picture as a video would hold it, under a name that is free."""
        names = (Path(f"glpend-{number:03}.png") for number in itertools.count(1))
        path = next(name for name in names if not name.exists())
        self._renderer.draw(self._player.snapshot())
        try:
            save_png(self._renderer.canvas.read(), path)
        except Error as error:
            self._announce(str(error))
        else:
            self._announce(f"Saved {path}")
