"""A scene in motion: fixed steps, with events between them."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace

from glpend import limits
from glpend.errors import Error, SceneError
from glpend.physics.engine import State, bind_engine
from glpend.physics.model import starting_state, state_paths
from glpend.physics.timescales import MOST_TURN, automatic_step, is_stable
from glpend.run.clock import Clock
from glpend.run.snapshot import Snapshot
from glpend.run.trail import Trail
from glpend.scene.events import Event
from glpend.scene.kinds import Value
from glpend.scene.paths import settings_by_path, with_value
from glpend.scene.scene import Scene, settings_of
from glpend.scene.schema import Role


class Simulation:
    """The run itself is only ever on a step. A time between steps is computed beside it.

    So where it is asked to stop on the way, and how often, changes nothing.
    """

    def __init__(self, scene: Scene, *, until: float | None = None, trail: bool = False) -> None:
        """`until` is the planned end, if any. It only serves to refuse a run of too many steps."""
        self.start = self.settings = settings_of(scene)
        self.state = starting_state(scene)
        self.history: list[Event] = []  # as they took effect, each at the time of its step
        self._link_count = len(scene.links)
        self._longest = _longest_links(scene)
        self._until = until
        self._trail = Trail() if trail else None
        self._reset_time = 0.0
        self._clock = Clock(0.0, 0.0)
        self._choose_step()
        self.schedule(scene.events)

    @property
    def time(self) -> float:
        return self._clock.time

    @property
    def step(self) -> float:
        return self._clock.step

    def schedule(self, events: Iterable[Event]) -> None:
        """Replace the events that are still to come."""
        self.pending = deque(sorted(events, key=lambda event: event.time))
        self._apply_due_events()

    def apply(self, changes: Mapping[str, Value], *, reset: bool = False) -> None:
        """Make an event of these checked values, by path, and have it happen now."""
        self.pending.appendleft(Event(self.time, tuple(changes.items()), reset))
        self._apply_due_events()

    def advance(self, time: float, most_steps: int = limits.STEPS) -> bool:
        """Run to the last step at or before `time`. False if `most_steps` ran out first."""
        while (steps := self._clock.steps_within(time)) > 0:
            if most_steps == 0:
                return False
            if self.pending:
                steps = min(steps, self._clock.steps_to_nearest(self.pending[0].time))
            steps = min(steps, most_steps)
            self._take_steps(steps)
            most_steps -= steps
            self._apply_due_events()
        return True

    def state_at(self, time: float) -> State:
        """The state at `time`, which must not be in the run's past."""
        self.advance(time)
        remainder = time - self.time
        return self.engine.partial_step((*self.state, remainder)) if remainder > 0 else self.state

    def snapshot_at(self, time: float) -> Snapshot:
        assert self._trail is not None
        state = self.state_at(time)
        ends = self.engine.link_ends(state)
        _, torque = self.engine.measure(state)
        return Snapshot(
            time=max(time - self._reset_time, 0.0),
            start=self.start,
            settings=self.settings,
            longest=self._longest,
            angles=state[: self._link_count],
            joints=((0.0, 0.0), *zip(ends[::2], ends[1::2], strict=True)),
            force=torque / self.settings.links[0].length,
            trail=self._trail.path(time, ends[-2], ends[-1], self.settings.view.trail),
        )

    def _take_steps(self, steps: int) -> None:
        clock, trail, engine = self._clock, self._trail, self.engine
        velocities = slice(self._link_count, 2 * self._link_count)
        top_speed = MOST_TURN / clock.step
        reach = sum(link.length for link in self.settings.links)
        for _ in range(steps):
            try:
                state = engine.step(self.state)
            except (ArithmeticError, ValueError):
                raise self._unstable() from None
            if not math.hypot(*state[velocities]) <= top_speed:  # NaN fails this too
                raise self._unstable()
            if trail is not None:
                ends = engine.link_ends(self.state)
                trail.visit(clock.origin + clock.count * clock.step, ends[-2], ends[-1], reach)
            self.state = state
            clock.count += 1

    def _apply_due_events(self) -> None:
        # The step is chosen after all the events of one moment, and from nothing but their
        # outcome. So a replay, which meets them together, agrees with keys pressed one by one.
        while self.pending and self._clock.steps_to_nearest(self.pending[0].time) <= 0:
            moment, moved = self.pending[0].time, False
            while self.pending and self.pending[0].time == moment:
                moved |= self._carry_out(self.pending.popleft())
            if moved:
                self._choose_step()

    def _carry_out(self, event: Event) -> bool:
        """Apply `event`, and say whether it changed the motion."""
        self.history.append(replace(event, time=self.time))
        moved = jumped = event.reset
        if event.reset:
            self.state = starting_state(self.start)
            self._reset_time = self.time
        for path, value in event.changes:
            role = settings_by_path(self._link_count)[path].role
            if role is Role.STATE:
                assert isinstance(value, float)
                index = state_paths(self._link_count).index(path)
                self.state = (*self.state[:index], value, *self.state[index + 1 :])
            else:
                self.settings = with_value(self.settings, path, value)
            moved |= role is not Role.PICTURE
            jumped |= path.endswith((".angle", ".length"))
        if jumped and self._trail is not None:
            self._trail.clear()
        return moved

    def _choose_step(self) -> None:
        step = self.settings.solver.step or automatic_step(self.settings, self.state)
        self._clock = Clock(self.time, step)
        speed = math.hypot(*self.state[self._link_count : 2 * self._link_count])
        if speed * step > MOST_TURN or not is_stable(self.settings, step):
            raise self._unstable()
        if self._until is not None and (steps := (self._until - self.time) / step) > limits.STEPS:
            remedy = (
                "lengthen solver.step"
                if self.settings.solver.step
                else "lower the speed or damping"
            )
            raise SceneError(
                f"the run would take {steps:.2g} steps of {step:g} s (solver.step), and the "
                f"limit is {limits.STEPS:,}. Shorten the duration, or {remedy}."
            )
        self.engine = bind_engine(self.settings, step)

    def _unstable(self) -> Error:
        shorter = min(automatic_step(self.settings, self.state), self.step / 10)
        otherwise = ', or to "auto"' if self.settings.solver.step else ""
        return Error(
            f"the run went unstable at {self.time:g} s: a step of {self.step:g} s is too long "
            f"for this motion. Set solver.step to {shorter:g} or less{otherwise}."
        )


def _longest_links(scene: Scene) -> tuple[float, ...]:
    longest = {f"links.{n}.length": link.length for n, link in enumerate(scene.links, 1)}
    for event in scene.events:
        for path, value in event.changes:
            if path in longest and isinstance(value, float):
                longest[path] = max(longest[path], value)
    return tuple(longest.values())
