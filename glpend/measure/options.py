"""The options of a fit: what the user states about a lab file, in place of glpend's guesses."""

import math
from dataclasses import dataclass

from glpend.errors import either
from glpend.measure.read.headings import Unit
from glpend.option_names import option


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """The checked arguments of `glpend.fit`, in SI units. A column is a heading or a number."""

    sheet: str | None = None
    time: str | None = None
    angle: str | None = None
    x: str | None = None
    y: str | None = None
    rate: tuple[str, ...] = ()  # the columns of a gyroscope's axes
    acceleration: tuple[str, ...] = ()  # the columns of an accelerometer's axes
    gate: str | None = None  # the column of a photogate's times, periods or pulses
    periods: float | None = None  # in each interval that a stopwatch or a photogate timed
    links: int | None = None
    time_unit: Unit | None = None
    unit: Unit | None = None  # the unit of the motion
    fps: float | None = None
    start: float | None = None
    end: float | None = None
    bob: complex | None = None  # x + i y: a pixel of a film that the bob passes through
    bob_time: float | None = (
        None  # s, as a player shows it: the frame of that pixel, if not the first
    )
    lengths: tuple[float, ...] = ()  # one for each lab file
    length_error: float = 0.0

    @property
    def length(self) -> float | None:
        """The length in m that the user gave for a single lab file, if any."""
        return self.lengths[0] if self.lengths else None

    @property
    def named_motions(self) -> int:
        """The number of motions whose columns the user has named."""
        named = self.angle, self.x or self.y, self.rate, self.acceleration, self.gate
        return sum(map(bool, named))

    @property
    def span(self) -> tuple[float, float]:
        """The first and last times in s that may be fitted."""
        start, end = self.start, self.end
        return -math.inf if start is None else start, math.inf if end is None else end

    @property
    def has_window(self) -> bool:
        return self.span != (-math.inf, math.inf)

    @property
    def advice_if_too_short(self) -> str:
        """The advice that ends a message about too few oscillations."""
        return f"Give {start_and_end()} a longer span" if self.has_window else "Record for longer"


def start_and_end() -> str:
    """Return "--start and --end" for a message, or its Python spelling outside a shell."""
    return f"{option('start')} and {option('end')}"


def motion_options() -> str:
    """List the options that name the columns of a motion, for a message."""
    return either(map(option, ("angle", "x", "rate", "acceleration", "gate")))
