"""Fits a pendulum's equation of motion to measurements, and checks the fit's options."""

import os
from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, cast

from glpend import limits
from glpend.errors import InputError, either, printable, quoted
from glpend.files import PathLike, expanded
from glpend.jobs.arguments import read_count, read_number
from glpend.jobs.film import is_film, track_film
from glpend.measure.options import FitOptions, motion_options
from glpend.measure.read.headings import UNITS, ColumnRole, Unit, unit_named
from glpend.measure.result import FitResult
from glpend.option_names import by_interface, option
from glpend.progress import Progress, no_progress
from glpend.scene.value_types import Number

LabData = PathLike | Mapping[str, Any] | Any  # the last: a DataFrame, an array, or a list
_TIME = Number("s", -1e9, 1e9)
_NUMBERS = {"fps": Number("", 0.01, 1e6), "start": _TIME, "end": _TIME}
_NUMBERS |= {"length_error": Number("m", 0, 1000), "periods": Number("", 0.25, 10_000)}
_LENGTH, _PIXELS = Number("m", 0.001, 1000), Number("", 0, 1e6)


def fit_data(data: LabData, options: FitOptions, report: Progress = no_progress) -> FitResult:
    """Fit a pendulum to one set of measurements, or to a list of them with different lengths."""
    # A list of bare columns is not a series.
    is_series = isinstance(data, list | tuple) and data and getattr(data[0], "ndim", 2) > 1
    items = list(cast(Any, data)) if is_series else [data]
    if len(items) > limits.SERIES_FILES:
        raise InputError(f"there are {len(items)} files, and the limit is {limits.SERIES_FILES}.")
    if len(items) != (len(options.lengths) or 1):
        raise InputError(
            f"each file needs its own length, but the files number {len(items)} and the lengths "
            f"{len(options.lengths)}. Give {option('length')} in the files' order, as in "
            "30cm,40.5cm,50cm, with a point for decimals. Put quotes around a name that has spaces."
        )
    fits: list[FitResult] = []
    for index, item in enumerate(items):
        own = replace(options, lengths=options.lengths[index : index + 1])
        fits.append(_fit_one(item, own, lambda done: report((len(fits) + done) / len(items))))
    if len(fits) == 1:
        return fits[0]
    from glpend.measure.series import series_of_files

    sources = tuple(path for fit in fits for path in fit._sources)
    return replace(series_of_files(fits, options), _sources=sources)


def _fit_one(data: LabData, options: FitOptions, report: Progress) -> FitResult:
    """Fit the pendulum's equation of motion to a measured swing, from a file or from arrays.

    If a file's content is at fault, the message of the InputError starts with the file's name.
    """
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else None
    if not (isinstance(name, str) or hasattr(data, "keys") or hasattr(data, "dtype")):
        raise InputError(
            f"the lab file is {quoted(data)}; give its name, an array, a DataFrame or a dict of "
            "columns."
        )
    with naming_file(name):
        if name and is_film(name):
            track = track_film(name, options, report)
            from glpend.measure.film_fit import fit_track

            result = fit_track(track, options)
        else:
            result = _fit_table(data, name, options)
    return result if name is None else replace(result, _sources=(expanded(name).absolute(),))


def _fit_table(data: LabData, name: str | None, options: FitOptions) -> FitResult:
    """Fit a pendulum to the table in the file `name` or, if that is None, to `data` itself."""
    if options.bob is not None:
        raise InputError(f"{option('bob')} is for a film, and this is not one. Leave it out.")
    # These imports are slow. The last loads SciPy, which unreadable data need not wait for.
    from glpend.measure.read.arrays import table_of_arrays
    from glpend.measure.read.load import read_tables

    try:
        tables = [table_of_arrays(data)] if name is None else read_tables(name, options.sheet)
        from glpend.measure.pipeline import fit_tables

        return fit_tables(tables, "the data" if name is None else Path(name).name, options)
    except MemoryError:
        raise InputError(
            "there is not enough memory for the file. Export a shorter part, or fewer columns."
        ) from None


@contextmanager
def naming_file(name: PathLike | None) -> Iterator[None]:
    """Start any InputError from a `with` block with the file's name, if the data has one."""
    try:
        yield
    except InputError as error:
        if name is None:
            raise InputError(str(error).replace("the file", "the table")) from None
        raise InputError(f"{''.join(map(printable, os.fspath(name)))}: {error}") from None


def read_fit_options(given: Mapping[str, object]) -> FitOptions:
    """Check the keyword arguments of `glpend.fit`, and return them converted to `FitOptions`.

    An argument whose value is None counts as left out.
    """
    values = {name: _read_value(name, raw) for name, raw in given.items() if raw is not None}
    for unit in map(_read_unit, values.pop("unit", ())):
        if (name := "time_unit" if unit.role is ColumnRole.TIME else "unit") in values:
            raise InputError("give at most one unit of time and one of motion, as in ms,deg.")
        values[name] = unit
    values["lengths"] = values.pop("length", ())
    _check_combination(options := FitOptions(**values))
    return options


def _check_combination(options: FitOptions) -> None:
    """Raise InputError if a fit's options contradict each other, or one lacks another it needs."""
    length, length_error = option("length"), option("length_error")
    if options.named_motions > 1:
        raise InputError(f"a fit takes one motion. Give just one of {motion_options()}.")
    if options.named_motions and options.links == 2:
        raise InputError(f"{option('links')} finds its own columns. Leave out {motion_options()}.")
    for name, axes in (("rate", options.rate), ("acceleration", options.acceleration)):
        if len(axes) > 3:
            raise InputError(f"{option(name)} names {len(axes)} columns. Give one, two or three.")
    if options.fps and options.time_unit:
        raise InputError(f"{option('fps')} and {option('unit')} both set the times. Leave one out.")
    if options.start is not None and options.end is not None and options.start >= options.end:
        raise InputError(f"{option('end')} ({options.end:g} s) must be after {option('start')}.")
    if options.lengths and options.length_error >= min(options.lengths):
        raise InputError(
            f"{length_error} must be less than {length}. Both are in metres, unless they "
            "have a unit, as in 2mm."
        )


def _read_value(name: str, raw: object) -> Any:
    """Check one keyword argument of `glpend.fit`, and return it as the type that its `name` needs.

    Most arguments become a number or a string. Those that take several values, as a list or a
    comma-separated string, become tuples.
    """
    if name in _NUMBERS:
        return read_number(name, _NUMBERS[name], raw)
    if name == "links":
        return read_count(name, raw, 1, 2)
    if name == "bob":
        return _read_pixel(raw)
    if name == "length":
        items = raw.split(",") if isinstance(raw, str) else raw
        is_list = isinstance(items, list | tuple) or getattr(items, "ndim", 0) == 1
        return tuple(
            read_number(name, _LENGTH, x) for x in (cast(Any, items) if is_list else [raw])
        )
    if name not in ("rate", "acceleration", "unit"):
        return _read_text(name, raw)
    texts = [_read_text(name, item) for item in (raw if isinstance(raw, list | tuple) else [raw])]
    return tuple(_read_text(name, part.strip()) for text in texts for part in text.split(","))


def _read_pixel(raw: object) -> complex:
    """Return the argument `bob` as x + i y, from two numbers or from text such as "640,480"."""
    parts = raw.strip("() ").split(",") if isinstance(raw, str) else raw
    if not isinstance(parts, Sized) or getattr(parts, "ndim", 1) != 1 or len(parts) != 2:
        example = by_interface("(640, 480)", "640,480")
        raise InputError(
            f"{option('bob')} is {quoted(raw)}; give x and y in pixels, as in {example}."
        )
    return complex(*(read_number("bob", _PIXELS, part) for part in cast(Any, parts)))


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
