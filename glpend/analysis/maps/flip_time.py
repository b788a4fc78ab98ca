"""Computes a map of the time until any link of each pixel's pendulum passes over the top."""

import math

import numpy as np

from glpend.analysis.maps.base import MapMethod, PixelBatch, PixelBatches
from glpend.analysis.maps.result import PIXEL_DIVERGED, PIXEL_FOUND, PIXEL_TIMED_OUT
from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.operations import absolute, greater
from glpend.codegen.tracer import total
from glpend.ensemble.arrays import Columns, packed
from glpend.ensemble.shared_step import energies
from glpend.ensemble.step_kernel import MemberStatus, StepKernelBuilder, turns_of
from glpend.gpu.kernel import Kernel, Rows
from glpend.numerics import FloatArray, round_decimal
from glpend.physics.state import link_paths

_PASS_STEPS = 400  # after each pass, the finished pixels are taken out
_ENERGY_SOURCES = (
    "pivot.x_amplitude",
    "pivot.y_amplitude",
    "pivot.push",
    "hand.link",
    "hand.support",
)


class FlipTimeMap(MapMethod):
    """Computes a map of the seconds until any link of each pixel's pendulum goes over the top.

    Starting angles are wrapped to within ±π, so a link goes over when its angle first passes ±π. If
    `shortcut` is true and nothing can add energy, pendulums with too little energy to go over are
    not simulated.
    """

    kind = "flip"

    def _prepare(self) -> None:
        gains_energy = self._forcing.has_torque or self._forcing.has(*_ENERGY_SOURCES)
        self._shortcut = self._shortcut and not gains_energy

    def _kernel_code(self, builder: StepKernelBuilder) -> KernelCode:
        updates = builder.updates()
        turns = total(absolute(updates[turns_of(name)]) for name in builder.angle_names)
        updates["steps"] = builder.earlier_steps + 1
        return builder.step_code(updates, greater(turns, 0.0))

    def _measure(self, kernel: Kernel, columns: Columns, step: float) -> PixelBatches:
        rows = packed(columns, kernel.layout)
        for name in link_paths(self._link_count, "angle"):
            rows[turns_of(name)] = 0
        pixels = np.arange(len(rows))
        if self._shortcut:
            energy, barrier = energies(self._settings, columns)
            cannot_flip = energy < barrier * (1 - 1e-9)
            yield PixelBatch(0.0, pixels[cannot_flip], PIXEL_TIMED_OUT)
            rows, pixels = rows[~cannot_flip], pixels[~cannot_flip]

        last, started = math.ceil(round_decimal(self.duration / step)), len(rows)

        def fraction(taken: int) -> float:
            return 1 - len(rows) / started * (1 - taken / last)

        for first in range(0, last, _PASS_STEPS):
            if not len(rows):
                break
            steps = range(first, min(first + _PASS_STEPS, last))
            done = fraction(steps.stop)
            rows = yield from self._take_steps(kernel, rows, step, steps, fraction(first), done)
            flipped = rows["status"] == MemberStatus.FINISHED
            times = self._flip_times(rows[flipped], step)
            in_time = times <= self.duration
            yield PixelBatch(done, pixels[flipped][in_time], PIXEL_FOUND, times[in_time])
            yield PixelBatch(done, pixels[flipped][~in_time], PIXEL_TIMED_OUT)
            yield PixelBatch(done, pixels[rows["status"] == MemberStatus.DIVERGED], PIXEL_DIVERGED)
            is_running = rows["status"] == MemberStatus.RUNNING
            rows, pixels = rows[is_running], pixels[is_running]
        yield PixelBatch(1.0, pixels, PIXEL_TIMED_OUT)

    def _flip_times(self, rows: Rows, step: float) -> FloatArray:
        """Return the time, in seconds, at which a link of each pendulum passed over the top.

        `rows` has the states just after that, from which the time is extrapolated back.
        """
        elapsed = np.zeros(len(rows))
        angles, velocities = (link_paths(self._link_count, name) for name in ("angle", "velocity"))
        for angle, velocity in zip(angles, velocities, strict=True):
            overshoot = math.pi - np.abs(rows[angle].astype(np.float64))
            since_top = overshoot / np.maximum(np.abs(rows[velocity]), 1e-30)
            elapsed = np.maximum(elapsed, np.where(rows[turns_of(angle)] != 0, since_top, 0))
        ends: FloatArray = rows["steps"].astype(np.float64) * step
        return ends - np.minimum(elapsed, step)
