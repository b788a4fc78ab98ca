"""Computes a map in which each pixel shows the largest Lyapunov exponent of one pendulum.

The exponent is the growth rate of a tangent vector, which is advanced by the exact derivative of
the RK4 step. The first fifth of the run is not measured. It lets the orbit settle, and the vector
turn to the fastest-growing direction.
"""

import math

import numpy as np

from glpend.analysis.maps.base import MapMethod, Outcomes, PixelBatch, PixelBatches
from glpend.analysis.maps.result import PIXEL_DIVERGED, PIXEL_FOUND
from glpend.analysis.orbits.flow import weights_of
from glpend.codegen.autodiff import jvp
from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.operations import greater
from glpend.codegen.tracer import dot
from glpend.ensemble.arrays import Columns, packed
from glpend.ensemble.step_kernel import MemberStatus, StepKernelBuilder
from glpend.gpu.kernel import Kernel, Rows
from glpend.numerics import FloatArray
from glpend.physics.linear.normal_modes import characteristic_frequency
from glpend.physics.state import link_paths
from glpend.run.accuracy import Check

_TRANSIENT = 0.2  # the fraction of the run that is discarded
_DEFAULT_PERIODS = 50  # in a run whose duration is not given
# The mean exponent of a sample may change by this fraction, and by this many standard errors.
_TOLERANCE, _SIGMAS = 0.02, 3
_END_EFFECT = 0.1  # e-folds over the whole run; a smaller change in growth is ignored
_MIN_SAMPLE = 8  # fewer pixels have no meaningful scatter
_SCALE = 2.0**16  # a vector that has grown or shrunk by this factor is rescaled, which is exact


class LyapunovMap(MapMethod):
    """Computes a map of the largest Lyapunov exponent of each pixel's pendulum, in 1/s."""

    kind = "lyapunov"
    is_average = True

    def check(self, given: Outcomes, finer: Outcomes) -> Check:
        """Compare the mean exponents, because a chaotic pixel's own is scattered by any change."""
        is_known = (given.status == PIXEL_FOUND) & (finer.status == PIXEL_FOUND)
        if lost := int((~is_known).sum()):
            return Check(1 + lost, f"{lost} of {len(is_known)} pixels that were checked diverge")
        changes = given.value - finer.value
        if len(changes) < _MIN_SAMPLE:
            return Check()
        scatter = _SIGMAS * changes.std() / math.sqrt(len(changes))
        allowed = scatter + _TOLERANCE * np.abs(finer.value).mean() + _END_EFFECT / self.duration
        change = abs(float(changes.mean()))
        evidence = f"a sample's mean exponent changes by {change:.2g} 1/s at half the step"
        return Check(change / allowed, evidence)

    def _prepare(self) -> None:
        self._forcing.check_smooth()
        # These are the names of the columns that hold the tangent vector.
        self._tangent = link_paths(self._link_count, "angle.tangent", "velocity.tangent")

    def _default_duration(self) -> float:
        return float(f"{_DEFAULT_PERIODS * math.tau / characteristic_frequency(self._middle):.2g}")

    def _kernel_code(self, builder: StepKernelBuilder) -> KernelCode:
        columns, outputs = builder.columns, [builder.stepped[x] for x in builder.motion_names]
        pairs = zip(builder.motion_names, self._tangent, strict=True)
        vector = jvp(builder.graph, outputs, {columns[x]: columns[dx] for x, dx in pairs})
        square = dot(vector, vector)
        is_long, is_short = greater(square, _SCALE**2), greater(_SCALE**-2, square)
        factor = 1.0 + is_long * (1 / _SCALE - 1) + is_short * (_SCALE - 1)
        updates = builder.updates()
        updates |= {name: x * factor for name, x in zip(self._tangent, vector, strict=True)}
        updates["rescalings"] = columns["rescalings"] + (is_long - is_short)
        return builder.step_code(updates)

    def _measure(self, kernel: Kernel, columns: Columns, step: float) -> PixelBatches:
        rows = packed(columns, kernel.layout)
        for number, name in enumerate(self._tangent, 1):
            rows[name] = math.cos(number)  # the vector starts along no special direction
        last = max(round(self.duration / step), 1)
        first = int(_TRANSIENT * last)
        rows = yield from self._take_steps(kernel, rows, step, range(first), 0, _TRANSIENT)
        before = self._log_length(rows)
        rows = yield from self._take_steps(kernel, rows, step, range(first, last), _TRANSIENT, 1)
        with np.errstate(all="ignore"):
            exponents = (self._log_length(rows) - before) / ((last - first) * step)
        is_valid = (rows["status"] != MemberStatus.DIVERGED) & np.isfinite(exponents)
        yield PixelBatch(1.0, np.flatnonzero(is_valid), PIXEL_FOUND, exponents[is_valid])
        yield PixelBatch(1.0, np.flatnonzero(~is_valid), PIXEL_DIVERGED)

    def _log_length(self, rows: Rows) -> FloatArray:
        """Return the natural logarithm of the length of each pendulum's tangent vector.

        The kernel rescales the vector to avoid overflow and underflow, and the result corrects for
        that. Velocities are divided by the lowest natural frequency, to be comparable with angles.
        """
        # With these weights, a small oscillation keeps the vector's length constant.
        weights = weights_of(self._middle)
        with np.errstate(all="ignore"):
            vector = np.array([rows[name] for name in self._tangent], np.float64)
            length: FloatArray = np.log(np.linalg.norm(weights[:, None] * vector, axis=0))
        return length + math.log(_SCALE) * rows["rescalings"].astype(np.float64)
