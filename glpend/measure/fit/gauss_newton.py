"""Fits a free pendulum to a time series, by bounded Gauss–Newton steps with an exact Jacobian."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.optimize import lsq_linear

from glpend.measure.fit.model import LOSSES, SwingParameters, SwingSolution
from glpend.measure.robust_stats import column_norms, mad_sigma
from glpend.measure.sensors import Sensor
from glpend.numerics import FloatArray

UNKNOWNS = (*SwingParameters._fields, "offset", "drift", "scale")  # and then any distortions
_GRAVITY, SCALE = UNKNOWNS.index("gravity"), UNKNOWNS.index("scale")
PHASE_STEP = 0.1  # rad of small-angle phase in an RK4 step, which makes the period 8e-7 too long
_OUTLIER_SIGMAS = 6  # in standard deviations of the nearby residuals
_OUTLIER_WINDOW = 8  # oscillations that count as nearby: many more than a tracker sticks for
_MIN_DRIFT_OSCILLATIONS = 4  # in fewer, a drift can't be told from damping
_MIN_DISTORTION_ROWS = 40
_TINY = 1e-30  # the imaginary step that differentiates a sensor's response
_MAX_ITERATIONS, _MAX_BACKTRACKS = 40, 6
_TOLERANCE = 0.01  # in χ²


class TimeSeries(NamedTuple):
    """The measurements that a pendulum is fitted to, with the model's integration step."""

    sensor: Sensor
    time: FloatArray  # s since the model's initial state
    values: FloatArray  # in the file's unit
    step: float  # s, for RK4

    @property
    def oscillations(self) -> float:
        """Roughly how many of the pendulum's periods the measurements span."""
        return float(self.time[-1] * PHASE_STEP / (math.tau * self.step * self.sensor.order))


class FitParameters(NamedTuple):
    """The unknowns of a fit: the pendulum's parameters and the sensor's offset, drift and scale."""

    swing: SwingParameters
    offset: float  # in the file's unit
    drift: float  # the offset's change in a second
    scale: float  # the file's units in a radian or, for a position, in the radius
    distortion: tuple[float, ...] = ()  # a coefficient for each of the sensor's further terms

    def response(self, sensor: Sensor, angle: Any, velocity: Any) -> Any:
        """Return a sensor's reading of a motion in the file's unit, less its offset and drift."""
        main, *others = sensor.terms(angle, velocity, self.swing.gravity, self.scale)
        return sum((c * term for c, term in zip(self.distortion, others, strict=True)), main)

    def moved(self, step: FloatArray) -> "FitParameters":
        """Return the parameters after a Gauss–Newton step, whose change of scale is relative."""
        *changes, offset, drift, growth = step[: SCALE + 1].tolist()
        # At a fixed amplitude in the sensor's unit, the motion is nearly linear in 1 / scale². So
        # the step is taken in that variable, and the other unknowns move in the sensor's unit.
        factor = math.sqrt(1 - 2 * growth)
        powers = (1, 1, 0, 0, -1, 1)  # of the scale, to put each field into the file's unit
        fields = [
            (old * (1 + power * growth) + change) * factor**power
            for old, change, power in zip(self.swing, changes, powers, strict=True)
        ]
        swing = SwingParameters(*fields[:3], *(max(loss, 0.0) for loss in fields[3:]))
        sensor = self.offset + offset, self.drift + drift, self.scale / factor
        return FitParameters(swing, *sensor, tuple(self.distortion + step[SCALE + 1 :]))


class ScalePrior(NamedTuple):
    """A prior estimate of a sensor's units per radian, with its uncertainty, to constrain a fit."""

    scale: float
    error: float = 0.0  # relative; 0 holds the scale fixed
    noise: float = 0.0  # the standard deviation of the measurements, which sets the prior's weight

    def residual(self, scale: float) -> tuple[float, float]:
        """Return the prior's residual at `scale`, and its derivative by a relative change in it."""
        weight, ratio = self.noise / (2 * self.error or 1), (self.scale / scale) ** 2
        return weight * (1 - ratio), -2 * weight * ratio


class FitState(NamedTuple):
    """One iterate of a least-squares fit: its parameters, their residuals and the Jacobian."""

    series: TimeSeries
    params: FitParameters
    prior: ScalePrior
    motion: SwingSolution
    residuals: FloatArray  # in the file's unit
    is_kept: NDArray[np.bool_]  # false for an outlier
    jacobian: FloatArray  # shape (kept rows, unknowns)
    r_factor: FloatArray  # from the QR of the Jacobian, with the residuals as a last column

    def response(self, time: FloatArray) -> FloatArray:
        """Return the fitted reading at each time in s, less the sensor's offset and drift."""
        return np.asarray(self.params.response(self.series.sensor, *self.motion.state(time)))

    def slope(self, time: FloatArray) -> FloatArray:
        """Return the fitted reading's rate of change at each time in s."""
        shift = self.series.step / 4
        return (self.response(time + shift) - self.response(time - shift)) / (2 * shift)

    @property
    def rms(self) -> float:
        """The root mean square of a fit's residuals without the outliers, in the sensor's unit."""
        return float(np.sqrt(np.mean(self.residuals[self.is_kept] ** 2)))

    @property
    def free_scale_error(self) -> float:
        """The relative error that the scale would have if only the motion determined it."""
        free = self._replace(prior=ScalePrior(self.params.scale, 1.0))
        return self.prior.noise * free.error_of(scale=1)

    def step(self, losses: Collection[str] = LOSSES) -> tuple[FloatArray, float]:
        """Return a pendulum fit's next Gauss–Newton step, and the predicted fall in squared error.

        The step has an entry for each unknown, and its size is limited. `losses` names the kinds of
        damping to fit. The step leaves their coefficients at 0 or above, and sets the others to 0.
        """
        jacobian, residuals, is_free = self._linear_system(losses)
        step, low, high = np.zeros(len(is_free)) + np.array([[0], [-np.inf], [np.inf]])
        for name in LOSSES:
            index = UNKNOWNS.index(name)
            low[index] = -self.params.swing[index]
            step[index] = 0 if name in losses else low[index]
        low[SCALE], high[SCALE] = -0.75, 0.3
        low[_GRAVITY], high[_GRAVITY] = np.array([-0.25, 0.25]) * self.params.swing.gravity
        norms = column_norms(free := jacobian[:, is_free])
        bounds = low[is_free] * norms, high[is_free] * norms
        solved = lsq_linear(free / norms, residuals - jacobian @ step, bounds, "bvls", 1e-14)
        step[is_free] = solved.x / norms
        return step, float(residuals @ residuals - 2 * solved.cost)

    def error_of(self, **weights: float) -> float:
        """Return the standard error of a weighted sum of the named unknowns, for unit white noise.

        Every kind of damping counts as unknown, even any that the fit leaves out.
        """
        jacobian, _, is_free = self._linear_system(LOSSES)
        norms = column_norms(free := jacobian[:, is_free])
        gradient = np.zeros(len(is_free))
        gradient[: SCALE + 1] = [weights.get(name, 0.0) for name in UNKNOWNS]
        return float(
            np.linalg.norm(gradient[is_free] / norms @ np.linalg.pinv(free / norms, 1e-13))
        )

    def _linear_system(self, losses: Collection[str]) -> tuple[FloatArray, FloatArray, list[bool]]:
        """Return the next step's Jacobian and residuals, and whether each unknown may vary."""
        residual, slope = self.prior.residual(self.params.scale)
        # The measurements' rows are already reduced by QR. The prior on the scale adds one more.
        count = len(self.params.distortion)
        rows = np.vstack([self.r_factor[:-1], [0] * SCALE + [slope] + [0] * count + [residual]])
        is_free = {name: name in losses for name in LOSSES} | {"scale": self.prior.error > 0}
        is_free["drift"] = self.series.oscillations > _MIN_DRIFT_OSCILLATIONS
        distorts = [len(self.residuals) >= _MIN_DISTORTION_ROWS] * count
        return rows[:, :-1], rows[:, -1], [is_free.get(x, True) for x in UNKNOWNS] + distorts


def minimize(
    series: TimeSeries,
    params: FitParameters,
    prior: ScalePrior,
    losses: Collection[str] = LOSSES,
    tolerance: float = _TOLERANCE,
) -> FitState:
    """Fit a pendulum to a time series by Gauss–Newton steps, and return the last iterate.

    The fit starts from `params`, and stops when the next step would lower χ² by less than
    `tolerance`. `losses` names the kinds of damping to fit. The other kinds must be 0 in `params`.
    """
    state = _linearise(series, params, prior, *_evaluate(series, params))
    for _ in range(_MAX_ITERATIONS):
        step, gain = state.step(losses)
        min_gain = tolerance * state.rms**2
        if gain <= min_gain or not (better := _line_search(state, step, min_gain / 4)):
            break
        state = better
    return state


def half_step_error(state: FitState) -> float:
    """Return the relative change in a fit's period when its model takes half the time step."""
    _, residuals = _evaluate(state.series._replace(step=state.series.step / 2), state.params)
    shifts = _phase_step(state, residuals - state.residuals)
    return abs(float(shifts[_GRAVITY])) / state.params.swing.gravity / 2


def r_factor_of(*columns: FloatArray) -> FloatArray:
    """Stack columns into a matrix, and return the R of its QR decomposition, padded to a square."""
    factor = np.asarray(np.linalg.qr(np.column_stack(columns), mode="r"))
    return np.pad(factor, ((0, factor.shape[1] - len(factor)), (0, 0)))


def _line_search(state: FitState, step: FloatArray, min_gain: float) -> FitState | None:
    """Shorten a step until it gains `min_gain`, or return None so that a hopeless fit ends."""

    def cost(params: FitParameters, residuals: FloatArray) -> float:
        prior_residual = state.prior.residual(params.scale)[0]
        return float(np.square(residuals[state.is_kept]).sum()) + prior_residual**2

    target, trial = cost(state.params, state.residuals) - min_gain, step
    for attempt in range(_MAX_BACKTRACKS + 1):
        motion, residuals = _evaluate(state.series, params := state.params.moved(trial))
        if motion.is_valid and cost(params, residuals) < target:
            return _linearise(state.series, params, state.prior, motion, residuals)
        # Over many periods, a good step still slips out of phase, which a second-order step mends.
        trial = step / 3**attempt if attempt else step + _phase_step(state, residuals)
    return None


def _phase_step(state: FitState, residuals: FloatArray) -> FloatArray:
    """Return the step in the initial state and in gravity that best absorbs these residuals."""
    step = np.linalg.lstsq(state.jacobian[:, : _GRAVITY + 1], residuals[state.is_kept])[0]
    step[_GRAVITY] = max(step[_GRAVITY], -0.25 * state.params.swing.gravity)
    return np.pad(step, (0, state.jacobian.shape[1] - len(step)))


def _evaluate(series: TimeSeries, params: FitParameters) -> tuple[SwingSolution, FloatArray]:
    """Integrate a trial pendulum, and return its motion and the data minus its readings."""
    motion = SwingSolution(params.swing, series.time[-1], series.step)
    model = params.response(series.sensor, *motion.state(series.time))
    return motion, series.values - model - params.offset - params.drift * series.time


def _linearise(
    series: TimeSeries,
    params: FitParameters,
    prior: ScalePrior,
    motion: SwingSolution,
    residuals: FloatArray,
) -> FitState:
    """Mark the outliers, and return a new iterate with the Jacobian of the other rows."""
    rows = min(max(int(_OUTLIER_WINDOW * len(residuals) / series.oscillations), 31), len(residuals))
    local_sigma = 1.4826 * median_filter(np.abs(residuals), rows, mode="reflect")
    is_kept = np.abs(residuals) <= _OUTLIER_SIGMAS * np.maximum(local_sigma, mad_sigma(residuals))
    time, sensor = series.time[is_kept], series.sensor
    (angle, velocity), sensitivity = motion.state(time), motion.sensitivity()
    by_swing = np.zeros((len(time), len(params.swing)))
    for order, state in enumerate([(angle + _TINY * 1j, velocity), (angle, velocity + _TINY * 1j)]):
        if (slope := params.response(sensor, *state).imag / _TINY).any():
            by_swing += slope[:, None] * sensitivity(time, order)
    grown = params._replace(scale=params.scale * (1 + _TINY * 1j))  # type: ignore[arg-type]
    by_scale = grown.response(sensor, angle, velocity).imag / _TINY
    distortions = sensor.terms(angle, velocity, params.swing.gravity, params.scale)[1:]
    jacobian = np.column_stack([by_swing, np.ones(len(time)), time, by_scale, *distortions])
    r_factor = r_factor_of(jacobian, residuals[is_kept])
    return FitState(series, params, prior, motion, residuals, is_kept, jacobian, r_factor)
