"""Builds the result of a fit to the times at which a bob passed a gate."""

import math

import numpy as np

from glpend import limits
from glpend.errors import InputError
from glpend.measure.extract.passes import Passes
from glpend.measure.extract.segments import check_oscillation_limit
from glpend.measure.fit.initial_guess import equivalent_length
from glpend.measure.fit.model import SwingParameters
from glpend.measure.fit.pass_times import fit_passes
from glpend.measure.options import FitOptions
from glpend.measure.report.summary import make_result, single_summary
from glpend.measure.report.to_scene import fitted_scene
from glpend.measure.result import FitResult, Rows
from glpend.option_names import option_values


def timed_result(passes: Passes, name: str, options: FitOptions) -> FitResult:
    """Fit a pendulum to the times at which it passed a gate."""
    passes = _with_true_count(passes, options)
    number, time = passes.number, passes.time
    check_oscillation_limit(swings := float(number[-1] / 2))
    if swings < limits.FIT_PERIODS[0] or len(time) < 4:
        raise InputError(
            f"the gate has timed {swings:g} periods, and a fit needs two, with at least four "
            f"passes. {options.advice_if_too_short}."
        )
    fit = fit_passes(passes)
    # A period runs between two passes in the same direction.
    measured = 2 * (time[2:] - time[:-2]) / (number[2:] - number[:-2])
    frequency, has_loss = math.tau / fit.period, fit.drag_error < fit.drag / 3
    swing = SwingParameters(fit.amplitude, 0, frequency**2, fit.drag, 0, 0)
    result = make_result(
        fitted_scene(swing, time[-1] - time[0], options.length, name),
        [(fit.period, fit.error)],
        Rows(time[1:-1], measured, fit.periods[1:-1], np.isfinite(measured)),
        cautions=passes.cautions,
        amplitude=fit.amplitude,
        swings=swings,
        quality=frequency / fit.drag if has_loss else None,
        quality_error=frequency * fit.drag_error / fit.drag**2 if has_loss else None,
        unit="s",
        read_as=passes.read_as,
        _limit="amplitude",
    )
    return single_summary(result, options)


def _with_true_count(passes: Passes, options: FitOptions) -> Passes:
    """Settle how many periods lie between a gate's rows: by the user's word, or by the length."""
    usual, cautions = 1.0 if passes.is_period else 0.5, passes.cautions
    period = 2 * np.ptp(passes.time) / (passes.number[-1] or 1) or 1
    ratio = math.sqrt((options.length or 0) / equivalent_length(period))
    count = options.periods or usual / next((n for n in (0.5, 2) if abs(ratio / n - 1) < 0.2), 1)
    words = {0.5: "half a period", 1.0: "one period"}.get(count, f"{count:g} periods")
    if not options.periods and (count != usual or not (ratio or passes.is_period)):
        reason, other = ("the length shows", usual) if ratio else ("is usual", 1)
        cautions += (
            f"each interval that the gate timed is taken to be {words}, as {reason}. If it is not, "
            f"give {option_values(periods=other)}.",
        )
    read_as = passes.read_as | {"interval": words}
    return passes._replace(number=passes.number * count / usual, read_as=read_as, cautions=cautions)
