"""Fits a double pendulum to two measured angles, by multiple shooting.

The motion can't tell masses and lengths apart. Any rigid double pendulum moves as one whose first
link is 1 m long with a point mass somewhere along it, and whose second is a bob of 1 kg. So the
unknowns are gravity, the second length, the first mass and its distance from the pivot (all as
logarithms), the damping in each joint, the air's drag, and each angle's zero.

Chaos multiplies any error in a long run. So the data is cut into short pieces, each of which starts
from a state of its own.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.optimize import lsq_linear

from glpend.codegen.autodiff import jvp
from glpend.codegen.batch import BatchFunction, compile_batch
from glpend.codegen.tracer import Graph, Scalar
from glpend.measure.extract.two_links import TwoLinks
from glpend.measure.fit.uncertainty import student_factor
from glpend.measure.robust_stats import column_norms, mad_sigma, median
from glpend.numerics import FloatArray
from glpend.physics.dynamics import dynamics
from glpend.physics.kinematics import Kinematics
from glpend.physics.model import LinkModel, Model
from glpend.physics.rk4 import rk4_step

_LOW = np.array([-3, -3, -6, -3, 0, 0, 0, -np.inf, -np.inf])
_HIGH = np.array([10, 3, 5, 3, *[np.inf] * 5])
_STEP_ANGLE = 0.12  # rad, in one RK4 step
_MIN_PIECES, _TRIAL_PIECES, _MAX_PIECE_ROWS, _MAX_ITERATIONS = 4, 50, 600, 16
_MAX_MISFIT = 0.1  # the residuals over the angles' standard deviation
_MAX_INERTIA = 50  # of the first link; with more, the second hardly moves it


class DoubleFit(NamedTuple):
    """A double pendulum that is fitted to pieces of its measured motion."""

    unknowns: FloatArray
    angles: FloatArray  # shape (rows, 2): the measured angle of each link, with any zero
    is_relative: int  # 1 if the second sensor reads the angle between the links
    mounting: str  # how the encoders were read, in words for the user
    starts: FloatArray  # shape (pieces, 4): each piece's first angles and velocities
    residuals: FloatArray = np.zeros(0)  # rad, of shape (pieces, rows in a piece, 2)
    is_kept: NDArray[np.bool_] = np.zeros(0, bool)  # false for a piece that the model can't follow
    covariance: FloatArray = np.zeros(0)
    rms: float = math.inf  # of the pieces that are kept


def constants(unknowns: FloatArray) -> list[float]:
    """Return gravity, the second length, the first mass, its centre, and three dampings."""
    return [*np.exp(unknowns[:4]).tolist(), *unknowns[4:7].tolist()]


def fit_double(data: TwoLinks) -> DoubleFit | None:
    """Fit a double pendulum to two angles, or return None if they are not those of one."""
    rows = max(round(0.25 * data.period / (median(np.diff(data.time)) or math.inf)), 5)
    with np.errstate(all="ignore"):  # a trial motion may diverge
        trials = [(_shoot(data.time, x, rows, _TRIAL_PIECES), x) for x in _guesses(data, rows)]
        # Small swings suit several mountings, and then the plainest is taken.
        as_good = min(fit.rms * (1 + 5 / (fit.residuals.size + 1)) for fit, _ in trials)
        fit, guess = next(pair for pair in trials if pair[0].rms <= as_good)
        # Any two oscillations fit roughly, so without tracked links the misfit must be near noise.
        noise = math.inf if data.length_ratio else mad_sigma(np.diff(data.angles, 4).ravel()) / 8
        size = np.std(fit.angles, axis=0).min()
        if fit.rms > min(_MAX_MISFIT * size, 0.01 * size + 2 * noise):
            return None
        fit = _shoot(data.time, guess._replace(unknowns=fit.unknowns), rows)
        # Longer pieces are more precise, for as long as the model can follow them.
        while (rows := 2 * rows) <= min(len(data.time) / _MIN_PIECES, _MAX_PIECE_ROWS):
            longer = _shoot(data.time, fit._replace(starts=fit.starts[::2]), rows)
            if longer.rms >= 1.3 * fit.rms or longer.is_kept.mean() < fit.is_kept.mean() - 0.2:
                break
            fit = longer
    _, length, mass, center, *_ = constants(fit.unknowns)
    is_coupled = mass * center**2 < _MAX_INERTIA and 0.1 < length < 10
    return fit if is_coupled and math.isfinite(fit.rms) else None


def _guesses(data: TwoLinks, rows: int) -> Iterator[DoubleFit]:
    """Yield two equal bobs as a first guess, for each way in which encoders may be mounted."""
    gravity = np.clip(2 * math.log(math.tau / data.period), -2, 9)
    mountings = [(0, 1, 0)] if data.length_ratio else product((0, 1), (1, -1), (0, 1))
    for is_swapped, sign, is_relative in mountings:
        angles = data.angles.T[:, :: 1 - 2 * is_swapped] @ [[1, is_relative], [0, sign]]
        velocities = np.gradient(uniform_filter1d(angles, rows // 8 * 2 + 1, 0), axis=0)
        velocities /= median(np.diff(data.time))
        zeros = np.angle((velocities**2).sum(axis=1) @ np.exp(1j * angles))  # fastest at the bottom
        words = "link 2 comes first; " * is_swapped + "link 2 turns the other way; " * (sign < 0)
        words += f"link 2 is measured from {'link 1' if is_relative else 'a fixed direction'}"
        starts = np.hstack([angles, velocities])[::rows]
        yield DoubleFit(np.array([gravity, *[0] * 6, *zeros]), angles, is_relative, words, starts)


def _shoot(time: FloatArray, fit: DoubleFit, rows: int, max_pieces: int = 10**9) -> DoubleFit:
    """Improve a fit by Gauss–Newton steps on pieces of so many rows, or on a sample of them."""
    end, sample = len(time) // rows * rows, slice(None, None, len(time) // rows // max_pieces + 1)
    measured = fit.angles[:end].reshape(-1, rows, 2)[sample]
    steps = np.diff(time[:end].reshape(-1, rows)[sample]).clip(0, 4 * median(np.diff(time)))
    unknowns, starts, count = fit.unknowns, fit.starts[: end // rows][sample], len(measured)
    speed = np.quantile(np.abs(starts[:, 2:]), 0.98) + 2 * math.exp(unknowns[0] / 2)
    parts = min(math.ceil(median(steps.ravel()) * speed / _STEP_ANGLE), 16)
    for _ in range(_MAX_ITERATIONS):
        states = starts - [*unknowns[7:], 0, 0]
        slopes = np.tile(np.eye(4, 13) - np.eye(4, 13, 11), (count, 1, 1))
        residuals, jacobian = measured - unknowns[7:], np.zeros((count, rows, 2, 13))
        for row in range(rows):
            for _ in range(parts * (row > 0)):
                states, by_step = _step(unknowns, states, steps[:, row - 1] / parts)
                slopes = by_step[:, :, :4] @ slopes
                slopes[:, :, 4:11] += by_step[:, :, 4:]
            residuals[:, row] -= states[:, :2]
            jacobian[:, row] = slopes[:, :2] + np.eye(2, 13, 11)
        if (is_finite := np.abs(residuals).max(axis=(1, 2)) < 20).sum() < _MIN_PIECES:
            return fit._replace(rms=math.inf)
        # Each piece's own start is eliminated, which leaves a small problem in the unknowns.
        system = np.concatenate([jacobian, residuals[..., None]], axis=3)
        system = ([[1, 0], [-fit.is_relative, 1]] @ system).reshape(count, -1, 14)
        system[~is_finite] = 0
        by_start = np.linalg.pinv(system[..., :4]) @ system[..., 4:]
        reduced = system[..., 4:] - system[..., :4] @ by_start
        left = np.linalg.norm(reduced[..., -1], axis=1)
        is_kept = is_finite & (left <= 4 * np.quantile(left[is_finite], 0.6))
        design, target = np.hsplit(reduced[is_kept].reshape(-1, 10), [9])
        norms = column_norms(design)
        bounds = ([_LOW, _HIGH] - unknowns).clip(-0.4, 0.4) * norms
        solved = lsq_linear(design / norms, target[:, 0], tuple(bounds), "bvls")
        variance, change = 2 * solved.cost / (len(target) - 4 * is_kept.sum() - 9), solved.x / norms
        fit = fit._replace(unknowns=unknowns, starts=starts, residuals=residuals, is_kept=is_kept)
        squares = system[is_kept, :, -1] ** 2
        if squares.sum() - 2 * solved.cost < variance * max(0.1, 1e-4 * len(target)):
            break
        unknowns, starts = (unknowns + change).clip(_LOW, _HIGH), starts + by_start @ [*-change, 1]
    # The scatter between the pieces shows errors that white noise would not (a sandwich estimate).
    inverse = np.linalg.pinv(design / norms, 1e-12) / norms[:, None]
    each = (inverse * solved.fun).reshape(9, is_kept.sum(), -1).sum(axis=2)
    scatter = each @ each.T * student_factor(max(int(is_kept.sum()) - 1, 1)) ** 2
    covariance = variance * inverse @ inverse.T + scatter
    return fit._replace(covariance=covariance, rms=math.sqrt(squares.mean() * rows / (rows - 2)))


def _step(unknowns: FloatArray, states: FloatArray, steps: FloatArray) -> tuple[FloatArray, ...]:
    """Return an RK4 step from each state, and its Jacobian by the state and seven unknowns."""
    values = constants(unknowns)
    results = _compiled_step()(values, np.column_stack([states, steps]))
    return results[:, 0, :4], results[..., 4:].transpose(0, 2, 1) * [*[1] * 4, *values[:4], 1, 1, 1]


@cache
def _compiled_step() -> BatchFunction:
    """Compile the simulator's RK4 step for a double pendulum, with its derivatives."""
    graph = Graph()
    inputs, tangents = ([graph.input() for _ in range(11)] for _ in range(2))
    (gravity, length, mass, center, upper, lower, drag), step = inputs[4:], graph.input()
    links = LinkModel(1.0, mass, center, 0.0, upper), LinkModel(length, 1.0, length, 0.0, lower)

    def derivative(state: Sequence[Scalar]) -> list[Scalar]:
        motion = Kinematics(state[:2], state[2:])
        return [*state[2:], *dynamics(Model(links, gravity, (), drag), motion).accelerations]

    after = rk4_step(derivative, inputs[:4], step).state
    slopes = jvp(graph, after, dict(zip(inputs, tangents, strict=True)))
    return compile_batch(graph, inputs[4:], [*inputs[:4], step], [*after, *slopes], tangents)
