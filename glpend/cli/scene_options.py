"""SCENE, `--set` and `--duration`, as one Scene."""

import argparse
import tomllib

from glpend.errors import InputError, shown
from glpend.scene.reading import slip_advice
from glpend.scene.scene import Scene

_LISTS = {
    "links": '[{length=0.5}, {angle="30 deg"}]',
    "events": '[{time=2, set={"drive.amplitude"=0.5}}]',
}


def scene_from(options: argparse.Namespace, usual: Scene | None = None) -> Scene:
    """`usual` takes the default preset's place."""
    values = dict(map(_read_assignment, options.set))
    if options.duration is not None:
        values["duration"] = _read_value(options.duration)
    scene = (usual or Scene.load()) if options.scene is None else Scene.load(options.scene)
    return scene.with_values(values) if values else scene


def gives_duration(options: argparse.Namespace) -> bool:
    return options.duration is not None or "duration" in dict(map(_read_assignment, options.set))


def _read_assignment(text: str) -> tuple[str, object]:
    path, equals, value = text.partition("=")
    path = path.strip()
    if not equals or not path:
        raise InputError(f"--set got {shown(text)}; write PATH=VALUE, as in drive.amplitude=1.2.")
    read = value if path == "title" else _read_value(value)
    if path in _LISTS and isinstance(read, str):
        raise InputError(
            f"--set {path} got {shown(value)}, which is not a list in TOML. "
            f"{slip_advice(value) or 'Check its brackets and quotes.'} "
            f"For example: --set '{path}={_LISTS[path]}'"
        )
    return path, read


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
