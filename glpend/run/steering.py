"""Checks the changes that a program makes to a running scene, and applies them as events."""

from collections.abc import Mapping

from glpend.errors import Error, SceneError, quoted
from glpend.physics.state import speed_of
from glpend.physics.step_size import can_follow, is_stable
from glpend.run.extents import USES_THE_TRACK, affects_framing
from glpend.run.runner import Runner
from glpend.scene.constraints import CONSTRAINED, check_consistency
from glpend.scene.events import Event, affects_motion, read_change
from glpend.scene.grid import check_not_varied
from glpend.scene.paths import declaration_of, flatten, value_at, with_value
from glpend.scene.schema import MAX_VELOCITY, SettingRole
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
    check_not_varied(runner.start, changes)
    # Its steps would soon be too short to take. A change that sets a velocity may be the cure.
    if speed_of(runner.state) > MAX_VELOCITY and not any(x.endswith(".velocity") for x in changes):
        raise Error(
            f"at {time:g} s, the links turn at over {MAX_VELOCITY:,.0f} rad/s, so the feedback is "
            "probably unstable. Check its sign, lower its gain, or apply it more often."
        )
    has_fixed_step = changes.get("solver.step", runner.schedule.targets.solver.step)
    if has_fixed_step or any(map(CONSTRAINED.fullmatch, changes)):
        _check_outcome(runner, changes)
    if runner.schedule.targets.view.track is None and any(map(changes.get, USES_THE_TRACK)):
        changes.setdefault("view.track", True)  # or the support would run out of the picture
    # A change to the picture alone must not cut a step short, as that would alter the motion.
    is_exact, is_live = affects_motion(changes), any(map(affects_framing, changes))
    when = time if is_exact else runner.time
    runner.apply_now(Event(when, tuple(changes.items()), live=is_live, exact=is_exact))


def _check_outcome(runner: Runner, changes: dict[str, Value]) -> None:
    """Raise a SceneError if some changes would leave a run invalid, or its fixed step unstable."""
    ends, state = runner.outcome_of(changes)
    for end in ends:
        if any(map(CONSTRAINED.fullmatch, changes)):
            moved = with_value(end, "pivot.x", changes.get("pivot.x", 0.0))
            check_consistency(moved, runner.pending)
        if (step := end.solver.step) and not (
            can_follow(state, step) and is_stable(end, state, step)
        ):
            raise SceneError(
                f"with that {' and '.join(changes)}, a step of {step:g} s would be unstable. "
                'Shorten solver.step, or set it to "auto".'
            )


def _is_new(runner: Runner, path: str, value: Value) -> bool:
    """Return whether giving a setting this value would change anything in a run."""
    if declaration_of(path).role is SettingRole.STATE or path in runner.schedule.ramps:
        return True
    return value != value_at(runner.schedule.targets, path)
