"""Short messages that an interactive view shows for a few seconds."""

import time
from collections.abc import Callable

Log = Callable[[str], None]  # shows one line of text to the user
_LETTERS_PER_SECOND = 12  # a long message stays for long enough to be read


class Notice:
    """Holds the latest message to the user, until it expires."""

    def __init__(self, seconds: float = 4) -> None:
        self._seconds, self._text, self._expiry = seconds, "", 0.0

    def announce(self, text: str, seconds: float | None = None) -> None:
        """Show `text` to the user for the next few seconds, in place of any earlier message."""
        seconds = seconds or max(self._seconds, len(text) / _LETTERS_PER_SECOND)
        self._text, self._expiry = text, time.perf_counter() + seconds

    def current(self) -> str:
        """Return the latest message for the user, or "" once its time on the screen is over."""
        return self._text if time.perf_counter() < self._expiry else ""


def capitalised(message: str) -> str:
    """Put a message's first letter in upper case, and leave the other letters as they are."""
    return message[:1].upper() + message[1:]


def as_sentence(error: object) -> str:
    """Capitalise an error's message, unless it starts with the name of a file or a setting."""
    message = str(error)
    return capitalised(message) if message.partition(" ")[0].isalpha() else message
