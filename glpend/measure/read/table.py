"""Finds the table in a sheet's rows: where the numbers start, and the heading of each column."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from glpend import limits
from glpend.errors import InputError, quoted
from glpend.measure.read.headings import ColumnRole, Unit, parse_heading, unit_named
from glpend.measure.read.numbers import Notation, is_number, most_common, notation_of, parse_numbers
from glpend.measure.read.text_rows import TextRows, blocks_of, sample_lines
from glpend.numerics import FloatArray

MIN_ROWS = 8
_MAX_PREAMBLE_ROWS, _MAX_HEADER_ROWS = 1000, 4
_RUN = 5  # consecutive rows of numbers that mark the start of the data
_NOTATION_ROWS = (
    50  # first rows of data that are added to the sample, to detect a column's notation
)
_TINY, _HUGE = 1e-30, 1e30  # a smaller number is read as 0, and a larger one as an overflow
_BLANK = re.compile(r"(?i)[-–—?]*(nan|n/?a|null|none|inf|ovf|#n/a|#.*[!?])?")


@dataclass(frozen=True, eq=False)
class Column:
    """One numeric column of a lab file, with the quantity and unit that its heading states."""

    number: int  # from 1, as a spreadsheet shows it
    name: str
    role: ColumnRole
    unit: Unit | None
    values: FloatArray  # NaN where there is no number
    is_clock: bool = False  # whether the cells are written as 12:03:04.5
    sentinels: tuple[float, ...] = ()  # numbers that mean "no reading"; they are NaN in `values`

    def __str__(self) -> str:
        return f"column {self.number}" + (f", {quoted(self.name)}" if self.name else "")


class Table(NamedTuple):
    """The numeric columns of one text file or sheet."""

    name: str  # the sheet's name, or empty
    columns: list[Column]
    layout: str  # the file's format, in words for the user


def find_table(sheet: TextRows) -> Table:
    """Find the columns of numbers and their headings in a sheet of text, and return them parsed."""
    sample = [row for row in map(sheet.cells, sample_lines(sheet.text)) if any(map(is_number, row))]
    cells = list(zip_longest(*sample, fillvalue=""))
    min_count = math.ceil(max(0.03 * len(sample), min(MIN_ROWS, 0.6 * len(sample))))
    numeric = (i for i, column in enumerate(cells) if _has_numbers(column, min_count))
    indices = list(islice(numeric, limits.LAB_COLUMNS + 1))
    if not indices:
        raise InputError("the file has no columns of numbers. Export it as CSV, text or .xlsx.")
    if len(indices) > limits.LAB_COLUMNS:
        raise InputError(
            f"the file has over {limits.LAB_COLUMNS} columns of numbers, which is the limit. "
            "Export only the time and the motion, with a row for each time."
        )

    first = _first_data_row((row for _, row in islice(sheet.rows(), _MAX_PREAMBLE_ROWS)), indices)
    starts, head = zip(*islice(sheet.rows(), first + _NOTATION_ROWS), strict=True)
    header, remark = _find_header(head[:first], indices, sheet.delimiter is None)
    samples = {i: [*cells[i], *(_cell(row, i) for row in head[first:])] for i in indices}
    notations = {i: notation_of(samples[i]) for i in indices}
    default_mark = most_common(notation.decimal_mark for notation in notations.values())
    if not default_mark and not sheet.prefers_decimal_point:
        default_mark = "," * any("," in cell for i in indices for cell in cells[i])
    marks = {i: notations[i].decimal_mark or default_mark or "." for i in indices}
    columns = []
    for i, values in zip(indices, _read_values(sheet, starts[first], marks), strict=True):
        headings = [*_inline_heading(cells, i, indices), *(row[i] for row in header)]
        columns.append(make_column(i, headings, notations[i], values))
    layout = sheet.layout + ", with decimal commas" * (default_mark == ",") + remark
    return Table(sheet.name, columns, layout)


def _has_numbers(cells: Iterable[str], count: int) -> bool:
    """Return whether at least `count` of the cells hold a number."""
    return len(list(islice(filter(is_number, filter(None, cells)), count))) == count


def _cell(row: Sequence[str], index: int) -> str:
    """Return the stripped text of one cell of a row, which is empty past the end of the row."""
    return row[index].strip() if index < len(row) else ""


def _count_cells(row: Sequence[str], indices: Sequence[int]) -> tuple[int, int]:
    """Count a row's numbers and its other non-blank cells, in the columns with these indices."""
    cells = [cell for index in indices if not _BLANK.fullmatch(cell := _cell(row, index))]
    numbers = sum(map(is_number, cells))
    return numbers, len(cells) - numbers


def _first_data_row(rows: Iterable[list[str]], indices: Sequence[int]) -> int:
    """Return the index of the first of several rows with numbers, as a title may have one too."""
    filled: list[tuple[int, int, int]] = []
    for row_index, row in enumerate(rows):
        if any(counts := _count_cells(row, indices)):
            filled.append((row_index, *counts))
        if len(run := filled[-_RUN:]) == _RUN:
            (start, numbers, texts), wanted = run[0], min(len(indices), 2)
            is_full = sum(count >= wanted for _, count, _ in run) > _RUN / 2
            if is_full and numbers > texts and all(count for _, count, _ in run):
                return start
    return next((row_index for row_index, numbers, _ in filled if numbers), 0)


def _find_header(
    rows: Sequence[list[str]], indices: Sequence[int], is_space_separated: bool
) -> tuple[list[list[str]], str]:
    """Return the header rows, lowest first, and a remark if a header had to be ignored."""
    width, header = max(indices) + 1, list[list[str]]()
    for row in [row for row in reversed(rows) if any(map(str.strip, row))][: _MAX_HEADER_ROWS + 2]:
        row = row[1:] if row[0].strip() in ("#", "%", "//") else row
        if len(row) == 1 and len(indices) > 1:  # a header may use another delimiter
            row = re.split(r"\s*[,;\t]\s*|\s{2,}", row[0].strip())
        numbers, texts = _count_cells(row, indices)
        if is_space_separated and len(row) != width:
            if not header and len(row) > width:
                return [], f"; the header is ignored: it has {len(row)} words for {width} columns"
        elif texts and not numbers and (header or 2 * texts >= min(len(indices), 4)):
            if texts > 1 or len(indices) == 1 or not header or unit_named(_cell(row, indices[-1])):
                header.append([_cell(row, index).lstrip("#% ") for index in range(width)])
        elif header:
            break
    return header[:_MAX_HEADER_ROWS], ""


def _inline_heading(cells: Sequence[Sequence[str]], index: int, indices: list[int]) -> list[str]:
    """Return the label and the unit that a log repeats around a column's numbers.

    For lines like "angle: 12.5 deg", they are "angle" and "deg". Each is empty if it is missing.
    """

    def repeated(other: int) -> str:
        if other in indices or not 0 <= other < len(cells):
            return ""
        word = most_common(cells[other])
        return word.strip() if cells[other].count(word) > 0.8 * len(cells[other]) else ""

    label, unit = repeated(index - 1), repeated(index + 1).rstrip(",;")
    if label == "=":
        label = repeated(index - 2) + label
    label = label.rstrip(":= ") if label.endswith((":", "=")) else ""
    return [label, unit if unit_named(unit) else ""]


def make_column(index: int, headings: list[str], notation: Notation, values: FloatArray) -> Column:
    """Build a table's column from its numbers and the texts that may be its heading.

    The texts give the column's name, quantity and unit. Any number that marks a missing reading,
    such as −999, is replaced by NaN in `values` itself.
    """
    headings = [" ".join(text.split())[:200] for text in (notation.label, notation.unit, *headings)]
    # A lone "m" or "N" is a unit only where it has a name above it.
    units = [text for text in headings if unit_named(text.strip("()[]"))]
    names = [text for text in headings if text and text not in units] or units[-1:]
    unit = next((f" ({text.strip('()[]')})" for text in units if text not in names), "")
    name = next((text for text in names if parse_heading(text)[0] is not ColumnRole.UNKNOWN), "")
    name = (name or next(iter(names), "")) + unit
    meaning = (ColumnRole.TIME, unit_named("s")) if notation.is_clock else parse_heading(name)
    sentinels = tuple(_find_sentinels(values))
    values[np.isin(values, sentinels)] = np.nan
    return Column(index + 1, name.strip(), *meaning, values, notation.is_clock, sentinels)


def _find_sentinels(values: FloatArray) -> Iterator[float]:
    """Yield each value that stands for no reading: it recurs, far from the rest, as −999 may."""
    values = values[np.isfinite(values)]
    for end in (values.min(), values.max()) if len(values) else ():
        rest = values[values != end]
        if len(values) - len(rest) < 3 or len(np.unique(rest[:: len(rest) // 999 + 1])) < 5:
            continue
        if np.abs(rest - end).min() > 0.2 * np.ptp(rest):
            yield float(end)


def _read_values(sheet: TextRows, start: int, decimal_marks: dict[int, str]) -> FloatArray:
    """Parse a sheet's text from offset `start` on, into numbers of shape (columns, rows).

    `decimal_marks` has a key for the index of each column to read, and gives its decimal mark. A
    cell with no number becomes NaN, and a row with no number at all is left out.
    """
    parts = []
    for block in blocks_of(sheet.text, start):
        if (columns := _read_plain(block, sheet.delimiter, decimal_marks)) is None:
            rows = list(map(sheet.cells, filter(None, block.split("\n"))))
            cells = ([row[i] if i < len(row) else "" for row in rows] for i in decimal_marks)
            columns = np.array(list(map(parse_numbers, cells, decimal_marks.values())))
        parts.append(usable_rows(columns))
    return np.hstack(parts)


def usable_rows(columns: FloatArray) -> FloatArray:
    """Turn overflows into NaN in an array of shape (columns, rows), and drop the empty rows."""
    columns[np.abs(columns) < _TINY] = 0
    columns[np.abs(columns) > _HUGE] = np.nan
    return np.asarray(columns[:, np.isfinite(columns).any(axis=0)])


def _read_plain(block: str, delimiter: str | None, marks: dict[int, str]) -> FloatArray | None:
    """Parse a block of plain numbers quickly into (columns, rows), or else return None."""
    if set(marks.values()) == {","} and delimiter != "," and "." not in block:
        block = block.replace(",", ".")
    elif set(marks.values()) != {"."}:
        return None
    if not block.strip() or any(character in block for character in '"([>'):
        return None
    try:
        lines = block.split("\n")
        return np.loadtxt(lines, comments=None, delimiter=delimiter, usecols=list(marks), ndmin=2).T
    except ValueError:
        return None
