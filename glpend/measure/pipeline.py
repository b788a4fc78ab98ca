"""Runs a whole fit on a lab file's tables, as whichever kind of measurement they hold."""

from dataclasses import replace

from glpend.errors import InputError
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.column_roles import TableColumns
from glpend.measure.extract.passes import find_passes
from glpend.measure.extract.timings import find_timings
from glpend.measure.extract.two_links import find_two_links
from glpend.measure.fit.double_pendulum import fit_double
from glpend.measure.fit.procedure import fit_signal
from glpend.measure.options import FitOptions
from glpend.measure.read.table import Table
from glpend.measure.report.double_result import double_result
from glpend.measure.report.swing_result import swing_result
from glpend.measure.report.timed_result import timed_result
from glpend.measure.result import FitResult
from glpend.measure.select_signal import gather, select_signal
from glpend.measure.series import series_of_timings
from glpend.option_names import option

_NO_DOUBLE = "no double pendulum with two moving modes fits the data"


def fit_tables(tables: list[Table], name: str, options: FitOptions) -> FitResult:
    """Fit a pendulum to the tables of the lab file `name`. Error messages do not name the file."""
    if timings := find_timings(tables, options, is_headed=True):
        return series_of_timings(timings, name, options)
    sheets = gather(lambda table: [TableColumns(table, options.time, name)], tables)
    builders = [SignalBuilder(columns, options, len(sheets) > 1) for columns in sheets]
    may_be_double = options.links != 1 and not options.named_motions
    pairs = gather(find_two_links, builders) if may_be_double else []
    for data in pairs:
        if (double := fit_double(data)) and (result := double_result(data, double, name, options)):
            return result
    if options.links == 2:
        raise InputError(
            f"{_NO_DOUBLE}. It needs two angles, or x and y of the elbow and the tip, in 60 rows "
            f"or more. Check {option('unit')}, or leave out {option('links')}."
        )
    try:
        signal = select_signal(builders, options)
        # A train of pulses can pass for an oscillation, at a multiple of the true frequency.
        if not (signal.amplitude or options.named_motions) and (
            passes := gather(lambda builder: find_passes(builder, signal.columns[0]), builders)
        ):
            return timed_result(passes[0], name, options)
        result = swing_result(fit_signal(signal, options), name, options)
    except InputError:
        if passes := gather(find_passes, builders):
            return timed_result(passes[0], name, options)
        if timings := find_timings(tables, options, is_headed=False):
            return series_of_timings(timings, name, options)
        raise
    caution = f"the points form two links, but {_NO_DOUBLE}, so one is fitted as a single pendulum."
    cautions = [caution] * any(data.length_ratio for data in pairs)
    return replace(result, cautions=(*result.cautions, *cautions))
