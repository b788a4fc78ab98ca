"""How settings change during a run: each jumps to a new value, or follows a ramp to it."""

import math
from collections.abc import Iterable
from typing import NamedTuple, cast

from glpend.numerics import smoothstep
from glpend.scene.paths import value_at, with_value
from glpend.scene.schema import Settings
from glpend.scene.value_types import Value

_NEVER_RAMPED = ("solver.step",)  # the time step is fixed between events


class Ramp(NamedTuple):
    """A change in a setting's value from `first` to `last`, which is linear unless it is smooth.

    It begins at the time `start` and lasts for `over`, both in seconds.
    """

    first: float
    last: float
    start: float
    over: float
    is_smooth: bool = False  # whether it starts and ends at rest, as smoothstep does
    growth: float = 1.0  # the factor by which its steps grow, as those of a geometric series do

    def at(self, time: float) -> float:
        """Return this ramp's value at a time. It is constant before and after the ramp."""
        fraction = max(time - self.start, 0.0) / self.over
        if fraction >= 1:
            return self.last
        if self.is_smooth:
            fraction = smoothstep(fraction)
        if not math.isclose(self.growth, 1):
            fraction = (self.growth**fraction - 1) / (self.growth - 1)
        return self.first + (self.last - self.first) * fraction


class Schedule:
    """A scene's settings as a function of time, given the events that have happened so far."""

    def __init__(self, settings: Settings) -> None:
        self.targets = settings  # as they will be when the ramps have ended
        self.ramps: dict[str, tuple[Ramp, ...]] = {}  # one for a number, and two for a point

    def at(self, time: float) -> Settings:
        """Return a scene's settings at `time`, interpolating any that are changing gradually."""
        settings = self.targets
        for path, ramps in self.ramps.items():
            values = tuple(ramp.at(time) for ramp in ramps)
            value = cast(Value, values if len(values) > 1 else values[0])
            settings = with_value(settings, path, value)
        return settings

    def set(self, path: str, value: Value, time: float, over: float = 0.0) -> None:
        """Change a setting to `value`, starting at `time` and moving linearly for `over` seconds.

        The change is instant if `over` is 0, or if either the old or the new value is not a real
        number or a point. A change to the integrator's time step is always instant.
        """
        present = (
            _numbers(value_at(self.at(time), path)) if over and path not in _NEVER_RAMPED else ()
        )
        self.ramps.pop(path, None)
        self.targets = with_value(self.targets, path, value)
        if ends := list(zip(present, _numbers(value), strict=False)):
            self.ramps[path] = tuple(Ramp(first, last, time, over) for first, last in ends)

    def make_smooth(self, paths: Iterable[str]) -> None:
        """Ease the ramps of some settings that have just begun together.

        A zoom then grows by equal factors, and the centre moves in proportion to the width of the
        view, so that one point stays still in the picture.
        """
        ramps = {path: self.ramps[path] for path in paths if path in self.ramps}
        ratio = next((zoom.last / zoom.first for zoom in ramps.get("view.zoom", ())), 1.0)
        for path, each in ramps.items():
            growth = {"view.zoom": ratio, "view.center": 1 / ratio}.get(path, 1.0)
            self.ramps[path] = tuple(x._replace(is_smooth=True, growth=growth) for x in each)

    def next_end(self) -> float:
        """Return the next time, in seconds, at which a gradual change to a setting ends.

        At least one such change must be in progress.
        """
        return min(ramp.start + ramp.over for ramp, *_ in self.ramps.values())

    def drop_ended(self, time: float) -> list[str]:
        """Remove the ramps (gradual changes to settings) that have ended by `time`.

        Return the dotted paths of their settings, such as "drive.amplitude".
        """
        ended = [path for path, (ramp, *_) in self.ramps.items() if ramp.start + ramp.over <= time]
        for path in ended:
            del self.ramps[path]
        return ended


def _numbers(value: Value) -> list[float]:
    """Return the floats in a setting's value: one for a number, two for a point, or else none."""
    return [x for x in (value if isinstance(value, tuple) else (value,)) if isinstance(x, float)]
