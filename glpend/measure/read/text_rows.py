"""Text as rows of cells, split a block at a time so that a long file fits in memory."""

import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Splitter = Callable[[str], list[str]]

MAX_LINE = 20_000  # characters; the rest of a longer line is left out
_BLOCK, _SAMPLE_LINES = 1_000_000, 300  # characters in a block, and lines in a sample


class TextRows(NamedTuple):
    """The text of one file or sheet, with the function that splits its lines into cells."""

    name: str  # the sheet's name, or empty if the file has only one table
    text: str  # a line for each row
    delimiter: str | None  # None for any white space
    split: Splitter  # splits a line into cells, allowing for quotes and the like
    layout: str  # the format, in words for the user
    prefers_decimal_point: bool = False  # applies where the decimal mark is ambiguous

    def cells(self, line: str) -> list[str]:
        """Split one line into its cells, ignoring any text past the longest allowed line."""
        return self.split(line[:MAX_LINE])

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each line's offset in the text, in characters, with the line's cells."""
        return ((line.start(), self.cells(line[0])) for line in re.finditer("(?m)^.*", self.text))


def blocks_of(text: str, start: int = 0) -> Iterator[str]:
    """Yield a text from offset `start` in blocks of whole lines, cutting any huge last line."""
    while (end := text.find("\n", start + _BLOCK)) >= 0:
        yield text[start : min(end, start + _BLOCK + MAX_LINE)]
        start = end + 1
    yield text[start : start + _BLOCK + MAX_LINE]


def sample_lines(text: str) -> list[str]:
    """Return up to 300 lines of the text, chosen at random with a fixed seed, in order.

    Evenly spaced lines might all be the blank ones of a double-spaced file.
    """
    choose = random.Random(0).sample
    if len(text) > _BLOCK:
        indices = choose(range(len(text)), _SAMPLE_LINES)
        starts = {text.rfind("\n", max(index - _BLOCK, 0), index) + 1 for index in indices}
        return [text[start : start + MAX_LINE].partition("\n")[0] for start in sorted(starts)]
    lines = text.split("\n")
    indices = choose(range(len(lines)), min(len(lines), _SAMPLE_LINES))
    return [lines[index][:MAX_LINE] for index in sorted(indices)]
