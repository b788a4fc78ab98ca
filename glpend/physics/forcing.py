"""Finds what damps and drives a pendulum, and the period of its forcing."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from glpend import limits
from glpend.errors import SceneError
from glpend.physics.state import link_paths
from glpend.scene.paths import value_at
from glpend.scene.schema import Settings

# For each forcing frequency, the amplitudes of which one must be non-zero for it to have an effect.
_AMPLITUDES = {
    "drive.frequency": ["drive.amplitude"],
    "pivot.frequency": ["pivot.x_amplitude", "pivot.y_amplitude"],
}


class Forcing(NamedTuple):
    """Tells from a pendulum's settings whether it is damped or driven, and at what period.

    `varied` names the settings that a parameter sweep varies. They count as non-zero.
    """

    settings: Settings
    varied: Collection[str] = ()  # the paths of the settings that also take other values

    def has(self, *paths: str) -> bool:
        """Return whether any of the named settings, such as "drive.amplitude", can be non-zero.

        A setting counts if its value is non-zero, or if a parameter sweep varies it.
        """
        return any(path in self.varied or value_at(self.settings, path) for path in paths)

    @property
    def has_losses(self) -> bool:
        """Whether the pendulum loses energy to damping, drag, dry friction or the mouse's hold."""
        dampings = link_paths(len(self.settings.links), "damping")
        dampings += [f"springs.{n}.damping" for n, _ in enumerate(self.settings.springs, 1)]
        return self.has("drag", "quadratic_drag", "pivot.friction", "hand.link", *dampings)

    @property
    def has_torque(self) -> bool:
        """Whether the drive or any motor is switched on."""
        return self.has("drive.amplitude", *link_paths(len(self.settings.links), "torque"))

    @property
    def has_attractors(self) -> bool:
        """Whether the pendulum is both damped and forced, so that it settles onto an attractor."""
        return self.has_losses and bool(self.frequency_paths or self.has_torque)

    @property
    def frequency_paths(self) -> list[str]:
        """The names of the frequency settings of the periodic forcings that are switched on.

        The list has "drive.frequency" if the driving torque oscillates, and "pivot.frequency" if
        the pivot does.
        """
        return [path for path in _AMPLITUDES if self.has(path) and self.has(*_AMPLITUDES[path])]

    def period(self, per_member: Mapping[str, Any] | None = None) -> Any:
        """Return the time in seconds after which the driving torque and the pivot's motion repeat.

        At least one of the two must oscillate. To get an array of periods for many pendulums, pass
        their frequencies in `per_member`, as in {"drive.frequency": array}.
        """
        path = self.frequency_paths[0]
        frequency = (per_member or {}).get(path, value_at(self.settings, path))
        return self.cycles_in_a_period() * math.tau / frequency

    def cycles_in_a_period(self) -> int:
        """Return how many cycles the driving torque makes before all the forcing repeats.

        The result is 1 unless the torque and the pivot both oscillate. In that case their
        frequencies must be fixed in a ratio of small whole numbers, or a SceneError is raised.
        """
        if len(self.frequency_paths) < 2:
            return 1
        max_term = limits.FREQUENCY_RATIO
        if not set(self.frequency_paths) & set(self.varied):
            exact = self.settings.drive.frequency / self.settings.pivot.frequency
            ratio = Fraction(exact).limit_denominator(max_term)
            if ratio.numerator <= max_term and math.isclose(ratio, exact, rel_tol=1e-9):
                return ratio.numerator
        raise SceneError(
            "the drive and the shake have no common period, so no motion repeats. Turn one off, "
            f"or fix their frequencies in a ratio of whole numbers up to {max_term}."
        )

    def check_smooth(self) -> None:
        """Raise a SceneError if dry friction is on, as Lyapunov exponents need smooth equations."""
        if self.has("pivot.friction"):
            raise SceneError(
                "a Lyapunov exponent needs smooth equations, and dry friction is not smooth. "
                "Set pivot.friction to 0."
            )
