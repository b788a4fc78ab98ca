"""Computes a map of basins of attraction, which shows where each pixel's pendulum settles.

Each pendulum is sampled once in every period of the forcing, and its time step divides that period.
It has settled when its samples have repeated for a while without drifting. The result is the number
of its attractor, and the whole turns between the last link's final angle and the attractor's angle.
"""

import math

import numpy as np
from numpy.typing import NDArray

from glpend.analysis.maps.attractors import AttractorCatalogue
from glpend.analysis.maps.base import MapMethod, Outcomes, PixelBatch, PixelBatches
from glpend.analysis.maps.result import PIXEL_DIVERGED, PIXEL_FOUND, PIXEL_TIMED_OUT
from glpend.analysis.maps.settling import CycleDetector
from glpend.codegen.kernel_code import KernelCode
from glpend.codegen.operations import greater
from glpend.ensemble.arrays import Columns, packed, unpacked
from glpend.ensemble.step_kernel import MemberStatus, StepKernelBuilder
from glpend.errors import SceneError
from glpend.gpu.kernel import Kernel, Rows
from glpend.numerics import FloatArray
from glpend.physics.forcing import Forcing
from glpend.physics.linear.normal_modes import linearised_chain, lowest_mode_frequency
from glpend.physics.state import state_layout
from glpend.scene.varied_settings import parameter_paths

_SETTLING_CREEP_TIMES = 3  # samples must repeat for this many creep times
_TRANSIENT_TOLERANCE = 0.05  # rad, for the sums of two runs' scaled velocities to agree
_UNFORCED_INTERVAL = 1.382  # natural periods between samples; a simple ratio would hide a swing
# By default a run lasts 60 decay times, within these limits, and also at least 40 creep times.
_RUN_DECAY_TIMES, _RUN_CREEP_TIMES = 60, 40
_MIN_RUN_PERIODS, _MAX_RUN_PERIODS = 200, 2000


class BasinMap(MapMethod):
    """Computes a map of basins of attraction: the attractor that each pixel's pendulum settles on.

    It also counts the whole turns between the last link's final angle and the attractor's angle.
    """

    kind = "basins"
    _has_own_steps = True
    chaos_remedy = "Add damping"

    def attractors(self) -> tuple[str, ...]:
        return self._catalogue.descriptions()

    def _values_agree(self, first: Outcomes, second: Outcomes) -> NDArray[np.bool_]:
        """Compare the wells and the transients too, since two runs may end alike by chance."""
        same_attractor = np.isclose(first.value, second.value, equal_nan=True)
        same_transient = np.abs(first.transient - second.transient) < _TRANSIENT_TOLERANCE
        return np.asarray(same_attractor & (first.well == second.well) & same_transient)

    def _prepare(self) -> None:
        if not self._forcing.has_losses:
            raise SceneError(
                "with no damping, drag or friction, nothing ever settles, so there are no basins. "
                "Raise links.1.damping."
            )
        self._forcing.cycles_in_a_period()  # refuses a drive and a shake with no common period
        self._is_forced = bool(self._forcing.frequency_paths)
        # Attractors move with the parameters and the phase. Dry friction stops a pendulum anywhere.
        moves = parameter_paths(self._paths) or "drive.phase" in self._paths
        by_position = not (moves or self.scene.pivot.friction)
        self._catalogue = AttractorCatalogue(self._link_count, self._is_forced, by_position)

    def _default_duration(self) -> float:
        period = float(self._sampling_interval(Forcing(self._middle, self._paths), {}))
        periods = _RUN_DECAY_TIMES / (self._decay_rate() * period or math.inf)
        periods = min(max(periods, _MIN_RUN_PERIODS), _MAX_RUN_PERIODS)
        return float(f"{max(periods * period, _RUN_CREEP_TIMES * self._creep_time()):.2g}")

    def _decay_rate(self) -> float:
        """Return the viscous damping rate, in 1/s, of the pendulum at the centre pixel of a map."""
        chain = linearised_chain(self._middle)
        return chain.damping_decay + self._middle.drag * chain.air_decay

    def _creep_time(self) -> float:
        """Return the time constant, in seconds, with which an overdamped pendulum sinks to rest."""
        return self._decay_rate() / lowest_mode_frequency(self._middle) ** 2

    def _kernel_code(self, builder: StepKernelBuilder) -> KernelCode:
        is_last_step = greater(builder.earlier_steps + 1.5, builder.columns["steps"])
        return builder.step_code(builder.updates(), is_last_step)

    def _measure(self, kernel: Kernel, columns: Columns, step: float) -> PixelBatches:
        count = len(columns["drive.phase"])
        periods = np.broadcast_to(self._sampling_interval(self._forcing, columns), count)
        steps = np.ceil(np.minimum(periods, 2 * self.duration + step) / step)
        rows = packed(columns | {"steps": steps, "step": periods / steps}, kernel.layout)
        detector = CycleDetector(self._sample(rows), self._is_forced)
        pixels, is_done, taken = np.arange(count), np.zeros(count, bool), 0
        sums, velocity = np.zeros(count), state_layout(self._link_count).last_velocity

        def fraction(ahead: int = 0) -> float:
            left = 1 - (taken + ahead) * periods[pixels] / self.duration
            return float(1 - left.clip(0, 1).sum() / count)

        while True:
            is_late = ~is_done & ((taken + 1) * periods[pixels] > self.duration * (1 + 1e-9))
            yield PixelBatch(fraction(), pixels[is_late], PIXEL_TIMED_OUT)
            kept = ~(is_done | is_late)
            rows, pixels = rows[kept], pixels[kept]
            if not len(rows):
                return
            detector.keep(kept)

            rows["status"], period = MemberStatus.RUNNING, range(int(rows["steps"].max()))
            rows = yield from self._take_steps(
                kernel, rows, rows["step"], period, fraction(), fraction(1)
            )
            taken += 1
            detector.add(sample := self._sample(rows))
            sums[pixels] += sample[velocity]
            is_done = rows["status"] == MemberStatus.DIVERGED
            yield PixelBatch(fraction(), pixels[is_done], PIXEL_DIVERGED)
            min_samples = _SETTLING_CREEP_TIMES * self._creep_time() / periods[pixels]
            for which, cycle in detector.settled(min_samples):
                transient = sums[pixels[which]] - taken * cycle[1:, velocity].mean(axis=0)
                number, well = self._catalogue.identify(cycle)
                yield PixelBatch(fraction(), pixels[which], PIXEL_FOUND, number, well, transient)
                is_done |= which

    def _sample(self, rows: Rows) -> FloatArray:
        """Return the state of pendulums with N links as an array of shape (2N + 1, pendulums).

        Its rows are the N angles, the N angular velocities and the support's velocity. The
        velocities are all divided by the lowest normal mode's angular frequency.
        """
        layout, columns = state_layout(self._link_count), unpacked(rows, self._link_count)
        sample = np.array([columns[x] for x in (*layout.names[layout.motion], "track.velocity")])
        sample[layout.first_velocity :] /= lowest_mode_frequency(self._middle)
        return sample

    def _sampling_interval(self, forcing: Forcing, columns: Columns) -> FloatArray | float:
        """Return the seconds between successive checks of whether a pendulum has settled.

        With periodic forcing, this is the forcing's period, which may differ between pendulums.
        Otherwise it is 1.382 natural periods, so that a steady swing is not mistaken for rest.
        """
        unforced = _UNFORCED_INTERVAL * math.tau / lowest_mode_frequency(self._middle)
        return forcing.period(columns) if forcing.frequency_paths else unforced
