"""How many of the file's units make a radian. The period depends on it, through the amplitude.

The motion itself tells, as a wide swing is slower than a narrow one, and less like a sine. So a
guess at the unit is checked, and so is a heading.
"""

import math
from typing import NamedTuple

import numpy as np

from glpend.errors import InputError
from glpend.measure.guess import (
    WIDEST,
    amplitudes_of,
    first_guess,
    likeliest_scale,
    off_beat,
    scale_for,
)
from glpend.measure.headings import UNITS, Role, Unit
from glpend.measure.hints import Hints
from glpend.measure.noise import phase_noise
from glpend.measure.solver import (
    LOSSES,
    SCALE,
    UNKNOWNS,
    Belief,
    Series,
    State,
    Trial,
    fitted,
    fitted_gradually,
)
from glpend.measure.traces import Kind, Trace
from glpend.scene.schema import Settings

_USUAL = {Kind.ANGLE: ("rad", "deg"), Kind.RATE: ("rad/s", "deg/s"), Kind.POSITION: ("m",)}
_NAMES = {Kind.ANGLE: "an angle", Kind.RATE: "a rate", Kind.POSITION: "a sideways place"}
_NARROWEST = 0.008  # rad; under half a degree, a guess at the unit is unlikely
_UNKNOWN_AMPLITUDE = (0.2, 3.0)  # rad, and its error as a share: anything up to 30° or so
_TOUCHY = 1.7  # rad; beyond this, a slight error in the first guess loses count of the swings
_TO_JUDGE, _HOPELESS = 10, 10  # half swings; and times the best unit's miss
_FAR, _CLEARLY = 0.15, 0.8  # from a guessed scale, and of its miss, for another to take its place
_RADIUS_ERRORS = {True: 0.02, False: 0.1}  # by whether the length is given


class Scaled(NamedTuple):
    state: State
    belief: Belief
    words: str
    caution: str = ""


def scaled_fit(trace: Trace, series: Series, hints: Hints) -> Scaled:
    """`series` is the trace's best stretch."""
    roles = (trace.kind.value if trace.radius_error is None else Role.POSITION, Role.UNKNOWN)
    if hints.unit and hints.unit.role not in roles:
        what = _NAMES[trace.kind if trace.radius_error is None else Kind.POSITION]
        raise InputError(
            f"--unit {hints.unit.name} does not suit {trace.columns[0]}, which is read as "
            f"{what}. Name the column with --angle, --x or --rate."
        )
    if trace.radius_error is not None:
        return _about_the_pivot(trace, series, trace.radius_error)
    if not (unit := hints.unit or trace.unit):
        return _guessed(trace, series, hints)
    if not unit.size:
        return _free(trace, series, f"{unit.name}; ")
    can_be = _can_be(trace, _scale(trace, unit, hints))
    if hints.unit and not can_be:
        raise InputError(
            f"in {unit.name}, the swing would go over the top. Give another --unit, or none."
        )
    if hints.unit or (can_be and not _is_outdone(trace, unit, hints)):
        stated = _in_unit(trace, series, unit, hints, unit.name)
        if hints.unit or not _is_refuted(stated.state, 0.5):
            return stated
    caution = (
        f"the heading says {unit.name}, but the motion does not suit that, and it is overruled. "
        f"If it is right, give --unit {unit.name}."
    )
    is_headed = unit is trace.columns[0].unit  # or else a jump suggested it
    return _guessed(trace, series, hints)._replace(caution=caution * is_headed)


def _about_the_pivot(trace: Trace, series: Series, error: float) -> Scaled:
    """Part of an ellipse passes for a circle, though of another radius."""
    circular = _with(trace, series, Belief(1.0, error + 1e-6), "")
    tolerance = min(max(0.02, 8 * error), 0.5)
    free = _freed(trace, series, circular, tolerance, "rad about the pivot, roughly; ")
    caution = (
        "the arc's radius does not suit the motion, so the amplitude is found from the motion. "
        "x and y may be on different scales, or the camera may look from one side."
    )
    is_off = free is not circular and abs(free.state.trial.scale - 1) > 0.05
    return free._replace(caution=caution * is_off)


def _guessed(trace: Trace, series: Series, hints: Hints) -> Scaled:
    tries = [
        _in_unit(trace, series, unit, hints, f"{unit.name} (a guess, from the size of the swing)")
        for unit in _likely_units(trace, hints)
    ]
    if len(tries) > 1:
        wide, narrow = (each.state for each in tries)
        noise = min(phase_noise(state, False) for state in (wide, narrow))
        lead = (narrow.rms**2 - wide.rms**2) * len(series.time) / noise**2
        if abs(lead) < 9 and _amplitude(trace, wide.trial.scale) > 1:
            raise InputError(
                f"{trace.columns[0]} swings by ±{trace.stretches[0].size[0]:.2g}, and that suits "
                f"both {' and '.join(_USUAL[trace.kind])}. Say which with --unit."
            )
        tries = [tries[lead < -9]]
    words = "none of the usual ones; "
    return _freed(trace, series, tries[0], 0.1, words) if tries else _free(trace, series, words)


def _freed(trace: Trace, series: Series, guess: Scaled, tolerance: float, words: str) -> Scaled:
    """The guess, unless the motion calls for another scale."""
    if _is_refuted(guess.state, tolerance):
        return _free(trace, series, words)
    # One that is far out leaves a misfit that no small step would mend, but the rhythm shows it.
    kind, stretch, scale = trace.kind, trace.stretches[0], guess.state.trial.scale
    likeliest = likeliest_scale(kind, stretch)
    is_far = abs(math.log(likeliest / scale)) > _FAR
    if not is_far or off_beat(kind, stretch, scale) < 2 * off_beat(kind, stretch, likeliest):
        return guess
    free = _free(trace, series, words)
    return free if _miss(free.state) < _CLEARLY * _miss(guess.state) else guess


def _likely_units(trace: Trace, hints: Hints) -> list[Unit]:
    """Of the usual ones, those that suit the swing's size and its rhythm."""
    units, stretch = [UNITS[name] for name in _USUAL[trace.kind]], trace.stretches[0]
    misses = {
        unit: off_beat(trace.kind, stretch, scale)
        for unit in units
        if _can_be(trace, scale := _scale(trace, unit, hints))
        and (unit is units[0] or _amplitude(trace, scale) > _NARROWEST)
    }
    if len(stretch.time) < _TO_JUDGE:
        return list(misses)
    return [unit for unit, miss in misses.items() if miss <= _HOPELESS * min(misses.values())]


def _is_outdone(trace: Trace, unit: Unit, hints: Hints) -> bool:
    own, *others = (
        off_beat(trace.kind, trace.stretches[0], _scale(trace, each, hints))
        for each in (unit, *_likely_units(trace, hints))
    )
    is_judged = len(trace.stretches[0].time) >= _TO_JUDGE and trace.kind is not Kind.POSITION
    return is_judged and any(own > _HOPELESS * other for other in others)


def _in_unit(trace: Trace, series: Series, unit: Unit, hints: Hints, words: str) -> Scaled:
    error = _RADIUS_ERRORS[bool(hints.length)] * (trace.kind is Kind.POSITION)
    return _with(trace, series, Belief(_scale(trace, unit, hints), error), words)


def _with(trace: Trace, series: Series, belief: Belief, words: str) -> Scaled:
    state = _fit_at(trace, series, belief.scale)
    return Scaled(state, belief._replace(noise=phase_noise(state, True)), words)


def _free(trace: Trace, series: Series, words: str) -> Scaled:
    """A column with no telling heading may be of any kind."""
    stretch, (amplitude, error), tries = trace.stretches[0], _UNKNOWN_AMPLITUDE, []
    for kind in Kind if trace.columns[0].role in (Role.UNKNOWN, Role.Y) else [trace.kind]:
        scale = _first_scale(trace, series._replace(kind=kind))
        is_touchy = amplitudes_of(kind, stretch, scale)[0] > _TOUCHY
        state = _fit_at(trace, series._replace(kind=kind), scale, float(is_touchy))
        belief = Belief(scale_for(kind, stretch, amplitude), error, phase_noise(state, True))
        if not is_touchy:
            state = fitted(state.series, state.trial, belief)
        for wider in (2.5, 1.05, 1.05, 1.05):  # so wide that the motion can speak for itself
            if state.trial.scale > belief.scale / wider:
                break
            belief = Belief(state.trial.scale, 0.5, phase_noise(state, True))
            state = fitted(state.series, state.trial, belief)
        tries.append((state, belief))
    least = min(state.rms**2 + 9 * belief.noise**2 / len(series.time) for state, belief in tries)
    state, belief = next(each for each in tries if each[0].rms ** 2 <= least)
    other = f", as {_NAMES[state.series.kind]}" * (state.series.kind is not trace.kind)
    return Scaled(state, belief, f"{words}the amplitude is found from the motion itself{other}")


def _first_scale(trace: Trace, series: Series) -> float:
    """If the swing never shrinks, its rhythm tells nothing, and its shape must."""
    kind, stretch = series.kind, trace.stretches[0]
    scale = likeliest_scale(kind, stretch)
    if stretch.shrinkage > 0 or kind is Kind.POSITION:
        return scale
    scales = [scale, *(scale_for(kind, stretch, amplitude) for amplitude in (1.0, 1.6, 2.2))]
    misses = [_miss(_fit_at(trace, series, each)) for each in scales]
    return scales[int(np.argmin(misses))] if min(misses) < _CLEARLY * misses[0] else scale


def _fit_at(trace: Trace, series: Series, scale: float, error: float = 0.0) -> State:
    stretch, belief = trace.stretches[0], Belief(scale, error)
    swing = first_guess(series.kind, stretch, scale)
    trial = Trial(swing, float(np.median(stretch.middle)), 0.0, scale)
    state = fitted(series, trial, belief)
    is_wide = amplitudes_of(series.kind, stretch, scale)[0] > _TOUCHY
    if is_wide and state.rms > 2 * stretch.noise + 0.01 * stretch.size[0]:
        trial = trial._replace(swing=first_guess(series.kind, stretch.opening, scale))
        gradual = fitted_gradually(series, trial, belief, 3 * stretch.periods[0])
        return min(state, gradual, key=_miss)
    return state


def _miss(state: State) -> float:
    """Over all rows, since a bad fit calls many of them glitches."""
    return float(np.abs(state.residuals).mean())


def _is_refuted(state: State, tolerance: float) -> bool:
    """Whether the motion is sure that the amplitude's square is off by more than that share."""
    free = Belief(state.trial.scale, 1.0)
    step, gain = state.step(free, LOSSES)
    error = phase_noise(state, True) * state.error_of(np.eye(len(UNKNOWNS))[SCALE], free, LOSSES)
    is_sure = abs(step[SCALE]) > 4 * error and gain > 0.1 * state.rms**2 * state.is_kept.sum()
    return bool(is_sure and not 1 - tolerance < 1 - 2 * step[SCALE] < 1 / (1 - tolerance))


def _scale(trace: Trace, unit: Unit, hints: Hints) -> float:
    if trace.kind is not Kind.POSITION:
        return 1 / unit.size
    radius = Settings().gravity * (trace.stretches[0].periods[-1] / math.tau) ** 2
    return float(hints.length or radius) / unit.size


def _amplitude(trace: Trace, scale: float) -> float:
    return float(amplitudes_of(trace.kind, trace.stretches[0], scale)[0])


def _can_be(trace: Trace, scale: float) -> bool:
    return _amplitude(trace, scale) < (math.pi / 2 if trace.kind is Kind.POSITION else WIDEST)
