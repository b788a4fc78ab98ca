"""Finds, reads and changes a scene's settings by their dotted names, such as "links.1.angle"."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, cast

from glpend import limits
from glpend.errors import SceneError, check_lower_case, closest, printable, quoted
from glpend.scene.schema import LISTS, SECTIONS, Setting, Settings
from glpend.scene.toml_reader import CURLY_QUOTE
from glpend.scene.value_types import Value, ValueType, number_type

_Settings = TypeVar("_Settings", bound=Settings)


@cache
def settings_by_path(link_count: int, spring_count: int = 0) -> Mapping[str, Setting]:
    """Return the declaration of every setting of a scene that has so many links and springs.

    The keys are dotted paths, such as "links.1.angle", in the order in which a scene file has them.
    """
    tables: dict[str, type[Any]] = {"": Settings}
    for (name, table), count in zip(LISTS.items(), (link_count, spring_count), strict=True):
        tables |= {f"{name}.{number}.": table for number in range(1, count + 1)}
    tables |= {f"{name}.": section for name, section in SECTIONS.items()}
    return {
        prefix + entry.name: entry.metadata["setting"]
        for prefix, table in tables.items()
        for entry in fields(table)
        if "setting" in entry.metadata
    }


def declarations_for(settings: Settings) -> Mapping[str, Setting]:
    """Return the declaration of every setting that a scene has, by its dotted path."""
    return settings_by_path(len(settings.links), len(settings.springs))


def declaration_of(path: str) -> Setting:
    """Return the declaration of a setting whose dotted path is known to be valid."""
    return settings_by_path(limits.LINKS, limits.SPRINGS)[path]


def find_setting(path: str, settings: Settings) -> Setting:
    """Return the declaration of the setting that a user has named, such as "drive.amplitude".

    If the scene has no such setting, raise a SceneError that suggests what was meant.
    """
    setting = declarations_for(settings).get(path)
    if setting is None:
        check_lower_case(path, declarations_for(settings))
        raise SceneError(f"{printable(path)} is not a setting{_advice(path, settings)}")
    return setting


def unit_of(path: str) -> str:
    """Return a setting's SI unit, or "" if it has none, given a name such as "links.1.angle"."""
    kind = number_type(declaration_of(path).kind)
    return kind.unit if kind else ""


def read_value(name: str, kind: ValueType, raw: object) -> Value:
    """Check a user's value for a setting, and return it converted to the setting's type.

    If the value is invalid, raise a SceneError whose message calls the setting `name`.
    """
    if hasattr(raw, "tolist"):  # NumPy's scalars and arrays
        raw = raw.tolist()
    try:
        return kind.read(raw)
    except ValueError as reason:
        raise SceneError(bad_value_message(name, raw, reason)) from None


def bad_value_message(name: str, raw: object, reason: ValueError) -> str:
    """Write the error message for an invalid value: its name, what was given, and the remedy."""
    is_curly = isinstance(raw, str) and re.search(CURLY_QUOTE, raw) and not is_text(name)
    return f"{name} is {quoted(raw)}; {'leave out the curly quotes' if is_curly else reason}."


def is_text(path: str) -> bool:
    """Return whether a setting holds the user's own words, as a title or a name does."""
    return path.rpartition(".")[2] in ("title", "name")


def value_at(settings: Settings, path: str) -> Value:
    """Return the value of one of a scene's settings, given its name, such as "links.1.angle"."""
    value: Value = _getter(path)(settings)
    return value


def with_value(settings: _Settings, path: str, value: Value) -> _Settings:
    """Return a copy of a scene's settings in which one setting has a new value.

    `path` is that setting's dotted name, such as "links.1.angle". The value is not checked.
    """
    return cast(_Settings, _replaced(settings, _parts(path), value))


def flatten(table: Mapping[Any, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield a (dotted path, value) pair for each value in nested dicts: ("drive.phase", 1.0)."""
    for key, value in table.items():
        path = f"{prefix}{key}"
        # No path has more than three parts, so a deeper table is a wrong value.
        if isinstance(value, Mapping) and value and path.count(".") < 2:
            yield from flatten(value, f"{path}.")
        else:
            yield path, value


@cache
def _parts(path: str) -> tuple[str | int, ...]:
    """Split a path into field names and indices: "links.1.angle" gives ("links", 0, "angle")."""
    return tuple(int(part) - 1 if part.isdigit() else part for part in path.split("."))


@cache
def _getter(path: str) -> Callable[[Any], Any]:
    """Return a quick function that takes the value at a path out of a scene's settings."""
    if not (match := re.fullmatch(r"(.*)\.(\d+)\.?(.*)", path)):
        return attrgetter(path)
    items, index, inside = _getter(match[1]), int(match[2]) - 1, attrgetter(match[3])
    return (lambda x: inside(items(x)[index])) if match[3] else (lambda x: items(x)[index])


def _replaced(holder: Any, parts: Sequence[str | int], value: Value) -> Any:
    """Return a copy of nested dataclasses and tuples, with the value at `parts` replaced."""
    if not parts:
        return value
    first, rest = parts[0], parts[1:]
    if isinstance(first, int):
        return (*holder[:first], _replaced(holder[first], rest, value), *holder[first + 1 :])
    copy = object.__new__(type(holder))  # several times quicker than dataclasses.replace
    copy.__dict__.update(holder.__dict__)
    copy.__dict__[first] = _replaced(getattr(holder, first), rest, value)
    return copy


def _advice(path: str, settings: Settings) -> str:
    """Return the end of the error message for an unknown setting's name, with the likeliest remedy.

    The message starts "<name> is not a setting", and may end ". Did you mean drive.amplitude?".
    """
    known = list(declarations_for(settings))
    if numbered := re.match(r"(link|spring)s\.(\d{1,9})\.", path):
        thing, count = numbered[1], len(getattr(settings, f"{numbered[1]}s"))
        if not 1 <= int(numbered[2]) <= count:
            has = f"{count} {thing}{'s' * (count > 1)}, counted from 1" if count else f"no {thing}s"
            return f": the scene has {has}. Each [[{thing}s]] in the file adds one."
    inside = [other for other in known if other.startswith(f"{path}.")]
    if inside:
        return f" but a group of them, such as {inside[0]}."

    table, _, name = path.rpartition(".")
    siblings = [other.rpartition(".")[2] for other in known if other.rpartition(".")[0] == table]
    misplaced = [other for other in known if other.rpartition(".")[2] == name.lower()]
    longer = [sibling for sibling in siblings if table and sibling.endswith(f"_{name.lower()}")]
    if longer:
        guess: str | None = f"{table}.{longer[0]}"
    elif misplaced:
        guess = misplaced[0]
    elif siblings and (sibling := closest(name, siblings)):
        guess = f"{table}.{sibling}".lstrip(".")
    else:
        guess = None if table and siblings else closest(path, [*known, *LISTS, "events", "format"])
    if guess is None:
        return f". Choose from {', '.join(siblings or [*LISTS, *SECTIONS, 'events'])}."
    if table and guess == name:
        return f". Did you mean {guess}? In a file, move it above the first [heading]."
    return f". Did you mean {guess}?"
