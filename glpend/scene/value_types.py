"""The types of value that a setting can take, each with its check and its JSON Schema."""

import math
import re
import unicodedata
from abc import ABC, abstractmethod
from contextlib import suppress
from numbers import Real
from typing import Any

from glpend.scene.units import parse_quantity

Value = float | bool | str | tuple[float, float] | tuple[str, ...] | None
Json = dict[str, Any]

_COLOR = "#[0-9a-fA-F]{6}"


class ValueType(ABC):
    """The base class for the types of value that a setting can take, such as number or colour.

    Each type checks and converts the values that a user gives.
    """

    allowed: str  # what may be given, in words that follow "it must be"
    json_schema: Json

    @abstractmethod
    def read(self, raw: object) -> Value:
        """Check a value that a user gave for a setting, and convert it to this setting's type.

        If the value is invalid, raise a ValueError that says what is allowed.
        """

    def _error(self) -> ValueError:
        return ValueError(f"it must be {self.allowed}")


def _short_number(number: float) -> str:
    """Format a number for a message, with a short exponent: 1e-9 and not 1e-09."""
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{number:g}")


class Number(ValueType):
    """A type of setting whose value is a real number within a range.

    It is given as a number in SI units, or as text with a unit, such as "30 deg".
    """

    def __init__(self, unit: str, low: float, high: float) -> None:
        self.unit, self.low, self.high = unit, low, high
        self.allowed = f"between {_short_number(low)} and {_short_number(high)} {unit}".rstrip()
        quantity = {"type": ["number", "string"], "pattern": "[0-9π]|[Pp][Ii]"}
        self.json_schema = quantity | {"minimum": low, "maximum": high}

    def nearest(self, value: float) -> float:
        """Return `value` clamped to the range that this numerical setting allows."""
        return float(min(max(value, self.low), self.high))

    def read(self, raw: object) -> float:
        if isinstance(raw, float):  # first, since a controller's loop spends time here
            value = float(raw)
        elif isinstance(raw, str):
            value = parse_quantity(raw, self.unit)
        elif isinstance(raw, Real) and not isinstance(raw, bool):
            try:
                value = float(raw)
            except OverflowError:
                value = math.inf
        else:
            value = math.nan
        if math.isnan(value):
            raise ValueError(f"it must be a number {self.allowed}")
        if not self.low <= value <= self.high:
            raise self._error()
        return value


class Integer(ValueType):
    """A type of setting whose value is a whole number in a range, given as a number or as text."""

    def __init__(self, low: int, high: int) -> None:
        self.number = Number("", low, high)
        self.allowed = f"a whole number from {low:,} to {high:,}"
        self.json_schema = self.number.json_schema | {"type": ["integer", "string"]}

    def read(self, raw: object) -> int:
        with suppress(ValueError):
            if (value := self.number.read(raw)).is_integer():
                return int(value)
        raise self._error()


class Pair(ValueType):
    """A type of setting whose value is two numbers of one type, such as the point [x, y].

    They are given as a list, or as text with a comma between them.
    """

    def __init__(self, item: Number | Integer, form: str = "[x, y]") -> None:
        self.item, self.allowed = item, f"{form}, each {item.allowed}"
        pair = {"minItems": 2, "maxItems": 2}
        self.json_schema = {"type": "array", "items": item.json_schema, **pair}

    def read(self, raw: object) -> tuple[float, float]:
        if isinstance(raw, str):
            raw = raw.strip("[]() ").split(",")
        with suppress(ValueError):
            if isinstance(raw, list | tuple) and len(raw) == 2:
                return self.item.read(raw[0]), self.item.read(raw[1])
        raise self._error()


class Boolean(ValueType):
    """A setting that is either true or false."""

    def __init__(self) -> None:
        self.allowed, self.json_schema = "true or false", {"type": "boolean"}

    def read(self, raw: object) -> bool:
        if not isinstance(raw, bool):
            raise self._error()
        return raw


class Choice(ValueType):
    """A type of setting whose value is one word from a fixed list, given in any letter case."""

    def __init__(self, options: tuple[str, ...]) -> None:
        self.options, self.json_schema = options, {"enum": list(options)}
        self.allowed = " or ".join(f'"{option}"' for option in options)

    def read(self, raw: object) -> str:
        if not isinstance(raw, str) or raw.strip().lower() not in self.options:
            raise self._error()
        return raw.strip().lower()


class Choices(ValueType):
    """A type of setting whose value is any number of words from a fixed list of options.

    The words are given as a list, or as text with commas between them. The word "all" stands for
    those in `usual`.
    """

    def __init__(self, options: tuple[str, ...], usual: tuple[str, ...]) -> None:
        self._usual = usual
        self.options, listed = options, ", ".join(f'"{option}"' for option in options)
        self.allowed = f'a list with any of {listed}; or "all" for the first {len(usual)}'
        self.json_schema = {"type": ["array", "string"], "items": Choice(options).json_schema}

    def read(self, raw: object) -> tuple[str, ...]:
        if isinstance(raw, str):
            words = re.findall(r"[^\s,\[\]]+", raw.lower())
            raw = self._usual if words == ["all"] else words
        with suppress(ValueError):
            if isinstance(raw, list | tuple):  # keep the order given, and drop repeats
                return tuple(dict.fromkeys(map(Choice(self.options).read, raw)))
        raise self._error()


class Color(ValueType):
    """A type of setting whose value is a colour, given as text in the form "#rrggbb"."""

    def __init__(self) -> None:
        self.allowed = 'a colour written as "#rrggbb"'
        self.json_schema = {"type": "string", "pattern": f"^{_COLOR}$"}

    def read(self, raw: object) -> str:
        if not isinstance(raw, str) or not re.fullmatch(_COLOR, raw.strip()):
            raise self._error()
        return raw.strip().lower()


class Colormap(ValueType):
    """A type of setting whose value names one of matplotlib's colour maps, in any letter case."""

    def __init__(self) -> None:
        self.allowed = 'the name of a matplotlib colour map, such as "plasma" or "twilight"'
        self.json_schema = {"type": "string"}

    def read(self, raw: object) -> str:
        from matplotlib import colormaps  # which is slow to import

        names = {name.lower(): name for name in colormaps}
        if not isinstance(raw, str) or raw.strip().lower() not in names:
            raise self._error()
        return names[raw.strip().lower()]


class Text(ValueType):
    """A type of setting whose value is one line of limited length, with no control characters."""

    def __init__(self, max_length: int) -> None:
        self.max_length, self.json_schema = max_length, {"type": "string", "maxLength": max_length}
        self.allowed = f"one line of text, of at most {max_length} characters"

    def read(self, raw: object) -> str:
        if not isinstance(raw, str) or len(raw) > self.max_length:
            raise self._error()
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in raw):
            raise self._error()
        return raw


class OrAuto(ValueType):
    """A type of setting that takes a value of another type, or "auto" to let glpend choose one.

    "auto" is stored as None.
    """

    def __init__(self, kind: ValueType) -> None:
        self.kind, self.allowed = kind, f'{kind.allowed}, or "auto"'
        self.json_schema = {"anyOf": [kind.json_schema, {"const": "auto"}]}

    def read(self, raw: object) -> Value:
        if raw is None or (isinstance(raw, str) and raw.strip().lower() == "auto"):
            return None
        return self.kind.read(raw)


def number_type(kind: ValueType) -> Number | None:
    """Return the unit and range of a setting that takes a real number, as a `Number` object.

    A setting that takes a real number or "auto" counts too. For any other setting, return None.
    """
    inner = kind.kind if isinstance(kind, OrAuto) else kind
    return inner if isinstance(inner, Number) else None
