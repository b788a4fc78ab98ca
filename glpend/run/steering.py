"""Checks the changes that a program makes to a running scene, and applies them as events."""

from collections.abc import Mapping

from glpend.errors import SceneError, quoted
from glpend.run.extents import USES_THE_TRACK, affects_framing
from glpend.run.runner import Runner
from glpend.scene.constraints import CONSTRAINED, check_consistency
from glpend.scene.events import Event, affects_motion, read_change
from glpend.scene.paths import declaration_of, flatten, value_at, with_value
from glpend.scene.schema import SettingRole
from glpend.scene.value_types import Value


def steer(runner: Runner, time: float, values: object) -> None:
    """Give a run new values at exactly `time`, which must be within its next step.

    If any value is invalid, raise a SceneError and change nothing.
    """
    if not isinstance(values, Mapping):
        raise SceneError(
            f'{quoted(values)} is not a dict of settings, like {{"links.1.torque": 2}}.'
        )
    given = [read_change(path, raw, runner.start) for path, raw in flatten(values)]
    if not (changes := {path: value for path, value in given if _is_new(runner, path, value)}):
        return
    if any(map(CONSTRAINED.fullmatch, changes)):
        # The settings must be valid at both ends of any ramp that is under way.
        for end in (runner.settings, runner.schedule.targets):
            for path, value in ({"pivot.x": 0.0} | changes).items():
                end = with_value(end, path, value)
            check_consistency(end, runner.pending)
    if runner.schedule.targets.view.track is None and any(map(changes.get, USES_THE_TRACK)):
        changes.setdefault("view.track", True)  # or the support would run out of the picture
    # A change to the picture alone must not cut a step short, as that would alter the motion.
    is_exact, is_live = affects_motion(changes), any(map(affects_framing, changes))
    when = time if is_exact else runner.time
    runner.apply_now(Event(when, tuple(changes.items()), live=is_live, exact=is_exact))


def _is_new(runner: Runner, path: str, value: Value) -> bool:
    """Return whether giving a setting this value would change anything in a run."""
    if declaration_of(path).role is SettingRole.STATE or path in runner.schedule.ramps:
        return True
    return value != value_at(runner.schedule.targets, path)
