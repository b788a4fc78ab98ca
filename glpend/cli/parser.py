"""The commands and their flags."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from glpend.cli import commands, doctor, info, lab, maps, studies
from glpend.errors import InputError, closest, printable
from glpend.scene.reading import DEFAULT_PRESET, presets
from glpend.version import VERSION

_EXAMPLES = """examples:
  glpend                                 open the window; H shows the keys
  glpend term double                     watch in the terminal; G adds a pendulum
  glpend render -o pendulum.mp4          make a video, with no display
  glpend simulate simple --set links.1.angle=90deg -o swing.csv
  glpend map flip double                 explore a fractal; click a pixel to watch it
  glpend bifurcation taylor --vary drive.amplitude=94.2:96.6:1000 -o cascade.png
  glpend fit swing.csv --length 85cm     find the period and g from a lab file
  glpend scenes forced > mine.toml       start a scene of your own"""

Command = Callable[[argparse.Namespace], None]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag starts the same way.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See: {self.prog} --help")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser, subparsers = build_parser()
    if arguments and arguments[0] == "help":
        arguments = [*arguments[1:], "--help"]
    first = arguments[0] if arguments else "--"
    if first not in (*subparsers, "-h", "--help", "--version"):
        if not (first.startswith("-") or first in presets() or first.lower().endswith(".toml")):
            guess = closest(first, [*subparsers, *presets()])
            advice = f"Did you mean {guess}?" if guess else f"Choose from {', '.join(subparsers)}."
            raise InputError(f"{printable(first)} is not a command. {advice}")
        arguments, first = ["view", *arguments], "view"
    if first == "map":  # or a flag between its kind and its scene would leave the scene unread
        options, extra = subparsers[first].parse_known_intermixed_args(arguments[1:])
    else:
        options, extra = parser.parse_known_args(arguments)
    if extra:
        subparsers[first].error(f"{first} does not take {printable(extra[0])}")
    return options


def build_parser() -> tuple[_Parser, dict[str, _Parser]]:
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

    view = add("view", commands.view, "watch and steer a scene in a window (the default)")
    _add_scene(view, "close the window after this much simulated time")
    _add_size(view)
    _add_record(view)
    lab.add_data_flags(view)

    term = add("term", commands.term, "watch and steer a scene in the terminal, with no OpenGL")
    _add_scene(term, "stop after this much simulated time")
    _add_record(term)
    term.add_argument("--ascii", action="store_true", help="draw in plain characters, not braille")

    render = add("render", commands.render, "draw a scene to video or pictures, with no display")
    _add_scene(render)
    _add_size(render)
    _add_output(
        render,
        "NAME.mp4, .webm, .mov or .gif; frames/%%04d.png; or NAME.png for the last moment",
        True,
    )
    render.add_argument("--fps", default="60", help="frames a second (default: 60)")
    render.add_argument(
        "--hold", default="0", metavar="SECONDS", help="stay on the last frame for this long"
    )
    render.add_argument(
        "--transparent", action="store_true", help="leave out the background (.webm, .mov and .png)"
    )
    _add_device(render)
    lab.add_data_flags(render)

    simulate = add("simulate", commands.simulate, "write the motion as a table")
    _add_scene(simulate)
    _add_output(simulate, "NAME.csv or NAME.npz (default: CSV on standard output)", False)
    simulate.add_argument(
        "--every", default="0.01", metavar="SECONDS", help="time between rows (default: 0.01)"
    )
    simulate.add_argument(
        "--relative", action="store_true", help="measure each link from the one above it"
    )
    simulate.add_argument(
        "--linearised",
        "--linearized",
        action="store_true",
        help="run the small-angle model, not the true one",
    )

    _add_map(add("map", maps.draw_map, "run a pendulum for each pixel, over any two settings"))

    _add_studies(add)
    lab.add_fit_flags(add("fit", lab.fit, "fit the model to a lab file: period, losses and g"))

    facts = add("info", info.info, "give the step, the normal modes and how long a run holds")
    _add_scene(facts, "how far to look for the horizon (default: the scene's)")
    facts.add_argument("--json", action="store_true", help="print step, modes and horizon as JSON")

    scenes = add("scenes", commands.scenes, "list the presets, or print one to start from")
    scenes.add_argument("name", nargs="?", metavar="NAME", help="the preset to print")
    add("doctor", doctor.doctor, "check OpenGL, the display and the video encoders")
    return parser, dict(group.choices)


def _add_map(parser: _Parser) -> None:
    parser.add_argument(
        "kind",
        choices=("flip", "basins", "lyapunov"),
        help="the time to the first flip, the attractor that is reached, or the largest exponent",
    )
    _add_scene(parser, "the most simulated time (default: the scene's for flip, and else enough)")
    for flag, way, usual in (
        ("--x", "across", "links.1.angle=-pi:pi"),
        ("--y", "upward", "the second angle, or the velocity of a single link"),
    ):
        parser.add_argument(flag, metavar="PATH=LO:HI", help=f"varies {way} (default: {usual})")
    parser.add_argument(
        "--size",
        metavar="WxH",
        help=f"of the map (default: {maps.MAP_SIZE}), or of the window ({maps.WINDOW_SIZE})",
    )
    _add_precision(parser, "single, unless the pixels are too close for it")
    _add_output(parser, "NAME.png, .svg, .pdf or .npz (default: explore it in a window)", False)
    parser.add_argument("--bare", action="store_true", help="only the pixels, with no axes (.png)")
    parser.add_argument(
        "--no-shortcut", action="store_true", help="also run those with too little energy to flip"
    )
    _add_device(parser)


def _add_studies(add: Callable[[str, Command, str], _Parser]) -> None:
    section = add("poincare", studies.poincare, "take the Poincaré section, and find its period")
    diagram = add("bifurcation", studies.bifurcation, "take a section for each value of a setting")
    spectrum = add("lyapunov", studies.lyapunov, "measure the Lyapunov exponents: is it chaos?")
    response = add("resonance", studies.resonance, "sweep a setting for steady amplitude and lag")

    for parser in (section, diagram, response):
        _add_scene(parser, None)
    _add_scene(spectrum, "simulated time (default: as long as it takes)")
    for parser, example in ((diagram, "amplitude=9:12:500"), (response, "frequency=2:4:100")):
        parser.add_argument(
            "--vary",
            action="append",
            required=True,
            metavar="PATH=LO:HI:COUNT",
            help=f"the setting and its values, ends included, such as drive.{example}",
        )
    for parser, usual in ((section, "200 of a cycle, and else up to 5,000"), (diagram, "200")):
        parser.add_argument(
            "--skip", metavar="N", help="points to discard (default: the transient)"
        )
        parser.add_argument("--points", metavar="N", help=f"points to keep (default: {usual})")
    for parser in (section, diagram, response, spectrum):
        usual = "" if parser is spectrum else " (default: CSV on standard output)"
        _add_output(parser, f"NAME.png, .svg or .pdf for the figure; .csv or .npz{usual}", False)
        parser.add_argument(
            "--dark", action="store_true", help="draw the figure on dark, not white"
        )

    diagram.add_argument(
        "--follow", action="store_true", help="start each value where the last one ended"
    )
    diagram.add_argument(
        "--plot",
        metavar="COLUMN",
        help="what the figure shows (default: the last angle or, if that wraps, its velocity)",
    )
    _add_precision(diagram, "double, if the device has it")
    _add_device(diagram)
    spectrum.add_argument(
        "--json", action="store_true", help="print exponents, errors and dimension as JSON"
    )
    response.add_argument("--link", default="1", metavar="N", help="to measure (default: 1)")


def _add_precision(parser: _Parser, usual: str) -> None:
    parser.add_argument("--precision", metavar="single|double", help=f"(default: {usual})")


def _add_device(parser: _Parser) -> None:
    parser.add_argument("--device", help="a number or part of a name from 'glpend doctor'")


def _add_scene(
    parser: _Parser, duration: str | None = "simulated time (default: the scene's)"
) -> None:
    """`duration` is the help for that flag, or None where time doesn't matter."""
    parser.add_argument(
        "scene",
        nargs="?",
        metavar="SCENE",
        help=f"a preset's name or a TOML file (default: {DEFAULT_PRESET})",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="change a setting, such as drive.frequency=0.5Hz; may be repeated",
    )
    parser.set_defaults(duration=None)
    if duration:
        parser.add_argument("--duration", metavar="SECONDS", help=duration)


def _add_record(parser: _Parser) -> None:
    parser.add_argument(
        "--record", metavar="FILE.toml", help="save the run as a scene that replays"
    )


def _add_size(parser: _Parser) -> None:
    parser.add_argument("--size", default="1280x720", metavar="WxH", help="(default: 1280x720)")


def _add_output(parser: _Parser, formats: str, required: bool) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", required=required, help=formats)
