"""Finds the radial or tangential axis of an accelerometer in any orientation, and the amplitude.

At r times the pendulum's equivalent length from the pivot, a sensor reads, in units of g,

    tangential = (1 − r) sin θ,    radial = cos θ + 2 r (cos θ − cos θ₀)

at the amplitude θ₀. A phone's "linear acceleration" leaves out gravity: the sin θ and first cos θ.
So the radial axis oscillates at twice the frequency, and the sizes of the two give θ₀.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glpend.measure.extract.signal import RowIndices, Signal
from glpend.measure.read.headings import UNITS, ColumnRole, Unit
from glpend.measure.robust_stats import principal_axes, winsorised
from glpend.measure.sensors import POSITION, RADIAL
from glpend.numerics import FloatArray

_Amplitude = tuple[float, float] | None  # in rad, with its relative error
_RADII = np.linspace(0.02, 1.5, 149)  # values of r, out to the end of a uniform rod
_MIN_ERROR = 0.04  # relative, in the amplitude


def along_best_axis(
    rows: RowIndices,
    values: FloatArray,
    unit: Unit | None,
    signal_along: Callable[[FloatArray], Signal | None],
) -> Signal | None:
    """Return the largest oscillation in an accelerometer's readings, or None if there is none.

    `values` has shape (axes, rows), and `signal_along` gives the oscillation along a unit vector.
    """
    mean = np.median(values, axis=1)
    axes = [math.copysign(1, axis @ mean) * axis for axis in principal_axes(values)]
    # Gravity points along the string, where a twist changes nothing. A converter's offset does not.
    response = np.atleast_2d(np.cov([winsorised(axis) for axis in values])) @ mean
    if len(values) > 1 and response @ mean > 0.95 * np.linalg.norm(response) * np.linalg.norm(mean):
        axes.insert(0, mean / np.linalg.norm(mean))
    if not (found := {signal: axis for axis in axes if (signal := signal_along(axis))}):
        return None
    sizes = {each: each.segment.amplitude.mean() * np.ptp(each.segment.time) for each in found}
    largest = max(found, key=sizes.__getitem__)
    good = (s for s in found if sizes[s] > sizes[largest] / 2 and len(s.segment.time) > 9)
    signal = next(good, largest)
    axis, size = found[signal], signal.segment.amplitude[0]
    free = values[:, signal.in_segment(rows)]
    mean = free.mean(axis=1)
    g = UNITS["g"].size / unit.size if unit and unit.size else 0.0
    # Raw counts may have any offset, so it takes a second axis to show which way gravity points.
    length = float(np.linalg.norm(mean))
    has_gravity = length > 0.5 * g if g else length > 1.5 * size and len(values) > 1
    alignment = axis @ mean / length if has_gravity else math.nan  # a cosine; 1 along the string
    slower, faster = (_harmonic(signal, free, multiple) for multiple in (0.5, 2))
    signal = replace(signal, role=ColumnRole.ACCELERATION, unit=UNITS["counts"])
    if alignment > 0.9 or (slower > faster and not alignment < 0.3):
        sensor, tangential, radial = RADIAL, slower, 2 * size
    elif alignment < 0.3 or (faster and len(values) > 1):
        sensor, tangential, radial = POSITION, size, 2 * faster
    else:
        return signal
    if alignment > 0.9 or alignment < 0.3:
        amplitude = _with_gravity(tangential, radial, g or length - radial / 6, len(values))
    else:
        amplitude = None if has_gravity else _without_gravity(tangential, radial, g)
    return replace(signal, sensors=(sensor,), amplitude=amplitude)


def _harmonic(signal: Signal, values: FloatArray, multiple: float) -> float:
    """Return the first amplitude at a multiple of a signal's frequency, or 0 if it may be noise."""
    segment, time = signal.segment, signal.time[signal.in_segment(signal.rows)]
    phase = np.pi * np.interp(time, segment.time, segment.number)
    envelope = np.interp(time, segment.time, segment.amplitude / segment.amplitude[0])
    waves = [envelope**n * f(n * phase) for n in (multiple, 1) for f in (np.sin, np.cos)]
    design = np.column_stack([*waves, envelope, np.ones(len(time))])
    readings = np.column_stack([winsorised(axis) for axis in values])
    solved = np.linalg.lstsq(design, readings)[0]
    noise = np.std(readings - design @ solved, axis=0).max() / (np.linalg.norm(waves[0]) or 1)
    size = float(np.linalg.norm(solved[:2]))
    return size if size > max(6 * noise, 0.02 * segment.amplitude[0]) else 0.0


def _with_gravity(tangential: float, radial: float, g: float, axes: int) -> _Amplitude:
    """Estimate the amplitude from readings that include gravity.

    `tangential` is an amplitude, and `radial` is from peak to peak. Both are in the unit of `g`.
    """
    amplitudes = np.arccos(1 - np.clip(radial / g / (1 + 2 * _RADII), 1e-12, 1.9))
    sines = np.sin(np.minimum(amplitudes, math.pi / 2))
    # With fewer than three axes, some of the tangential acceleration may not have been recorded.
    mismatch = np.abs(1 - _RADII) - tangential / g / sines
    chi2 = (mismatch / np.where((mismatch > 0) & (axes < 3), 0.15, 0.05)) ** 2
    if chi2.min() > 9:
        return None
    mean = np.average(amplitudes, weights=(weights := np.exp(-chi2 / 2)))
    spread = math.sqrt(np.average((amplitudes / mean - 1) ** 2, weights=weights))
    return float(mean), math.hypot(spread, _MIN_ERROR)


def _without_gravity(tangential: float, radial: float, g: float) -> _Amplitude:
    """Estimate the amplitude from a linear acceleration. `g` is 0 if the unit is unknown."""
    estimates = [2 * math.atan(radial / (2 * tangential))] if tangential and radial else []
    estimates += [math.acos(1 - min(radial / (2 * g), 1.9))] if radial and g else []
    if not estimates:
        return None
    mean = float(np.mean(estimates))
    return mean, math.hypot(np.std(estimates) / mean, _MIN_ERROR if tangential else 0.15)
