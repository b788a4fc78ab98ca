"""All that a run keeps only to be watched: its trail, its copies, its ghost and the track."""

import math
from collections.abc import Iterable

import numpy as np

from glpend.physics.engine import Engine
from glpend.physics.state import State, Variables, with_state_value
from glpend.physics.timescales import can_follow
from glpend.physics.tracer import number
from glpend.run.copies import Copies
from glpend.run.extents import extents_of
from glpend.run.snapshot import Pose, Snapshot
from glpend.run.trail import Trail
from glpend.scene.events import Event
from glpend.scene.schema import Settings

_TRACK_SECONDS = 0.5  # for the track to come into view


class Scenery:
    """It follows a simulation's steps and events, and never acts on them."""

    def __init__(self, start: Settings, events: Iterable[Event], state: State) -> None:
        self.trail = Trail()
        self.copies = Copies()
        self._start, self._extents = start, extents_of(start, events)
        self._ghost = state if start.view.linearised else None
        self._reset_time = 0.0
        self._track_turned = -math.inf  # when it last began to come or go

    def shows_track(self, settings: Settings) -> bool:
        return self._extents.is_pushed if settings.view.track is None else settings.view.track

    def bind(self, engine: Engine) -> None:
        self._engine = engine

    def take_steps(self, origin: float, counts: range) -> bool:
        """Take the clock's steps with these numbers. False if a copy went unstable."""
        step = self._engine.step
        for _ in counts:
            if self._ghost is None:
                break
            self._ghost = self._engine.linearised.advance(self._ghost, step)
            # Linear motion can grow without bound. Long before that, no frame can show it.
            if not can_follow(self._ghost, step):
                self._ghost = None
        return self.copies.take_steps(self._engine, origin, counts)

    def follow(
        self, event: Event, moves: dict[str, float], before: Settings, after: Settings, state: State
    ) -> None:
        """Take in an event that made these `moves`, changed the settings, and left `state`."""
        if event.reset:
            self.copies, self._reset_time = Copies(), event.time
        for path, value in moves.items():
            self.copies.move(path, value)
            self._ghost = self._ghost and with_state_value(self._ghost, path, value)
        if event.add:
            self.copies.add(state)

        if not after.view.linearised:
            self._ghost = None
        elif event.reset or (not before.view.linearised and event.time == self._reset_time):
            self._ghost = state
        elif not before.view.linearised:
            now = Variables.of(state)  # whole turns are no part of a small angle
            angles = [math.remainder(number(angle), math.tau) for angle in now.angles]
            self._ghost = now._replace(angles=angles).state()

        if self.shows_track(before) != self.shows_track(after):
            self._track_turned = -math.inf if event.time == self._reset_time else event.time
        if event.reset or any(path.endswith((".angle", ".length")) for path, _ in event.changes):
            for trail in (self.trail, *self.copies.trails):
                trail.clear()

    def snapshot(self, time: float, remainder: float, settings: Settings, state: State) -> Snapshot:
        """The picture at `time`, where the first pendulum has `state`, `remainder` after a step."""
        engine, now = self._engine, Variables.of(state)

        def pose(state: State, trail: Trail | None) -> Pose:
            places = engine.joints(state)
            joints = tuple(zip(places[::2], places[1::2], strict=True))
            path = trail.path(time, joints[-1], settings.view.trail) if trail else np.empty((0, 3))
            return Pose(state[: len(settings.links)], joints, path)

        turned = min((time - self._track_turned) / _TRACK_SECONDS, 1.0)
        eased = turned * turned * (3 - 2 * turned)
        copies = [engine.advance(copy, remainder) for copy in self.copies.states]
        ghost = self._ghost and engine.linearised.advance(self._ghost, remainder)
        return Snapshot(
            **vars(pose(state, self.trail)),
            time=max(time - self._reset_time, 0.0),
            start=self._start,
            settings=settings,
            extents=self._extents,
            force=engine.measure(state).drive_torque / settings.links[0].length,
            carriage=number(now.track.place),
            shake=(number(now.shake.x_amplitude), number(now.shake.y_amplitude)),
            track=eased if self.shows_track(settings) else 1 - eased,
            copies=tuple(map(pose, copies, self.copies.trails)),
            ghost=pose(ghost, None) if ghost else None,
        )
