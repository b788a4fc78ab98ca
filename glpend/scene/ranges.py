"""Reads the range over which one setting varies, in a sweep or along an axis of a map or grid."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from glpend.errors import InputError, printable, quoted
from glpend.numerics import FloatArray
from glpend.option_names import option
from glpend.scene.paths import read_value
from glpend.scene.schema import Settings
from glpend.scene.varied_settings import varied_setting_type

_ROUNDING_GROWTH = 8  # rounding builds up in a run, and merges values this many times further apart


class Range(NamedTuple):
    """A setting's name, such as "gravity", and the lowest and highest values to give it (SI)."""

    path: str
    low: float
    high: float

    @property
    def text(self) -> str:
        """This range as a user would type it, with every digit, such as "gravity=1.0:10.0"."""
        return f"{self.path}={self.low!r}:{self.high!r}"

    def centres(self, count: int) -> FloatArray:
        """Divide a range of values into `count` equal cells, and return the centre of each.

        If the range is symmetric about 0, the centres are exactly symmetric too, despite rounding.
        """
        import numpy as np  # which `import glpend` does without

        fractions = (np.arange(count, dtype=np.float64) - (count - 1) / 2) / count
        return (self.low + self.high) / 2 + (self.high - self.low) * fractions

    def relative_gap(self, count: int) -> float:
        """Return the relative spacing of `count` values across a range, for choosing a precision.

        The spacing is divided by the quantity's typical magnitude, such as π for an angle. It is
        then divided by 8, to allow for the rounding errors that build up in a run.
        """
        size = max(-self.low, self.high, float(self.path.endswith(".velocity")))
        if self.path.endswith((".angle", ".phase")):
            size = math.pi
        return (self.high - self.low) / count / size / _ROUNDING_GROWTH


def split_range(name: str, raw: object, form: str, example: str) -> Sequence[object]:
    """Split a range that a user gave for a setting into the setting's name and the numbers.

    `raw` is a tuple, or text like "gravity=1:10". The numbers are not parsed. `form` is a template,
    like "PATH=LO:HI", that shows how many parts there must be. If the count is wrong, raise an
    error that shows `example`, and names the option or the dotted setting `name`.
    """
    parts = raw
    if isinstance(raw, str):
        path, _, numbers = raw.partition("=")
        parts = (path.strip(), *numbers.split(":"))
    if isinstance(parts, tuple | list) and len(parts) == 2 + form.count(":"):
        return parts
    name = name if "." in name else option(name)
    raise InputError(f"{name} is {quoted(raw)}; write it as {form}, such as {example}.")


def read_range(scene: Settings, parts: Sequence[object]) -> Range:
    """Parse the range over which a setting varies, from the user's (name, low, high) in `parts`.

    The name is like "drive.amplitude", and the two ends may have units. Raise an error if the
    setting cannot vary, or if the range is empty or outside the setting's limits.
    """
    kind = varied_setting_type(scene, path := str(parts[0]))
    low = read_value(f"the low end of {path}", kind, parts[1])
    high = read_value(f"the high end of {path}", kind, parts[2])
    assert isinstance(low, float) and isinstance(high, float)
    if low >= high:
        raise InputError(
            f"the range of {printable(path)}, from {low:g} to {high:g}, is empty. "
            "Give its low end first, and then a higher one."
        )
    return Range(path, low, high)
