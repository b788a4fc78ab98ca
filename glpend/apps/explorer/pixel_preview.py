"""Animates a pendulum that the user picks by clicking a map with one pendulum for each pixel."""

import moderngl

from glpend.apps.live.keys import Action
from glpend.apps.live.notices import Log
from glpend.apps.live.player import Player
from glpend.draw.gl.canvas import Canvas
from glpend.draw.layout import Box
from glpend.draw.maps.ticks import format_setting
from glpend.draw.renderer import Renderer
from glpend.errors import Error
from glpend.scene.scene import Scene
from glpend.scene.schema import View

_KEYS = {action.value for action in (Action.PAUSE, Action.SLOWER, Action.FASTER, Action.RESET)}
_NO_EXTRAS = {"ensemble.count": 1, "events": (), "view.hud": False, "view.panels": ()}
_NO_EXTRAS |= {"ensemble.grid": (1, 1)}


class PixelPreview:
    """Animates one pendulum, chosen from a map that has a pendulum for each pixel.

    The pendulum is simulated on the CPU in double precision, with the same time step as the map.
    """

    def __init__(self, context: moderngl.Context, log: Log) -> None:
        self._renderer, self._log = Renderer(context, (1, 1)), log
        self._player: Player | None = None
        self._time = 0.0  # the simulated time of the frame that was last drawn, in s
        self.values: dict[str, float] = {}  # the two settings of the pixel, by path

    @property
    def is_playing(self) -> bool:
        return self._player is not None and not self._player.paused

    def start(self, scene: Scene, values: dict[str, float], step: float) -> None:
        """Start to animate one pendulum, chosen from a map that has a pendulum for each pixel.

        `scene` holds the settings that all the pixels share. `values` holds this pixel's own two
        settings, by name. `step` is the time step in seconds. The `--set` flags that reproduce the
        pendulum on the command line are logged.
        """
        changes = values | {"solver.step": step}
        view = {"view.stage": "room", "view.trail": scene.view.trail or View().trail}
        self._player, self.values = Player(scene.with_values(_NO_EXTRAS | view | changes)), values
        self._log(f"Watching {' '.join(f'--set {path}={x!r}' for path, x in changes.items())}")

    def press(self, key: str) -> None:
        """Pause, restart, slow down or speed up the pendulum's animation, as the named key asks.

        Any other key is ignored.
        """
        if self._player and key in _KEYS:
            self._player.press(Action(key))

    def tick(self, seconds: float) -> None:
        """Advance the pendulum's animation, if one is playing, by `seconds` of real time.

        If the simulation raises an Error, end the animation and let the Error propagate.
        """
        if self._player:
            try:
                self._player.tick(seconds)
            except Error:
                self._player = None
                raise

    def draw(self, box: Box) -> Canvas | None:
        """Draw the pendulum that the user picked from a map, and return the canvas that holds it.

        The canvas is as large as `box`. Return None if no pendulum is being animated.
        """
        if not self._player:
            return None
        self._renderer.resize((max(box.width, 1), max(box.height, 1)))
        self._time = self._renderer.draw(self._player.snapshot()).snapshot.time
        return self._renderer.canvas

    def caption(self, digits: int) -> list[str]:
        """Return the lines of the caption for one pendulum, picked from a map of many pendulums.

        The lines give its values on the map's two axes, and then the simulated time.
        """
        if not (player := self._player):
            return []
        clock = f"time {self._time:.2f} s"
        clock += f",  {player.speed:.4g}× speed" * (player.speed != 1) + ",  paused" * player.paused
        count = len(player.scene.links)
        return [*(format_setting(*pair, count, digits) for pair in self.values.items()), clock]

    def close(self) -> None:
        self._renderer.close()
