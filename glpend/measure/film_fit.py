"""Fits a pendulum to the track of its bob in a film, as to a video tracker's table."""

import math
from dataclasses import replace

import numpy as np

from glpend.errors import InputError
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.circle_fit import fit_circle
from glpend.measure.extract.column_roles import TableColumns
from glpend.measure.extract.signal import Signal
from glpend.measure.film_track import FilmTrack, FittedPath
from glpend.measure.fit.procedure import SignalFit, fit_signal
from glpend.measure.options import FitOptions, start_and_end
from glpend.measure.read.arrays import table_of_arrays
from glpend.measure.read.headings import UNITS
from glpend.measure.report.diagnostics import is_earthly
from glpend.measure.report.swing_result import swing_result
from glpend.measure.result import FitResult
from glpend.option_names import option, option_values

_AMPLITUDE_ERROR = 0.05  # relative; the least that tracking and a camera's tilt leave
_SLOW_MOTION_RATES = (120, 240, 480, 960, 100, 200, 60)  # the commonest first
_LONG_PERIOD = 4.0  # s; few rooms could hold such a pendulum


def fit_track(track: FilmTrack, options: FitOptions) -> FitResult:
    """Fit a pendulum to a film's track, or raise an InputError that does not name the file."""
    name, columns = track.film.path.name, track.columns(options.fps)
    # The track has no frames outside the span, and its times already allow for the frame rate.
    table_options = replace(options, fps=None, time_unit=UNITS["s"])
    try:
        table = TableColumns(table_of_arrays(columns), None, name)
        builder = SignalBuilder(table, table_options, has_other_sheets=False)
        if not (signal := builder.position(*table.table.columns[1:])):
            raise InputError("what moves in the film does not swing freely for two oscillations.")
        fit = fit_signal(_with_camera_error(signal), table_options)
        result = swing_result(fit, name, table_options)
    except InputError as error:
        raise InputError(f"{error}") from None
    return replace(result, _film=(track, None))


def _with_camera_error(signal: Signal) -> Signal:
    if not signal.amplitude:
        return signal
    amplitude, error = signal.amplitude
    return replace(signal, amplitude=(amplitude, max(error, _AMPLITUDE_ERROR)))
