"""Builds the scene that a command line describes with SCENE, `--set` and `--duration`."""

import argparse
import tomllib

from glpend.cli.console import note
from glpend.errors import InputError, quoted
from glpend.scene.paths import declarations_for, is_text, value_at
from glpend.scene.scene import Scene
from glpend.scene.schema import SettingRole
from glpend.scene.toml_reader import syntax_advice

# An example value for each of the scene's lists, to show in an error.
_LISTS = {
    "links": '[{length=0.5}, {angle="30 deg"}]',
    "springs": "[{between=[1, 2], stiffness=2}]",
    "events": '[{time=2, set={"drive.amplitude"=0.5}}]',
}


def scene_from(options: argparse.Namespace, default: Scene | None = None) -> Scene:
    """Load and return the scene that a command line names, with `--set` and `--duration` applied.

    If no scene is named, this starts from `default`, or else from the default preset.
    """
    values = settings_given(options)
    if options.duration is not None:
        values["duration"] = _read_value(options.duration)
    scene = (default or Scene.load()) if options.scene is None else Scene.load(options.scene)
    scene = scene.with_values(values) if values else scene
    _note_surprises(scene, values)
    return scene


def gives_duration(options: argparse.Namespace) -> bool:
    """Say whether the command line sets the duration, with `--duration` or `--set duration=…`."""
    return options.duration is not None or "duration" in settings_given(options)


def settings_given(options: argparse.Namespace) -> dict[str, object]:
    """Return the values that the `--set` flags give, by setting name, such as drive.amplitude."""
    return dict(map(_read_assignment, options.set))


def _note_surprises(scene: Scene, values: dict[str, object]) -> None:
    """Print a note for each of two likely mistakes in a scene's settings.

    The first is an angle such as 90, which is read as radians but was probably meant as degrees.
    The second is a display setting from the command line that a scheduled event will overwrite.
    """
    for number, link in enumerate(scene.links, 1):
        if abs(link.angle) >= 10 and link.angle.is_integer():
            note(
                f"note: links.{number}.angle is {link.angle:g} radians. "
                f'For degrees, write "{link.angle:g} deg".'
            )
    known = declarations_for(scene)
    visual = {path for path in values if path in known and known[path].role is SettingRole.PICTURE}
    for event in scene.events:
        for path, value in event.changes:
            if path in visual and value != value_at(scene, path):
                visual.remove(path)
                note(f"note: in the scene, an event changes {path} again at {event.time:g} s.")


def _read_assignment(text: str) -> tuple[str, object]:
    """Split the text of one `--set` flag, such as drive.amplitude=1.2, into a name and a value.

    The name is that of a scene's setting, and the value is parsed as TOML where it can be.
    """
    path, equals, value = text.partition("=")
    path = path.strip()
    if not equals or not path:
        raise InputError(f"--set got {quoted(text)}; write PATH=VALUE, as in drive.amplitude=1.2.")
    read = value if is_text(path) else _read_value(value)
    if path in _LISTS and isinstance(read, str):
        raise InputError(
            f"--set {path} got {quoted(value)}, which is not a list in TOML. "
            f"{syntax_advice(value) or 'Check its brackets and quotes.'} "
            f"For example: --set '{path}={_LISTS[path]}'"
        )
    return path, read


def _read_value(text: str) -> object:
    """Parse a flag's text as a TOML value, or return the text itself if it is not valid TOML.

    A value such as `30deg` therefore needs no quotes.
    """
    if text in ("True", "False"):
        return text == "True"
    try:
        # Parsing it as a list's only item rejects a trailing comment or a second value.
        (value,) = tomllib.loads(f"items = [{text}]")["items"]
    except (ValueError, RecursionError):
        return text
    return value
