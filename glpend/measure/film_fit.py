"""Fits a pendulum to the track of a bob in a film, as to a video tracker's table."""

import math
from dataclasses import replace

import numpy as np

from glpend.errors import InputError
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.circle_fit import fit_circle
from glpend.measure.extract.column_roles import TableColumns
from glpend.measure.extract.signal import Signal
from glpend.measure.film_track import FilmTrack, FittedPath
from glpend.measure.fit.initial_guess import period_ratio
from glpend.measure.fit.procedure import SignalFit, fit_signal
from glpend.measure.options import FitOptions
from glpend.measure.read.arrays import table_of_arrays
from glpend.measure.read.headings import UNITS
from glpend.measure.report.film_result import film_result, in_film_terms
from glpend.measure.result import FitResult
from glpend.measure.robust_stats import median
from glpend.numerics import FloatArray, PlanePoints

_AMPLITUDE_ERROR = 0.02  # relative; the bias that tracking may leave, however small the noise
_ARC_DEGREE, _ARC_POINTS = 4, 61
_MAX_DRIFT_KNOTS, _MAX_ROWS = 60, 20_000


def fit_track(track: FilmTrack, options: FitOptions) -> FitResult:
    """Fit a pendulum to a film's track, or raise an InputError that does not name the file."""
    time = track.time * track.film.time_scale(options.fps)
    try:
        # What is left of the camera's drift would blur the arc, and a first fit reveals it.
        drift = _fitted_path(_fit(time, track.positions), time, track).drift
        fit = _with_tracking_error(_fit(time, track.positions - drift))
        return film_result(fit, track, _fitted_path(fit, time, track), options)
    except InputError as error:
        raise InputError(in_film_terms(str(error))) from None


def _fit(time: FloatArray, positions: PlanePoints) -> SignalFit:
    """Fit a pendulum to a bob's positions, which are NaN where it was not seen, at times in s."""
    options = FitOptions(x="x", y="y", time_unit=UNITS["s"])
    if np.isfinite(positions).any():
        table = table_of_arrays({"time": time, "x": positions.real, "y": positions.imag})
        builder = SignalBuilder(TableColumns(table, None, ""), options, has_other_sheets=False)
        if signal := builder.position(*table.columns[1:]):
            return _fit_signal(signal, options)
        for error in builder.period_errors:
            raise error
    raise InputError(
        "something swings in the film, but it can't be followed for two free oscillations. "
        "Film ten or more, with a bob that stands out and stays in view."
    )


def _fit_signal(signal: Signal, options: FitOptions) -> SignalFit:
    """Fit a track, and keep to the arc's amplitude unless the motion gives a better one.

    A film's timing often slips by a frame. Where the amplitude hardly decays, that can lead the fit
    far from the arc's amplitude, to one that it then calls a guess.
    """
    fit = fit_signal(signal, options)
    if not signal.amplitude or fit.scale_error < 1.5 * signal.amplitude[1]:
        return fit
    held = fit_signal(replace(signal, amplitude=(signal.amplitude[0], _AMPLITUDE_ERROR)), options)
    return held._replace(period_error=max(held.period_error, fit.period_error), limit=fit.limit)


def _with_tracking_error(fit: SignalFit) -> SignalFit:
    """Widen the period's error by the effect of a small, systematic error in the amplitude."""
    amplitudes = fit.state.motion.amplitude(fit.state.series.time)
    error = 2 * _AMPLITUDE_ERROR * fit.period * float(np.mean(period_ratio(amplitudes) - 1))
    limit = "amplitude" if error > 3 * fit.period_error else fit.limit
    return fit._replace(period_error=math.hypot(fit.period_error, error), limit=limit)


def _fitted_path(fit: SignalFit, time: FloatArray, track: FilmTrack) -> FittedPath:
    """Explain a track as a polynomial in the fitted angle, plus a slow drift of the whole arc.

    The drift is linear between knots that are a period or more apart, so it can't mimic the swing.
    """
    signal, (start, end) = fit.signal, fit.window
    rows = signal.time_axis.rows[signal.rows]
    time = time + np.interp(time, time[rows], signal.time - time[rows])  # with any jumps repaired
    is_fitted = (start <= time) & (time <= end)
    angles = fit.state.motion.angle(np.clip(time - start, 0, end - start))
    angles /= np.abs(angles).max()
    knots = np.linspace(
        start, end, int(np.clip((end - start) / fit.period, 1, _MAX_DRIFT_KNOTS)) + 1
    )
    rows = rows[is_fitted[rows]]
    rows = rows[:: len(rows) // _MAX_ROWS + 1]
    hats = [np.interp(time[rows], knots, values) for values in np.eye(len(knots))]
    design = np.column_stack([np.vander(angles[rows], _ARC_DEGREE + 1)[:, :-1], *hats])
    positions, is_kept = track.positions[rows], np.ones(len(rows), bool)
    for _ in range(3):
        coefficients = np.linalg.lstsq(design[is_kept], positions[is_kept], 1e-4)[0]
        misfits = np.abs(positions - design @ coefficients)
        is_kept = misfits <= 4 * median(misfits)
    # Knots with no positions near them, as while the bob is hidden, are left out.
    is_known = design[is_kept, _ARC_DEGREE:].sum(axis=0) > 0.2 * is_kept.sum() / len(knots)
    lowest = np.interp(time, knots[is_known], coefficients[_ARC_DEGREE:][is_known])
    polynomial = [*coefficients[:_ARC_DEGREE], lowest[track.picture_index]]
    drift = lowest - polynomial[-1]
    circle = None if signal.radius is None else fit_circle((positions - drift[rows])[is_kept])
    return FittedPath(
        np.where(is_fitted, np.polyval(polynomial, angles), np.nan),
        np.polyval(polynomial, np.linspace(angles.min(), angles.max(), _ARC_POINTS)),
        circle.center if circle else None,
        drift,
    )
