"""Takes the Poincaré section of one pendulum, and finds the period of its motion."""

import itertools
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from glpend import limits
from glpend.analysis import defaults
from glpend.analysis.orbits import period_detection
from glpend.analysis.orbits.flow import motion_of_rows
from glpend.analysis.orbits.period_detection import MAX_TESTED_POINTS, DetectedPeriods
from glpend.analysis.orbits.return_map import ReturnMap
from glpend.analysis.refinement import refined
from glpend.analysis.results import SectionData
from glpend.ensemble.angles import wrap_to_pi
from glpend.errors import InputError, SceneError
from glpend.numerics import FloatArray, round_down
from glpend.option_names import command, option
from glpend.physics.forcing import Forcing
from glpend.physics.state import State, speed_of
from glpend.progress import Progress, by_simulated_time
from glpend.run.accuracy import Check, EnergyCheck
from glpend.run.output.columns import column_names, fields_of, row_of
from glpend.run.poincare_cut import describe_cut
from glpend.scene.events import check_no_physical_events
from glpend.scene.scene import Scene, settings_of

_STEP_BUDGET = 6e6  # the most steps, for one link, in a run whose length the user has not given
_ENERGY_TOLERANCE = 1e-4  # a larger drift would blur the curves of a section
_MIN_POINTS, _MAX_POINTS = 20, 5000  # kept by default
_PERIODIC_POINTS = 200  # kept by default if the motion repeats


class Poincare:
    """A study that samples one pendulum's Poincaré section on the CPU, and looks for a period.

    The constructor checks the input, and `run` does the work. The first `skip` points are
    discarded, and the next `points` are kept. If either number is None, the study chooses it, and
    increases it during the run if that may change the answer.
    """

    def __init__(self, scene: Scene, skip: int | None, points: int | None) -> None:
        check_no_physical_events(scene.events, "a section")
        self._scene, self._link_count, settings = scene, len(scene.links), settings_of(scene)
        self._forcing = forcing = Forcing(settings)
        self._map = ReturnMap(forcing, defaults.study_step(forcing, settings))
        self.step, interval = self._map.step, defaults.return_time(forcing)

        affordable = _STEP_BUDGET / (interval / self.step * defaults.step_cost(forcing))
        default = int(min(max(round_down(affordable), _MIN_POINTS), _MAX_POINTS))
        self._skip = min(defaults.transient_points(forcing), default) if skip is None else skip
        self._max_skip = self._skip + default * forcing.has_attractors if skip is None else skip
        self._max_points = points or default
        self._min_points = points or min(default, _PERIODIC_POINTS)
        total = self._skip + self._max_points
        self.duration = total * interval
        defaults.check_section_size(settings, 1, total, self.duration, self.step)

    def run(self, report: Progress) -> SectionData:
        """Integrate a pendulum, and return its Poincaré section with the period, if it has one.

        The run grows as needed, up to a limit. It discards more points if the transient has not
        ended, and collects more if it finds no period. A count that the user gave is not changed.
        """
        return refined(partial(self._attempt, report))

    def _attempt(self, report: Progress, halvings: int) -> tuple[SectionData, Check]:
        """Take the section with each step halved so many times, and check its energy balance."""
        self._map = ReturnMap(self._forcing, self.step, halvings)
        self._map.progress = by_simulated_time(report, self.duration)
        engine, energy = self._map.engine, EnergyCheck(_ENERGY_TOLERANCE)
        energy.restart(engine, self._map.start)

        def row(time: float, state: State) -> tuple[float, ...]:
            energy.add(engine, state)
            return row_of(time, state, engine)

        source = itertools.starmap(row, self._map.points(self._map.start))
        skip, points = self._skip, self._min_points
        rows = np.empty((0, len(column_names(self._link_count))))
        while True:
            more = itertools.islice(source, skip + points - len(rows))
            rows = np.vstack([rows, np.fromiter(more, np.dtype((np.float64, rows.shape[1])))])
            if len(rows) <= skip:
                raise self._no_points_error(len(rows))
            motion = (motion_of_rows(rows, self._link_count) * self._map.weights)[:, :, None]
            tested = period_detection.points_to_test(len(rows), points)
            detected = period_detection.periods_of(motion[-tested:])
            period = int(detected.lengths[0])
            kept = motion[min(skip, len(motion) - period) :]  # at least one whole cycle
            transient = period_detection.transient_length(kept, period) if period else 0
            if ended_early := len(rows) < skip + points:
                break
            if (transient or detected.converging_to[0]) and skip < self._max_skip:
                skip = min(skip + (transient or max(skip, MAX_TESTED_POINTS)), self._max_skip)
            elif not period and points < self._max_points:
                points = self._max_points
            else:
                break

        cautions = [] if ended_early else list(self._cautions(detected, transient, len(rows)))
        fields = fields_of(rows[skip:], self._link_count)
        section = SectionData(
            **fields | {"angles": wrap_to_pi(fields["angles"])},
            scene=self._scene,
            step=self.step / 2**halvings,
            summary=tuple(self._summary(rows, detected, ended_early, not cautions)),
            cautions=tuple(cautions),
            period=period or None,
            converged=not cautions,
            skip=skip,
            cut=describe_cut(self._forcing.frequency_paths),
        )
        return section, energy.outcome()

    def _summary(
        self, rows: FloatArray, detected: DetectedPeriods, ended_early: bool, converged: bool
    ) -> Iterator[str]:
        """Yield sentences that give the period of a Poincaré section, or say why it has none."""
        forcing, fields = self._forcing, fields_of(rows, self._link_count)
        time, angle = fields["time"], fields["angles"][:, 0]
        is_undamped_torque = forcing.has_torque and not forcing.has_losses
        if ended_early:
            crossings = f"{len(rows):,} crossing{'s' * (len(rows) > 1)}"
            yield f"No period: after {crossings}, {self._why_crossings_ended()}."
        elif period := int(detected.lengths[0]):
            seconds, rotation = time[-1] - time[-1 - period], angle[-1] - angle[-1 - period]
            turns, counter = abs(round(rotation / math.tau)), "counter-" * bool(rotation > 0)
            spin = f", in which link 1 makes {turns} turn{'s' * (turns > 1)} {counter}clockwise"
            yield f"Period {period}: the motion repeats every {seconds:.7g} s{spin * bool(turns)}."
        elif forcing.has_losses and not forcing.has_attractors:
            yield "No period: the swing is dying away."
        elif is_undamped_torque and not forcing.frequency_paths and angle[-1] - angle[0] > math.pi:
            yield "No period: with a steady torque and no losses, the pendulum rotates ever faster."
        elif not converged:
            yield "No period was found."
        else:
            yield f"No period of up to {detected.longest} points."
            yield f"The motion is chaotic or quasi-periodic; {command('lyapunov')} tells which."

    def _cautions(self, detected: DetectedPeriods, transient: int, total: int) -> Iterator[str]:
        """Yield a warning's text if a Poincaré section has not converged, or is too short.

        That is so if it begins with a transient, is still closing in on a cycle, or has too few
        points to rule out a period.
        """
        remedy = f"Raise {option('skip')}"
        if transient:
            yield f"the first {transient:,} points are not yet on the cycle. {remedy} by that many."
        elif detected.lengths[0]:
            return
        elif detected.converging_to[0] and self._forcing.has_attractors:
            yield f"not converged: the points are still closing in on a cycle. {remedy}."
        elif detected.longest < limits.CYCLE_POINTS // 4:
            yield f"there are too few points to rule out a period. Raise {option('points')}."
        else:
            yield from defaults.light_damping_caution(self._forcing, total)

    def _why_crossings_ended(self) -> str:
        """Return a clause that says why an unforced pendulum gives no more Poincaré points."""
        if speed_of(self._map.last_state) < defaults.REST_SPEED:
            return "the pendulum is at rest"
        timeout = defaults.crossing_timeout(self._scene)
        return f"link 1 does not pass the bottom counter-clockwise in {timeout:.3g} s"

    def _no_points_error(self, crossings: int) -> InputError:
        """Return the error for a pendulum that stops crossing its Poincaré section too soon.

        It either never crosses, or crosses only during the transient whose points are discarded.
        """
        cause, remedy = self._why_crossings_ended(), "Start it in the opposite direction"
        if crossings:
            return InputError(
                f"no points are left to keep: after {crossings:,} crossings, {cause}. "
                f"Lower {option('skip')}, or give the pendulum a drive."
            )
        start, last, angle = self._map.start, self._map.last_state, self._map.cut.column
        if speed_of(last) < defaults.REST_SPEED:
            remedy = "Set it swinging, as with a links.1.angle of 60deg"
            if abs(last[angle] - start[angle]) > 1e-9:
                cause = "the pendulum comes to rest without passing the bottom counter-clockwise"
                remedy = "Lower its losses"
        return SceneError(
            f"there is no section to take: there is no periodic drive, and {cause}. "
            f"{remedy}, or give it drive.amplitude and drive.frequency."
        )
