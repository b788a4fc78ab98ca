"""Infers the quantity and the unit of a lab file's column from its heading.

The fit may overrule both later, if the column's values contradict them.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from glpend.scene.units import size_in_si


class ColumnRole(Enum):
    """The kind of quantity that a column of a lab file holds."""

    UNKNOWN = auto()
    TIME = auto()
    FRAME = auto()
    ANGLE = auto()
    RATE = auto()  # angular velocity
    X = auto()
    Y = auto()
    POSITION = auto()  # horizontal, along the swing
    ACCELERATION = auto()  # or a force, which acts alike
    LIGHT = auto()  # or the state of a photogate
    PERIOD = auto()
    LENGTH = auto()  # of the pendulum
    OTHER = auto()  # such as a speed, which may well oscillate at twice the frequency


# The roles of a column whose heading says nothing useful. "y" may be just the axis of a plot.
UNLABELLED = (ColumnRole.UNKNOWN, ColumnRole.Y)


class Unit(NamedTuple):
    """A unit that a lab file may use, with the kind of quantity that it measures."""

    name: str
    role: ColumnRole
    size: float  # in SI units; 0 if that would need a calibration


# How lab files spell the units of `scene/units.py`, by what each one measures.
_SPELLINGS_BY_ROLE = {
    ColumnRole.TIME: {
        "s": r"s|secs?|seconds?|seg|segundos?|sek|sekunden?|secondes?|秒|с",
        "ms": r"ms|msec|millis|millisec(ond)?s?|мс",
        "µs": r"[uµμ]s|usec|micros|microsec(ond)?s?",
        "ns": r"ns|nanos|nanosec(ond)?s?",
        "min": r"min|minutes?",
        "days": r"days?",
    },
    ColumnRole.ANGLE: {
        "rad": r"rads?|radian[ste]?s?|рад",
        "deg": r"degs?|degrees?|[°º˚]|gra(d|dos?|us|di|den)|degres?|度|град",
        "turn": r"turns?|revs?|revolutions?",
    },
    ColumnRole.RATE: {
        "rad/s": r"rad(ians)?(/s|/sec|s-1|_s)",
        "deg/s": r"(deg|degrees|grad|[°º˚])(/s|/sec|s-1|_s)|dps",
        "rpm": r"rpm",
        "turn/s": r"(rev|turn)s?/s",
    },
    ColumnRole.POSITION: {
        "m": r"m|met(er|re)s?",
        "cm": r"cm|centimet(er|re)s?",
        "mm": r"mm|millimet(er|re)s?",
        "in": r"inch(es)?|in",
    },
    ColumnRole.ACCELERATION: {"m/s²": r"m(/s2|/s/s|s-2|_s2)"},
}
_OTHER_UNITS = r"(c?m|mm|px|pixels?)/s.*|.*/s(2|/s)|.*s-2|j|[uµμ]t|hz|kg"
_SPELLINGS = {
    Unit(name, role, size_in_si(name)): pattern
    for role, patterns in _SPELLINGS_BY_ROLE.items()
    for name, pattern in patterns.items()
} | {
    Unit("g", ColumnRole.ACCELERATION, 9.81): r"g",
    Unit("N", ColumnRole.ACCELERATION, 0): r"m?n",
    Unit("lx", ColumnRole.LIGHT, 0): r"lx|lux",
    Unit("px", ColumnRole.POSITION, 0): r"px|pix|pixels?",
    Unit("counts", ColumnRole.UNKNOWN, 0): r"counts?|ticks?|pulses?|raw|adc|lsb|m?v|volts?",
    Unit("other", ColumnRole.OTHER, 0): _OTHER_UNITS,
}
UNITS = {unit.name: unit for unit in _SPELLINGS if unit.role is not ColumnRole.OTHER}

# The first pattern that matches decides. It is applied to lower-case words without accents.
SPEED = r"veloc|speed|geschw|vitesse|snelheid|速度"
_ANGULAR = r"angul|angol|winkel|hoek|角"
_ANY_SPEED = rf"({SPEED}|\bvel\b)"
_UNUSABLE = (
    r"\b(abs|err|error|uncert|std|sigma|mag|temp|α|g f ?total)\b"
    r"|absolut|betrag|magnitude|error|fehler|uncertain|incert"
    r"|energ|moment|magnet|autocor|autokor|frequen|amplitud"
    r"|temperat|confiden|likelih|residu|\bθ [vap]\b|\b(d ?t|δ ?\w*|delta \w+)\b"
)
_ROLE_PATTERNS = {
    _UNUSABLE: ColumnRole.OTHER,
    r"\b(acc|ac{0,2} ?[xyz]|g f[xyz])\b|ac+el|beschleun|加速": ColumnRole.ACCELERATION,
    r"force|kraft|tension": ColumnRole.ACCELERATION,
    r"period|schwingungsdauer|周期|период": ColumnRole.PERIOD,
    r"gyr|gir[oa]|陀螺|\b(omega|ω|w ?[xyz]?|g ?[xyz]|gy [xyz]|rate)\b|drehrate": ColumnRole.RATE,
    rf"({_ANGULAR}|\bang\b).*{_ANY_SPEED}|{_ANY_SPEED}.*(ang|{_ANGULAR})": ColumnRole.RATE,
    r"\b(θ|theta) r\b": ColumnRole.ANGLE,  # Tracker's name for the angle of the position vector
    rf"{SPEED}|\b(vel|[vp] ?[xy])\b": ColumnRole.OTHER,
    r"\b(frames?|step|bild|cuadro|fotograma|quadro|sample|index|idx|n|i|nr?|no)$": ColumnRole.FRAME,
    r"time|zeit|tiemp|temp[os]|tijd|czas|zaman|时间|時間|врем": ColumnRole.TIME,
    r"\b(t|tid|cas|elapsed)\b": ColumnRole.TIME,
    rf"angle|{_ANGULAR}|theta|vinkel|угол": ColumnRole.ANGLE,
    r"\b(θ|φ|phi|ang|pitch|roll|encoder|kat)\b": ColumnRole.ANGLE,
    r"\bframe": ColumnRole.FRAME,
    r"\b([cp]?x|xpos|posx|horizontal)\b": ColumnRole.X,
    r"\b([cp]?y|ypos|posy|vertical|height|hohe|altura)\b": ColumnRole.Y,
    r"posi|\bpos\b|distan|displace|abstand|auslenk|位置": ColumnRole.POSITION,
    r"length|lange\b|longit|longueur|lunghezza|comprim|lengte|长|длина|^l$": ColumnRole.LENGTH,
    r"light|licht|illum|beleucht|lumi|\b(luz|ldr|state)\b|photo|gate|光": ColumnRole.LIGHT,
    r"\b[vpar]\b": ColumnRole.OTHER,
}
_UNIT_ROLES = dict.fromkeys([ColumnRole.X, ColumnRole.Y, ColumnRole.LENGTH], ColumnRole.POSITION)
_UNIT_ROLES[ColumnRole.PERIOD] = ColumnRole.TIME
# The name of a video track ("mass A") or of an analog pin ("A0") says nothing of the quantity.
_LABELS = re.compile(r"\b(?i:mass[ae]?)[ _]?[A-Z](?![a-z])|\bA\d\b")
# These count as units only if they are set apart, as by brackets or a slash.
_ALSO_NAMES = {"g", "n", "j", "v", "m", "s", "min", "in", "other"}


@lru_cache(256)  # every cell of a column may carry a unit
def unit_named(text: str) -> Unit | None:
    """Return the unit that a text such as "Grad" or "rad s^-1" spells, or else None."""
    spelling = re.sub(r"[\s^·*{}]", "", _normalized(text).replace("−", "-"))
    return next((u for u, pattern in _SPELLINGS.items() if re.fullmatch(pattern, spelling)), None)


def parse_heading(heading: str) -> tuple[ColumnRole, Unit | None]:
    """Return the kind of quantity that a column's heading names, and its unit if it states one."""
    heading = unicodedata.normalize("NFKC", heading.replace("º", "°"))
    unit, name = _split_off_unit(heading)
    name = re.sub("(?<=[a-z])(?=[A-Z])", " ", _LABELS.sub(" ", name))  # splits camelCase
    words = " ".join(re.findall(r"[^\W\d_]+", _normalized(name)))
    roles = (role for pattern, role in _ROLE_PATTERNS.items() if re.search(pattern, words))
    role = next(roles, ColumnRole.UNKNOWN)
    if role is ColumnRole.OTHER and re.search(SPEED + r"|\b(vel|v)\b|^a$", words) and unit:
        return (
            unit.role if unit.role in (ColumnRole.RATE, ColumnRole.ACCELERATION) else role
        ), unit
    if role is ColumnRole.OTHER or unit is None or unit.role is ColumnRole.UNKNOWN:
        return role, unit
    # The unit overrules the name, unless the name says more, as "x" does beside "m".
    return (role if _UNIT_ROLES.get(role) is unit.role else unit.role), unit


def _split_off_unit(heading: str) -> tuple[Unit | None, str]:
    """Separate a heading into its unit, if any, and the remaining text.

    The forms are "x (m)", "x [m]", "x / m", "x in m", "x_m" and "Angle deg".
    """
    for match in re.finditer(r"[(\[]([^()\[\]]*)[)\]]", heading):
        if unit := unit_named(match[1]):
            return unit, heading.replace(match[0], " ")
    for match in re.finditer(r"[/_,]| in | en |\s|^|(?<=[a-z])(?=[A-Z°])", heading):
        name, tail = heading[: match.start()], heading[match.end() :].strip()
        if (unit := unit_named(tail)) and (tail.lower() not in _ALSO_NAMES or match[0].strip()):
            is_whole_compound = re.search(r"/|\d", tail) and not re.search(r"[/_]", name)
            if unit.role is not ColumnRole.OTHER or is_whole_compound:
                return unit, name
    return None, heading


def _normalized(text: str) -> str:
    """Return text in lower case, without accents, and with one form of the degree sign."""
    letters = unicodedata.normalize("NFKD", text.replace("º", "°").replace("˚", "°").casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
