"""The public class `Scene`: the description of a pendulum, which can be loaded and saved."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

from glpend.errors import SceneError, quoted
from glpend.files import PathLike, check_output, write_text_atomically
from glpend.scene.constraints import check_consistency
from glpend.scene.events import Event
from glpend.scene.parse import as_document, read_document
from glpend.scene.paths import find_setting, read_value, with_value
from glpend.scene.schema import LISTS, Settings
from glpend.scene.toml_reader import DEFAULT_PRESET, read_toml
from glpend.scene.toml_writer import toml_text


@dataclass(frozen=True, kw_only=True)
class Scene(Settings):
    """The description of a pendulum, its driving forces, its appearance and any timed changes.

    A Scene is immutable and always valid. Its attributes are in SI units, and are named like the
    keys of a TOML scene file, as in `scene.drive.amplitude` or `scene.links[0].angle`. `Scene()`
    has every default: one link, hanging at rest.
    """

    events: tuple[Event, ...] = ()

    def __post_init__(self) -> None:
        self._fill(as_document(self) | {"events": self.events})

    @classmethod
    def load(cls, source: PathLike = DEFAULT_PRESET) -> Self:
        """Load a built-in example scene (a preset) by its name, or else a TOML file by its path."""
        if not isinstance(source, str | os.PathLike):
            raise SceneError(f"the scene is {quoted(source)}; give a preset's name or a file.")
        try:
            return cls._from_document(read_toml(source))
        except SceneError as error:
            raise SceneError(f"{os.fspath(source)}: {error}") from None

    def with_values(self, values: Mapping[str, object]) -> Self:
        """Return a copy of the scene with some settings changed: `{"links.1.angle": "30 deg"}`.

        Each key is a setting's dotted path. The keys "links", "springs" and "events" replace those
        lists whole, each with a list of dicts that are laid out as in a scene file.
        """
        if not isinstance(values, Mapping):
            raise SceneError(
                f'the values are {quoted(values)}; give a dict, like {{"gravity": 1.6}}.'
            )
        document = as_document(self) | {name: values[name] for name in LISTS if name in values}
        settings, _ = read_document(document)
        for path, raw in values.items():
            if path not in (*LISTS, "events"):
                kind = find_setting(str(path), settings).kind
                settings = with_value(settings, path, read_value(path, kind, raw))
        events = values.get("events", self.events)
        return self._from_document(as_document(settings) | {"events": events})

    def save(self, path: PathLike) -> None:
        """Write the scene to a TOML file, which loads again as an equal scene."""
        write_text_atomically(check_output(path, [".toml"]), toml_text(self, self.events))

    @classmethod
    def _from_document(cls, document: Mapping[str, object]) -> Self:
        """Check the nested dicts of a parsed scene file, and return a Scene made from them."""
        scene = object.__new__(cls)  # `__init__` would check everything a second time
        scene._fill(document)
        return scene

    def _fill(self, document: Mapping[str, object]) -> None:
        """Check the nested dicts of a parsed scene file, and store their values in this Scene."""
        settings, events = read_document(document)
        check_consistency(settings, events)
        vars(self).update(vars(settings), events=events)


def settings_of(scene: Scene) -> Settings:
    """Return a scene's settings without its list of timed events.

    The result is cheaper to copy than the whole scene.
    """
    return Settings(**{entry.name: getattr(scene, entry.name) for entry in fields(Settings)})
