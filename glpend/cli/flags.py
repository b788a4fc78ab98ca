"""Defines the flags that several commands share, so that each means the same in all of them."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable

from glpend.cli.console import warn
from glpend.scene.toml_reader import DEFAULT_PRESET

Command = Callable[[Namespace], None]
Add = Callable[[str, Command, str], ArgumentParser]  # adds a command: its name, function, summary

WINDOW_SIZE = "1280x720"


class _StoreOutput(Action):
    """An argparse action that stores the file name given to -o, and warns if -o is repeated."""

    def __call__(
        self, _parser: ArgumentParser, options: Namespace, name: object, _flag: str | None = None
    ) -> None:
        if options.output is not None:
            warn(f"only the last -o is written. Run the command again for {options.output}.")
        options.output = name


def add_value(parser: ArgumentParser, flag: str, value: str, text: str, default: str = "") -> None:
    """Add a command-line flag that takes a value, with `text` and any default as its help."""
    text += f" (default: {default})" * bool(default)
    parser.add_argument(flag, metavar=value, default=default or None, help=text)


def add_switch(parser: ArgumentParser, flag: str, text: str) -> None:
    """Add a flag that takes no value, with `text` as its help."""
    parser.add_argument(flag, action="store_true", help=text)


def add_scene(
    parser: ArgumentParser, duration: str = "simulate this long (default: the scene's duration)"
) -> None:
    """Add to a command the argument SCENE and the flags --set and --duration.

    `duration` is the help text of --duration. If it is empty, that flag is left out.
    """
    text = f"the name of a preset, or a TOML scene file (default: {DEFAULT_PRESET})"
    parser.add_argument("scene", nargs="?", metavar="SCENE", help=text)
    text = "change a setting of the scene, such as drive.frequency=0.5Hz; may be repeated"
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help=text)
    parser.set_defaults(duration=None)
    if duration:
        add_value(parser, "--duration", "SECONDS", duration)


def add_output(parser: ArgumentParser, formats: str, *, required: bool = False) -> None:
    """Add the flag -o, whose help lists the kinds of file that the command can write."""
    parser.add_argument(
        "-o", "--output", action=_StoreOutput, metavar="FILE", required=required, help=formats
    )


def add_json(parser: ArgumentParser, what: str) -> None:
    add_switch(parser, "--json", f"print {what} as JSON")


def add_dark(parser: ArgumentParser) -> None:
    add_switch(parser, "--dark", "draw the figure on a dark background instead of white")


def add_gpu(parser: ArgumentParser, precision: str = "") -> None:
    """Add to a command the flag --device, which chooses where many pendulums run.

    If `precision` is not empty, also add --precision, whose help quotes that text as the default.
    """
    if precision:
        text = f"compute in single or double precision (default: {precision})"
        add_value(parser, "--precision", "single|double", text)
    text = "use 'cpu', or an OpenGL device's number or part of its name from 'glpend doctor'"
    add_value(parser, "--device", "DEVICE", text)


def add_record(parser: ArgumentParser) -> None:
    add_value(parser, "--record", "FILE.toml", "save the run as a scene file that replays it")
