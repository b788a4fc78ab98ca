"""The figure of a resonance curve, which shows the amplitude and the phase lag."""

import math

import numpy as np
from matplotlib.axes import Axes

from glpend.analysis.results import MIN_AMPLITUDE, ResonanceData
from glpend.draw.theme import Palette
from glpend.ensemble.angles import split_turns
from glpend.export.figures.layout import ReportFigure, mark_in_pi, setting_label
from glpend.numerics import FloatArray


def draw_resonance(report: ReportFigure, result: ResonanceData) -> None:
    """Plot a resonance curve: steady-state amplitude, and below it phase lag, against a setting."""
    which = f" of link {result.link}" * (len(result.scene.links) > 1)
    upper, lower = report.lay_out(
        "Resonance curve" + ", with hysteresis" * bool(result.hysteresis),
        f"The steady state{which} at {len(result.values) // 2:,} values, swept up and then down. "
        "The amplitude is half the peak-to-peak angle; the lag is that of the Fourier component "
        "at the drive's frequency.",
        result.path,
        heights=(5, 3),
    )
    plot_amplitude(upper, report.colors, result)
    upper.set_xlabel("")

    moves, theory_moves = result.amplitude > MIN_AMPLITUDE, result.linear.amplitude > MIN_AMPLITUDE
    lags, theory = result.lag, result.linear.lag
    if result.link > 1:  # each mode adds half a turn, so the lag would wrap
        theory = np.unwrap(theory)
        _, turns = split_turns(np.interp(result.values, result.linear.values, theory) - lags)
        lags = lags + math.tau * turns
    _draw_sweep(
        lower,
        report.colors,
        result,
        np.where(moves, lags, np.nan),
        np.where(theory_moves, theory, np.nan),
    )
    quarters = np.concatenate([[0, math.pi], lags[result.steady], theory]) / (math.pi / 2)
    low, high = math.floor(quarters.min() + 0.2), math.ceil(quarters.max() - 0.2)
    mark_in_pi(lower.yaxis, range(low, high + 1, 1 + (high - low) // 6))
    lower.set(ylabel="lag (rad)", ylim=((low - 0.25) * math.pi / 2, (high + 0.25) * math.pi / 2))
    report.figure.align_ylabels()


def plot_amplitude(
    plot: Axes, colors: Palette, result: ResonanceData, previous: ResonanceData | None = None
) -> None:
    """Plot the steady-state amplitude against the swept setting, over any previous curve of it."""
    size = _marker_size(result)
    plot.set_xlabel(setting_label(result.path, result.scene))
    _draw_sweep(plot, colors, result, result.amplitude, result.linear.amplitude)
    if not result.steady.all():
        unsteady = result.values[~result.steady], result.amplitude[~result.steady]
        plot.plot(*unsteady, "x", color=colors.muted, ms=size, mew=0.8, label="not steady")
    moves = result.amplitude > MIN_AMPLITUDE
    peak = float(result.amplitude.max()) if moves.any() else 1.0
    top = 1.08 * max(peak, min(float(result.linear.amplitude.max()), 1.6 * peak))
    if previous and (previous.path, previous.link) == (result.path, result.link):
        x, ends = previous.values, (result.values.min(), result.values.max())
        is_shown = previous.steady & (x >= ends[0]) & (x <= ends[1])
        y = np.where(is_shown, previous.amplitude, np.nan)
        plot.plot(x, y, color=colors.muted, lw=1.2, label="previous curve", zorder=1)
        top = max(top, 1.08 * previous.amplitude[is_shown].max(initial=0))
    which = f" of link {result.link}" * (len(result.scene.links) > 1)
    plot.set(ylabel=f"amplitude{which} (rad)", ylim=(0, top))
    plot.legend(loc="best", markerscale=5.5 / size)


def _draw_sweep(
    plot: Axes, colors: Palette, result: ResonanceData, heights: FloatArray, theory: FloatArray
) -> None:
    """Plot a resonance curve's amplitude or lag, for the upward sweep and the downward one.

    The linear theory's curve is dashed, and any ranges of hysteresis are shaded.
    """
    for index, ends in enumerate(result.hysteresis):
        label = None if index else "hysteresis"
        plot.axvspan(*ends, color=colors.faint, alpha=0.22, linewidth=0, label=label)
    curve = result.linear.values, theory
    plot.plot(*curve, "--", color=colors.text, lw=1, label="linear theory", zorder=3)
    heights = np.where(result.steady, heights, np.nan)
    # The downward sweep has the smaller markers, so that both show where they agree.
    styles = {"up": (">", colors.bob, 1.25), "down": ("<", colors.force, 0.8)}
    for direction, (marker, color, scale) in styles.items():
        x, y = (values[result.direction == direction] for values in (result.values, heights))
        plot.plot(x, y, color=color, linewidth=0.8, alpha=0.55)
        plot.plot(
            x,
            y,
            marker,
            color=color,
            ms=_marker_size(result) * scale,
            mew=0,
            label=f"swept {direction}",
        )


def _marker_size(result: ResonanceData) -> float:
    return float(np.clip(64 / math.sqrt(len(result.values)), 1.5, 5.5))
