"""The figure that shows the Lyapunov exponents converging."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from glpend.analysis.results import SpectrumData
from glpend.draw.theme import Palette
from glpend.export.figures.layout import ReportFigure
from glpend.numerics import with_error

_MAX_NAMED = 6  # exponents in the legend
_TWO_COLUMN_INCHES = 5  # narrower axes get a legend of one column
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def draw_convergence(report: ReportFigure, result: SpectrumData) -> None:
    """Fill a figure with the estimates of the Lyapunov exponents, a heading and a caption."""
    outcome = {True: "chaotic", False: "not chaotic", None: "undecided"}[result.chaotic]
    (plot,) = report.lay_out(
        f"Lyapunov exponents: {outcome}",
        f"The estimate from a run of each length up to {result.duration:.6g} s, without its first "
        f"tenth. Bands are ± one standard error. Kaplan–Yorke dimension {result.dimension:.2f}"
        + ("; the drive's zero exponent is left out." if result.is_driven else "."),
    )
    plot_convergence(plot, report.colors, result)


def plot_convergence(plot: Axes, colors: Palette, result: SpectrumData) -> None:
    """Plot the estimate of each Lyapunov exponent against the length of the run."""
    count = len(result.exponents)
    cycle = (colors.bob, colors.force, colors.weight, colors.loss, colors.tension, colors.rod)
    named = dict(zip([*range(min(count, _MAX_NAMED) - 1), count - 1], cycle, strict=False))
    plot.axhline(0, color=colors.muted, linewidth=0.7, dashes=(5, 4))
    for index, (value, error) in enumerate(zip(result.exponents, result.errors, strict=True)):
        color = named.get(index, colors.faint)
        words = f"λ{str(index + 1).translate(_SUBSCRIPTS)} = {with_error(value, error)} 1/s"
        label = words.replace("-", "−") if index in named else None
        plot.plot(result.times, result.estimates[:, index], color=color, label=label)
        plot.axhspan(value - error, value + error, color=color, alpha=0.22, linewidth=0)
    plot.set(xscale="log", xlabel="length of the run (s)", ylabel="exponent (1/s)")
    plot.set_xlim(result.times[0], result.times[-1])
    plot.xaxis.set_major_formatter(FuncFormatter(lambda time, _: f"{time:,.10g}"))
    plot.xaxis.set_minor_formatter("")

    # The legend gets room above the curves.
    low, high = min(float(result.estimates.min()), 0), max(float(result.estimates.max()), 0)
    columns = 2 if plot.bbox.width > _TWO_COLUMN_INCHES * plot.figure.dpi else 1
    span, rows = (high - low) or 1.0, math.ceil(len(named) / columns)
    plot.set_ylim(low - 0.08 * span, high + (0.1 + 0.075 * rows) * span)
    plot.legend(loc="upper right", ncols=columns)
