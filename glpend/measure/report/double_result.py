"""Builds the result of a double pendulum's fit: its modes, its chaos, and a scene that plays it."""

import math
from itertools import starmap

import numpy as np

from glpend.analysis.lyapunov.spectrum import Lyapunov
from glpend.measure.extract.two_links import TwoLinks
from glpend.measure.fit.double_pendulum import DoubleFit, constants
from glpend.measure.options import FitOptions
from glpend.measure.report.summary import make_result, with_gravity, with_summary
from glpend.measure.report.to_scene import scene_with
from glpend.measure.result import FitResult, Rows
from glpend.numerics import FloatArray, with_error
from glpend.physics.linear.normal_modes import normal_modes
from glpend.progress import no_progress
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.run.output.sampler import TrajectorySampler
from glpend.scene.scene import Scene
from glpend.scene.schema import Settings

_MAX_MODE_ERROR = 0.05  # relative; with more, the data does not show two modes
_MAX_DEPARTURE = 0.3  # rad, or this fraction of the amplitude if that is less
_LYAPUNOV_PERIODS = 1000
_UNDAMPED = {"links.1.damping": 0, "links.2.damping": 0, "drag": 0}


def double_result(
    data: TwoLinks, fit: DoubleFit, name: str, options: FitOptions
) -> FitResult | None:
    """Return the result of a double pendulum's fit, or None if the data shows only one mode."""
    gravity = constants(fit.unknowns)[0]
    length = options.length or Settings().gravity / gravity

    def modes_of(unknowns: FloatArray) -> FloatArray:
        return np.array(normal_modes(_scene(unknowns, length, data.length_ratio, name))[0])

    modes, nudge = modes_of(fit.unknowns), 1e-4
    slopes = np.array([modes_of(fit.unknowns + nudge * each) - modes for each in np.eye(9)[:4]])
    errors = np.sqrt(np.diag(slopes.T @ fit.covariance[:4, :4] @ slopes)) / nudge
    if not (errors < _MAX_MODE_ERROR * modes).all() or not _has_two_modes(fit):
        return None

    # The scene starts with the first piece that fits, since a hand may hold the links before.
    (count, size, _), first = fit.residuals.shape, int(fit.is_kept.argmax())
    rows, start = slice(first * size, count * size), fit.starts[first].copy()
    zeros = fit.unknowns[7:] + math.tau * np.rint((start[:2] - fit.unknowns[7:]) / math.tau)
    time, measured, start[:2] = data.time[rows], fit.angles[rows] - zeros, start[:2] - zeros
    paths = [f"links.{link}.{key}" for key in ("angle", "velocity") for link in (1, 2)]
    state = dict(zip(paths, start.tolist(), strict=True)) | {"duration": time[-1] - time[0]}
    scene = _scene(fit.unknowns, length, data.length_ratio, name).with_values(state)
    sampler = TrajectorySampler(scene, step := (time[-1] - time[0]) / (len(time) - 1))
    run = sampler.collect()
    played = np.array([np.interp(run["time"], time - time[0], each) for each in measured.T])
    is_kept = np.repeat(fit.is_kept[first:], size)
    departure = _MAX_DEPARTURE * min(amplitude := float(np.abs(measured).max()), 1)
    is_apart = np.abs(run["angles"] - played.T).max(axis=1) > departure
    is_apart = is_apart[:-2] & is_apart[1:-1] & is_apart[2:]  # so an outlier does not count
    horizon = float(run["time"][is_apart.argmax() if is_apart.any() else -1])
    periods = list(zip(math.tau / modes, math.tau * errors / modes**2, strict=True))
    study = Lyapunov(scene.with_values(_UNDAMPED), _LYAPUNOV_PERIODS * periods[0][0])
    chaos, (slow, fast) = study.run(no_progress), starmap(with_error, periods)

    span = f"{time[0]:z.2f} to {time[-1]:z.2f} s; {len(time):,} rows, in {count - first} pieces"
    span += f", less {left} that do not fit" if (left := (~fit.is_kept[first:]).sum()) else ""
    mounting = {} if data.length_ratio else {"links": fit.mounting}
    result = make_result(
        scene,
        periods,
        Rows(time, measured, measured - fit.residuals[first:].reshape(-1, 2), is_kept),
        step=sampler.step,
        amplitude=min(amplitude, math.pi),
        swings=scene.duration / periods[0][0],
        unit="rad",
        read_as=data.read_as | mounting | {"span": span},
        lyapunov=float(chaos.exponents[0]),
        lyapunov_error=float(chaos.errors[0]),
        horizon=horizon,
        _curve=np.column_stack([time[0] + run["time"], run["angles"]]),
        _measured_motion=MeasuredMotion(step, *played),
    )
    result = with_gravity(result, math.sqrt(fit.covariance[0, 0] + data.pivot_error**2), options)
    verdict = {True: "chaotic", False: "regular", None: "not clearly chaotic"}[chaos.chaotic]
    results = [
        f"A double pendulum, whose normal modes have periods of {slow} s and {fast} s.",
        f"Its motion is {verdict}, and the model follows it for "
        f"{'all ' * (not is_apart.any())}{horizon:.3g} s.",
    ]
    details = {
        "modes": " and ".join(map(with_error, modes, errors)) + " rad/s",
        "Lyapunov": f"{with_error(chaos.exponents[0], chaos.errors[0])} 1/s, the largest exponent "
        "at the starting energy, without losses",
        "horizon": f"{horizon:.3g} s, within {math.degrees(departure):.2g}° of the data",
        "rms": f"{fit.rms:.2g} rad, of the residuals",
    }
    return with_summary(result, results, details)


def _has_two_modes(fit: DoubleFit) -> bool:
    """Return whether the fit explains more than one mode, in which each angle fixes the other."""
    count, size, _ = fit.residuals.shape
    upper, lower = fit.angles[: count * size][np.repeat(fit.is_kept, size)].T
    curve = np.polynomial.Polynomial.fit(upper, lower, 3)
    unexplained = fit.residuals[fit.is_kept] @ [-np.median(curve.deriv()(upper)), 1]
    return bool(np.std(lower - curve(upper)) > 1.15 * np.std(unexplained))


def _scene(unknowns: FloatArray, length: float, length_ratio: float, title: str) -> Scene:
    """Return a fitted double pendulum at rest, with a first link of this length in m."""
    gravity, lower, mass, center, *dampings, drag = constants(unknowns)
    links = [
        {"length": length, "center": center * length, "mass": mass},
        {"length": (length_ratio or lower) * length, "center": lower * length},
    ]
    links = [link | {"damping": b * length**2} for link, b in zip(links, dampings, strict=True)]
    return scene_with({"gravity": gravity * length, "drag": drag}, title, links)
