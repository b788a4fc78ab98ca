"""Parses numbers as programs and people write them: 1,5  −2.0E-3  (4)  12.5°  t=40  0:01:02.5"""

import datetime
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from glpend.measure.read.headings import unit_named
from glpend.numerics import FloatArray

_DIGITS = r"\d{1,3}(?:[ '’.,]\d{3})+(?:[.,]\d*)?|\d+(?:[.,]\d*)?|[.,]\d+"
_NUMBER = re.compile(
    r"(?:>?(?P<label>[^\W\d][^:=]{0,40})[:=]\s*)?'?(?P<open>\()?(?P<sign>[+-]?) ?"
    rf"(?P<digits>{_DIGITS})(?P<power>[eE][+-]?\d+)?(?(open)\))(?P<minus>-)?"
    r"(?:\s*(?:±|\+/?-)\s*[\d.,]+)?\s*(?P<unit>[^\d\s,;.]{1,12}2?)?[,;]?"
)
_CLOCK = re.compile(
    r"\[?(?:(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4})[T ]+)?(?:(?P<hours>\d\d?):)?"
    r"(?P<minutes>\d\d?):(?P<seconds>\d\d(?:[.,]\d+|:\d{3})?)"
    r"(?: ?[AP]M|Z| ?[+-]\d\d:?\d\d)?\]?"
)
_PLAIN = re.compile(r"-?([0-9]{1,30}(?:\.[0-9]{1,30})?)")  # the common case, tried first
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand times 1.234
_DASHES = str.maketrans("−–—", "---")
_MAX_CELL_LENGTH = 80


class Notation(NamedTuple):
    """How a column writes its numbers: its decimal mark, any label or unit, or as clock times."""

    decimal_mark: str  # empty if the cells don't show it
    label: str  # the text before each number
    unit: str  # the text after each number
    is_clock: bool  # whether the cells are written as 12:03:04.5


def is_number(cell: str) -> bool:
    """Return whether a cell holds a number or a clock time, in any supported notation."""
    return bool(cell and (_PLAIN.fullmatch(cell) or not math.isnan(_parse_number(cell, "."))))


def _parse_number(cell: str, decimal_mark: str) -> float:
    """Return the number in a cell, or NaN. `decimal_mark` settles an ambiguous one like 1,234."""
    if not (match := _match_number(cell)):
        return _clock_seconds(cell)
    digits = _digits(match)
    mark = decimal_mark if _AMBIGUOUS.fullmatch(digits) else _decimal_mark(digits) or "."
    plain = digits.replace(_other_mark(mark), "").replace(mark, ".")
    if plain.count(".") > 1 or math.isinf(value := float(plain + (match["power"] or ""))):
        return math.nan
    return -value if match["sign"] == "-" or match["open"] or match["minus"] else value


def parse_numbers(cells: Sequence[str], decimal_mark: str) -> FloatArray:
    """Convert a column's cells to an array of floats, with NaN for a cell that has no number."""

    def number(cell: str) -> float:
        try:  # float() is far faster than the regular expression
            if other not in cell:
                return float(cell.replace(decimal_mark, "."))
        except ValueError:
            pass
        return _parse_number(cell, decimal_mark) if cell else math.nan

    other = _other_mark(decimal_mark)
    return np.fromiter(map(number, cells), np.float64, len(cells))


def notation_of(cells: Sequence[str]) -> Notation:
    """Infer a column's decimal mark, label and unit from a sample of its cells."""
    plain = list(map(_PLAIN.fullmatch, cells))
    others = [cell for cell, match in zip(cells, plain, strict=True) if cell and not match]
    matches = list(filter(None, map(_match_number, others)))
    digits = [*(match[1] for match in plain if match), *map(_digits, matches)]
    ambiguous = list(filter(_AMBIGUOUS.fullmatch, digits))
    decimal_mark = most_common(map(_decimal_mark, filterfalse(_AMBIGUOUS.fullmatch, digits)))
    if not decimal_mark and ambiguous:  # the mark groups thousands if the hundreds have none
        mark = most_common(text[-4] for text in ambiguous)
        has_hundreds = any(len(text) == 3 and text.isdecimal() for text in digits)
        decimal_mark = _other_mark(mark) if has_hundreds else ""
    label, unit = (most_common(match[part] for match in matches) for part in ("label", "unit"))
    is_clock = sum(not math.isnan(_clock_seconds(cell)) for cell in others) > len(digits)
    return Notation(decimal_mark, label.strip(), unit, is_clock)


def most_common(texts: Iterable[str | None]) -> str:
    """Return the most frequent of the non-empty texts, or an empty string if there are none."""
    counts = Counter(filter(None, texts))
    return max(counts, key=counts.__getitem__, default="")


def _match_number(cell: str) -> re.Match[str] | None:
    """Match a cell such as "t=-1.2e3 ms" as a number, with an optional name and unit."""
    if len(cell) > _MAX_CELL_LENGTH:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell.replace("º", "°")).translate(_DASHES)
    match = _NUMBER.fullmatch(cell.strip())
    return None if not match or (match["unit"] and not unit_named(match["unit"])) else match


def _digits(match: re.Match[str]) -> str:
    """Return a matched number's digits, points and commas, without spaces or apostrophes."""
    return match["digits"].replace(" ", "").replace("'", "").replace("’", "")


def _decimal_mark(digits: str) -> str:
    """Return the decimal mark, "." or ",", of a number written like 1.234,5, or "" if it has none.

    A mark that occurs more than once groups thousands, so the decimal mark is the other one.
    """
    point, comma = digits.rfind("."), digits.rfind(",")
    if point == comma:
        return ""
    last = "." if point > comma else ","
    return _other_mark(last) if min(point, comma) < 0 and digits.count(last) > 1 else last


def _other_mark(mark: str) -> str:
    return "." if mark == "," else ","


def _clock_seconds(cell: str) -> float:
    """Convert a time of day or a stopwatch reading to seconds. Return NaN for any other text.

    A date adds its days only if it is written with the year first.
    """
    if len(cell) > _MAX_CELL_LENGTH or not (match := _CLOCK.fullmatch(cell.strip())):
        return math.nan
    try:
        days = datetime.date.fromisoformat(match["date"] or "").toordinal() - 730_000
    except ValueError:
        days = 0
    minutes = (24 * days + int(match["hours"] or 0)) * 60 + int(match["minutes"])
    return 60 * minutes + float(re.sub("[,:]", ".", match["seconds"]))
