"""The key S."""

import itertools
from collections.abc import Callable
from pathlib import Path

from glpend.draw.canvas import Pixels
from glpend.errors import Error
from glpend.export.images import save_png


def save_screenshot(picture: Callable[[], Pixels]) -> str:
    """Under a name that is free. Returns what to tell the user."""
    names = (Path(f"glpend-{number:03}.png") for number in itertools.count(1))
    path = next(name for name in names if not name.exists())
    try:
        save_png(picture(), path)
    except Error as error:
        return str(error)
    return f"Saved {path}"
