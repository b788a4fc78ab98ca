"""Makes a table of measurements from a dict of columns, a DataFrame or an array."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from glpend import limits
from glpend.errors import InputError, quoted
from glpend.measure.read.numbers import Notation
from glpend.measure.read.table import Table, make_column, usable_rows
from glpend.numerics import FloatArray

_EXAMPLE = '{"time": t, "angle": theta}'


def table_of_arrays(data: Any) -> Table:
    """Return the numeric columns of some data, with their names read as a file's headings are."""
    found = {}
    for index, (name, raw) in enumerate(_named_columns(data)):
        heading, (values, unit) = name if isinstance(name, str) else "", _numbers(raw)
        if values is not None:
            found[index] = heading, unit, values
            _check_shape(quoted(name), values, len(next(iter(found.values()))[2]), len(found))
    if not found:
        raise InputError(f"there are no columns of numbers. Give some, as in {_EXAMPLE}.")
    numbers = usable_rows(np.array([values for *_, values in found.values()]))
    columns = [
        make_column(index, [heading, unit], Notation("", "", "", False), values)
        for (index, (heading, unit, _)), values in zip(found.items(), numbers, strict=True)
    ]
    return Table("", columns, "columns from Python")


def _named_columns(data: Any) -> Iterable[tuple[object, Any]]:
    """Return each column of some data with its name, and any pandas index that holds data."""
    if hasattr(data, "reset_index"):  # a DataFrame or a Series
        data = data.to_frame() if data.ndim == 1 else data
        has_index = data.index.name or data.index.dtype.kind in "fmM"
        return [*data.items(), *[(data.index.name or "time", data.index)] * bool(has_index)]
    if hasattr(data, "keys"):
        return ((name, data[name]) for name in data)
    if data.dtype.names:
        return ((name, data[name]) for name in data.dtype.names)
    return enumerate(np.atleast_2d(np.transpose(data)), 1)


def _numbers(raw: Any) -> tuple[FloatArray | None, str]:
    """Convert a column to floats, or to None if it holds no numbers. Also return any known unit."""
    try:
        if (kind := getattr(getattr(raw, "dtype", None), "kind", "")) in ("m", "M"):
            times = np.asarray(raw, f"{kind}8[ns]")
            start = times[~np.isnat(times)][:1] if kind == "M" else np.timedelta64(0, "s")
            return (times - start) / np.timedelta64(1, "s"), "s"
        values = None if kind == "c" else np.ma.filled(np.ma.asarray(raw, np.float64), np.nan)
    except (TypeError, ValueError):
        return None, ""
    if values is None or not values.ndim:
        return None, ""
    return values[:, 0] if values.shape[1:] == (1,) else values, ""


def _check_shape(name: str, values: FloatArray, rows: int, count: int) -> None:
    """Raise an InputError unless the `count`-th column is a row of as many numbers as the first."""
    if values.ndim > 1:
        raise InputError(
            f"column {name} has the shape {values.shape}. Give one number for each row."
        )
    if len(values) != rows:
        raise InputError(
            f"column {name} has {len(values):,} rows, and the first has {rows:,}. "
            "Give columns of equal length."
        )
    for size, limit, things in (
        (rows, limits.LAB_ROWS, "rows"),
        (count, limits.LAB_COLUMNS, "columns"),
    ):
        if size > limit:
            raise InputError(
                f"there are over {limit:,} {things}, which is the limit. "
                "Give only the time and the motion, as columns with a row for each time."
            )
