"""Measures the Lyapunov spectrum by tangent dynamics and QR (Benettin et al. 1980).

A basis of tangent vectors is advanced along the orbit by the exact derivative of the RK4 step. At
least every 64 steps, a QR factorisation makes the basis orthonormal again. The logarithms of R's
diagonal are summed over the run, and each sum divided by the time is an exponent.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from glpend.analysis.defaults import REST_SPEED, step_cost
from glpend.analysis.lyapunov.classify import (
    ExponentEstimate,
    check_known_zeros,
    classify_motion,
    kaplan_yorke,
)
from glpend.analysis.orbits.flow import Flow, product
from glpend.analysis.refinement import refined
from glpend.analysis.results import SpectrumData
from glpend.errors import SceneError
from glpend.numerics import FloatArray, round_decimal, with_error
from glpend.option_names import option
from glpend.physics.forcing import Forcing
from glpend.physics.linear.normal_modes import characteristic_frequency
from glpend.physics.state import speed_of, starting_state
from glpend.physics.step_size import coarse_step
from glpend.progress import Progress, by_simulated_time
from glpend.run.accuracy import Check, EnergyCheck
from glpend.run.stepping_loop import Batch
from glpend.run.timeline import check_step_count
from glpend.scene.events import check_no_physical_events
from glpend.scene.scene import Scene, settings_of

_SEGMENT_STEPS = 64  # the basis is squeezed by at most e¹³ in this many steps
_TRANSIENT = 0.1  # the fraction of the run that is discarded
_BLOCKS = 20  # equal parts of the run, whose scatter gives the standard errors
_MIN_CHECKPOINTS, _MAX_CHECKPOINTS = 2 * _BLOCKS, 2**16
_END_EFFECT = 3.0  # e-folds; about what the ends of a run add to any growth, even if there is none
# With no duration given, a run starts with this many periods, and grows by this factor as needed.
_FIRST_PERIODS, _EXTENSION = 1000, 1.5
_STEP_BUDGET = 4e6  # the most steps in such a run, for one link
_ENERGY_TOLERANCE = 2e-3  # exponents change with the energy, and are wanted to 2%
_CURVE_POINTS = 400  # in the plot of the estimates against the length of the run


class Lyapunov:
    """A study that measures all the Lyapunov exponents of one pendulum on the CPU.

    The constructor checks the input, and `run` does the work. If `duration` is None, the run
    continues until the largest exponent is known to 2%, or its budget of steps is spent.
    """

    def __init__(self, scene: Scene, duration: float | None) -> None:
        check_no_physical_events(scene.events, "a Lyapunov exponent")
        self._scene, settings = scene, settings_of(scene)
        self._forcing, self._frequency = Forcing(settings), characteristic_frequency(settings)
        self._forcing.check_smooth()
        step = settings.solver.step or coarse_step(settings, starting_state(settings, settings))
        if duration is None:
            # A segment is so many steps, and a checkpoint comes after `_stride` segments. The
            # lengths of run are counted in checkpoints.
            self._segment, self._stride = _SEGMENT_STEPS, 1
            cost = step_cost(self._forcing) * (1 + len(scene.links) ** 2 / 16)  # with the basis
            self._max_length = max(round(_STEP_BUDGET / cost / _SEGMENT_STEPS), _MIN_CHECKPOINTS)
            first = math.ceil(_FIRST_PERIODS * math.tau / self._frequency / step / _SEGMENT_STEPS)
            self._first_length = min(max(first, _MIN_CHECKPOINTS), self._max_length)
        else:
            step = self._divide_duration(duration, step)
        Flow(settings, step)  # refuses an unstable step
        self.step = step
        self._interval = step * self._segment * self._stride  # s, between checkpoints
        self.duration = self._first_length * self._interval

    def run(self, report: Progress) -> SpectrumData:
        """Measure and return a pendulum's Lyapunov exponents, with a verdict on chaos.

        They are the mean rates of growth of a basis of tangent vectors that is carried along the
        orbit.
        """
        return refined(partial(self._attempt, report))

    def _attempt(self, report: Progress, halvings: int) -> tuple[SpectrumData, Check]:
        """Measure the exponents with each step halved so many times, and check their accuracy."""
        flow, length = Flow(self._forcing.settings, self.step, halvings), self._first_length
        flow.progress = by_simulated_time(report, self._max_length * self._interval)
        state, basis, energy = flow.start, _generic_basis(flow.size), EnergyCheck(_ENERGY_TOLERANCE)
        energy.restart(flow.engine, state)
        scale = np.outer(flow.weights, 1 / flow.weights)
        growth, done = np.zeros((self._max_length + 1, flow.size)), 0
        while True:
            while done < length * self._stride:
                segments = min(length * self._stride - done, max(flow.batch // self._segment, 1))
                path = flow.path(state, segments * self._segment)
                numbers, jacobians = _segment_jacobians(flow, path, self._segment)
                diagonals = np.empty((len(numbers), flow.size))
                for index, jacobian in enumerate(jacobians * scale):
                    basis, r_factor = np.linalg.qr(jacobian @ basis)
                    diagonals[index] = r_factor.diagonal()
                np.add.at(growth, (done + numbers) // self._stride + 1, np.log(np.abs(diagonals)))
                state, done = path.end, done + segments
                energy.add(flow.engine, state)
            totals = growth[: length + 1].cumsum(axis=0)
            estimate, is_at_rest = self._estimate(totals), speed_of(state) < REST_SPEED
            verdict = classify_motion(estimate, self._forcing, self._frequency, is_at_rest)
            check = max(energy.outcome(), check_known_zeros(estimate, self._forcing, is_at_rest))
            if verdict.is_precise or length == self._max_length or check.excess > 1:
                break
            length = min(math.ceil(length * _EXTENSION), self._max_length)

        spaced = np.geomspace(max(length / 300, 1), length, _CURVE_POINTS)
        ends = np.unique(spaced.round().astype(int))
        starts = (_TRANSIENT * ends).astype(int)
        curves = (totals[ends] - totals[starts]) / ((ends - starts) * self._interval)[:, None]
        dimension = kaplan_yorke(estimate, self._forcing, is_at_rest)
        duration, converged = round_decimal(length * self._interval), not verdict.cautions
        step = self.step / 2**halvings
        lines = self._report(estimate, dimension, duration, step, converged)
        spectrum = SpectrumData(
            scene=self._scene,
            step=step,
            summary=(*lines, *verdict.summary),
            cautions=verdict.cautions,
            exponents=estimate.exponents,
            errors=estimate.errors,
            dimension=dimension,
            chaotic=verdict.chaotic,
            converged=converged,
            is_driven=bool(self._forcing.frequency_paths),
            duration=duration,
            times=ends * self._interval,
            estimates=curves[:, np.argsort(-curves[-1], kind="stable")],
        )
        return spectrum, check

    def _report(
        self,
        estimate: ExponentEstimate,
        dimension: float,
        duration: float,
        step: float,
        converged: bool,
    ) -> Iterator[str]:
        """Yield aligned lines of text that report a Lyapunov spectrum.

        They give the exponents, their sum, the Kaplan-Yorke dimension and the run's duration.
        """
        for index, pair in enumerate(zip(estimate.exponents, estimate.errors, strict=True)):
            figures = with_error(*pair)
            yield f"{'' if index else 'exponents':{10 if figures[0] == '-' else 11}}{figures} 1/s"
        yield f"sum       {estimate.exponents.sum(): z.4f} 1/s"
        caveat = "" if converged else ", but not converged"
        yield f"dimension  {dimension:.2f}, by Kaplan and Yorke's formula{caveat}"
        yield f"duration   {duration:.6g} s, in steps of {step:.3g} s"

    def _divide_duration(self, duration: float, step: float) -> float:
        """Return a time step of at most `step` seconds that divides `duration` exactly.

        Also choose how often the Lyapunov calculation orthonormalises its tangent vectors, and how
        often it records their growth. Both intervals divide `duration` too.
        """
        if not duration:
            remedy = f"Raise {option('duration')}, or leave it out."
            raise SceneError(f"the duration is 0, so no perturbation can grow. {remedy}")
        check_step_count(self._scene, duration, step)
        steps = math.ceil(round_decimal(duration / step))
        self._segment = min(math.ceil(steps / _MIN_CHECKPOINTS / 10), _SEGMENT_STEPS)
        self._stride = math.ceil(steps / self._segment / _MAX_CHECKPOINTS)
        length = max(math.ceil(steps / self._segment / self._stride), _MIN_CHECKPOINTS)
        self._first_length = self._max_length = length
        return duration / (length * self._stride * self._segment)

    def _estimate(self, totals: FloatArray) -> ExponentEstimate:
        """Estimate the Lyapunov exponents and their standard errors from tangent vectors' growth.

        `totals[i, j]` is the logarithm of vector j's growth up to time i, for evenly spaced times.
        The first tenth of the run is discarded. The rest is cut into 20 equal parts, and their
        scatter gives the errors.
        """
        last = len(totals) - 1
        edges = np.linspace(int(_TRANSIENT * last), last, _BLOCKS + 1).round().astype(int)
        blocks = np.diff(totals[edges], axis=0) / (np.diff(edges) * self._interval)[:, None]
        time = (last - edges[0]) * self._interval
        means = (totals[-1] - totals[edges[0]]) / time
        # No error is less than the bias from the run's two ends.
        errors = np.maximum(blocks.std(axis=0, ddof=1) / math.sqrt(_BLOCKS), _END_EFFECT / time)
        order = np.argsort(-means, kind="stable")
        return ExponentEstimate(means[order], errors[order], blocks[:, order[0]], time)


def _segment_jacobians(flow: Flow, path: Batch, steps: int) -> tuple[NDArray[np.intp], FloatArray]:
    """Cut a trajectory into segments of so many steps, and return their numbers and Jacobians.

    A segment whose steps were divided is cut again after every 64 parts, so its number repeats.
    """
    numbers = (path.positions[:-1] // steps).astype(np.intp)
    places = (np.arange(len(numbers)) - np.searchsorted(numbers, numbers)) % _SEGMENT_STEPS
    pieces = np.cumsum(places == 0) - 1
    factors = np.tile(np.eye(flow.size), (places.max() + 1, pieces[-1] + 1, 1, 1))
    factors[places, pieces] = np.concatenate(list(flow.jacobians(path)))
    return numbers[places == 0], product(factors)


def _generic_basis(size: int) -> FloatArray:
    """Return a fixed orthonormal basis, as a square matrix, with no vector in a special direction.

    A tangent vector that began in an invariant subspace could stay there, and so miss the largest
    Lyapunov exponent.
    """
    return np.array(np.linalg.qr(np.cos(np.arange(size * size) ** 2.0).reshape(size, size))[0])
