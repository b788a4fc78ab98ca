"""Removes the jumps of an angle that wraps around at 360°, or at another full range."""

import math

import numpy as np

from glpend.measure.read.headings import UNITS, ColumnRole, Unit
from glpend.numerics import FloatArray

# The ranges that an angle may wrap in, with the unit that each implies. An arctangent jumps by half
# a turn, and magnetic encoders count to a power of two.
_RANGES = {n * math.pi: UNITS["rad"] for n in (1, 2)} | {n * 180.0: UNITS["deg"] for n in (1, 2)}
_RANGES |= {2**n: Unit(f"1/{2**n} turn", ColumnRole.ANGLE, math.tau / 2**n) for n in range(10, 17)}
_CUTS, _MAX_SAMPLE = 48, 50_000  # positions tried for the branch cut, and rows that judge them


def unwrap(values: FloatArray) -> tuple[FloatArray, float, Unit | None]:
    """Return angles unwrapped, the size of their jumps or else 0, and the unit that it implies."""
    jumps, extent = np.abs(np.diff(values)), np.ptp(values)
    for span, unit in _RANGES.items():
        if not 0.7 * span < extent <= 1.02 * span or (jumps > 0.6 * span).sum() < 3:
            continue
        # Move the branch cut to where the swing never goes. Adding up the jumps instead would let
        # one outlier add a turn to everything after it.
        first = max(int(np.argmax(jumps > 0.6 * span)) - _MAX_SAMPLE // 2, 0)
        sample = values[first : first + _MAX_SAMPLE]
        cuts = np.arange(_CUTS) * span / _CUTS
        cut = min(cuts, key=lambda cut: _roughness((sample - cut) % span))
        if _roughness((sample - cut) % span) < 0.5 * _roughness(sample):
            return (values - cut) % span + cut - span, span, unit
    return values, 0.0, None


def _roughness(values: FloatArray) -> float:
    """Return the sum of the squared differences between neighbouring values."""
    return float(np.square(np.diff(values)).sum())
