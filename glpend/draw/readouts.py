"""Numbers as the HUD words them. Needs no GL."""

import math
from typing import NamedTuple

from glpend.draw.proportions import typical_force
from glpend.run.snapshot import Snapshot

_PREFIXES = {-12: "p", -9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T"}


class Readout(NamedTuple):
    label: str
    number: str
    unit: str
    of_drive: bool = False


def readouts(moment: Snapshot, speed: float) -> list[Readout]:
    drive, start = moment.settings.drive, moment.start
    torque = typical_force(start) * start.links[0].length
    amplitude = quantity(drive.amplitude, max(torque, abs(drive.amplitude)), 4, "N·m")
    frequency = _fixed(drive.frequency, max(drive.frequency, start.drive.frequency or 1), 4)
    decimals = 2 if moment.time < 1e4 else 0
    rows = [
        Readout("time", f"{moment.time:.{decimals}f}", "s"),
        Readout("drive amplitude", *amplitude, of_drive=True),
        Readout("drive frequency", frequency, "rad/s", of_drive=True),
    ]
    return rows if speed == 1 else [*rows, Readout("speed", f"{speed:.4g}", "×")]


def quantity(value: float, scale: float, digits: int, unit: str) -> tuple[str, str]:
    """`value` and its unit, worded so that `scale` would have `digits` significant digits.

    The decimals and the prefix follow the scale and not the value, so they don't flicker.
    """
    power = 0 if 0.1 <= scale < 1000 else 3 * math.floor(math.log10(scale) / 3)
    power = min(max(power, min(_PREFIXES)), max(_PREFIXES))
    return _fixed(value / 10.0**power, scale / 10.0**power, digits), _PREFIXES[power] + unit


def _fixed(value: float, scale: float, digits: int) -> str:
    decimals = min(max(digits - 1 - math.floor(math.log10(scale)), 0), digits + 1)
    return f"{value:z.{decimals}f}".replace("-", "−")
