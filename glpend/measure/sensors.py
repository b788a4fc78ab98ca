"""Models each kind of sensor as a function from a pendulum's motion to the sensor's reading.

    reading = scaleⁿ × response(θ, θ′) + distortion + offset + drift × t

The order n is 1 for a sensor that oscillates once in each period of the pendulum, and 2 for one
that oscillates twice. So the scale is always in proportion to 1 / amplitude.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glpend.measure.read.headings import ColumnRole


class Sensor(NamedTuple):
    """One kind of sensor: what it responds to, and how it may distort that."""

    quantity: str  # what it measures, in words for the user
    role: ColumnRole  # of the units that calibrate it
    response: Callable[[Any, Any, Any], Any]  # of the angle, the angular velocity and g / length
    order: int = 1
    degree: int = 1  # of the polynomial that distorts the response

    @property
    def distortions(self) -> int:
        """The number of terms that may distort this sensor's response."""
        return self.degree + self.order - 2

    def terms(self, angle: Any, velocity: Any, gravity: float, scale: float) -> list[Any]:
        """Return the scaled response to a motion, and then each term that may distort it."""
        main = scale**self.order * self.response(angle, velocity, gravity)
        if self.order == 2:
            # The mounting sets how far the midline falls, and how much sideways motion shows.
            energy = _radial(0, velocity, gravity) - _radial(angle, 0, gravity)
            return [main, scale**2 * energy, scale * np.sin(angle)]
        return [main, *(main**power for power in range(2, self.degree + 1))]


def _radial(angle: Any, velocity: Any, gravity: Any) -> Any:
    """Return the kinetic less the potential energy, in units of m g l."""
    return velocity**2 / (2 * gravity) - 2 * np.sin(angle / 2) ** 2


ANGLE = Sensor("an angle", ColumnRole.ANGLE, lambda angle, _, __: angle)
GYROSCOPE = Sensor("an angular velocity", ColumnRole.RATE, lambda _, velocity, __: velocity)
# A sensor that is not level responds to the height too, which is nearly the position squared.
_SIDEWAYS = "a horizontal position or a tangential acceleration"
POSITION = Sensor(_SIDEWAYS, ColumnRole.POSITION, lambda angle, *_: np.sin(angle), degree=2)
# The angle on the arc that a tilted camera sees, and the light that reaches a sensor, are each
# some smooth function of the true angle.
NONLINEAR = ANGLE._replace(quantity="a smooth function of the angle", degree=5)
# An accelerometer's radial axis, the string's tension and the bob's height are each a sum of the
# kinetic and potential energies. The first two peak at the lowest point.
RADIAL = Sensor("a radial force, at twice the frequency", ColumnRole.ACCELERATION, _radial, 2, 2)
HEIGHT = Sensor("a height, at twice the frequency", ColumnRole.Y, lambda *x: -_radial(*x), 2, 2)
