"""The state vector: everything that changes as a pendulum runs, and where each part is kept.

The compiled equations take the state as a flat tuple. `Variables` unpacks it into named parts.
`StateLayout` gives the parts' indices, for loops in which unpacking would be too slow.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

from glpend.codegen.tracer import Scalar, as_float
from glpend.physics.support import ShakeState, TrackState
from glpend.scene.schema import Settings, clamp_to_track

State = tuple[float, ...]


class Variables(NamedTuple):
    """The named parts of a pendulum's state, in the order in which the flat tuple holds them."""

    angles: Sequence[Scalar]  # rad, one for each link
    velocities: Sequence[Scalar]  # rad/s
    drive_phase: Scalar = 0.0  # integrated like the rest, so a new frequency causes no jump
    work: Scalar = 0.0  # J, put in so far
    heat: Scalar = 0.0  # J, lost so far
    clock: Scalar = 0.0  # s, the time for ramps; only its differences matter
    track: TrackState = TrackState()
    shake: ShakeState = ShakeState()

    @classmethod
    def of(cls, state: Sequence[Scalar]) -> Self:
        """Split a flat state vector into its named parts."""
        layout = state_layout(link_count_of(state))
        phase, work, heat, clock, x, velocity, *shake = state[layout.motion.stop :]
        links, track = (state[layout.angles], state[layout.velocities]), TrackState(x, velocity)
        return cls(*links, phase, work, heat, clock, track, ShakeState(*shake))

    def flat(self) -> list[Any]:
        """Return the parts of the state as one flat list of numbers, symbols or names."""
        scalars = (self.drive_phase, self.work, self.heat, self.clock)
        return [*self.angles, *self.velocities, *scalars, *self.track, *self.shake]

    def state(self) -> State:
        """Return the state as a flat tuple. All of its parts must be numbers, and not symbols."""
        return tuple(map(as_float, self.flat()))


class StateLayout:
    """The name and index of each part of the flat state vector, for a given number of links."""

    def __init__(self, link_count: int) -> None:
        # A part that a setting starts is named by that setting's path.
        names: Any = (
            *(link_paths(link_count, name) for name in ("angle", "velocity")),
            *("drive.phase", "work", "heat", "clock", ("pivot.x", "track.velocity")),
            [f"shake.{name}" for name in ShakeState._fields],
        )
        self.names: tuple[str, ...] = tuple(Variables(*names).flat())
        self.angles, self.velocities = slice(0, link_count), slice(link_count, 2 * link_count)
        self.motion = slice(0, self.velocities.stop)  # the angles, and then the velocities
        self.first_velocity = link_count
        self.last_angle, self.last_velocity = link_count - 1, 2 * link_count - 1
        self.work, self.heat = self.names.index("work"), self.names.index("heat")
        self.clock = self.names.index("clock")
        self.track = slice(first := self.names.index("pivot.x"), first + len(TrackState._fields))
        self.shake = slice(self.track.stop, None)


state_layout = cache(StateLayout)
_SIZE_WITHOUT_LINKS = len(Variables((), ()).flat())


def link_count_of(state: Sequence[Scalar]) -> int:
    """Return the number of links that a flat state describes."""
    return (len(state) - _SIZE_WITHOUT_LINKS) // 2


def speed_of(state: State) -> float:
    """Return the Euclidean norm of the links' angular velocities in a state vector, in rad/s."""
    return math.hypot(*state[state_layout(link_count_of(state)).velocities])


def link_paths(link_count: int, *names: str) -> list[str]:
    """List the dotted paths, such as "links.1.angle", of the named settings of every link.

    If several `names` are given, all the paths for the first come before those for the second.
    """
    return [f"links.{number}.{name}" for name in names for number in range(1, link_count + 1)]


def starting_state(start: Settings, now: Settings) -> State:
    """Return a pendulum's flat state vector for the start of a run, or for a reset during one.

    The run's original settings, `start`, give the angles, velocities, drive phase and pivot
    position. Its present settings, `now`, give the pivot's oscillation and its range of travel.
    """
    return Variables(
        [link.angle for link in start.links],
        [link.velocity for link in start.links],
        start.drive.phase,
        track=TrackState(clamp_to_track(start.pivot.x, now.pivot.track_length)),
        shake=ShakeState(now.pivot.x_amplitude, now.pivot.y_amplitude, now.pivot.frequency),
    ).state()


def with_state_value(state: State, path: str, value: float) -> State:
    """Return a copy of a state vector with one variable, such as "links.1.angle", set to `value`.

    Setting the support's position, "pivot.x", also sets the support's velocity to 0.
    """
    if path == "pivot.x":
        return Variables.of(state)._replace(track=TrackState(value)).state()
    index = state_layout(link_count_of(state)).names.index(path)
    return (*state[:index], value, *state[index + 1 :])
