"""Writes a scene as TOML that reads back to exactly the same values."""

import json
from collections.abc import Iterable, Iterator

from glpend.scene.events import EVENT_KEYS, Event
from glpend.scene.parse import FORMAT
from glpend.scene.paths import declarations_for, value_at
from glpend.scene.schema import Settings
from glpend.scene.value_types import Value


def toml_text(settings: Settings, events: Iterable[Event]) -> str:
    """Return the text of a TOML scene file with these settings and events."""
    lines = [f"format = {FORMAT}", *_setting_lines(settings)]
    return "\n".join(lines) + "\n" + "".join(map(event_text, events))


def event_text(event: Event) -> str:
    """Return the TOML for one event, omitting optional keys that have their defaults."""
    lines = ["\n[[events]]"]
    for key in EVENT_KEYS:
        if (value := getattr(event, key)) != getattr(Event, key, None):
            lines.append(f"{key} = {literal(value)}")
    if event.changes:
        pairs = ", ".join(f'"{path}" = {literal(value)}' for path, value in event.changes)
        lines.append(f"set = {{ {pairs} }}")
    return "\n".join(lines) + "\n"


def literal(value: Value) -> str:
    """Return a setting's value as it is written in TOML, with None as "auto"."""
    # JSON spells these values as TOML does, and its floats lose no digits.
    return json.dumps("auto" if value is None else value, ensure_ascii=False)


def _setting_lines(settings: Settings) -> Iterator[str]:
    """Yield the lines of TOML that state a scene's settings.

    A setting whose value is "auto", which leaves the choice to glpend, gets no line.
    """
    open_table = ""
    for path in declarations_for(settings):
        table, _, name = path.rpartition(".")
        value = value_at(settings, path)
        if value is None:
            continue
        if table != open_table:
            group, _, number = table.partition(".")
            yield f"\n[[{group}]]" if number else f"\n[{table}]"
            open_table = table
        yield f"{name} = {literal(value)}"
