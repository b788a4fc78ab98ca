"""Chooses the range of each setting's slider, to suit the size of the pendulum."""

import math
from typing import NamedTuple

from glpend.numerics import round_decimal, round_down
from glpend.scene.paths import declaration_of, value_at
from glpend.scene.pendulums import (
    driven_length,
    driven_links,
    links_in,
    pendulum_with,
    pendulums_of,
)
from glpend.scene.schema import Settings, effective_mass
from glpend.scene.value_types import Number, number_type

_MIN_INCREMENTS = 200  # from one end of a slider to the other
_LOSSES = ("damping", "drag", "friction")  # a small change near 0 matters, so their scale is cubic
# The powers of mass, length and time in each unit.
_DIMENSIONS = {
    "": (0, 0, 0),
    "rad": (0, 0, 0),
    "s": (0, 0, 1),
    "1/s": (0, 0, -1),
    "rad/s": (0, 0, -1),
    "m": (0, 1, 0),
    "m/s²": (0, 1, -2),
    "kg": (1, 0, 0),
    "kg m²": (1, 2, 0),
    "N m": (1, 2, -2),
    "N m s/rad": (1, 2, -1),
    "N/m": (1, 0, -2),
    "N s/m": (1, 0, -1),
    "N s²/m²": (1, -1, 0),
}


class Slider(NamedTuple):
    """The range of values that one slider covers, in SI units."""

    kind: Number
    low: float
    high: float
    power: int = 1  # the value grows as this power of the knob's position

    @property
    def unit_size(self) -> float:
        """The size in SI units of the unit in which the value is shown: a degree for an angle."""
        return math.pi / 180 if self.kind.unit == "rad" else 1.0

    def increment(self, slope: float = 1.0) -> float:
        """Return the round step between the slider's values, in the unit that is shown.

        `slope` is under 1 where a slider with a `power` is finer than a linear one.
        """
        span = max((self.high - self.low) * slope, 1e-30)
        return round_down(span / self.unit_size / _MIN_INCREMENTS)

    def including(self, value: float) -> "Slider":
        """Return this slider, with its range widened if necessary to include `value`."""
        return self._replace(low=min(self.low, value), high=max(self.high, value))

    def fraction_of(self, value: float) -> float:
        """Return the position of a value along the slider, from 0 to 1."""
        fraction = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.0
        return math.copysign(abs(fraction) ** (1 / self.power), fraction)

    def value_at(self, fraction: float) -> float:
        """Return the value at `fraction`, from 0 to 1, along a slider, as a round number.

        The value is kept within the range that the slider's setting allows.
        """
        span, slope = self.high - self.low, fraction ** (self.power - 1)
        unit, increment = self.unit_size, self.increment(slope)
        count = round((self.low + fraction * slope * span) / unit / increment)
        value = round_decimal(count * increment) * unit
        return self.kind.nearest(min(max(value, self.low), self.high))


def slider_for(path: str, start: Settings) -> Slider | None:
    """Choose the range of a setting's slider, or return None if the setting has no slider.

    Each setting declares a dimensionless range. That range is scaled to the setting's unit by the
    pendulum's mass, length and natural time, √(length / gravity).
    """
    setting = declaration_of(path)
    if not (setting.slider and (kind := number_type(setting.kind))):
        return None
    table, _, rest = path.partition(".")
    links = links_in(start, pendulum_with(start, driven_links(start)[0]))
    if table in ("links", "springs"):
        number = int(rest.partition(".")[0])
        links = (
            start.links[(number if table == "links" else start.springs[number - 1].between[0]) - 1],
        )
    if table == "links" and len(pendulums_of(start.links)) == len(start.links):
        # Pendulums side by side share a range, so that their knobs can be compared.
        links = (sorted(start.links, key=lambda x: (x.length, x.mass))[len(start.links) // 2],)
    length = driven_length(start) if table == "drive" else sum(link.length for link in links)
    # With almost no gravity, take a time scale of one second.
    time = math.sqrt(length / start.gravity) if start.gravity > 1e-12 else 1.0
    scales = (sum(map(effective_mass, links)), length, time)
    unit = math.prod(map(pow, scales, _DIMENSIONS[kind.unit]))
    ends, power = [end * unit for end in setting.slider], 3 if path.endswith(_LOSSES) else 1
    if kind.unit != "rad":
        if (
            ends[0] == 0
            and power == 1
            and isinstance(value := value_at(start, path), float)
            and value > 0
        ):
            ends[1] = min(max(8 * value, ends[1] / 5), ends[1])  # so a small value can be tuned
        ends = [float(f"{end:.2g}") for end in ends]
    return Slider(kind, kind.nearest(ends[0]), kind.nearest(ends[1]), power)
