"""Tables as CSV or NumPy's .npz, at full precision."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from glpend.files import whole_file

SUFFIXES = (".csv", ".npz")
Rows = Iterable[Sequence[float]]
Columns = Mapping[str, NDArray[Any]]
_ROWS = 10_000  # at a time


def write_csv(stream: TextIO, columns: Sequence[str], rows: Rows) -> None:
    stream.write(",".join(columns) + "\n")
    stream.writelines(",".join(map(str, row)) + "\n" for row in rows)


def save_table(path: Path, columns: Sequence[str], rows: Rows) -> None:
    if path.suffix.lower() == ".npz":
        values = np.fromiter(rows, np.dtype((np.float64, len(columns))))
        _save_arrays(path, dict(zip(columns, values.T, strict=True)))
        return
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_csv(stream, columns, rows)


def save_columns(path: Path, columns: Columns) -> None:
    if path.suffix.lower() == ".npz":
        _save_arrays(path, columns)
    else:
        save_table(path, list(columns), rows_of(columns))


def rows_of(columns: Columns) -> Iterator[tuple[Any, ...]]:
    for first in range(0, len(next(iter(columns.values()))), _ROWS):
        yield from zip(*(x[first : first + _ROWS].tolist() for x in columns.values()), strict=True)


def _save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with whole_file(path) as draft, draft.open("wb") as archive:
        np.savez(archive, **arrays)
