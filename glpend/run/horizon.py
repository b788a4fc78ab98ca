"""Finds how long a run can be trusted: until it departs from a second run at half the time step."""

import numpy as np

from glpend.numerics import round_decimal
from glpend.physics.engine import Engine
from glpend.physics.state import starting_state, with_state_value
from glpend.physics.step_size import step_tolerance
from glpend.progress import Progress, by_simulated_time, no_progress
from glpend.run.applied_event import AppliedEvent
from glpend.run.runner import Runner
from glpend.run.stepping_loop import BATCH_STEPS, Batch, Stepper
from glpend.scene.scene import Scene

TOLERANCE = 0.01  # rad


class _ComparedRunner(Runner):
    """A run beside which a second pendulum takes every step in two halves."""

    def __init__(self, scene: Scene) -> None:
        self.horizon: float | None = None
        self._finer = starting_state(scene, scene)
        super().__init__(scene, until=scene.duration)

    def _choose_step(self) -> None:
        super()._choose_step()
        # It needs equations of its own, because the law of dry friction depends on the step.
        engine = Engine.of(self.settings, self.state, self.step / 2, self._physical_ramps())
        tolerance = step_tolerance(self.settings, engine.structure, self.step) / 16
        self._finer_stepper = Stepper(engine, tolerance, self._unstable_error)

    def _observe_steps(self, batch: Batch, first: int) -> None:
        stepper = self._finer_stepper.with_step(batch.step / 2)
        finer = Batch.joined(list(stepper.batches(self._finer, 2 * batch.steps)))
        differences = np.abs(finer.states[::2] - batch.states)[1:, self.engine.layout.angles]
        self._finer, departures = finer.end, np.flatnonzero(differences.max(axis=1) > TOLERANCE)
        if self.horizon is None and len(departures):
            self.horizon = round_decimal(self._clock.origin + (first + departures[0]) * batch.step)

    def _observe_event(self, applied: AppliedEvent) -> None:
        if applied.event.reset:
            self._finer = applied.new_state
        for path, value in applied.moves.items():
            self._finer = with_state_value(self._finer, path, value)


def horizon(scene: Scene, report: Progress = no_progress) -> tuple[float | None, str]:
    """Return for how many seconds a scene's run agrees with a second run at half the time step.

    The runs agree while no link's angle differs by more than 0.01 rad. The time is None if they
    agree for the scene's whole duration. Also return the run's caution up to then, or "".
    """
    run = _ComparedRunner(scene)
    run.progress = by_simulated_time(report, scene.duration)
    while not run.advance(scene.duration, BATCH_STEPS) and run.horizon is None:
        pass
    return run.horizon, run.caution()
