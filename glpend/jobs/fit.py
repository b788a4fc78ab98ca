"""Fits a pendulum's equation of motion to measurements, and checks the fit's options."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from glpend.errors import InputError, either, printable, quoted
from glpend.files import PathLike
from glpend.jobs.arguments import read_number
from glpend.measure.options import FitOptions, motion_options
from glpend.measure.read.headings import UNITS, ColumnRole, Unit, unit_named
from glpend.measure.result import FitResult
from glpend.option_names import option
from glpend.scene.value_types import Number

LabData = PathLike | Mapping[str, Any] | Any  # the last stands for a DataFrame or an array
_TIME = Number("s", -1e9, 1e9)
_NUMBERS = {"fps": Number("", 0.01, 1e6), "start": _TIME, "end": _TIME}
_NUMBERS |= {"length": Number("m", 0.001, 1000), "length_error": Number("m", 0, 1000)}


def fit_data(data: LabData, options: FitOptions) -> FitResult:
    """Fit the pendulum's equation of motion to a measured swing, from a file or from arrays.

    If a file's content is at fault, the message of the InputError starts with the file's name.
    """
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else None
    if not (isinstance(name, str) or hasattr(data, "keys") or hasattr(data, "dtype")):
        raise InputError(
            f"the lab file is {quoted(data)}; give its name, an array, a DataFrame or a dict of "
            "columns."
        )
    try:
        # These imports are slow. The last loads SciPy, which unreadable data need not wait for.
        from glpend.measure.read.arrays import table_of_arrays
        from glpend.measure.read.load import read_tables

        tables = [table_of_arrays(data)] if name is None else read_tables(name, options.sheet)
        from glpend.measure.pipeline import fit_tables

        return fit_tables(tables, None if name is None else Path(name), options)
    except InputError as error:
        reason = str(error)
    except MemoryError:
        reason = "there is not enough memory for the file. Export a shorter part, or fewer columns."
    if name is None:
        raise InputError(reason.replace("the file", "the table"))
    raise InputError(f"{''.join(map(printable, name))}: {reason}")


def read_fit_options(given: Mapping[str, object]) -> FitOptions:
    """Check the keyword arguments of `glpend.fit`, and return them converted to `FitOptions`.

    An argument whose value is None counts as left out.
    """
    values = {name: _read_value(name, raw) for name, raw in given.items() if raw is not None}
    for unit in map(_read_unit, values.pop("unit", ())):
        if (name := "time_unit" if unit.role is ColumnRole.TIME else "unit") in values:
            raise InputError("give at most one unit of time and one of motion, as in ms,deg.")
        values[name] = unit
    _check_combination(options := FitOptions(**values))
    return options


def _check_combination(options: FitOptions) -> None:
    """Raise InputError if a fit's options contradict each other, or one lacks another it needs."""
    length, length_error = option("length"), option("length_error")
    if options.y and not options.x:
        raise InputError(f"{option('y')} needs {option('x')}. Name the horizontal position too.")
    if sum(map(bool, (options.angle, options.x, options.rate))) > 1:
        raise InputError(f"a fit takes one motion. Give just one of {motion_options()}.")
    if (count := len(options.rate)) > 3:
        raise InputError(f"{option('rate')} names {count} columns. Give one, two or three.")
    if options.fps and options.time_unit:
        raise InputError(f"{option('fps')} and {option('unit')} both set the times. Leave one out.")
    if options.start is not None and options.end is not None and options.start >= options.end:
        raise InputError(f"{option('end')} ({options.end:g} s) must be after {option('start')}.")
    if options.length_error and not options.length:
        raise InputError(f"{length_error} needs {length}. Give both, or neither.")
    if options.length and options.length_error >= options.length:
        raise InputError(
            f"{length_error} must be less than {length}. Both are in metres, unless they "
            "have a unit, as in 2mm."
        )


def _read_value(name: str, raw: object) -> Any:
    """Check one keyword argument of `glpend.fit`, and return it as the type that its `name` needs.

    Most arguments become a number or a string. The arguments `rate` and `unit` take several values,
    as a list or a comma-separated string, and become tuples of strings.
    """
    if name in _NUMBERS:
        return read_number(name, _NUMBERS[name], raw)
    if name not in ("rate", "unit"):
        return _read_text(name, raw)
    texts = [_read_text(name, item) for item in (raw if isinstance(raw, list | tuple) else [raw])]
    return tuple(_read_text(name, part.strip()) for text in texts for part in text.split(","))


def _read_text(name: str, raw: object) -> str:
    """Return an argument as text, after checking that it is a non-blank string or an integer."""
    is_number = isinstance(raw, Integral) and not isinstance(raw, bool) and abs(int(raw)) < 10**30
    if not (is_number or (isinstance(raw, str) and raw.strip())):
        wanted = either(UNITS) if name == "unit" else "a name, or a column's number"
        raise InputError(f"{option(name)} is {quoted(raw)}; give {wanted}.")
    return str(raw)


def _read_unit(name: str) -> Unit:
    """Return the unit of time or motion with a name such as "ms" or "deg", or raise InputError."""
    if not (unit := unit_named(name)) or unit.role is ColumnRole.OTHER:
        raise InputError(f"{option('unit')} is {quoted(name)}; give {either(UNITS)}.")
    return unit
