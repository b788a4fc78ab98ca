"""Detects the delimiter of a text file: the one that leaves the most numbers intact."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise

from glpend.measure.read.numbers import is_number
from glpend.measure.read.text_rows import MAX_LINE, Splitter, TextRows, blocks_of, sample_lines

_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", None: "spaces"}
_LONE = 0.1  # the best score for rows with only one number
_CELLS_SCORED = 40  # in each line
_DIGIT = re.compile(r"\d")
_STAMP = re.compile(r"(?<=\d) -> ")  # follows the timestamp of Arduino's serial monitor
_COMMA_NUMBER = r"(?:-?\d+,\d+(?:[eE][+-]?\d+)?)?"
_COMMA_PAIRS = re.compile(rf"{_COMMA_NUMBER}(?:,{_COMMA_NUMBER})*")
_PAIR = re.compile(r"(?:^|,)(-?\d+,\d+(?:[eE][+-]?\d+)?|[^,]*)")
# A tuple or list as Python prints it, such as (312, 455), or a quoted one without its brackets.
_ITEM = r"-?\d[-+.\deE]{0,30}"
_TUPLE = re.compile(
    rf'[(\[]+ *({_ITEM}(?:(?:[,;] *| +){_ITEM}){{1,9}}) *[)\]]+|"({_ITEM}, {_ITEM})"'
)
_JOINER = "\x02"  # stands between a tuple's numbers, until the cells have been split
_LABELLED = re.compile(r"(>?[^\W\d][^:=]{0,40}[:=])\s?-?\d[\d.,]*(?: ?[^\s\d]{1,12})? ?")
_WORD = re.compile(r'"[^"]*"|\S+(?: [(\[][^\d\s][^)\]]*[)\]]:?)?')  # keeps "Time (s)" together


def split_text(name: str, text: str) -> TextRows:
    """Try each delimiter on a sample of a text's lines, and return the text with the best."""
    text = _join_labelled_lines(_join_tuples(text))
    sample = list(filter(_DIGIT.search, sample_lines(text)))
    sample = sample[len(sample) > 1 :]  # a heading may have digits, and would sway a short table
    splitters: dict[str | None, Splitter] = {d: partial(_split, d) for d in _DELIMITERS if d}
    splitters[None] = _split_words
    if has_pairs := _has_comma_pairs(sample):
        splitters[","] = _PAIR.findall
    rows = {each: [_flatten(split(line)) for line in sample] for each, split in splitters.items()}
    scores = {each: _numeric_fraction(cells) for each, cells in rows.items()}
    tolerance = 0 if has_pairs and scores[","] <= _LONE else 0.02
    best = next(each for each, score in scores.items() if score >= max(scores.values()) - tolerance)
    is_split = any(len(row) > 1 for row in rows[best]) and scores[best]
    layout = f"text, separated by {_DELIMITERS[best]}" if is_split else "text, in one column"
    return with_tuples_split(TextRows(name, text, best, splitters[best], layout))


def with_tuples_split(sheet: TextRows) -> TextRows:
    """Give each number of a tuple a column, such as "bob x" and "bob y" under the heading "bob"."""
    text = _join_tuples(sheet.text)
    if not (lines := [line for line in sample_lines(text) if _JOINER in line]):
        return sheet
    typical = lines[len(lines) // 2]
    widths = [cell.count(_JOINER) + 1 for cell in sheet.cells(typical)]
    is_one_cell = '"' in typical or sheet.delimiter not in (",", None)  # as a spreadsheet shows it

    def split(line: str) -> list[str]:
        cells = sheet.split(line)
        for index, cell in enumerate(cells if len(cells) == len(widths) else ()):
            if widths[index] > 1 and _JOINER not in cell:
                cells[index] = _JOINER.join(f"{cell} {a}" for a in "xyzabcdefg"[: widths[index]])
        if is_one_cell:  # the further numbers go last, so that each column keeps its number
            parts = [cell.partition(_JOINER) for cell in cells + [""] * (len(widths) - len(cells))]
            cells = [first for first, *_ in parts] + [rest for *_, rest in parts if rest]
        return _flatten(cells)

    return sheet._replace(text=text, split=split)


def _join_tuples(text: str) -> str:
    """Rewrite each tuple in a text as one word, so that no delimiter splits it."""
    found = [_TUPLE.search(line) for line in sample_lines(text) if _DIGIT.search(line)]
    # Without a space, (4,5) may be an accountant's −4.5, but then not in every row.
    if sum(1 + (" " in match[0]) for match in found if match) <= 0.8 * len(found):
        return text
    join = partial(_TUPLE.sub, lambda found: re.sub("[,; ]+", _JOINER, found[1] or f'"{found[2]}"'))
    return "\n".join(map(join, blocks_of(text)))


def _flatten(cells: list[str]) -> list[str]:
    return [part for cell in cells for part in cell.split(_JOINER)]


def _join_labelled_lines(text: str) -> str:
    """Rewrite a log that puts each value on its own line, so that each sample takes one line.

    For example, the lines "time: 40" and "angle: 12" are joined by a tab. Text in any other layout
    is returned unchanged.
    """
    start = len(text) // 4
    lines = list(filter(None, text[start : start + MAX_LINE].split("\n")))
    labels = Counter(match[1] for line in lines if (match := _LABELLED.fullmatch(line)))
    frequent = [label for label, count in labels.items() if count > 0.1 * len(lines)]
    if len(frequent) < 2 or labels.total() < 0.6 * len(lines):
        return text
    later = "|".join(map(re.escape, sorted(frequent, key=text.find)[1:]))
    return re.sub(f"\n(?={later})", "\t", text)


def _split(delimiter: str, line: str) -> list[str]:
    """Split a line at a delimiter, allowing for quoted cells and a serial monitor's timestamp."""
    if ">" in line:
        line = _STAMP.sub(delimiter, line)
    if '"' not in line:
        return line.split(delimiter)
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    # A spreadsheet that took a whole line for one cell has saved it in quotes.
    is_whole_line = len(cells) == 1 and cells[0] != line and not is_number(cells[0])
    return cells[0].split(delimiter) if is_whole_line else cells


def _split_words(line: str) -> list[str]:
    """Split a line at white space, keeping together quoted text and a name with its (unit)."""
    if "(" in line or "[" in line or '"' in line:
        return [word.strip('"') for word in _WORD.findall(line)]
    return line.split()


def _has_comma_pairs(lines: Sequence[str]) -> bool:
    """Return whether commas are both the decimal mark and the delimiter, as in 0,033,12,5."""
    rows = [line.split(",") for line in lines if _COMMA_PAIRS.fullmatch(line.strip())]
    if not rows or len(rows) < 0.9 * len(lines):
        return False
    if any(re.fullmatch(r"0\d+|\d+[eE].*", cell) for row in rows for cell in row[1::2]):
        return True
    # Otherwise the cells are integers if the first column increases, as a time would.
    firsts = [int(row[0][:18]) for row in rows if row[0].lstrip("-").isdecimal()]
    increases = sum(a < b for a, b in pairwise(firsts))
    return increases < 0.8 * len(firsts) and all(len(cell) < 3 for r in rows for cell in r[1::2])


def _numeric_fraction(rows: Sequence[list[str]]) -> float:
    """Return the fraction of the cells with digits that are numbers, to score a delimiter."""
    rows = [list(islice(filter(_DIGIT.search, row), _CELLS_SCORED)) for row in rows]
    counts = [sum(map(is_number, row)) for row in rows]
    weight = 1 if sum(count > 1 for count in counts) > 0.3 * len(rows) else _LONE
    return weight * sum(counts) / (sum(map(len, rows)) or 1)
