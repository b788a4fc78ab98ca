"""Builds the result of a fit to a sensor's readings of a single pendulum."""

import math

import numpy as np

from glpend.measure.fit.initial_guess import SwingEstimator, period_ratio
from glpend.measure.fit.procedure import SignalFit
from glpend.measure.options import FitOptions
from glpend.measure.report.diagnostics import check_frame_rate, diagnose
from glpend.measure.report.summary import make_result, single_summary
from glpend.measure.report.to_scene import fitted_scene, measured_motion
from glpend.measure.result import FitResult, Rows
from glpend.measure.robust_stats import weighted_line_fit
from glpend.measure.sensors import GYROSCOPE, POSITION
from glpend.numerics import FloatArray

_GROUP_COUNTS = (30, 12, 6)  # of oscillations timed together; fewer, longer groups scatter less


def swing_result(fit: SignalFit, name: str, options: FitOptions) -> FitResult:
    """Return the result of a single pendulum's fit, or raise InputError if it does not fit."""
    state, series, start = fit.state, fit.state.series, fit.window[0]
    sensor, factor = series.sensor, fit.hypothesis.magnification
    frame_rate_error, cautions = check_frame_rate(fit, options)

    def reported(time: FloatArray) -> FloatArray:
        """Return the fitted angle, or the reading itself if that does not tell the angle."""
        if sensor.order == 2:
            return state.response(time) + state.params.offset + state.params.drift * time
        return np.asarray(factor * state.motion.angle(time, int(sensor is GYROSCOPE)))

    fitted, scale = reported(series.time), state.params.scale / factor if sensor.order == 1 else 1
    measured = fitted + state.residuals / scale
    if sensor is POSITION:
        measured = np.arcsin(np.clip(np.sin(fitted) + state.residuals / scale, -1, 1))
    residuals, has_ghost = (measured - fitted)[state.is_kept], sensor.order == 1 and factor == 1
    fine_time = np.append(np.arange(0, series.time[-1], series.step), series.time[-1])
    amplitudes = np.linspace(0, state.motion.amplitude(series.time[:1])[0], 100)
    curves = _measured_periods(fit), np.array([amplitudes, fit.period * period_ratio(amplitudes)])
    result = make_result(
        fitted_scene(state.params.swing, series.time[-1], options.length, name),
        [(fit.period, math.hypot(fit.period_error, frame_rate_error))],
        Rows(series.time + start, measured, fitted, state.is_kept),
        step=series.step,
        cautions=(*diagnose(fit), *cautions),
        amplitude=float(factor * amplitudes[-1]),
        swings=fit.oscillations,
        quality=fit.quality,
        quality_error=fit.quality_error,
        losses=fit.losses,
        unit="" if sensor.order == 2 else "rad/s" if sensor is GYROSCOPE else "rad",
        read_as=fit.signal.read_as | _describe_unit_and_window(fit),
        _limit="clock" if frame_rate_error else fit.limit,
        _curve=np.column_stack([fine_time + start, reported(fine_time)]),
        _periods=tuple(curve * [[factor], [1]] for curve in curves),
        _measured_motion=measured_motion(state, fit.period, residuals) if has_ghost else None,
    )
    return single_summary(result, options, has_gravity=factor == 1)


def _describe_unit_and_window(fit: SignalFit) -> dict[str, str]:
    """Return texts that tell the user the sensor, its unit and the span of time fitted."""
    signal, state, (start, end) = fit.signal, fit.state, fit.window
    rows, outliers = len(state.is_kept), int((~state.is_kept).sum())
    within = int(((start <= signal.time) & (signal.time <= end)).sum())
    words = f"{start:z.2f} to {end:z.2f} s"
    if within < len(signal.time):
        words += f", of {signal.time[0]:z.2f} to {signal.time[-1]:z.2f} s"
    words += f"; {rows:,} rows" + f", taken evenly from {within:,}" * (rows < within)
    words += f", less {outliers:,} outlier{'s' * (outliers > 1)}" * (outliers > 0)
    if signal.radius is not None:
        return {"span": words}
    zero = round(state.params.offset, 2 - math.floor(math.log10(signal.segment.amplitude[0])))
    unit = fit.hypothesis.words + f"; rest is at {zero:z.6g}" * (state.series.sensor.order == 1)
    return {"sensor": state.series.sensor.quantity, "unit": unit, "span": words}


def _measured_periods(fit: SignalFit) -> FloatArray:
    """Time groups of swings as a stopwatch would, and return their amplitudes and periods."""
    segment = (estimator := SwingEstimator(fit.state.series.sensor, fit.signal.segment)).segment
    is_fitted = (fit.window[0] <= segment.time) & (segment.time <= fit.window[1])
    time, number = segment.time[is_fitted], segment.number[is_fitted].astype(float)
    amplitudes = estimator.amplitudes(fit.state.params.scale)[is_fitted]
    for count in _GROUP_COUNTS:
        size = 2 * max(len(time) // (2 * count), 1)  # even, so that an offset cancels
        groups = [slice(first, first + size + 1) for first in range(0, len(time) - size, size)]
        means = np.array([np.sqrt(np.mean(amplitudes[group] ** 2)) for group in groups])
        periods = np.array([2 * weighted_line_fit(number[rows], time[rows])[1] for rows in groups])
        excess = fit.period * (period_ratio(means) - 1)
        if not groups or np.std(periods - excess) < 0.1 * excess.max():
            break
    return np.array([means, periods])
