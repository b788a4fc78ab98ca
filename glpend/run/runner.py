"""Runs a scene with one pendulum on the CPU."""

import math
from collections.abc import Callable, Mapping

from glpend.errors import Error
from glpend.physics.engine import Engine
from glpend.physics.state import State, Variables, speed_of, starting_state, with_state_value
from glpend.physics.step_size import MAX_STEP_ANGLE, automatic_step, is_stable, step_tolerance
from glpend.progress import no_progress
from glpend.run.accuracy import EnergyCheck
from glpend.run.applied_event import AppliedEvent
from glpend.run.clock import Clock
from glpend.run.extents import affects_framing
from glpend.run.stepping_loop import Batch, Stepper, stepping_error, unstable_step_error
from glpend.run.timeline import Timeline
from glpend.scene.events import Event
from glpend.scene.scene import Scene
from glpend.scene.value_types import Value

_MAX_LINEARISED_SPEED = 1e100  # rad/s; a step that suits linear equations does so at any speed
_STEPS_PER_CHECK = 50  # at least, between checks of the energy balance


class Runner(Timeline):
    """A running simulation of one pendulum, whose `state` is always at the end of a time step.

    A state between two steps is computed on the side, so the motion does not depend on where or
    how often the run is sampled.
    """

    def __init__(
        self, scene: Scene, *, until: float | None = None, linearised: bool = False
    ) -> None:
        super().__init__(scene, until)
        self.state = starting_state(scene, scene)
        self.live_changes: dict[str, Value] = {}  # the values that `apply` has set, by path
        self.progress: Callable[[float], None] = no_progress  # is given the simulated seconds
        self._linearised = linearised
        self._check, self._unchecked_steps = EnergyCheck(), 0
        self._caution = ""
        self._choose_step()
        self._initial_energy = self._energy()
        self._check.restart(self.engine, self.state)
        self.queue_events(scene.events)

    def apply(
        self, changes: Mapping[str, Value], *, reset: bool = False, add: bool = False
    ) -> None:
        """Change the run's settings at once, and record the change in its history as an event.

        `changes` maps names such as "drive.amplitude" to new values, and is not validated. With
        `reset`, the motion restarts. With `add`, a slightly perturbed copy of the pendulum is added
        after the changes.
        """
        self.live_changes |= changes
        live = any(map(affects_framing, changes))
        self.apply_now(Event(self.time, tuple(changes.items()), reset, add, live=live))

    def state_at(self, time: float) -> State:
        """Run up to `time`, which must not be in the past, and return the state at that time."""
        self.advance(time)
        remainder = time - self.time
        return self.stepper.advance(self.state, max(remainder, 0.0))

    def caution(self) -> str:
        """Return a warning if the run so far has failed its check of the energy, or else ""."""
        self._check_energy()
        return self._caution

    def _observe_steps(self, batch: Batch, first: int) -> None:
        """Do nothing. A subclass overrides this hook to see each batch of time steps taken.

        `first` is the serial number of the batch's first step.
        """

    def _observe_event(self, applied: AppliedEvent) -> None:
        """Do nothing. A subclass overrides this hook to see each event once it is applied."""

    def _take_steps(self, steps: int) -> None:
        for batch in self.stepper.batches(self.state, steps, self.progress):
            first = self._clock.count
            self.state, self._clock.count = batch.end, first + batch.steps
            self._observe_steps(batch, first)
            self._unchecked_steps += batch.steps
            if self._unchecked_steps >= _STEPS_PER_CHECK:
                self._check_energy()

    def _check_energy(self) -> None:
        """Check the energy balance now, and word a caution for the step that has spoilt it."""
        error, self._unchecked_steps = self._check.error, 0
        self._check.add(self.engine, self.state)
        if (outcome := self._check.outcome()).excess <= 1 or self._check.error > error:
            self._caution = outcome.caution(self.settings, self.step * self.stepper.shortest_part)

    def _apply_event(self, event: Event, is_physical: bool) -> None:
        before, old = self.settings, (self.engine, self.state)
        energy = self._energy() if is_physical else 0.0
        if is_physical:
            self._check_energy()
        moves = self._update_schedule(event)
        if event.reset:
            self.state, energy = starting_state(self.start, self.settings), self._initial_energy
        for path, value in moves.items():
            self.state = with_state_value(self.state, path, value)
        if is_physical:
            self._bind_engine()
            self._add_work(energy, self._energy())
            if event.reset or self.time == 0:
                self._check.restart(self.engine, self.state)
        self._observe_event(
            AppliedEvent(event, is_physical, moves, before, self.settings, *old, self.state)
        )

    def _add_work(self, before: float, after: float) -> None:
        """Add the jump in energy that an event causes to the total work done on the pendulum.

        An event at time 0 only sets up the run, so it changes the initial energy and does no work.
        """
        if self.time == 0:
            self._initial_energy = after
        else:
            now = Variables.of(self.state)
            self.state = now._replace(work=now.work + (after - before)).state()

    def _energy(self) -> float:
        return self.engine.measure(self.state).energy

    def _bind_engine(self) -> None:
        """Rebuild the run's compiled equations for its present settings and time step.

        Any gradual changes of settings that are under way are built into the equations.
        """
        ramps = self._physical_ramps()
        self.engine = Engine.of(self.settings, self.state, self.step, ramps, self._linearised)
        self._check.allow_for(self.engine)

    def _choose_step(self) -> None:
        ends = {self.settings, self.schedule.targets}  # the settings at both ends of any ramps
        step = self.settings.solver.step or min(automatic_step(end, self.state) for end in ends)
        self._clock = Clock(self.time, step)
        max_speed = _MAX_LINEARISED_SPEED if self._linearised else MAX_STEP_ANGLE / step
        if speed_of(self.state) > max_speed or not all(
            is_stable(end, self.state, step) for end in ends
        ):
            raise unstable_step_error(self.schedule.targets, self.state, step, self._when())
        self._check_step_count()
        self._bind_engine()
        error = self._unbounded_error if self._linearised else self._unstable_error
        tolerance = step_tolerance(self.settings, self.engine.structure, step)
        tolerance = math.inf if self._linearised else tolerance
        self.stepper = Stepper(self.engine, tolerance, error, max_speed * step)

    def _unstable_error(self) -> Error:
        return stepping_error(self.schedule.targets, self.state, self.step, self._when())

    def _when(self) -> str:
        return f" at {self.time:g} s"

    def _unbounded_error(self) -> Error:
        return Error(
            f"the linearised model grows without bound, and passed {_MAX_LINEARISED_SPEED:g} rad/s "
            f"at {self.time:g} s. Shorten the duration, or run the true model."
        )
