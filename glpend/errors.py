"""The exceptions that glpend raises, and helpers for messages that give a cause and a remedy."""

import warnings
from collections.abc import Container, Iterable
from difflib import get_close_matches


class Error(Exception):
    """The base class of glpend's exceptions, raised when it cannot do what was asked."""


class InputError(Error):
    """An argument is not valid, and was refused before any work was done."""


class SceneError(InputError):
    """A scene, or a value given for one, is not valid."""


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that `word` is most likely a misspelling of, or None if none is close."""
    matches = get_close_matches(word[:80].lower(), list(choices), n=1, cutoff=0.7)
    return matches[0] if matches else None


def check_lower_case(name: str, known: Container[str], prefix: str = "") -> None:
    """Raise a SceneError if `name` is not one of the `known` names, but its lower-case form is."""
    if name not in known and name.lower() in known:
        raise SceneError(f"{prefix}{name} must be in lower case. Write {name.lower()}.")


def either(choices: Iterable[str]) -> str:
    """Join alternatives into a phrase such as "a, b or c"."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def quoted(value: object) -> str:
    """Return a user's value as an error message quotes it: short, on one line, in TOML's terms.

    For example, True becomes true, a string is put in quotes, and a dict becomes "a table".
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int) and abs(value) > 10**30:
        return "a number of over 30 digits"
    if isinstance(value, str):
        return f'"{printable(value)}"'
    return printable(str(value).removesuffix(".0"))


def printable(text: str) -> str:
    """Shorten text to 60 characters and escape its control characters, for use in a message."""
    short = text if len(text) <= 60 else text[:57] + "..."
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in short)


def runtime_warning(message: str) -> None:
    """Pass a message to a Python program as a RuntimeWarning."""
    warnings.warn(message, RuntimeWarning, stacklevel=2)
