"""Converts between a scene's settings and the nested dicts that a TOML scene file parses to."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from glpend.errors import SceneError, check_lower_case, quoted
from glpend.scene.events import Event, read_events
from glpend.scene.paths import find_setting, flatten, read_value, with_value
from glpend.scene.schema import LISTS, SECTIONS, Link, Settings, Spring
from glpend.scene.size_limits import check_list_length

FORMAT = 1  # the version of the scene file's format


def read_document(document: Mapping[str, object]) -> tuple[Settings, tuple[Event, ...]]:
    """Check the nested dicts of a parsed scene file, and return the scene's settings and events.

    Raise a SceneError if a key is unknown or a value is invalid.
    """
    tables = dict(document)
    for key in map(str, tables):
        check_lower_case(key, ("format", "events", *LISTS, *SECTIONS))
    _check_format(tables.pop("format", FORMAT))
    events = tables.pop("events", ())
    links, springs = (_listed_tables(name, tables.pop(name, ())) for name in LISTS)
    for name, items in zip(LISTS, (links, springs), strict=True):
        tables |= {f"{name}.{number}": item for number, item in enumerate(items, 1) if item}
    for name in SECTIONS:
        if isinstance(tables.get(name), list):
            raise SceneError(f"{name} is a list; a scene has one, which starts with [{name}].")
        if tables.get(name) == {}:
            del tables[name]

    settings = Settings(links=(Link(),) * (len(links) or 1), springs=(Spring(),) * len(springs))
    for path, raw in flatten(tables):
        value = read_value(path, find_setting(path, settings).kind, raw)
        settings = with_value(settings, path, value)
    return settings, read_events(events, settings)


def as_document(settings: Settings) -> dict[str, Any]:
    """Convert a scene's settings to nested dicts, laid out as in a file, without checking them."""
    return {entry.name: _as_table(getattr(settings, entry.name)) for entry in fields(Settings)}


def _as_table(value: Any) -> object:
    """Convert a dataclass of settings to a dict, and a list or tuple to a list, item by item.

    Any other value is returned unchanged.
    """
    if isinstance(value, list | tuple):
        return [_as_table(item) for item in value]
    return dict(vars(value)) if type(value) in (*LISTS.values(), *SECTIONS.values()) else value


def _check_format(version: object) -> None:
    """Raise a SceneError unless this version of glpend can read a scene file's format number."""
    if isinstance(version, bool) or not isinstance(version, int) or version < 1:
        raise SceneError(f"format is {quoted(version)}; write format = {FORMAT}.")
    if version > FORMAT:
        raise SceneError(
            f"format is {quoted(version)}, which is newer than this glpend reads ({FORMAT}). "
            "Upgrade glpend to open it."
        )


def _listed_tables(name: str, raw: object) -> list[Mapping[str, object]]:
    """Check the "links" or "springs" of a parsed scene file, and return a dict for each one.

    Raise a SceneError if the entry is not a list of dicts, or is too long.
    """
    if not isinstance(raw, list | tuple) or not all(isinstance(item, Mapping) for item in raw):
        thing = name.removesuffix("s")
        raise SceneError(
            f"start each {thing} with [[{name}]], in two brackets, and put the {thing}'s settings "
            "under it."
        )
    check_list_length(name, len(raw))
    return list(raw)
