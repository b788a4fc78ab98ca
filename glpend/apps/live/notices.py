"""Short messages that an interactive view shows for a few seconds."""

import time
from collections.abc import Callable

Log = Callable[[str], None]  # shows one line of text to the user


class Notice:
    """Holds the latest message to the user, until it expires."""

    def __init__(self, seconds: float = 4) -> None:
        self._seconds, self._text, self._expiry = seconds, "", 0.0

    def announce(self, text: str, seconds: float | None = None) -> None:
        """Show `text` to the user for the next few seconds, in place of any earlier message."""
        self._text, self._expiry = text, time.perf_counter() + (seconds or self._seconds)

    def current(self) -> str:
        """Return the latest message for the user, or "" once its time on the screen is over."""
        return self._text if time.perf_counter() < self._expiry else ""


def capitalised(message: str) -> str:
    """Put a message's first letter in upper case, and leave the other letters as they are."""
    return message[:1].upper() + message[1:]
