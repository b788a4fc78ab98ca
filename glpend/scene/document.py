"""Checks a document, which is a scene as nested tables, against the schema."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from glpend import limits
from glpend.errors import SceneError, shown
from glpend.scene.events import Event, read_events
from glpend.scene.paths import find_setting, flatten, read_value, with_value
from glpend.scene.schema import SECTIONS, Link, Settings

FORMAT = 1


def read_document(document: Mapping[str, object]) -> tuple[Settings, tuple[Event, ...]]:
    tables = dict(document)
    _check_format(tables.pop("format", FORMAT))
    events = tables.pop("events", ())
    links = _link_tables(tables.pop("links", ()))
    tables |= {f"links.{number}": link for number, link in enumerate(links, 1) if link}
    for name in SECTIONS:
        if isinstance(tables.get(name), list):
            raise SceneError(f"{name} is a list; a scene has one, which starts with [{name}].")
        if tables.get(name) == {}:
            del tables[name]

    settings = Settings(links=(Link(),) * len(links))
    for path, raw in flatten(tables):
        kind = find_setting(path, len(links)).kind
        settings = with_value(settings, path, read_value(path, kind, raw))
    return settings, read_events(events, len(links))


def as_document(settings: Settings) -> dict[str, Any]:
    """The inverse of `read_document`, events aside. Values not yet checked pass through."""
    return {entry.name: _as_table(getattr(settings, entry.name)) for entry in fields(Settings)}


def _as_table(value: Any) -> object:
    if isinstance(value, list | tuple):
        return [_as_table(item) for item in value]
    return asdict(value) if type(value) in (Link, *SECTIONS.values()) else value


def _check_format(version: object) -> None:
    if isinstance(version, bool) or not isinstance(version, int) or version < 1:
        raise SceneError(f"format is {shown(version)}; write format = {FORMAT}.")
    if version > FORMAT:
        raise SceneError(
            f"format is {shown(version)}, which is newer than this glpend reads ({FORMAT}). "
            "Upgrade glpend to open it."
        )


def _link_tables(raw: object) -> list[Mapping[str, object]]:
    if not isinstance(raw, list | tuple) or not all(isinstance(link, Mapping) for link in raw):
        raise SceneError(f"links is {shown(raw)}; start each link with [[links]], in two brackets.")
    if len(raw) > limits.LINKS:
        raise SceneError(
            f"there are {len(raw)} links; a scene has 1 to {limits.LINKS}. Remove some."
        )
    return list(raw) or [{}]
