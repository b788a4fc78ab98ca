"""SCENE, `--set` and `--duration`, as one Scene."""

import argparse
import tomllib

from glpend.errors import InputError, shown
from glpend.scene.scene import Scene


def scene_from(options: argparse.Namespace) -> Scene:
    values = dict(map(_read_assignment, options.set))
    if options.duration is not None:
        values["duration"] = _read_value(options.duration)
    scene = Scene.load(options.scene)
    return scene.with_values(values) if values else scene


def _read_assignment(text: str) -> tuple[str, object]:
    path, equals, value = text.partition("=")
    path = path.strip()
    if not equals or not path:
        raise InputError(f"--set got {shown(text)}; write PATH=VALUE, as in drive.amplitude=1.2.")
    return path, value if path == "title" else _read_value(value)


def _read_value(text: str) -> object:
    """A TOML value or, so that `30deg` and `light` need no quotes, the text itself."""
    if text in ("True", "False"):
        return text == "True"
    try:
        # As the only item of a list, so that a comment or a second value can't pass unnoticed.
        (value,) = tomllib.loads(f"items = [{text}]")["items"]
    except (ValueError, RecursionError):
        return text
    return value
