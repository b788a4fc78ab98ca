"""Chooses single or double precision, by whether neighbouring pendulums can be told apart."""

from typing import NamedTuple

_MIN_GAP = 4  # rounding errors of the largest value; values that are closer are unevenly spaced
_SINGLE_RESOLUTION, _DOUBLE_RESOLUTION = _MIN_GAP * 2.0**-24, _MIN_GAP * 2.0**-53


class Precision(NamedTuple):
    """The floating-point precision for an ensemble, with a warning if it is too low."""

    is_double: bool
    warning: str = ""

    @property
    def name(self) -> str:
        """The floating-point precision as a word: "single" or "double"."""
        return "double" if self.is_double else "single"


def choose_precision(wanted: str | None, gap: float, has_doubles: bool, what: str) -> Precision:
    """Choose single or double precision for pendulums whose settings are close together.

    `gap` is the relative difference between neighbouring pendulums' settings. The choice is
    `wanted`, or if that is None, the lowest available precision that resolves the gap. If the
    choice does not resolve it, the result includes a warning. `what` is the name for the pendulums
    in that warning, such as "map's pixels".
    """
    chosen = Precision(wanted == "double" if wanted else has_doubles and gap < _SINGLE_RESOLUTION)
    if gap >= (_DOUBLE_RESOLUTION if chosen.is_double else _SINGLE_RESOLUTION):
        return chosen
    remedy = "Move them further apart"
    if gap >= _DOUBLE_RESOLUTION:
        remedy += ", or use double precision" if has_doubles else "; this device has no doubles"
    warning = f"the {what} are too close for {chosen.name} precision to tell apart. {remedy}."
    return chosen._replace(warning=warning)
