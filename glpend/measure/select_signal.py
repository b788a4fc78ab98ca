"""Chooses which measured oscillation to fit, among all the sheets and columns of a lab file.

Every sheet is searched for one kind of data at a time, and the first kind that is found wins.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise, starmap
from typing import TypeVar

import numpy as np

from glpend.errors import InputError, either, quoted
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.segments import check_oscillation_limit
from glpend.measure.extract.signal import Signal
from glpend.measure.fit.initial_guess import SwingEstimator
from glpend.measure.options import FitOptions
from glpend.measure.read.headings import UNLABELLED, ColumnRole
from glpend.measure.read.table import Column
from glpend.option_names import option, option_values

_Sheet = TypeVar("_Sheet")
_Result = TypeVar("_Result")
_Found = Iterable[Signal | None]  # a None is ignored

_PERIOD_TOLERANCE = 0.015  # relative; periods that are this close belong to one pendulum
_RIVAL, _AS_GOOD = 0.3, 0.7  # fractions of the best score, to be considered and to be chosen
_MAX_LISTED = 8  # signals in a message


def select_signal(builders: list[SignalBuilder], options: FitOptions) -> Signal:
    """Return the oscillation that the user named or else the likeliest, or raise InputError."""
    searches: list[Callable[[SignalBuilder], _Found]] = [
        # Arcs come first, as a video tracker's own angle is about its origin, not always the pivot.
        lambda b: _arcs(starmap(b.position, b.columns.xy_pairs().items())),
        lambda b: map(b.angle, b.columns.having(ColumnRole.ANGLE)),
        lambda b: map(b.rate, b.columns.axes(ColumnRole.RATE)),
        lambda b: map(b.acceleration, filter(_is_xyz, b.columns.axes(ColumnRole.X, *UNLABELLED))),
        _positions,
        lambda b: map(b.acceleration, b.columns.axes(ColumnRole.ACCELERATION)),
        _unlabelled,
        _unsuitable,
    ]
    for search in [_named_by_user] if options.named_motions else searches:
        if signals := gather(search, builders):
            return _best(signals)
    for error in (error for builder in builders for error in builder.period_errors):
        raise error
    for_a_gate = f"If the file is from a photogate, name its times with {option('gate')}."
    if not any(builder.columns.having(*ColumnRole) for builder in builders):
        raise InputError(f"the file has times, but no motion. Export the angle too. {for_a_gate}")
    is_chosen = options.named_motions or options.has_window
    subject = "the chosen data does not oscillate" if is_chosen else "no column oscillates"
    raise InputError(
        f"{subject}, or not for the two whole periods that a fit needs. "
        f"{options.advice_if_too_short}, with at least four rows in each period. {for_a_gate}"
    )


def gather(
    find: Callable[[_Sheet], Iterable[_Result | None]], sheets: list[_Sheet]
) -> list[_Result]:
    """List all that `find` gives for each sheet. If that is nothing, raise its first InputError."""
    results: list[_Result] = []
    errors = []
    for sheet in sheets:
        try:
            results += [result for result in find(sheet) if result is not None]
        except InputError as error:
            errors.append(error)
    if errors and not results:
        raise errors[0]
    return results


def _named_by_user(builder: SignalBuilder) -> _Found:
    """Yield the oscillation in the columns that the user named."""
    options = builder.options
    names = [(key, name) for key in ("angle", "x", "y") if (name := getattr(options, key))]
    names += [(key, name) for key in ("rate", "acceleration") for name in getattr(options, key)]
    columns = [builder.columns.named(name, key) for key, name in names]
    if twice := next((column for column in columns if columns.count(column) > 1), None):
        raise InputError(f"{twice} is named twice. Give each axis a column of its own.")
    if options.rate or options.acceleration:
        yield builder.rate(columns) if options.rate else builder.acceleration(columns)
    elif options.angle:
        yield builder.angle(*columns)
    elif columns:
        yield builder.position(*columns) if options.x else builder.height(*columns)


def _arcs(signals: _Found) -> list[Signal]:
    return [signal for signal in signals if signal and signal.radius is not None]


def _is_xyz(axes: list[Column]) -> bool:
    return [column.name.lower() for column in axes] == ["x", "y", "z"]


def _positions(builder: SignalBuilder) -> _Found:
    xs = builder.columns.having(ColumnRole.X, ColumnRole.POSITION, ColumnRole.LENGTH)
    return map(builder.position, xs, map(builder.columns.xy_pairs().get, xs))


def _unlabelled(builder: SignalBuilder) -> _Found:
    """Return the oscillations in a table's columns whose headings do not say what was measured.

    They are tried as an accelerometer, and then as x and y. Otherwise each is read alone, and one
    that oscillates two or three times as fast as another is taken for a harmonic and left out.
    """
    columns = builder.columns.having(*UNLABELLED, ColumnRole.LIGHT)
    if len(columns) > 1 + builder.has_unlabelled_arc and (
        found := builder.acceleration(columns[:3])
    ):
        # Gravity is about 1 or 9.81, unless the readings are raw counts.
        values = builder.complete_rows(*columns[:3])[1]
        ratios = np.linalg.norm(np.median(values, axis=1)) / np.array([1, 9.81])
        if found.amplitude and ((values % 1 == 0).all() or (np.abs(ratios - 1.1) < 0.2).any()):
            return [found]
    # A circle that gives no signal has too few oscillations, though its height has twice as many.
    if (arcs := _arcs(starmap(builder.position, pairwise(columns)))) or builder.has_unlabelled_arc:
        return arcs
    heights = [c for c in columns if c.unit and c.role is ColumnRole.Y]
    alone = (builder.position(c) if c in heights else builder.angle(c) for c in columns)
    periods = {signal: signal.segment.period for signal in alone if signal}
    harmonics = np.outer(list(periods.values()), [1 / 2, 1 / 3])
    return [s for s, period in periods.items() if (np.abs(harmonics / period - 1) > 0.04).all()]


def _unsuitable(builder: SignalBuilder) -> _Found:
    """Raise InputError if only a column oscillates whose frequency is ambiguous."""
    for signal in filter(None, map(builder.angle, builder.columns.having(ColumnRole.OTHER))):
        if signal.segment.number[-1] >= 10:  # with fewer, the swing itself was too short to find
            number = (column := signal.columns[0]).number
            raise InputError(
                f"the only oscillation is in {column}. If it has twice the pendulum's frequency, "
                f"as a speed or an energy has, give {option_values(y=number)}. If it follows the "
                f"bob from side to side, give {option_values(x=number)}."
            )
    return []


def _best(signals: list[Signal]) -> Signal:
    """Choose the first of a file's oscillations that is nearly as long and as clean as any.

    Raise InputError if the good ones differ in period, since the user must then choose.
    """
    top_score = max(signal.segment.score for signal in signals)
    rivals = [signal for signal in signals if signal.segment.score >= _RIVAL * top_score]
    best = next(signal for signal in rivals if signal.segment.score >= _AS_GOOD * top_score)
    periods = [signal.segment.period for signal in rivals]
    if _differ(periods) and _differ(list(map(_small_angle_period, rivals))):
        choices = either(map(_describe_choice, rivals[:_MAX_LISTED]))
        raise InputError(f"the file holds {len(rivals)} different motions. Choose {choices}.")
    if runs := [option_values(**s.selection) for s in rivals if s.time_axis is not best.time_axis]:
        caution = f"the file has other runs. To fit one, give {either(runs[:_MAX_LISTED])}."
        return replace(best, cautions=[*best.cautions, caution])
    return best


def _differ(periods: list[float]) -> bool:
    return max(periods) > (1 + _PERIOD_TOLERANCE) * min(periods)


def _small_angle_period(signal: Signal) -> float:
    """Estimate a measured swing's small-angle period in s, to compare it with other swings."""
    check_oscillation_limit(signal.segment.number[-1] / 2)
    estimator, unit = SwingEstimator(signal.sensor, signal.segment), signal.unit
    is_known = unit and unit.role in (ColumnRole.ANGLE, ColumnRole.RATE)
    scale = 1 / unit.size if unit and is_known else estimator.likeliest_scale()
    scale = estimator.scales_for(signal.amplitude[0])[0] if signal.amplitude else scale
    return math.tau / math.sqrt(estimator.first_guess(scale).gravity)


def _describe_choice(signal: Signal) -> str:
    """Give the options that select an oscillation, with its column's heading and its period."""
    heading = f"{quoted(name)}, " if (name := signal.columns[0].name) else ""
    return f"{option_values(**signal.selection)} ({heading}period {signal.segment.period:.3g} s)"
