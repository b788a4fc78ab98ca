"""Finds the stretches of a time series in which a pendulum swings freely.

Such a stretch is a run of half cycles with a steady period and a decaying amplitude. The search
predicts each next half cycle from the earlier ones, and skips any that does not match, as after a
tracking error. The stretch ends when several in a row are missed, as when someone catches the bob.
"""

import math
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend import limits
from glpend.errors import InputError
from glpend.measure.extract.half_cycles import HalfCycles, dominant_period, find_half_cycles
from glpend.measure.options import start_and_end
from glpend.measure.read.table import MIN_ROWS
from glpend.measure.robust_stats import mad_sigma, quantile
from glpend.numerics import FloatArray

_SEED = 3  # regular half cycles that start a segment
_RECENT = 7  # half cycles from which the next is predicted
_MAX_MISSED_HALF_CYCLES = 7
_TIME_TOLERANCE, _AMPLITUDE_TOLERANCE = 0.16, 0.08  # relative, for one half cycle
_MIN_RATIO = 0.4  # of one half cycle's amplitude to that of the one before


class Segment(NamedTuple):
    """A stretch of free oscillation, with an entry in each array for each observed half cycle."""

    number: NDArray[np.intp]  # from 0, also counting the half cycles that were missed
    time: FloatArray  # when the signal is halfway between the two extremes
    amplitude: FloatArray  # in the file's unit
    middle: FloatArray  # the mean of the two extremes
    rises: bool  # whether the signal increases in the first half cycle
    noise: float  # a standard deviation

    @property
    def period(self) -> float:
        """The mean period over this stretch of oscillation, in the unit of its times."""
        return float(2 * (self.time[-1] - self.time[0]) / self.number[-1])

    @property
    def periods(self) -> FloatArray:
        """The local period at each half cycle, over an even number of them to cancel any offset."""
        count = min(4, self.number[-1] // 2 * 2)
        firsts = np.clip(self.number - count // 2, 0, self.number[-1] - count)
        early, late = (np.interp(firsts + step, self.number, self.time) for step in (0, count))
        return np.asarray(2 * (late - early) / count)

    @property
    def opening(self) -> "Segment":
        """This stretch of oscillation, cut down to its first seven observed half cycles."""
        time, amplitude, middle = (a[:_RECENT] for a in (self.time, self.amplitude, self.middle))
        return Segment(self.number[:_RECENT], time, amplitude, middle, self.rises, self.noise)

    def passes(self, at_maxima: bool) -> "Segment":
        """Return a pendulum's half cycles, if this signal oscillates twice in each of its periods.

        The bob passes the lowest point at the signal's maxima, or else at its minima.
        """
        is_before = (self.number % 2 == 0) == (self.rises == at_maxima)
        time, numbers = (self.time + self.periods / 4)[is_before], self.number[is_before] // 2
        return Segment(
            numbers - numbers[:1], time, self.amplitude[is_before], 0 * time, True, self.noise
        )

    @property
    def score(self) -> float:
        """A rating that grows with the length, and with the amplitude up to 50 times the noise."""
        return float(np.log(np.clip(self.amplitude / (self.noise or 1e-300), 2, 50)).sum())

    @property
    def decay(self) -> float:
        """How far an oscillation's amplitude falls, as a fraction of its first amplitude.

        It compares the first third of the half cycles with the last third. It is negative if the
        amplitude grows, and 0 if the change may be noise.
        """
        third = max(len(self.amplitude) // 3, 1)
        fall = quantile(self.amplitude[:third], 0.5) - quantile(self.amplitude[-third:], 0.5)
        scatter = max(self.noise, mad_sigma(np.diff(self.middle[::2])))
        threshold = max(0.01 * self.amplitude[0], 3 * scatter / third**0.5)
        return float(fall / self.amplitude[0]) if abs(fall) > threshold else 0.0


def check_oscillation_limit(count: float) -> None:
    """Raise InputError if a fit would span more oscillations than the limit, gaps included."""
    if count > limits.FIT_PERIODS[1]:
        raise InputError(
            f"the data spans {math.ceil(count):,} oscillations, and the limit is "
            f"{limits.FIT_PERIODS[1]:,}. Choose a part with {start_and_end()}."
        )


def find_segments(time: FloatArray, values: FloatArray) -> list[Segment]:
    """Return the stretches of free oscillation in a time series, longest and cleanest first."""
    if len(values) < MIN_ROWS or not (period := dominant_period(time, values)):
        return []
    is_too_short = time[-1] - time[0] < period or len(np.unique(time)) < MIN_ROWS
    if is_too_short or not (halves := find_half_cycles(time, values, period)):
        return []
    segments = (_segment_after_peak(halves, members) for members in _regular_runs(halves))
    return sorted(filter(None, segments), key=lambda segment: -segment.score)


def _regular_runs(halves: HalfCycles) -> Iterator[dict[int, int]]:
    """Yield each run of an oscillation's half cycles with a steady period and a smooth decay.

    A run is a dict that maps indices in `halves` to the number of half periods since the run began.
    That number skips ahead where the data misses a half cycle.
    """
    first = 0
    while first + _SEED <= len(halves.time):
        if _is_seed(halves, first):
            yield (members := _grow(halves, first))
            first = max(members)
        first += 1


def _is_seed(halves: HalfCycles, first: int) -> bool:
    """Return whether the three half cycles from index `first` look like a free oscillation."""
    three = slice(first, first + _SEED)
    (a, b, c), (early, late) = np.abs(halves.amplitude[three]), np.diff(halves.time[three])
    tolerance = _AMPLITUDE_TOLERANCE * b + 2 * halves.noise
    return bool(
        abs(early - late) < _TIME_TOLERANCE * late
        and abs(halves.duration[first + 1] - late) < 0.5 * late
        and late > 1.4 * halves.spacing
        and _MIN_RATIO * a < b < a + tolerance
        and abs(b * b / a - c) < 1.5 * tolerance
    )


def _grow(halves: HalfCycles, first: int) -> dict[int, int]:
    """Extend a run that starts at `first` with each half cycle that comes as predicted."""
    times, amplitudes, last = halves.time, np.abs(halves.amplitude), first + _SEED - 1
    members = {first + number: number for number in range(_SEED)}
    half_periods = np.diff(times[first : last + 1]).tolist()
    ratios = (amplitudes[first + 1 : last + 1] / amplitudes[first:last]).tolist()
    smallest = amplitudes[last]
    for index in range(last + 1, len(times)):
        half_period, ratio = median(half_periods[-_RECENT:]), min(median(ratios[-_RECENT:]), 1.0)
        observed_time = (halves.knots[index] - halves.knots[last]) * halves.spacing
        if observed_time > _MAX_MISSED_HALF_CYCLES * half_period:
            break
        gap, amplitude = times[index] - times[last], amplitudes[last]
        count = round(gap / half_period)
        noise = 2.5 * halves.noise / amplitude
        is_mistimed = abs(gap / half_period - count) > _TIME_TOLERANCE + 0.01 * count + noise / 3
        if is_mistimed or count < 1 or count % 2 != (index - last) % 2:
            continue
        expected = ratio**count
        tolerance = _AMPLITUDE_TOLERANCE + noise + 0.5 * (1 - expected) + 0.003 * count
        has_grown = amplitudes[index] > (1.2 + 2 * noise) * smallest
        if abs(amplitudes[index] / amplitude - expected) > tolerance or has_grown:
            continue
        members[index] = members[last] + count
        half_periods.append(gap / count)
        ratios.append((amplitudes[index] / amplitude) ** (1 / count))
        last, smallest = index, min(smallest, amplitudes[index])
    return members


def _segment_after_peak(halves: HalfCycles, members: dict[int, int]) -> Segment | None:
    """Return a run's half cycles from its peak onward, since a growing swing is being pushed."""
    indices, numbers = np.array(list(members.items())).T
    amplitudes = np.abs(halves.amplitude[indices])
    first = int(np.argmax(amplitudes >= 0.95 * quantile(amplitudes, 0.98) - 3 * halves.noise))
    indices, numbers = indices[first:], numbers[first:] - numbers[first]
    if len(indices) < _SEED:
        return None
    time, rises = halves.time[indices], bool(halves.amplitude[indices[0]] > 0)
    return Segment(numbers, time, amplitudes[first:], halves.middle[indices], rises, halves.noise)
