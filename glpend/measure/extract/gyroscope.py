"""Finds the axis about which a gyroscope swings, without being misled by twisting or handling."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from glpend.errors import InputError
from glpend.measure.extract.signal import RowIndices, Signal
from glpend.measure.read.table import Column
from glpend.measure.robust_stats import principal_axes, winsorised
from glpend.numerics import FloatArray
from glpend.option_names import option_values

_MIN_TWIST = 0.25  # relative to the swing's amplitude; a smaller twist is ignored
_PERIOD_TOLERANCE = 0.1  # relative; a rotation with so close a period is part of the swing
_MAX_TYPICAL_PERIOD = 3.5  # s: the period of 3 m of string
_TWO_AXES = (
    "only two of the gyroscope's axes are used. If it also rotates about the third, the amplitude "
    "comes out too small and the period too long."
)


def about_swing_axis(
    axes: Sequence[Column],
    rows: RowIndices,
    values: FloatArray,
    signal_about: Callable[[FloatArray], Signal | None],
) -> Signal | None:
    """Return a gyroscope's angular velocity about the swing's axis, or None if nothing oscillates.

    `values` has shape (axes, rows), and `signal_about` gives the oscillation about a unit vector.
    """
    components = principal_axes(values)
    candidates = {s: axes[np.abs(c).argmax()] for c in components if (s := signal_about(c))}
    signal = max(candidates, key=lambda each: float(each.segment.amplitude.sum()), default=None)
    if not signal or len(axes) == 1:
        return signal
    cautions = [*_twist_cautions(signal, candidates), *[_TWO_AXES] * (len(axes) == 2)]
    # A twist has its own frequency, so the axis is refined from what is in phase with the swing.
    time, free = signal.time[signal.in_segment(signal.rows)], values[:, signal.in_segment(rows)]
    reference = np.sin(np.pi * np.interp(time, signal.segment.time, signal.segment.number))
    direction = np.array([winsorised(axis) - axis.mean() for axis in free]) @ reference
    direction *= np.sign(max(direction, key=abs)) / np.linalg.norm(direction)
    signal = signal_about(direction) or signal
    return replace(signal, cautions=signal.cautions + cautions)


def _twist_cautions(chosen: Signal, candidates: dict[Signal, Column]) -> Iterator[str]:
    """Yield a warning for each large oscillation that a gyroscope shows besides the chosen swing.

    A slower one is taken for the bob twisting on its string. Raise InputError if one may be the
    real swing: if it is faster, or if it is larger and has a period typical of a pendulum.
    `candidates` maps each oscillation to the column of the gyroscope's nearest axis.
    """
    swing = chosen.segment
    for signal, axis in candidates.items():
        other, choice = signal.segment, option_values(rate=axis.number)
        ratio = np.mean(other.amplitude) / np.mean(swing.amplitude)
        lasts = np.ptp(other.time) > 0.3 * np.ptp(swing.time)
        is_same_period = abs(other.period / swing.period - 1) < _PERIOD_TOLERANCE
        if ratio < _MIN_TWIST or not lasts or is_same_period:
            continue
        if other.period < swing.period or (ratio >= 1 and other.period <= _MAX_TYPICAL_PERIOD):
            raise InputError(
                "the gyroscope oscillates about two axes, and either may be the swing. Choose "
                f"{option_values(rate=candidates[chosen].number)} (a period of "
                f"{swing.period:.3g} s) or {choice} (a period of {other.period:.3g} s)."
            )
        yield (
            f"a rotation about another axis, with a period of {other.period:.3g} s, is taken for a "
            f"twist and left out. If that is the swing, give {choice}."
        )
