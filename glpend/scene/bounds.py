"""The limits on a scene's size. A text is held to them before the parser spends minutes on it."""

import re

from glpend import limits
from glpend.errors import SceneError

TOO_DEEP = (
    f"it is nested too deeply: the limit is {limits.NESTING} brackets, or parts of a key, and no "
    "scene needs over 5. Check its brackets and dots."
)
# One that is left open ends with its line or the file, so that nothing is scanned twice.
_TEXT_OR_COMMENT = re.compile(
    r'""".*?(?:"{3,5}|\Z)|"[^"\n]*"?|' r"'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*", re.DOTALL
)
_LONG_KEY = re.compile(r"\.[\w \t-]+" * limits.NESTING)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_AS_PAIRS = bytes.maketrans(b"[]{}", b"()()")


def check_text(text: str) -> None:
    unescaped = text.replace("\\\\", "_").replace('\\"', "_")
    bare = _TEXT_OR_COMMENT.sub("_", unescaped)
    check_link_count(bare.count("[[links]]"))
    check_event_count(max(bare.count("[[events]]"), bare.count("time =") + bare.count("time=")))
    brackets = bare.encode().translate(_AS_PAIRS, _NOT_BRACKETS)
    for _ in range(limits.NESTING):
        brackets = brackets.replace(b"()", b"")
    if b"()" in brackets or b"(" * (limits.NESTING + 1) in brackets or _LONG_KEY.search(bare):
        raise SceneError(TOO_DEEP)


def check_link_count(count: int) -> None:
    if count > limits.LINKS:
        raise SceneError(
            f"there are {count:,} links; a scene has 1 to {limits.LINKS}. Remove some."
        )


def check_event_count(count: int) -> None:
    if count > limits.EVENTS:
        raise SceneError(
            f"there are {count:,} events, and the limit is {limits.EVENTS:,}. Split the scene."
        )
