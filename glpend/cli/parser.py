"""Builds the parser for all the commands, and explains a command line that it cannot accept."""

import argparse
import os
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from glpend.cli.commands import (
    doctor,
    fit,
    info,
    render,
    scenes,
    simulate,
    studies,
    term,
    track,
    view,
)
from glpend.cli.commands import map as map_command
from glpend.cli.flags import Command
from glpend.errors import InputError, closest, printable
from glpend.files import expanded
from glpend.jobs.window_files import is_lab_file
from glpend.scene.paths import settings_by_path
from glpend.scene.toml_reader import presets
from glpend.scene.units import UNITS
from glpend.version import VERSION

_EXAMPLES = """examples:
  glpend                                 open the window
  glpend mine.toml                       open a scene, lab file or film in the window
  glpend term double                     watch in the terminal; G adds a pendulum
  glpend render -o pendulum.mp4          make a video; no display is needed
  glpend simulate simple --set links.1.angle=90deg -o swing.csv
  glpend map flip double                 explore a fractal; click a pixel to watch it
  glpend bifurcation taylor --vary drive.amplitude=94.2:96.6:1000 -o cascade.png
  glpend fit swing.csv --length 85cm     find the period and g from a lab file
  glpend fit swing.mp4 --length 85cm     the same, from a phone's film
  glpend scenes forced > mine.toml       start a scene of your own"""


class _Parser(argparse.ArgumentParser):
    """An argument parser that takes no abbreviations, and raises an error instead of exiting."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag starts the same way.
        super().__init__(allow_abbrev=False, **options)
        # Before Python 3.14, a value such as -1.5,2 would be taken for a flag.
        self._negative_number_matcher = re.compile(r"-(\.?\d|pi)")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See: {self.prog} --help")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse a command line, and return its options, whose `command` is the function to call.

    A line that names no command, such as `glpend double`, is read as `glpend view`, the window.
    """
    parser, subparsers = build_parser()
    if arguments and arguments[0] == "help":
        arguments = [*arguments[1:], "--help"]
    first = arguments[0] if arguments else "--"
    if first not in (*subparsers, "-h", "--help", "--version"):
        is_file = first.lower().endswith(".toml") or os.path.isfile(expanded(first))  # noqa: PTH113
        if not (first.startswith("-") or first in presets() or is_file):
            if re.search(r"[./\\]", first):
                raise InputError(f"{printable(first)}: there is no such file. Check its name.")
            guess = closest(first, [*subparsers, *presets()])
            advice = f"Did you mean {guess}?" if guess else f"Choose from {', '.join(subparsers)}."
            raise InputError(f"{printable(first)} is not a command. {advice}")
        arguments, first = ["view", *arguments], "view"
    if first == "map":  # a flag between its kind and its scene would otherwise hide the scene
        options, extra = subparsers[first].parse_known_intermixed_args(arguments[1:])
    else:
        options, extra = parser.parse_known_args(arguments)
    if extra and first == "view" and "--length" in extra[0] and is_lab_file(options.scene or ""):
        raise InputError(f"view does not take {printable(extra[0])}. To find g, use: glpend fit")
    if extra:
        subparsers[first].error(_explain_unknown(first, subparsers[first].format_usage(), extra[0]))
    return options


def _explain_unknown(command: str, usage: str, word: str) -> str:
    """Return a message on why a command does not accept `word`, and what to type instead.

    `usage` is the command's usage text, from which its flags are read.
    """
    flags, shown = re.findall(r"--[\w-]+", usage), printable(word)
    name = word.lstrip("-").partition("=")[0].replace("-", "_")
    if "--set" in flags and name != "duration":  # a command with no --duration would ignore it
        if word in ("--dark", "--light"):
            return f"{command} does not take {shown}. Write --set view.theme={name}"
        for path in settings_by_path(1, 1):
            if f".{path}".endswith(f".{name}") and (word.startswith("--") or "=" in word):
                return f"{command} does not take {shown}. Write --set {path}=VALUE"
    if word.startswith("-") or command == "doctor":
        guess = closest(word.partition("=")[0], flags)
        return f"{command} does not take {shown}. {f'Try {guess}' if guess else 'Leave it out'}"
    if command == "fit" and word in UNITS["m"]:
        return f"{shown} is out of place. Join a unit to its number, as in 85cm"
    if command == "fit":
        return f"{shown} is out of place. Put the files side by side, and commas between lengths"
    return (
        f"{command} takes one scene, so {shown} is one too many. Run it once for each, or put "
        "quotes around a name that has spaces"
    )


def build_parser() -> tuple[_Parser, dict[str, _Parser]]:
    """Return the parser for the whole command line, and each command's own parser by its name."""
    parser = _Parser(
        prog="glpend",
        description="See, steer and study pendulums.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"glpend {VERSION}")
    group = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, command: Command, summary: str) -> _Parser:
        subparser = group.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(command=command)
        return subparser

    modules = view, term, render, simulate, map_command, studies, fit, track, info, scenes, doctor
    for module in modules:
        module.add_commands(add)
    return parser, dict(group.choices)
