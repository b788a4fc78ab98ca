"""Copies of a running pendulum, each started at a slightly different angle, to show chaos.

The user adds a copy by pressing G. The copies take the same time steps as the original pendulum,
and have no effect on it.
"""

from glpend.physics.state import State, state_layout, with_state_value
from glpend.run.observers.trail import Trails
from glpend.run.stepping_loop import Stepper
from glpend.scene.schema import Settings

FIRST_PERTURBATION, SPACING = 1e-3, 1e-4  # rad; no two copies are alike, even if added at once


class PerturbedCopies:
    """The states and trails of slightly perturbed copies of the main pendulum, oldest first."""

    def __init__(self, settings: Settings) -> None:
        self._settings, link_count = settings, len(settings.links)
        self.states: list[State] = []
        self.trails: list[Trails] = []
        self._index = state_layout(link_count).last_angle
        self._path = state_layout(link_count).names[self._index]

    def add(self, first: State) -> None:
        """Add a pendulum in the state `first`, but with a tiny change to its last link's angle."""
        self.states.append(self._perturbed(first, len(self.states)))
        self.trails.append(Trails(self._settings))

    def move(self, path: str, value: float) -> None:
        """Set one state variable, such as "links.1.angle", in every perturbed copy of a pendulum.

        If it is the last link's angle, each copy gets its small offset again, so they still differ.
        """
        self.states = [with_state_value(state, path, value) for state in self.states]
        if path == self._path:
            self.perturb()

    def perturb(self) -> None:
        """Turn the last link of each copy of the pendulum by a different small angle."""
        self.states = [self._perturbed(state, number) for number, state in enumerate(self.states)]

    def take_steps(self, stepper: Stepper, length: float, origin: float, counts: range) -> None:
        """Advance each perturbed copy of the main pendulum by some steps, and extend its trail.

        `counts` holds the numbers of the steps to take. Step 0 starts at the time `origin`.
        `length` is the pendulum's length in metres.
        """
        for number, trail in enumerate(self.trails):
            first = counts.start
            for batch in stepper.batches(self.states[number], len(counts)):
                times = batch.start_times(origin, first)
                trail.extend(times, stepper.engine.end_positions(batch.parts[:-1]), length)
                self.states[number], first = batch.end, first + batch.steps

    def _perturbed(self, state: State, number: int) -> State:
        perturbation = FIRST_PERTURBATION + number * SPACING
        return with_state_value(state, self._path, state[self._index] + perturbation)
