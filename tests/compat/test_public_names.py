"""What a program may rely on. A line of public.txt is never changed or removed once released.

A new argument, attribute, flag, setting, preset or key needs a new line there. So nothing becomes
public by accident.
"""

import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import glpend
from glpend import results
from glpend.analysis.results import Curve, Doubling
from glpend.apps.live.keys import actions
from glpend.cli.parser import build_parser
from glpend.measure.result import Loss
from glpend.run.output.columns import column_names
from glpend.scene.events import Event
from glpend.scene.paths import settings_by_path
from glpend.scene.toml_reader import presets
from glpend.scene.toml_writer import literal
from glpend.scene.units import UNITS


def function_lines(name, function):
    yield f"function {name}"
    for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"in place {place}"
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"argument {name} {each.name}{default}, {where}"


def class_lines(kind):
    names = {*dir(kind), *(f.name for f in fields(kind))} if is_dataclass(kind) else vars(kind)
    for name in (name for name in names if not name.startswith("_")):
        if inspect.isroutine(member := getattr(kind, name, None)):
            yield from function_lines(f"{kind.__name__}.{name}", member)
        else:
            yield f"attribute {kind.__name__}.{name}"


def python_lines():
    for name in glpend.__all__:
        yield f"name {name}"
        if inspect.isfunction(function := getattr(glpend, name)):
            yield from function_lines(name, function)
            returned = getattr(results, function.__annotations__["return"], None)
            if returned:
                yield f"result {name} {returned.__name__}"
                yield from class_lines(returned)
    for kind in (glpend.Scene, glpend.Simulation, Event, Curve, Doubling, Loss):
        yield from class_lines(kind)


def command_lines():
    for command, parser in build_parser()[1].items():
        yield f"command {command}"
        for action in parser._actions:
            yield from (f"choice {command} {choice}" for choice in action.choices or ())
            takes = "" if action.nargs == 0 else " VALUE"
            default = f" = {action.default}" if takes and action.default else ""
            needed = ", required" * (action.required and action.nargs != "?")
            for flag in {*action.option_strings} - {"-h", "--help"}:
                yield f"flag {command} {flag}{takes}{default}{needed}"
            if not action.option_strings:
                yield f"operand {command} {action.metavar or action.dest}{needed}"


def file_lines():
    for path, setting in settings_by_path(1, 1).items():
        yield f"setting {path} = {literal(setting.default)}"
    yield from (f"unit {name}, for {si}" for si, names in UNITS.items() for name in names)
    yield from (f"column {place} {name}" for place, name in enumerate(column_names(2), 1))
    yield from (f"preset {name}" for name in presets())
    yield from (f"key {key}" for key in actions(in_window=True))


def test_all_that_was_released_is_still_there_and_nothing_else_is_public():
    pinned = set(Path(__file__).with_name("public.txt").read_text("utf-8").splitlines())
    present = {*python_lines(), *command_lines(), *file_lines()}
    assert not pinned - present, "these were released, and must keep working"
    assert not present - pinned, "make these private, or add them to public.txt for good"
