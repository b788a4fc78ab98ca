"""Fits the damped pendulum to a measured motion, in three stages.

It fits the cleanest stretch of oscillation, then all the time in which the pendulum swings freely,
and then that again with the fewest kinds of damping that explain the decay.
"""

import math
from typing import NamedTuple

import numpy as np

from glpend import limits
from glpend.errors import InputError
from glpend.measure.extract.signal import Signal
from glpend.measure.fit import time_window
from glpend.measure.fit.calibration import Hypothesis, misfit
from glpend.measure.fit.damping_selection import losses_and_quality, select_losses
from glpend.measure.fit.gauss_newton import FitState, half_step_error, minimize
from glpend.measure.fit.initial_guess import period_ratio
from glpend.measure.fit.lost_frames import time_repairs
from glpend.measure.fit.model import LOSSES
from glpend.measure.fit.sensor_selection import select_sensor
from glpend.measure.fit.uncertainty import amplitude_noise, phase_noise
from glpend.measure.options import FitOptions, start_and_end
from glpend.measure.read.headings import ColumnRole
from glpend.measure.result import Loss
from glpend.option_names import option

_LINEAR_TOLERANCE = 9  # in χ²; from so near the minimum, one linear step is as good as a fit
_JUMP_TILT = 1.5  # a jump in the middle of a line changes its fitted slope by this × jump / span
_MAX_REPAIRS = 3  # rounds of them; many jumps in time spoil the fit that has to find them
_MIN_ERROR, _MIN_ACCELEROMETER_ERROR = 1e-6, 5e-5  # relative; an accelerometer feels the drag too


class SignalFit(NamedTuple):
    """A pendulum's final fit to data, with its period, damping, Q and standard errors."""

    signal: Signal  # with any jumps in its times repaired
    hypothesis: Hypothesis
    state: FitState
    window: tuple[float, float]  # s: the start and the end of what is fitted
    free_window: tuple[float, float]  # s: when the pendulum swings freely
    period: float  # s, at a small amplitude
    period_error: float
    limit: str  # the largest cause of that error: "noise", "wander" or "amplitude"
    scale_error: float  # relative
    oscillations: float
    losses: dict[str, Loss]
    quality: float | None
    quality_error: float | None


def fit_signal(signal: Signal, options: FitOptions) -> SignalFit:
    """Fit the damped pendulum to a signal, or raise InputError if it is not a free swing."""
    (hypothesis, core), jump_error = select_sensor(signal, options), 0.0
    for _ in range(_MAX_REPAIRS):
        trials = [(select_sensor(new, options), new, x) for new, x in time_repairs(signal, core)]
        best = min(trials, key=lambda trial: misfit(trial[0][1]), default=None)
        if not best or misfit(best[0][1]) > 0.8 * misfit(core):
            break
        (hypothesis, core), signal, error = best
        jump_error = math.hypot(jump_error, error)
    window, free = time_window.choose_windows(signal, core, options)
    if not (params := time_window.shift_start(core, window[0] - signal.segment.time[0])):
        raise InputError(
            "the data oscillates, but not as a free pendulum does. Choose a free part with "
            f"{start_and_end()}, or another column."
            if options.start is None
            else f"the swing is not yet free at {option('start')}. Give a later time, or none."
        )
    series = time_window.series_between(signal, *window, core.series.sensor, core.series.step)
    full = minimize(series, params, core.prior, tolerance=_LINEAR_TOLERANCE)

    kept, supported = select_losses(full, amplitude_noise(full, order=2))
    params = full.params.moved(full.step(kept)[0])
    swing = params.swing._replace(**{name: 0.0 for name in LOSSES if name not in kept})
    state = minimize(series, params._replace(swing=swing), core.prior, kept)

    # The errors allow for every kind of loss, since the choice among them is uncertain too.
    noise, gravity = phase_noise(state, bool(core.prior.error)), state.params.swing.gravity
    gravity_error, scale_error = noise * state.error_of(gravity=1), noise * state.error_of(scale=1)
    period = math.tau / math.sqrt(gravity)
    floor = _MIN_ACCELEROMETER_ERROR if signal.role is ColumnRole.ACCELERATION else _MIN_ERROR
    integration_error = max(half_step_error(state), floor)
    clock_error = _JUMP_TILT * math.hypot(jump_error, signal.time_axis.gap_error / len(series.time))
    error = period * math.hypot(gravity_error / gravity / 2, integration_error, clock_error)
    fixed_scale = state._replace(prior=state.prior._replace(error=0.0))
    limit = "wander" if noise > 3 * state.rms else "noise"
    limit = "amplitude" if gravity_error > 3 * noise * fixed_scale.error_of(gravity=1) else limit
    time = np.linspace(0, min(series.time[-1], state.motion.end), 200)
    count = float(time[-1] * np.mean(1 / period_ratio(state.motion.amplitude(time))) / period)
    if count < limits.FIT_PERIODS[0] - 0.1:
        raise InputError(
            f"the data has {count:.1f} free oscillations, and a fit needs two. "
            f"{options.advice_if_too_short}."
        )
    losses = losses_and_quality(state, amplitude_noise(full), supported, hypothesis.magnification)
    return SignalFit(
        signal, hypothesis, state, window, free, period, error, limit, scale_error, count, *losses
    )
