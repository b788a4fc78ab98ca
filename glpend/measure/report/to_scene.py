"""Turns a fit into a scene that simulates it, and a measured angle to draw for comparison."""

import math

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.ndimage import gaussian_filter1d

from glpend import limits
from glpend.errors import InputError, SceneError
from glpend.measure.fit.gauss_newton import FitState
from glpend.measure.fit.model import SwingParameters
from glpend.measure.sensors import GYROSCOPE
from glpend.numerics import FloatArray
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.scene.scene import Scene
from glpend.scene.schema import Link, Settings

_SAMPLES_PER_PERIOD, _MAX_SAMPLES = 200, 500_000  # of the ghost's angle


def fitted_scene(swing: SwingParameters, duration: float, length: float | None, name: str) -> Scene:
    """Return a scene of a fitted pendulum, with a bob of 1 kg since no fit can tell the mass."""
    length = length or Settings().gravity / swing.gravity
    values = {
        "duration": duration,
        "gravity": swing.gravity * length,
        "drag": swing.linear,
        "quadratic_drag": swing.quadratic / length,
        "pivot.friction": swing.dry * length**2,
    }
    link = {"length": length, "angle": swing.angle, "velocity": swing.velocity}
    return scene_with(values, name, [link])


def scene_with(values: dict[str, float], title: str, links: list[dict[str, float]]) -> Scene:
    """Return a scene with these settings, rounded so that its file is easy to read."""
    for number, link in enumerate(links, 1):
        values = values | {f"links.{number}.{key}": value for key, value in link.items()}
    rounded = {path: float(f"{value:.9g}") for path, value in values.items()}
    title = "".join(letter if letter.isprintable() else "?" for letter in title)
    try:
        scene = Scene(links=(Link(),) * len(links))
        return scene.with_values(rounded | {"title": title[: limits.TITLE_CHARACTERS]})
    except SceneError as error:
        raise InputError(f"no scene can hold this pendulum, as {error}") from None


def measured_motion(state: FitState, period: float, residuals: FloatArray) -> MeasuredMotion:
    """Resample the measured angle at even times, in rad, for drawing beside the simulation.

    The fit's residuals are interpolated and added to the fitted angle. So the curve follows the
    measurements, and the model only shapes it between them. It is NaN in long gaps in the data.
    `residuals` is in rad or rad/s, and omits the outliers.
    """
    time = state.series.time[state.is_kept]
    step = max(period / _SAMPLES_PER_PERIOD, time[-1] / _MAX_SAMPLES)
    grid = np.arange(math.ceil(time[-1] / step) + 2) * step
    if state.series.sensor is GYROSCOPE:
        # Integrate to an angle, and remove the slow part, which is the gyroscope's drift.
        residuals = np.interp(grid, time, cumulative_trapezoid(residuals, time, initial=0))
        residuals -= gaussian_filter1d(residuals, period / step)
    else:
        residuals = np.interp(grid, time, residuals)
    gaps = np.diff(time, prepend=0, append=time[-1])
    has_data = gaps[np.searchsorted(time, grid)] < max(period / 2, 3 * np.median(gaps))
    return MeasuredMotion(step, np.where(has_data, state.motion.angle(grid) + residuals, np.nan))
