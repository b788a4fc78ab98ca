"""Whether float32 can tell neighbouring members apart."""

from typing import NamedTuple

_LEAST_GAP = 4  # in the last place of the largest value; any closer, and the spacing is uneven
_EPSILONS = {False: 2.0**-24, True: 2.0**-53}


class Precision(NamedTuple):
    is_double: bool
    warning: str = ""

    @property
    def name(self) -> str:
        return "double" if self.is_double else "single"


def choose_precision(wanted: str | None, closeness: float, has_doubles: bool, of: str) -> Precision:
    """`closeness` is the gap between neighbours, as a share of the values' size."""

    def can_tell(is_double: bool) -> bool:
        return closeness >= _LEAST_GAP * _EPSILONS[is_double]

    chosen = Precision(wanted == "double" if wanted else has_doubles and not can_tell(False))
    if can_tell(chosen.is_double):
        return chosen
    remedy = "Move them further apart"
    if not chosen.is_double and can_tell(True):
        remedy += ", or use double precision" if has_doubles else "; this device has no doubles"
    return chosen._replace(
        warning=f"the {of} are too close for {chosen.name} precision to tell apart. {remedy}."
    )
