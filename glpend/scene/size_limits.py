"""Enforces the limits on a scene's numbers of links, springs and events, and its depth of nesting.

A file's text is checked before it is parsed, because parsing a huge file can take minutes.
"""

import re

from glpend import limits
from glpend.errors import SceneError

TOO_DEEP = (
    f"it is nested too deeply: the limit is {limits.NESTING} brackets, or parts of a key, and no "
    "scene needs over 5. Check its brackets and dots."
)
# A string that is left open ends with its line or the file, so that nothing is scanned twice.
_STRINGS = (r'""".*?(?:"{3,5}|\Z)', r"'''.*?(?:'{3,5}|\Z)", r'"[^"\n]*"?', r"'[^'\n]*'?")
_OUTSIDE_STRINGS = re.compile(rf"([^\"'#]*)(?:{'|'.join(_STRINGS)}|#[^\n]*|\Z)", re.DOTALL)
_LONG_KEY = re.compile(r"\.[\w \t-]+" * limits.NESTING)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
LIST_LENGTHS = {"links": (1, limits.LINKS), "springs": (0, limits.SPRINGS)}
_AS_PAIRS = bytes.maketrans(b"[]{}", b"()()")


def check_toml_size(text: str) -> None:
    """Raise a SceneError if unparsed TOML has too long a list, or too deep a nesting."""
    unescaped = text.replace("\\\\", "_").replace('\\"', "_") if "\\" in text else text
    bare = "_".join(_OUTSIDE_STRINGS.findall(unescaped))  # with no strings or comments
    for name in LIST_LENGTHS:
        check_list_length(name, bare.count(f"[[{name}]]"))
    check_event_count(max(bare.count("[[events]]"), bare.count("time =") + bare.count("time=")))
    if _is_too_deep(bare) or _LONG_KEY.search(bare):
        raise SceneError(TOO_DEEP)


def _is_too_deep(bare: str) -> bool:
    """Return whether the brackets in TOML text are nested more deeply than glpend's limit.

    The text's strings and comments must have been removed already.
    """
    brackets = bare.encode().translate(_AS_PAIRS, _NOT_BRACKETS)
    for _ in range(limits.NESTING):
        if b"(" * (limits.NESTING + 1) in brackets:
            return True
        brackets = brackets.replace(b"()", b"")  # the innermost pairs
    return b"()" in brackets


def check_list_length(name: str, count: int) -> None:
    """Raise a SceneError if a scene has more "links" or "springs" than the limit."""
    low, high = LIST_LENGTHS[name]
    if count > high:
        raise SceneError(f"there are {count:,} {name}; a scene has {low} to {high}. Remove some.")


def check_event_count(count: int) -> None:
    """Raise a SceneError if a scene has more events than the limit."""
    if count > limits.EVENTS:
        raise SceneError(
            f"there are {count:,} events, and the limit is {limits.EVENTS:,}. Split the scene."
        )
