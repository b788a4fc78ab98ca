"""Describes scene files in JSON Schema, with which an editor can complete and check one.

An editor cannot evaluate a quantity such as "30 deg", or check conditions between settings.
"""

from glpend import limits
from glpend.scene.events import EVENT_KEYS
from glpend.scene.parse import FORMAT
from glpend.scene.paths import settings_by_path
from glpend.scene.schema import LISTS, SECTIONS, Setting, SettingRole
from glpend.scene.size_limits import LIST_LENGTHS
from glpend.scene.value_types import Json

_ANY_NUMBER = r"[1-9][0-9]?"


def json_schema() -> Json:
    """Return the JSON Schema (draft 7) of a whole scene file."""
    lists = {
        name: {"type": "array", "items": _table(_settings_in(f"{name}.1")), "maxItems": limit}
        for name, (_, limit) in LIST_LENGTHS.items()
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A glpend scene",
        **_table(
            {"format": {"const": FORMAT, "description": "The version of the file's format"}}
            | _settings_in("")
            | lists
            | {name: _table(_settings_in(name)) for name in SECTIONS}
            | {"events": {"type": "array", "items": _event(), "maxItems": limits.EVENTS}}
        ),
    }


def _event() -> Json:
    """Return the JSON Schema of one event in a scene file."""
    keys = {key: kind.json_schema | {"description": x} for key, (kind, x) in EVENT_KEYS.items()}
    return _table(keys | {"set": _changes()}) | {"required": ["time"]}


def _changes() -> Json:
    """Return the JSON Schema of the table `set`, in which a timed event gives settings new values.

    It accepts both of TOML's spellings: `"drive.amplitude" = 1`, which is a single key, and
    `drive.amplitude = 1`, which makes nested tables.
    """
    keys, numbered_paths = _settings_in("", in_event=True), Json()
    for name in LISTS:
        inside = _settings_in(f"{name}.1", in_event=True)
        keys[name] = _table({}, {f"^{_ANY_NUMBER}$": _table(inside)})
        numbered_paths |= {rf"^{name}\.{_ANY_NUMBER}\.{key}$": x for key, x in inside.items()}
    for section in SECTIONS:
        inside = _settings_in(section, in_event=True)
        keys |= {section: _table(inside)} | {f"{section}.{key}": x for key, x in inside.items()}
    return _table(keys, numbered_paths) | {"description": "New values, by path"}


def _settings_in(table: str, in_event: bool = False) -> Json:
    """Return a dict of the JSON Schemas of the settings in one TOML table, such as [drive].

    The keys are the settings' names. `in_event` omits the settings that cannot change during a run.
    """
    return {
        path.rpartition(".")[2]: _setting_schema(setting)
        for path, setting in settings_by_path(1, 1).items()
        if path.rpartition(".")[0] == table and not (in_event and setting.role is SettingRole.FIXED)
    }


def _setting_schema(setting: Setting) -> Json:
    """Return the JSON Schema of one setting, with its description and its default."""
    return setting.kind.json_schema | {
        "description": f"{setting.meaning}. It must be {setting.kind.allowed}.",
        "default": "auto" if setting.default is None else setting.default,
    }


def _table(keys: Json, patterns: Json | None = None) -> Json:
    """Return the JSON Schema of a TOML table that may have only the given keys and key patterns."""
    table = {"type": "object", "properties": keys, "additionalProperties": False}
    return table | ({"patternProperties": patterns} if patterns else {})
