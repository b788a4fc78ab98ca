"""Reads and checks a sweep, in which one setting takes evenly spaced values across a range."""

from typing import NamedTuple, Self

import numpy as np

from glpend import limits
from glpend.errors import SceneError
from glpend.numerics import FloatArray
from glpend.physics.forcing import Forcing
from glpend.scene.events import check_no_physical_events
from glpend.scene.paths import read_value, unit_of, with_value
from glpend.scene.ranges import Range, read_range, split_range
from glpend.scene.scene import Scene, settings_of
from glpend.scene.value_types import Integer
from glpend.scene.varied_settings import check_varied, parameter_paths


class Sweep(NamedTuple):
    """The values that one setting takes in a bifurcation diagram or a resonance curve."""

    range: Range
    values: FloatArray  # ascending, with both ends of the range
    forcing: Forcing  # with the setting at the middle of the range

    @classmethod
    def read(cls, scene: Scene, raw: object) -> Self:
        """Read which setting to sweep and over what values, and check them against the scene.

        `raw` is text like "drive.amplitude=9:12:500", or a tuple of the same four parts: the
        setting's name, the lowest value, the highest value and the number of values.
        """
        parts = split_range("vary", raw, "PATH=LO:HI:COUNT", "drive.amplitude=9:12:500")
        path, low, high = ends = read_range(scene, parts)
        count = read_value("the count of values", Integer(*limits.SWEEP_VALUES), parts[3])
        assert isinstance(count, int)
        check_no_physical_events(scene.events, "a sweep")
        check_varied(scene, scene.events, [path])
        for value in (low, high):
            scene.with_values({path: value})  # refuses an end that makes the scene invalid
        forcing = Forcing(with_value(settings_of(scene), path, (low + high) / 2), (path,))
        forcing.cycles_in_a_period()  # refuses a drive and a shake with no common period
        if path in forcing.frequency_paths and not low:
            raise SceneError(
                f"at a {path} of 0 the period is infinite. Start the range above 0, "
                f"as at {high / 20:.2g}."
            )
        return cls(ends, np.linspace(low, high, count), forcing)

    @property
    def path(self) -> str:
        """The dotted name of the setting that is swept, such as "drive.amplitude"."""
        return self.range.path

    @property
    def is_initial_condition(self) -> bool:
        """Whether the swept setting only sets the starting state, and is not in the equations."""
        return not parameter_paths([self.path])

    def in_words(self, low: float, high: float) -> str:
        """Describe a range of a swept setting, as in "from 2 to 3 rad/s" or "at 2 rad/s"."""
        where = f"at {low:.6g}" if low == high else f"from {low:.6g} to {high:.6g}"
        return f"{where} {unit_of(self.path)}".rstrip()

    def at(self, value: float) -> Forcing:
        """Return a pendulum's settings and forcing with the swept setting at `value`."""
        settings = with_value(self.forcing.settings, self.path, float(value))
        return self.forcing._replace(settings=settings)

    def check_has_effect(self) -> None:
        """Raise a SceneError if a sweep varies the frequency of a forcing whose amplitude is 0."""
        if self.path.endswith(".frequency") and self.path not in self.forcing.frequency_paths:
            amplitude = "drive.amplitude" if self.path == "drive.frequency" else "pivot.x_amplitude"
            raise SceneError(f"{self.path} has no effect at an amplitude of 0. Set {amplitude}.")

    def check_can_follow(self, remedy: str) -> None:
        """Raise a SceneError that suggests `remedy` if the swept setting is an initial condition.

        This is for sweeps in which the motion carries on from one value to the next, so that an
        initial condition would have no effect.
        """
        if self.is_initial_condition:
            raise SceneError(
                f"{self.path} only sets the start, so it has no effect when the motion is carried "
                f"from value to value. {remedy}."
            )
