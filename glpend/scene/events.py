"""Events, which change a scene while it runs, and how they are read from a file's tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from glpend.errors import SceneError, check_lower_case, closest, printable, quoted
from glpend.option_names import by_interface
from glpend.scene.paths import declaration_of, find_setting, flatten, read_value
from glpend.scene.schema import TIME, SettingRole, Settings
from glpend.scene.size_limits import check_event_count
from glpend.scene.value_types import Boolean, Choice, Value, ValueType

# The keys of an event's table apart from "set", each with its type and its meaning.
EVENT_KEYS: dict[str, tuple[ValueType, str]] = {
    "time": (TIME, "Time at which the event happens, in seconds"),
    "reset": (Boolean(), "Put the motion back at its start, as the key R does"),
    "add": (Boolean(), "Add a pendulum, as the key G does"),
    "over": (TIME, "Seconds over which the numbers ramp to their new values"),
    "ease": (Choice(("linear", "smooth")), "Shape of the ramp; smooth is for the view's settings"),
    "live": (Boolean(), "Keep the picture from making room for this change ahead of time"),
    "exact": (Boolean(), "Happen at exactly this time, and not at the nearest time step"),
}
_ALL_KEYS = (*EVENT_KEYS, "set")
_EXAMPLE = '{ "drive.amplitude" = 1.2 }'


@dataclass(frozen=True)
class Event:
    """A change to a running scene at a given time, in seconds.

    It first restarts the motion if `reset` is true. It then applies `changes`, which are pairs of a
    setting's dotted path and its new value. Last, if `add` is true, it adds a slightly perturbed
    copy of the pendulum.
    """

    time: float
    changes: tuple[tuple[str, Value], ...] = ()
    reset: bool = False
    add: bool = False
    over: float = 0.0  # s, over which the numbers in `changes` ramp to their new values
    live: bool = False  # the user made it during a run, so the camera must not anticipate it
    exact: bool = False  # the step before it is cut short, so that it happens at exactly `time`
    ease: str = "linear"  # or "smooth", for a ramp that starts and ends gently


def breaks_trails(event: Event) -> bool:
    """Return whether an event moves a bob all at once, so that its trail must start again."""
    jumps = any(path.endswith((".angle", ".length", "pivot.x")) for path, _ in event.changes)
    return event.reset or (jumps and not event.over)


def is_physical(event: Event) -> bool:
    """Return whether an event changes the motion, and not only the picture."""
    return event.reset or affects_motion((path for path, _ in event.changes))


def affects_motion(paths: Iterable[str]) -> bool:
    """Return whether any of the named settings affects the motion, and not only the picture.

    Each setting is named by its dotted path, such as "drive.amplitude".
    """
    return any(declaration_of(path).role is not SettingRole.PICTURE for path in paths)


def check_no_physical_events(events: Iterable[Event], study: str) -> None:
    """Raise a SceneError if any event changes the motion, for a study that needs fixed settings.

    `study` is the name of the study, and begins the message.
    """
    if number := first_physical_event(events):
        remedy = by_interface('`scene.with_values({"events": []})`', "--set events=[]")
        raise SceneError(
            f"{study} needs constant settings, and events.{number} changes the motion. "
            f"Remove the events: {remedy}"
        )


def first_physical_event(events: Iterable[Event]) -> int | None:
    """Return the position in `events` of the first one that affects the pendulum's motion.

    Positions count from 1. Return None if no event affects the motion.
    """
    return next((n for n, event in enumerate(events, 1) if is_physical(event)), None)


def read_events(raw: object, settings: Settings) -> tuple[Event, ...]:
    """Check a scene's events, given as dicts or `Event` objects, and return a tuple of `Event`."""
    if not isinstance(raw, list | tuple):
        raise SceneError(f"events is {quoted(raw)}; start each event with [[events]].")
    check_event_count(len(raw))
    return tuple(_read_event(entry, f"events.{n}", settings) for n, entry in enumerate(raw, 1))


def _read_event(raw: object, name: str, settings: Settings) -> Event:
    if isinstance(raw, Event):
        raw = {key: getattr(raw, key) for key in EVENT_KEYS} | {"set": dict(raw.changes)}
    if not isinstance(raw, Mapping):
        raise SceneError(f"{name} is {quoted(raw)}; it must be a table with a time.")
    for key in map(str, raw):
        if key not in _ALL_KEYS:
            check_lower_case(key, _ALL_KEYS, f"{name}.")
            guess = closest(key, _ALL_KEYS)
            hint = f"Did you mean {name}.{guess}?" if guess else f"Changes go in set = {_EXAMPLE}."
            raise SceneError(f"{name}.{printable(key)} is not part of an event. {hint}")
    if "time" not in raw:
        raise SceneError(f"{name} has no time; add one, such as time = 2.5.")
    table = raw.get("set", {})
    if not isinstance(table, Mapping):
        raise SceneError(f"{name}.set is {quoted(table)}; it must be a table, like {_EXAMPLE}.")
    fields: dict[str, Any] = {
        key: read_value(f"{name}.{key}", kind, raw[key])
        for key, (kind, _) in EVENT_KEYS.items()
        if key in raw
    }
    is_ramp = bool(fields.get("over"))
    try:
        changes = tuple(read_change(*change, settings, is_ramp) for change in flatten(table))
    except SceneError as error:
        raise SceneError(f"{name}: {error}") from None
    if fields.get("ease") == "smooth":
        if not is_ramp:
            raise SceneError(
                f"{name} is smooth, but has no ramp. Add its length, such as over = 2."
            )
        if physical := next((path for path, _ in changes if affects_motion([path])), None):
            raise SceneError(
                f"{name} is smooth, but {physical} affects the motion, so its ramp must be linear. "
                "Set it in an event of its own."
            )
    return Event(changes=changes, **fields)


def read_change(
    path: str, raw: object, settings: Settings, is_ramp: bool = False
) -> tuple[str, Value]:
    """Check the new value that a setting is given during a run, and return (dotted name, value).

    Raise a SceneError if the value is invalid, or if the setting cannot change during a run. Also
    raise one for a gradual change to the pendulum's state, such as an angle, which can only jump.
    """
    setting = find_setting(path, settings)
    if setting.role is SettingRole.FIXED:
        raise SceneError(f"{path} cannot change during a run; set it in the scene itself.")
    if setting.role is SettingRole.STATE and is_ramp:
        raise SceneError(
            f"{path} is part of the motion, so it cannot be ramped. "
            "Set it in an event that has no `over`, or move the pendulum with the hand."
        )
    return path, read_value(path, setting.kind, raw)
