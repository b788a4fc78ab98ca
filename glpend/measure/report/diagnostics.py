"""Checks a pendulum's fit for signs that it should not be trusted, and writes the user's warnings.

The first sentence of each warning is also printed on the fit's figure.
"""

import math
from collections.abc import Iterator

import numpy as np

from glpend.errors import InputError
from glpend.measure.fit.initial_guess import equivalent_length
from glpend.measure.fit.procedure import SignalFit
from glpend.measure.fit.sensor_selection import is_lopsided
from glpend.measure.options import FitOptions, start_and_end
from glpend.measure.read.headings import ColumnRole
from glpend.measure.robust_stats import mad_sigma, median
from glpend.option_names import by_interface, option, option_values
from glpend.scene.schema import Settings

_POOR, _HOPELESS = 0.05, 0.6  # the rms of the residuals, relative to that of the signal
_NOISE_MARGIN = 1.5  # a fit is rejected only at this many times the limit if it misses by noise
_MAX_OUTLIER_FRACTION = 0.1
_RIVAL_SCORE, _RIVAL_AMPLITUDE = 0.3, 0.1  # relative to the best segment, for another to be named
_RADIUS_TOLERANCE = 0.07  # relative, between the arc's radius and the equivalent length
_MAX_TILT = 0.25  # the relative error in the amplitude that a tilted camera can explain
_FRAME_RATES = (15, 24, 25, 30, 50, 60, 120, 240)
_MAX_PERIOD_ERROR, _MAX_SCALE_ERROR = 0.005, 0.25  # relative
_EARTH_GRAVITY = (9.78, 9.833)  # m/s², at the equator and at the poles
_GRAVITY_TOLERANCE = 0.02  # relative


def diagnose(fit: SignalFit) -> Iterator[str]:
    """Yield the warnings about a fit, or raise InputError if the model does not fit at all."""
    (start, end), (free_start, free_end) = fit.window, fit.free_window
    signal = fit.signal
    yield from signal.cautions
    yield from _motion_cautions(fit)
    if fit.hypothesis.caution:
        yield fit.hypothesis.caution
    yield from _residual_cautions(fit)
    if start < free_start - fit.period / 2 or end > free_end + fit.period / 2:
        yield (
            f"the pendulum swings freely only from {free_start:.2f} to {free_end:.2f} s, and the "
            f"fit takes in more. Narrow {start_and_end()}, or leave them out."
        )
    best, *others = signal.segments
    for other in others:
        first, last = other.time[[0, -1]].tolist()
        is_large = other.amplitude[0] > _RIVAL_AMPLITUDE * best.amplitude[0]
        if is_large and other.score >= _RIVAL_SCORE * best.score and (first > end or last < start):
            yield (
                f"the pendulum also swings from {first:.1f} to {last:.1f} s, which is left out. "
                f"To fit that, give {option_values(start=round(first, 1), end=round(last, 1))}."
            )
            break
    if fit.scale_error > _MAX_SCALE_ERROR:
        yield (
            "the amplitude is a guess, as the file has no scale and the oscillation is too small "
            "to show it. The period's error allows for that."
        )
    if (error := fit.period_error / fit.period) > _MAX_PERIOD_ERROR:
        yield f"the period is known only to {error:.1%}. Record a longer or a wider swing."


def is_earthly(gravity: float, error: float = 0.0) -> bool:
    """Return whether a measured g in m/s² is near enough to that on Earth."""
    (low, high), margin = _EARTH_GRAVITY, max(_GRAVITY_TOLERANCE, error / gravity)
    return low * (1 - margin) <= gravity <= high * (1 + margin)


def gravity_cautions(gravity: float, length: float) -> Iterator[str]:
    """Yield a warning with the likely cause if the g from a length in m is not the Earth's."""
    if is_earthly(gravity):
        return
    ratio = gravity / Settings().gravity
    if 80 < ratio < 160 or 800 < ratio < 1600:
        advice = f"{option('length')} is in metres, unless it has a unit, as in {length:g}cm"
    elif abs(ratio - 1.5) < 0.06:
        advice = "If the pendulum is a uniform rod, give two thirds of its length"
    elif abs(ratio - 4) < 0.4:
        advice = "The column may be a height or an acceleration, which has twice the frequency"
    else:
        advice = "Measure from the pivot to the bob's centre, and check the file's clock"
    yield (
        f"a g of {gravity:.3g} m/s² is implausible: on Earth, this period needs a length of "
        f"{length / ratio:.3g} m, not {length:g} m. {advice}."
    )


def check_frame_rate(fit: SignalFit, options: FitOptions) -> tuple[float, list[str]]:
    """Compare the radius of a tracked bob's arc with the length that its period implies.

    Return an error in s to add to the period's, and a warning, if the frame rate may be wrong.
    """
    length, scale = equivalent_length(fit.period), fit.state.params.scale
    radius = (fit.signal.radius or 0) * scale  # a tilted camera changes the two inversely
    is_confirmed = options.length and is_earthly(options.length * (math.tau / fit.period) ** 2)
    tolerance = _RADIUS_TOLERANCE + abs(math.log(scale)) + 3 * fit.scale_error
    if not radius or is_confirmed or abs(math.log(radius / length)) < tolerance:
        return 0.0, []
    stretch, steps = math.sqrt(radius / length), np.diff(fit.signal.time)
    used = 1 / float(steps[steps <= 1.6 * median(steps)].mean())  # rounding biases the median
    # A tracker may keep only every nth frame, which is likelier than a camera at 15 a second.
    nth = next((n for x in _FRAME_RATES[1:] if abs(x / used - (n := round(x / used))) < n / 50), 1)
    rate = next((x / nth for x in _FRAME_RATES if abs(x / nth * stretch / used - 1) < 0.015), 0)
    caution = (
        f"the arc's radius is {radius:.3g} m, but the period is that of {length:.3g} m. If the "
        "frame rate is wrong, as in slow motion, give the true one with "
        f"{option_values(fps=round(rate, 5)) if rate else option('fps')}. If only the scale is "
        "wrong, or the pendulum is a rigid bar, no harm is done."
    )
    # If a common frame rate would explain it, the period's error reaches that far.
    return fit.period * abs(stretch - 1) / 1.9 * bool(rate and not options.fps), [caution]


def _motion_cautions(fit: SignalFit) -> Iterator[str]:
    """Yield a warning if the data may be a height, a distorted arc or a driven pendulum."""
    signal = fit.signal
    is_known = signal.amplitude or signal.columns[0].role is ColumnRole.ANGLE
    if not is_known and signal.sensors[-1].order == 1 and is_lopsided(signal, fit.state):
        yield (
            "the oscillation is asymmetric: it decays more on one side. If this is a height, a "
            "tension or an acceleration, the pendulum's period is twice as long."
        )
    if signal.radius is not None and abs(math.log(fit.state.params.scale)) > _MAX_TILT:
        yield (
            "the arc's radius does not suit the motion, so the amplitude is found from the motion. "
            "x and y may be on different scales, or the camera may look from far to one side."
        )
    if signal.segment.decay < 0 and fit.quality is None:
        yield (
            "the amplitude grows, and that of a free pendulum does not. If the pendulum is driven, "
            "this is the drive's period: record it again with the drive off."
        )


def _residual_cautions(fit: SignalFit) -> Iterator[str]:
    """Warn of systematic residuals or many outliers, and raise InputError if they are hopeless."""
    state, series, is_kept = fit.state, fit.state.series, fit.state.is_kept
    model = state.response(series.time[is_kept])
    misfit = state.rms / (float(np.std(model + state.residuals[is_kept])) or 1)
    # Rounding, as to whole degrees, is noise even though it is smooth from row to row.
    rounding = np.diff(np.unique(series.values)).min() / math.sqrt(12)
    noise = max(mad_sigma(np.diff(state.residuals)) / math.sqrt(2), rounding)
    is_systematic = state.rms > 2 * noise
    # A drifting sensor can pass for a few rough oscillations, though never for many.
    if misfit > min(_POOR * fit.oscillations, _HOPELESS) * (1 if is_systematic else _NOISE_MARGIN):
        raise InputError(
            f"the data oscillates, but not as a free pendulum does: the residuals are {misfit:.0%} "
            f"of the signal. Choose a free part with {start_and_end()}, or another column."
        )
    if misfit > _POOR and is_systematic:
        figure = by_interface('`fit.save("fit.png")`', "glpend fit -o fit.png")
        yield (
            f"the fit is poor: the residuals are {misfit:.0%} of the signal, which is more than "
            f"noise. Look at them ({figure}) for a push, a twist, a moving camera, dropped "
            f"frames or a sensor at its limit, and leave that part out with {start_and_end()}."
        )
    if (outliers := 1 - is_kept.mean()) > _MAX_OUTLIER_FRACTION:
        yield f"{outliers:.0%} of the rows are left out as outliers. Check the tracking."
