"""Runs a scene, and notes its events and time steps so that a web page can take the same ones."""

import math
from typing import Any

from glpend import limits
from glpend.errors import InputError
from glpend.export.page.look import SHOWN, names_and_colors
from glpend.physics.hand_tuning import grip_of, tow_of
from glpend.run.applied_event import AppliedEvent
from glpend.run.runner import Runner
from glpend.scene.events import affects_motion
from glpend.scene.paths import declarations_for, value_at
from glpend.scene.scene import Scene
from glpend.scene.schema import Settings

Values = dict[str, Any]  # by a setting's path, or by another name that the page's script knows

_MIN_ENTRY_BYTES = 10
_SLACK_HAND = {"grip.frequency": 0, "grip.max_extension": 1, "grip.mass": 0}
_SLACK_HAND |= {"tow.frequency": 0, "tow.max_extension": 1}


def page_values(settings: Settings) -> Values:
    """Return the settings that a page uses, with the names and colours that follow from them."""
    values = {path: value_at(settings, path) for path in declarations_for(settings)}
    anchors = {
        f"links.{number}.anchor.{axis}": coordinate
        for number, link in enumerate(settings.links, 1)
        for axis, coordinate in enumerate(link.anchor or (), 1)
    }
    used = {path: x for path, x in values.items() if _is_used(path) and ".anchor" not in path}
    return used | anchors | _SLACK_HAND | names_and_colors(settings)


def hand_values(settings: Settings) -> Values:
    """Return the constants of the springs by which the hand pulls a link and the support."""
    grip = grip_of(settings)._asdict() if settings.hand.link else {}
    tow = tow_of(settings)._asdict() if settings.hand.support else {}
    values = {f"grip.{key}": x for key, x in grip.items()} | {f"tow.{k}": x for k, x in tow.items()}
    return {name: values.get(name, slack) for name, slack in _SLACK_HAND.items()}


def _is_used(path: str) -> bool:
    return path in SHOWN or (affects_motion([path]) and path != "solver.step")


def too_large(what: str) -> InputError:
    """Return the error for a page that is over the limit on its size because of its events."""
    return InputError(
        f"{what} would make the page larger than the limit of {limits.PAGE_BYTES // 1000} kB. "
        "Shorten the duration, since the page plays only the events within it."
    )


class EventLog(Runner):
    """A run that lists what happens in it, as `entries` of the type `Entry` in the page's script.

    Each entry has a time, at the end of a step, and all that changes then.
    """

    def __init__(self, scene: Scene) -> None:
        self.entries: list[Values] = []
        self.ramped: set[str] = set()  # the paths of the settings that have been ramped
        self._known = page_values(scene)
        super().__init__(scene, until=scene.duration)

    def note_motion(self) -> None:
        """Note the angles and velocities, so that rounding errors cannot take a page off course."""
        self._append({"motion": self.state[self.engine.layout.motion]})

    def _observe_event(self, applied: AppliedEvent) -> None:
        event = applied.event
        changes = {path: value for path, value in event.changes if _is_used(path)}
        ramps = {path: changes.pop(path) for path in self.schedule.ramps if path in changes}
        self.ramped.update(ramps)
        extras = {"reset": event.reset, "add": event.add, "ramps": ramps and [event.over, ramps]}
        entry = changes | {key: value for key, value in extras.items() if value}
        if not all(affects_motion([path]) for path, _ in event.changes):
            entry |= self._news(names_and_colors(applied.after))
        if entry:
            self._append(entry)

    def _choose_step(self) -> None:
        super()._choose_step()
        tolerance = self.stepper.tolerance
        control = {"step": self.step, "tolerance": None if math.isinf(tolerance) else tolerance}
        if news := self._news(control | hand_values(self.settings)):
            self._append(news)

    def _news(self, values: Values) -> Values:
        """Return those of some values that the page does not have yet."""
        news = {key: x for key, x in values.items() if self._known.get(key, math.nan) != x}
        self._known |= news
        return news

    def _append(self, entry: Values) -> None:
        self.entries.append({"time": self.time} | entry)
        if len(self.entries) * _MIN_ENTRY_BYTES > limits.PAGE_BYTES:
            raise too_large(f"the events of the first {self.time:.4g} s")
