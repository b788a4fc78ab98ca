"""Runs a whole fit on a lab file's tables: finds the swing, fits it, and builds the result."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from glpend.files import expanded
from glpend.measure.extract.signal import Observable, Signal
from glpend.measure.fit.initial_guess import SwingEstimator, period_ratio
from glpend.measure.fit.procedure import SignalFit, fit_signal
from glpend.measure.options import FitOptions
from glpend.measure.read.table import Table
from glpend.measure.report.diagnostics import diagnose, gravity_cautions
from glpend.measure.report.summary import summary_lines
from glpend.measure.report.to_scene import fitted_scene, measured_motion
from glpend.measure.result import FitResult, PeriodCurve
from glpend.measure.robust_stats import weighted_line_fit
from glpend.measure.select_signal import select_signal

_GROUP_COUNTS = (30, 12, 6)  # of oscillations timed together; fewer, longer groups scatter less


def fit_tables(tables: list[Table], path: Path | None, options: FitOptions) -> FitResult:
    """Fit the damped pendulum to the tables of numbers that were read from the lab file `path`.

    `path` is None for data from a program. Error messages do not name the file, so the caller
    should add its name.
    """
    name = path.name if path else "the data"
    signal = select_signal(tables, name, options)
    fit = fit_signal(signal, options)
    state, series, start = fit.state, fit.state.series, fit.window[0]
    cautions = list(diagnose(signal, fit))
    relative_error = 2 * fit.period_error / fit.period  # of the length, and of g
    gravity = gravity_error = None
    if options.length:
        gravity = state.params.swing.gravity * options.length
        gravity_error = gravity * math.hypot(relative_error, options.length_error / options.length)
        cautions += gravity_cautions(gravity, options.length, fit.length)

    # The data is reported in radians, about the sensor's fitted zero.
    fitted = state.motion.observe(series.kind, series.time)
    measured = fitted + state.residuals / state.params.scale
    if series.kind is Observable.POSITION:
        measured, fitted = np.arcsin(np.clip(measured, -1, 1)), np.arcsin(fitted)
    residuals, is_rate = (measured - fitted)[state.is_kept], series.kind is Observable.RATE
    fine_time = np.append(np.arange(0, series.time[-1], series.step), series.time[-1])
    amplitude = float(state.motion.amplitude(series.time[:1])[0])
    amplitudes = np.linspace(0, amplitude, 100)
    result = FitResult(
        scene=fitted_scene(state, options.length or fit.length, name),
        step=series.step,
        summary=(),
        cautions=tuple(cautions),
        period=fit.period,
        period_error=fit.period_error,
        length=fit.length,
        length_error=fit.length * relative_error,
        gravity=gravity,
        gravity_error=gravity_error,
        amplitude=amplitude,
        swings=fit.oscillations,
        start=float(series.time[0] + start),
        end=float(series.time[-1] + start),
        quality=fit.quality,
        quality_error=fit.quality_error,
        losses=fit.losses,
        rms=float(np.sqrt(np.mean(residuals**2))),
        unit="rad/s" if is_rate else "rad",
        read_as=signal.read_as | _describe_unit_and_window(signal, fit),
        time=series.time + start,
        measured=measured,
        fitted=fitted,
        kept=state.is_kept,
        _curve=np.column_stack([fine_time + start, state.motion.angle(fine_time, int(is_rate))]),
        _measured_periods=_measured_periods(signal, fit),
        _model_periods=PeriodCurve(amplitudes, fit.period * period_ratio(amplitudes)),
        _measured_motion=measured_motion(state, fit.period, residuals),
        _source=expanded(path).absolute() if path else None,
        _given_length=(options.length, options.length_error) if options.length else None,
    )
    return replace(result, summary=tuple(summary_lines(result)))


def _describe_unit_and_window(signal: Signal, fit: SignalFit) -> dict[str, str]:
    """Return texts that tell the user the unit of the fitted data and the span of time fitted.

    Their keys are "unit" and "span". The first may be absent if the angles were computed from the
    bob's x and y, since those angles are always in rad.
    """
    state, (start, end) = fit.state, fit.window
    rows, outliers = len(state.is_kept), int((~state.is_kept).sum())
    within = int(((start <= signal.time) & (signal.time <= end)).sum())
    words = f"{start:z.2f} to {end:z.2f} s"
    if within < len(signal.time):
        words += f", of {signal.time[0]:z.2f} to {signal.time[-1]:z.2f} s"
    words += f"; {rows:,} rows" + f", taken evenly from {within:,}" * (rows < within)
    words += f", less {outliers:,} outlier{'s' * (outliers > 1)}" * (outliers > 0)
    if not fit.unit_words:
        return {"span": words}
    zero = round(state.params.offset, 2 - math.floor(math.log10(signal.segment.amplitude[0])))
    return {"unit": f"{fit.unit_words}; rest is at {zero:z.6g}", "span": words}


def _measured_periods(signal: Signal, fit: SignalFit) -> PeriodCurve:
    """Return a pendulum's period against its amplitude, timed from the data as by a stopwatch.

    Each point comes from the times at which a group of consecutive swings cross their midline.
    """
    segment, kind, params = signal.segment, fit.state.series.kind, fit.state.params
    is_fitted = (fit.window[0] <= segment.time) & (segment.time <= fit.window[1])
    time, number = segment.time[is_fitted], segment.number[is_fitted].astype(float)
    amplitudes = SwingEstimator(kind, segment).amplitudes(params.scale)[is_fitted]
    for count in _GROUP_COUNTS:
        size = 2 * max(len(time) // (2 * count), 1)  # even, so that an offset cancels
        groups = [slice(first, first + size + 1) for first in range(0, len(time) - size, size)]
        means = np.array([np.sqrt(np.mean(amplitudes[group] ** 2)) for group in groups])
        periods = np.array([2 * weighted_line_fit(number[rows], time[rows])[1] for rows in groups])
        excess = fit.period * (period_ratio(means) - 1)
        if not groups or np.std(periods - excess) < 0.1 * excess.max():
            break
    return PeriodCurve(means, periods)
