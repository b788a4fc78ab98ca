"""Splits text into rows of cells, by the separator that leaves the most numbers whole."""

import csv
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from glpend import limits
from glpend.errors import InputError
from glpend.measure.cells import is_number

Splitter = Callable[[str], list[str]]

_SAMPLE, _LONGEST_LINE = 300, 20_000
_STAMP = re.compile(r"(?<=\d) -> ")  # after the time that Arduino's serial monitor adds
_COMMA_NUMBER = r"(?:-?\d+,\d+(?:[eE][+-]?\d+)?)?"
_COMMA_PAIRS = re.compile(rf"{_COMMA_NUMBER}(?:,{_COMMA_NUMBER})*")
_PAIR = re.compile(r"(?:^|,)(-?\d+,\d+(?:[eE][+-]?\d+)?|[^,]*)")
_TUPLE = re.compile(
    r"[(\[] *([-+.\deE]{1,30}(?:,? +[-+.\deE]{1,30}){1,9}) *[)\]]"
)  # as Python prints
_LABELLED = re.compile(r"(>?[^\W\d][^:=]{0,40}[:=])\s?-?\d[\d.,]*(?: ?[^\s\d]{1,12})? ?")
_WORD = re.compile(r'"[^"]*"|\S+(?: [(\[][^\d\s][^)\]]*[)\]]:?)?')  # keeps "Time (s)" together


class Grid(NamedTuple):
    name: str  # of the sheet, or empty if the file has just the one
    lines: Sequence[Any]
    split: Callable[[Any], list[str]]  # a line into its cells
    layout: str
    has_points: bool = False  # as its decimal mark, wherever there is doubt
    has_loose_header: bool = False  # whose words may not line up with the columns

    def rows(self) -> Iterator[list[str]]:
        return map(self.split, self.lines)

    def sample(self) -> list[list[str]]:
        return list(map(self.split, _some(self.lines)))


def _some(lines: Sequence[Any]) -> list[Any]:
    """Not at even steps, which might meet only the blank lines of a double-spaced file."""
    places = random.Random(0).sample(range(len(lines)), min(len(lines), _SAMPLE))
    return [lines[place] for place in sorted(places)]


def split_text(name: str, text: str) -> Grid:
    if (count := max(text.count("\n"), text.count("\r"))) > limits.LAB_ROWS:
        raise InputError(
            f"it has {count:,} lines, and the limit is {limits.LAB_ROWS:,}. Export a shorter part."
        )
    if _TUPLE.search(text, len(text) // 2, len(text) // 2 + _LONGEST_LINE):
        text = _TUPLE.sub(r"\1", text)
    lines = _a_row_to_a_line(text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    sample = [line[:_LONGEST_LINE] for line in _some(lines)]
    sample = [line for line in sample if re.search(r"\d", line)]
    ways: dict[str, Splitter] = {
        "tabs": partial(_split, "\t"),
        "semicolons": partial(_split, ";"),
        "bars": partial(_split, "|"),
        "commas": _split_pairs if _has_comma_pairs(sample) else partial(_split, ","),
        "spaces": _split_words,
    }
    scores = {way: _share_of_numbers(list(map(split, sample))) for way, split in ways.items()}
    way = next(way for way, score in scores.items() if score >= max(scores.values()) - 0.02)
    if ways["commas"] is _split_pairs and not scores["commas"]:
        way = max(scores, key=scores.__getitem__)
    return Grid(
        name,
        lines,
        lambda line: ways[way](line[:_LONGEST_LINE]),
        f"text, separated by {way}" if scores[way] else "text, in one column",
        has_loose_header=way == "spaces",
    )


def _a_row_to_a_line(text: str) -> str:
    """A log may give "time: 40" and "angle: 12.5" a line each."""
    start = len(text) // 4
    lines = list(filter(None, text[start : start + _LONGEST_LINE].split("\n")))
    labels = Counter(match[1] for line in lines if (match := _LABELLED.fullmatch(line)))
    usual = [label for label, count in labels.items() if count > 0.1 * len(lines)]
    if len(usual) < 2 or labels.total() < 0.6 * len(lines):
        return text
    later = "|".join(map(re.escape, sorted(usual, key=text.find)[1:]))
    return re.sub(f"\n(?={later})", "\t", text)


def _split(separator: str, line: str) -> list[str]:
    if ">" in line:
        line = _STAMP.sub(separator, line)
    if '"' not in line:
        return line.split(separator)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    # A spreadsheet that took a whole line for one cell has saved it in quotes.
    is_whole_line = len(cells) == 1 and cells[0] != line and not is_number(cells[0])
    return cells[0].split(separator) if is_whole_line else cells


def _split_words(line: str) -> list[str]:
    if "(" in line or "[" in line or '"' in line:
        return [word.strip('"') for word in _WORD.findall(line)]
    return line.split()


def _split_pairs(line: str) -> list[str]:
    return _PAIR.findall(line)


def _has_comma_pairs(lines: Sequence[str]) -> bool:
    """Whether commas are both the decimal mark and the separator, as in 0,033,12,5."""
    rows = [line.split(",") for line in lines if _COMMA_PAIRS.fullmatch(line.strip())]
    if not rows or len(rows) < 0.9 * len(lines):
        return False
    if any(re.fullmatch(r"0\d+|\d+[eE].*", cell) for row in rows for cell in row[1::2]):
        return True
    # Else they are whole numbers, if the first column counts on as a clock would.
    firsts = [int(row[0][:18]) for row in rows if row[0].lstrip("-").isdecimal()]
    return sum(a < b for a, b in pairwise(firsts)) < 0.8 * len(firsts) and all(
        len(cell) < 3 for row in rows for cell in row[1::2]
    )


def _share_of_numbers(rows: Sequence[list[str]]) -> float:
    """Among the cells with a digit. It is 0 unless rows often have two numbers or more."""
    counts = [sum(map(is_number, row)) for row in rows]
    if sum(count > 1 for count in counts) <= 0.3 * len(rows):
        return 0.0
    return sum(counts) / sum(bool(re.search(r"\d", cell)) for row in rows for cell in row)
