"""Holds the simulation that the window shows, applies the user's edits to it, and records it.

Choosing a preset, or adding or removing a part, starts a new simulation with a new recording.
"""

from collections.abc import Callable
from typing import cast

from glpend.apps.live.controls import Controls
from glpend.apps.live.notices import Log
from glpend.apps.live.player import STICKY_VIEW_SETTINGS, Player
from glpend.apps.live.validate_edit import validate_edit
from glpend.apps.window.mouse import Mouse
from glpend.errors import Error
from glpend.files import PathLike, check_output, write_keeping_older
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.run.recording import RecordingFile
from glpend.run.runner import Runner
from glpend.scene.paths import declaration_of, value_at
from glpend.scene.scene import Scene
from glpend.scene.schema import SettingRole, clamp_to_track
from glpend.scene.toml_writer import toml_text
from glpend.scene.value_types import Value

_MOMENTARY = ("hand.", "pivot.push")  # these settings last only while a button is down


class Recorder:
    """Holds and records the simulation that the window shows, and edits, saves or replaces it."""

    def __init__(
        self,
        scene: Scene,
        until: float | None,
        record: PathLike | None,
        log: Log,
        measured: MeasuredMotion | None = None,
        attach_controller: Callable[[Scene, Runner], None] | None = None,
    ) -> None:
        self._attach_controller = attach_controller
        self._until, self._record, self.log, self._measured = until, record, log, measured
        self._begin(scene)

    def finish(self) -> Scene:
        """Return a recording of the simulation so far, as a scene that replays the user's actions.

        If the user asked to record to a file, the scene is also written there.
        """
        return self._file.finish()

    def save_if_due(self) -> None:
        """Save the recording so far every few seconds, if the user asked to record to a file."""
        self._file.save_if_due(self.controls.notice.announce)

    def value(self, path: str) -> Value:
        """Return the present value of a setting, given its dotted name, such as drive.amplitude.

        For a setting that is an initial condition, such as a link's angle, return the value from
        which the motion starts.
        """
        return self.player.starts.get(path, value_at(self.player.runner.settings, path))

    def set(self, path: str, value: Value) -> None:
        """Change one setting of the running scene. A new initial condition restarts the motion.

        If the value is rejected, this raises an Error and changes nothing.
        """
        player, role = self.player, declaration_of(path).role
        if role is SettingRole.FIXED:
            self.restart_with(lambda scene: scene.with_values({path: value}))
            return
        changes = validate_edit(player.runner, {path: value})
        if role is SettingRole.STATE:
            player.starts[path] = changes.pop(path)
            player.reset(changes)
        else:
            player.runner.apply(changes)
        if path != "solver.step" and "solver.step" in changes:
            self.controls.notice.announce("The fixed step was too long, so it is now automatic")

    def edited_scene(self) -> Scene:
        """Return a copy of the loaded scene in which the user's edits apply from the start.

        The copy has the original's scheduled events. It does not replay the user's actions.
        """
        player = self.player
        steered = {
            path: value
            for path, value in player.runner.live_changes.items()
            if declaration_of(path).role is not SettingRole.STATE
            and not path.startswith(_MOMENTARY)
        }
        edits = steered | player.starts | player.pose
        position = cast(float, edits.get("pivot.x", player.scene.pivot.x))
        track = cast(float, edits.get("pivot.track_length", player.scene.pivot.track_length))
        return player.scene.with_values(edits | {"pivot.x": clamp_to_track(position, track)})

    def save(self, name: str) -> str:
        """Save the scene, with the user's edits, as a TOML file, and return a message to show."""
        path = check_output(name if name.lower().endswith(".toml") else f"{name}.toml", [".toml"])
        scene = self.edited_scene()
        older = write_keeping_older(path, toml_text(scene, scene.events))
        return f"Saved {path}" + (f"; the older file is now {older}" if older else "")

    def load_preset(self, name: str) -> None:
        """Start a new simulation of the named preset scene.

        The present choices of colour theme, plots and force arrows carry over to it. A controller
        does not, because it was written for another scene.
        """
        self._attach_controller = None
        kept = {path: self.value(path) for path in STICKY_VIEW_SETTINGS}
        self._next_take(Scene.load(name).with_values(kept))

    def restart_with(self, edit: Callable[[Scene], Scene]) -> None:
        """Restart the simulation with a change that a run cannot make, such as a new link.

        The user's other edits are kept.
        """
        was_paused = self.player.paused
        self._next_take(edit(self.edited_scene()))
        self.player.paused = was_paused

    def _next_take(self, scene: Scene) -> None:
        """Replace the running simulation with a new one of `scene`.

        If the user is recording to NAME.toml, the old simulation's recording is saved under a
        numbered name, such as NAME.1.toml, so that the new recording does not overwrite it.
        """
        previous = self._file  # a "take" is one simulation together with its recording
        self._begin(scene)
        try:
            if kept := previous.set_aside():
                self.controls.notice.announce(f"The previous recording is in {kept}")
        except Error as error:
            self.log(f"error: {error}")
            self.controls.notice.announce(str(error))

    def _begin(self, scene: Scene) -> None:
        """Set up a new simulation of `scene`, with its recording and its key and mouse handlers."""
        player = Player(scene, self._until, self._measured)
        if self._attach_controller:
            self._attach_controller(scene, player.runner)
        self._file = RecordingFile(scene, player.runner, self._record, self.log)
        self.player, self.controls = player, Controls(player, in_window=True)
        self.mouse = Mouse(player, self.controls.notice.announce)
