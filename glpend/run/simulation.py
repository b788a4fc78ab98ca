"""A scene in motion: fixed steps, with events between them."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace

from glpend import limits
from glpend.errors import Error, SceneError
from glpend.physics.engine import Engine
from glpend.physics.state import State, Variables, speed_of, starting_state, with_state_value
from glpend.physics.timescales import MOST_TURN, automatic_step, is_stable
from glpend.run.change import Change
from glpend.run.clock import Clock
from glpend.run.extents import is_size
from glpend.run.scenery import Scenery
from glpend.run.snapshot import Snapshot
from glpend.scene.events import Event
from glpend.scene.kinds import Value
from glpend.scene.paths import settings_by_path
from glpend.scene.ramps import Course
from glpend.scene.scene import Scene, settings_of
from glpend.scene.schema import Role, Settings

_RUNAWAY = 1e100  # rad/s; the linearised model has no speed that its step can't follow


class Simulation:
    """The run itself is only ever on a step. A time between steps is computed beside it.

    So where it is asked to stop on the way, and how often, changes nothing.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        until: float | None = None,
        watched: bool = False,
        linearised: bool = False,
    ) -> None:
        """`until` is the planned end, if any. It only serves to refuse a run of too many steps."""
        self.start = settings_of(scene)
        self.course = Course(self.start)
        self.state = starting_state(scene, scene)
        self.history: list[Event] = []  # as they took effect, each at the time of its step
        self.steered: dict[str, Value] = {}  # what `apply` has set, and to what
        self.scenery = Scenery(self.start, scene.events, self.state) if watched else None
        self._known = settings_by_path(len(scene.links))
        self.until, self._linearised = until, linearised
        self._clock = Clock(0.0, 0.0)
        self.engine: Engine
        self._choose_step()
        self._first_energy = self._energy()
        self.schedule(scene.events)

    @property
    def time(self) -> float:
        return self._clock.time

    @property
    def step(self) -> float:
        return self._clock.step

    @property
    def settings(self) -> Settings:
        return self.course.at(self.time)

    def schedule(self, events: Iterable[Event]) -> None:
        """Replace the events that are still to come."""
        self.pending = deque(sorted(events, key=lambda event: event.time))
        self._apply_due_events()

    def apply(
        self, changes: Mapping[str, Value], *, reset: bool = False, add: bool = False
    ) -> None:
        """Make an event of these checked values, by path, and have it happen now."""
        self.steered |= changes
        live = any(map(is_size, changes))
        self.happen(Event(self.time, tuple(changes.items()), reset, add, live=live))

    def happen(self, event: Event) -> None:
        self.pending.appendleft(replace(event, time=self.time))
        self._apply_due_events()

    def advance(self, time: float, most_steps: int = limits.STEPS) -> bool:
        """Run to the last step at or before `time`. False if `most_steps` ran out first."""
        while (steps := self._clock.steps_within(time)) > 0:
            if most_steps == 0:
                return False
            if self.pending:
                steps = min(steps, self._clock.steps_to_nearest(self.pending[0].time))
            if self.course.ramps:
                steps = min(steps, max(self._clock.steps_within(self.course.next_end()), 1))
            steps = min(steps, most_steps)
            self._take_steps(steps)
            most_steps -= steps
            self._apply_due_events()
        return True

    def state_at(self, time: float) -> State:
        """The state at `time`, which must not be in the run's past."""
        self.advance(time)
        remainder = time - self.time
        return self.engine.advance(self.state, remainder) if remainder > 0 else self.state

    def snapshot_at(self, time: float) -> Snapshot:
        assert self.scenery is not None
        state = self.state_at(time)
        return self.scenery.snapshot(time, max(time - self.time, 0.0), self.course.at(time), state)

    def _take_steps(self, steps: int) -> None:
        clock, scenery, engine = self._clock, self.scenery, self.engine
        top_speed = self._top_speed()
        counts = range(clock.count, clock.count + steps)
        for count in counts:
            try:
                state = engine.advance(self.state, clock.step)
            except (ArithmeticError, ValueError):
                raise self._unstable() from None
            if not speed_of(state) <= top_speed:  # NaN fails this too
                raise self._ran_away() if self._linearised else self._unstable()
            if scenery is not None:
                scenery.visit(clock.origin + count * clock.step, self.state, state)
            self.state = state
            clock.count += 1
        if scenery is not None and not scenery.take_steps(clock.origin, counts):
            raise self._unstable()

    def _apply_due_events(self) -> None:
        # A ramp holds its last value until the first step past its end, whatever the step is.
        if self.course.ramps and self._move_the_run(self.course.drop_ended(self.time)):
            self._choose_step()
        # The step is chosen after all the events of one moment, and from nothing but their
        # outcome. So a replay, which meets them together, agrees with keys pressed one by one.
        while self.pending and self._clock.steps_to_nearest(self.pending[0].time) <= 0:
            moment, moved = self.pending[0].time, False
            while self.pending and self.pending[0].time == moment:
                moved |= self._carry_out(replace(self.pending.popleft(), time=self.time))
            if moved:
                self._choose_step()

    def _carry_out(self, event: Event) -> bool:
        """Apply `event`, and say whether it changed the motion."""
        self.history.append(event)
        moved = event.reset or self._move_the_run(path for path, _ in event.changes)
        before, old = self.settings, (self.engine, self.state)
        energy = self._energy() if moved else 0.0
        moves: dict[str, float] = {}
        for path, value in event.changes:
            if self._known[path].role is Role.STATE:
                assert isinstance(value, float)
                moves[path] = value
            else:
                self.course.set(path, value, event.time, event.over)
        if event.reset:
            self.state, energy = starting_state(self.start, self.settings), self._first_energy
        for path, value in moves.items():
            self.state = with_state_value(self.state, path, value)
        if moved:
            self.engine = self._engine(self.step)
            self._book_as_work(energy, self._energy())
        if self.scenery is not None:
            change = Change(event, moved, moves, before, self.settings, *old, self.state)
            self.scenery.follow(change)
        return moved

    def _move_the_run(self, paths: Iterable[str]) -> bool:
        return any(self._known[path].role is not Role.PICTURE for path in paths)

    def _book_as_work(self, before: float, after: float) -> None:
        """Whoever moves a link or changes its weight does work. At time 0, that is the start."""
        if self.time == 0:
            self._first_energy = after
        else:
            now = Variables.of(self.state)
            self.state = now._replace(work=now.work + (after - before)).state()

    def _energy(self) -> float:
        return self.engine.measure(self.state).energy

    def _engine(self, step: float) -> Engine:
        ramps = {
            path: ramp._replace(start=ramp.start - self.time)
            for path, (ramp, *_) in self.course.ramps.items()
            if self._move_the_run([path])
        }
        return Engine.of(self.settings, self.state, step, ramps, self._linearised)

    def _top_speed(self) -> float:
        return _RUNAWAY if self._linearised else MOST_TURN / self.step

    def _choose_step(self) -> None:
        ends = {self.settings, self.course.targets}  # of the ramps, if there are any
        step = self.settings.solver.step or min(automatic_step(end, self.state) for end in ends)
        self._clock = Clock(self.time, step)
        if speed_of(self.state) > self._top_speed() or not all(
            is_stable(end, self.state, step) for end in ends
        ):
            raise self._unstable()
        if self.until is not None and (steps := (self.until - self.time) / step) > limits.STEPS:
            remedy = (
                "lengthen solver.step"
                if self.settings.solver.step
                else "lower the speed or damping"
            )
            raise SceneError(
                f"the run would take {steps:.2g} steps of {step:g} s (solver.step), and the "
                f"limit is {limits.STEPS:,}. Shorten the duration, or {remedy}."
            )
        self.engine = self._engine(step)
        if self.scenery is not None:
            self.scenery.bind(self.engine, self.settings, self.course.targets)

    def _unstable(self) -> Error:
        shorter = min(automatic_step(self.course.targets, self.state), self.step / 10)
        otherwise = ', or to "auto"' if self.settings.solver.step else ""
        return Error(
            f"the run went unstable at {self.time:g} s: a step of {self.step:g} s is too long "
            f"for this motion. Set solver.step to {shorter:g} or less{otherwise}."
        )

    def _ran_away(self) -> Error:
        return Error(
            f"the linearised model grows without bound, and passed {_RUNAWAY:g} rad/s at "
            f"{self.time:g} s. Shorten the duration, or run the true model."
        )
