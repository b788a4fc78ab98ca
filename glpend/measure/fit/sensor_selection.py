"""Chooses the sensor that recorded a signal, and its unit, by how well each hypothesis fits.

The hypotheses are fitted in order of preference, until one leaves no doubt. A later one replaces an
earlier one only if it fits clearly better.
"""

import math
from collections.abc import Iterable, Iterator

from glpend.errors import InputError
from glpend.measure.extract.signal import Signal
from glpend.measure.fit.calibration import Hypothesis, calibrate, delta_chi2, is_doubtful, misfit
from glpend.measure.fit.gauss_newton import FitState, TimeSeries
from glpend.measure.fit.initial_guess import SwingEstimator, equivalent_length
from glpend.measure.fit.time_window import segment_series
from glpend.measure.options import FitOptions, motion_options
from glpend.measure.read.headings import UNITS, ColumnRole
from glpend.measure.sensors import ANGLE, GYROSCOPE, POSITION, Sensor
from glpend.option_names import option, option_values

Choice = tuple[Hypothesis, FitState]

_COMMON_UNITS = {ANGLE: ("rad", "deg"), GYROSCOPE: ("rad/s", "deg/s"), POSITION: ("m",)}
_MIN_AMPLITUDE = 0.008  # rad; a guessed unit that gives under half a degree is unlikely
_HARMONIC_AMPLITUDE = 0.002  # rad; a pendulum's period is then within 3e-7 of its limit
_EVIDENCE, _STRONG_EVIDENCE = 9, 25  # in χ²: three and five standard errors
_CLEAR_DECAY = 0.05  # of the amplitude; with less, a falling midline may not show
_NO_PENDULUM = (
    "this is no gravity pendulum, as its period does not grow with its amplitude. It is fitted as "
    "a harmonic oscillator, such as a torsion pendulum, and so it gives no g."
)


def select_sensor(signal: Signal, options: FitOptions) -> Choice:
    """Return the hypothesis that best explains a signal's cleanest segment, and its fit."""
    series = segment_series(signal)
    sensors, given, column = signal.sensors, options.unit, signal.columns[0]
    if given and given.role not in (signal.role, ColumnRole.UNKNOWN):
        sensors = tuple(each for each in sensors if each.role is given.role)
        if not sensors:
            raise InputError(
                f"{option_values(unit=given.name)} does not suit {column}, which is read as "
                f"{signal.sensor.quantity}. Name the column with {motion_options()}."
            )

    def best_of(order: int) -> Choice:
        if order == 2 and min(len(signal.segment.passes(x).time) for x in (False, True)) < 4:
            raise InputError(
                f"{column} oscillates twice in each period, and does not span the two whole "
                f"periods that a fit needs. {options.advice_if_too_short}."
            )
        hypotheses = _hypotheses(signal, [s for s in sensors if s.order == order], options)
        return _best(signal, series, hypotheses)

    hypothesis, state = once = best_of(sensors[0].order)
    # A length shows how often the signal oscillates in each period. So may a lopsided decay.
    order = math.sqrt((options.length or 0) / equivalent_length(signal.segment.period))
    if sensors[0].order == sensors[-1].order or 0.7 < order < 1.3:
        return once
    is_height = column.role is ColumnRole.Y and signal.segment.decay < _CLEAR_DECAY
    doubt = f"once in each period. If it does so twice, give {option_values(y=column.number)}"
    if 1.6 < order < 2.4 or is_height or is_lopsided(signal, state):
        hypothesis, state = twice = best_of(2)
        if abs(evidence := delta_chi2(state, once[1])) > _STRONG_EVIDENCE:
            return twice if evidence > 0 else once
        doubt = f"twice in each period. If it does so once, name it with {option('angle')}"
    elif signal.role is not ColumnRole.ACCELERATION:
        return once
    return hypothesis._replace(caution=f"{column} is taken to oscillate {doubt}."), state


def is_lopsided(signal: Signal, state: FitState) -> bool:
    """Return whether a fitted signal's midline moves as it decays, as an angle's would not.

    A height's midline falls as far as its amplitude does, and a tension's a third as far.
    """
    fall = signal.segment.decay * signal.segment.amplitude[0] * 1.5  # the decay spans two thirds
    is_significant = abs(state.params.drift) > 4 * state.rms * state.error_of(drift=1)
    shift = abs(state.params.drift) * state.series.time[-1]
    return bool(is_significant and 0.2 * fall < shift < 1.5 * fall)


def _hypotheses(signal: Signal, sensors: list[Sensor], options: FitOptions) -> Iterator[Hypothesis]:
    """Yield the scales that a signal may have: those stated, the common ones, and then any."""
    sensor, unit, caution = sensors[0], options.unit or signal.unit, ""
    estimator = SwingEstimator(sensor, signal.segment)
    # A position gives an angle only through the pendulum's length, which has an error.
    radius, error = 1.0, 0.0
    if sensor is POSITION:
        radius = options.length or equivalent_length(signal.segment.periods[-1])
        error = 0.02 if options.length else 0.1
    is_raw = unit and not (unit.size and unit.role is sensor.role)
    is_calibrated = sensor in _COMMON_UNITS and not (is_raw or signal.amplitude)
    if signal.amplitude:
        (scale,) = estimator.scales_for(signal.amplitude[0])
        yield Hypothesis(sensor, scale, signal.amplitude[1], "found from gravity and the motion")
    elif is_calibrated and unit:
        if is_possible := estimator.is_possible(radius / unit.size):
            yield Hypothesis(sensor, radius / unit.size, error, unit.name, is_stated=True)
        if sensor is not POSITION:
            (scale,), doubt = estimator.scales_for(_HARMONIC_AMPLITUDE), _NO_PENDULUM
            doubt += "" if options.unit else f" If it is not in {unit.name}, give {option('unit')}."
            yield Hypothesis(sensor, scale, 0, unit.name, doubt, True, scale * unit.size)
        if options.unit and (is_possible or sensor is not POSITION):
            return
        caution = (
            f"the heading says {unit.name}, but the motion does not suit that, so it is overruled. "
            f"If it is right, give {option_values(unit=unit.name)}."
        ) * (unit is signal.columns[0].unit)
    for name in _COMMON_UNITS[sensor] if is_calibrated else ():
        scale, words = radius / UNITS[name].size, f"{name} (a guess, from the amplitude)"
        is_visible = "deg" not in name or estimator.amplitudes(scale)[0] > _MIN_AMPLITUDE
        if estimator.is_possible(scale) and is_visible and UNITS[name] is not unit:
            yield Hypothesis(sensor, scale, error, words, caution)
    for each in sensors:
        estimator = SwingEstimator(each, signal.segment)
        # Without decay the timing says nothing of the scale, so the waveform has to.
        amplitudes = (1.0, 1.6, 2.2) * (signal.segment.decay <= 0 and each.degree == 1)
        for scale in (estimator.likeliest_scale(), *estimator.scales_for(*amplitudes)):
            yield Hypothesis(each, scale, math.inf, "found from the motion itself", caution)


def _best(signal: Signal, series: TimeSeries, hypotheses: Iterable[Hypothesis]) -> Choice:
    """Fit hypotheses in turn until one leaves no doubt, and return the best."""
    choices = ((each, calibrate(signal, series, each)) for each in hypotheses)
    best, state = next(choices)
    while math.isinf(best.error) or is_doubtful(signal, state, 0.5 if best.is_stated else 0.1):
        if not (choice := next(choices, None)):
            break
        # A free scale can absorb a wobble or a twist, so it must also shrink the residuals.
        evidence, ratio = (_STRONG_EVIDENCE, 0.5) if best.is_stated else (_EVIDENCE, 0.9)
        is_freed = math.isinf(choice[0].error) and not math.isinf(best.error)
        is_close = is_freed and misfit(choice[1]) > ratio * misfit(state)
        if delta_chi2(choice[1], state) > evidence and not is_close:
            best, state = choice
    is_radians = best.scale == 1 and not best.error and not best.is_stated
    is_wide = state.motion.amplitude(series.time[:1])[0] > 1
    if is_radians and is_wide and state.free_scale_error > 1 / 6:
        raise InputError(
            f"{signal.columns[0]} swings by ±{signal.segment.amplitude[0]:.2g}, which suits both "
            f"radians and degrees. Give {option('unit')}."
        )
    return best, state
