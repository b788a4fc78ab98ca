"""Chooses the figure and the main plot for the result of each kind of analysis, or of a fit."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from glpend.analysis import results
from glpend.draw.theme import Palette
from glpend.export.figures import (
    bifurcation,
    fit,
    fit_double,
    fit_periods,
    lyapunov,
    poincare,
    resonance,
)
from glpend.export.figures.layout import ReportFigure
from glpend.export.figures.style import figure_style
from glpend.measure.result import FitResult


def study_figure(result: results.StudyResult, colors: Palette, column: str | None = None) -> Figure:
    """Return a result's whole figure. `column` is the quantity that a bifurcation diagram shows."""
    with figure_style(colors):
        report = ReportFigure(result, colors)
        match result:
            case results.SectionData():
                poincare.draw_section(report, result)
            case results.BifurcationData():
                bifurcation.draw_diagram(report, result, column)
            case results.ResonanceData():
                resonance.draw_resonance(report, result)
            case results.SpectrumData():
                lyapunov.draw_convergence(report, result)
            case FitResult(runs=(_, *_)):
                fit_periods.draw_series(report, result)
            case FitResult(links=2):
                fit_double.draw_double(report, result)
            case FitResult():
                fit.draw_fit(report, result)
    return report.figure


def plot_study(plot: Axes, colors: Palette, result: results.StudyResult) -> None:
    """Draw a result's main plot on some axes."""
    match result:
        case results.SectionData():
            poincare.plot_section(plot, colors, result)
        case results.BifurcationData():
            bifurcation.plot_diagram(plot, colors, result)
        case results.ResonanceData():
            resonance.plot_amplitude(plot, colors, result)
        case results.SpectrumData():
            lyapunov.plot_convergence(plot, colors, result)
        case FitResult(runs=(_, *_)):
            fit_periods.plot_series(plot, colors, result)
        case FitResult(links=2):
            fit_double.plot_double(plot, colors, result)
        case FitResult(unit="s"):
            fit_periods.plot_gate(plot, colors, result)
        case FitResult():
            fit.plot_fit(plot, colors, result)
