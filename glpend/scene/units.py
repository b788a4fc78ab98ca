"""Reads quantities as people type them: "30 deg", "0.5 Hz", "2pi/3". Nothing is evaluated."""

import math
import re
from typing import NamedTuple

from glpend.errors import either


class Factor(NamedTuple):
    """The size of a unit in SI units, kept as a ratio so that 70 cm converts to exactly 0.7 m."""

    times: float = 1.0
    over: float = 1.0


_ONE, _MILLI, _TURN = Factor(), Factor(over=1000), Factor(math.tau)
_DEGREE = Factor(math.pi, 180)

# The one table of units: for each SI unit, those that may stand in for it.
_ALL_UNITS: dict[str, dict[str, Factor]] = {
    "": {},
    "s": {
        "s": _ONE,
        "ms": _MILLI,
        "us": Factor(over=1e6),
        "min": Factor(60),
        "h": Factor(3600),
        "ns": Factor(over=1e9),
        "days": Factor(86400),
    },
    "m": {"m": _ONE, "cm": Factor(over=100), "mm": _MILLI, "in": Factor(254, 10_000)},
    "kg": {"kg": _ONE, "g": _MILLI},
    "rad": {"rad": _ONE, "deg": _DEGREE, "°": _DEGREE, "turn": _TURN},
    "rad/s": {
        "rad/s": _ONE,
        "deg/s": _DEGREE,
        "°/s": _DEGREE,
        "Hz": _TURN,
        "rpm": Factor(math.tau, 60),
        "turn/s": _TURN,
    },
    "m/s²": {"m/s²": _ONE, "cm/s²": Factor(over=100)},
    "N m": {"N m": _ONE, "N cm": Factor(over=100), "mN m": _MILLI},
    "N m s/rad": {"N m s/rad": _ONE, "N m s": _ONE},
    "kg m²": {"kg m²": _ONE, "kg cm²": Factor(over=1e4), "g cm²": Factor(over=1e7)},
    "N/m": {"N/m": _ONE, "N/cm": Factor(100), "N/mm": Factor(1000)},
    "N s/m": {"N s/m": _ONE, "kg/s": _ONE, "g/s": _MILLI},
    "N s²/m²": {"N s²/m²": _ONE, "kg/m": _ONE, "g/m": _MILLI},
    "1/s": {"1/s": _ONE, "/s": _ONE},
    "m/N": {"m/N": _ONE, "cm/N": Factor(over=100), "mm/N": _MILLI},
}
_ONLY_IN_LAB_FILES = ("ns", "days", "turn/s")
UNITS = {  # those that a scene or an option accepts
    si: {name: factor for name, factor in units.items() if name not in _ONLY_IN_LAB_FILES}
    for si, units in _ALL_UNITS.items()
}
_WORDS = {"degree": "deg", "degrees": "deg", "radian": "rad", "radians": "rad", "turns": "turn"}
_WORDS |= {"º": "°", "sec": "s", "second": "s", "seconds": "s", "µs": "us", "μs": "us"}

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_PI = r"(?:pi|π)"
_TERM = rf"(?:{_NUMBER}(?:\s*{_PI})?|{_PI})"
_QUANTITY = re.compile(rf"([+-]?)\s*({_TERM}(?:\s*[*/]\s*{_TERM})*)\s*(.*)", re.IGNORECASE)
_FACTORS = re.compile(rf"([*/]?)\s*(?=[\d.pπ])({_NUMBER})?\s*({_PI})?", re.IGNORECASE)
_MAX_LENGTH = 100  # characters in one quantity; this bounds the time that matching can take


def size_in_si(name: str) -> float:
    """Return the size of the named unit in SI units, such as 0.01 for "cm"."""
    name = _WORDS.get(name, name)
    factor = next(units[name] for units in _ALL_UNITS.values() if name in units)
    return factor.times / factor.over


def parse_quantity(text: str, unit: str) -> float:
    """Convert text such as "30 deg" to a number in the given SI unit.

    Raise a ValueError that says what to write instead, if the text is not such a quantity.
    """
    match = (
        _QUANTITY.fullmatch(text.strip().replace("−", "-")) if len(text) <= _MAX_LENGTH else None
    )
    if match is None:
        raise ValueError("it must be a number" + (f" (in {either(UNITS[unit])})" if unit else ""))
    sign, product, typed_unit = match.groups()
    if re.match(r",\d", typed_unit):
        raise ValueError("write decimals with a point, and no commas")
    value = -1.0 if sign == "-" else 1.0
    for operator, number, pi in _FACTORS.findall(product):
        term = float(number or 1) * (math.pi if pi else 1)
        if operator == "/" and term == 0:
            raise ValueError("it must not divide by zero")
        value = value / term if operator == "/" else value * term
    factor = _factor(typed_unit, unit)
    return value * factor.times / factor.over


def _factor(typed: str, unit: str) -> Factor:
    """Return the factor that converts from the unit that a user typed to the SI unit `unit`.

    Raise a ValueError if the typed unit is unknown, or measures another kind of quantity.
    """
    if not typed:
        return _ONE
    spelling = _spelling(_WORDS.get(typed.lower(), typed))
    for name, factor in UNITS[unit].items():
        # Letter case is free, except where it tells milli from mega.
        mega = spelling.startswith("M") and factor == _MILLI
        if _spelling(name).lower() == spelling.lower() and not mega:
            return factor
    choices = f"in {either(UNITS[unit])}" if unit else "with no unit"
    raise ValueError(f"it must be a number {choices}")


def _spelling(unit: str) -> str:
    """Normalise the spelling of a unit, so that "N·m" matches "N m" and "s^2" matches "s²"."""
    return re.sub(r"[\s·*^]", "", unit).replace("²", "2")
