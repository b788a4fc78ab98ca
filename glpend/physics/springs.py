"""The force in a spring and damper that join points on two links.

With d the distance between the points, d₀ that distance when all links hang straight down, and u
the unit vector from the first point to the second, the first is pulled by

    F = (k (d − d₀) + c d′) u

and the second by −F. The spring stores ½ k (d − d₀)², and the damper takes the power c d′².
"""

from typing import NamedTuple

from glpend.codegen.operations import greater, sqrt
from glpend.codegen.tracer import Scalar, dot
from glpend.physics.articulated_body import Vector


class SpringModel(NamedTuple):
    """The parameters of one spring, in SI units, as numbers or as symbols."""

    ends: tuple[int, ...]  # the indices of its two links, counted from 0
    at: Scalar  # the fraction of each link's length
    stiffness: Scalar
    damping: Scalar


class Stretch(NamedTuple):
    """How far a spring is stretched, in metres, and the unit vector along it."""

    extension: Scalar
    direction: Vector


def stretch_of(at_rest: Vector, shift: Vector) -> Stretch:
    """Return a spring's extension and direction, from the vector between its ends.

    That vector is `at_rest` when all links hang straight down, and has since changed by `shift`.
    """
    x, y = at_rest[0] + shift[0], at_rest[1] + shift[1]
    length, rest_length = sqrt(x * x + y * y), sqrt(dot(at_rest, at_rest))
    # Ends that meet have no direction. Take the x axis, along which a small swing parts them.
    meets, has_no_length = 1.0 - greater(length, 0.0), 1.0 - greater(length + rest_length, 0.0)
    direction = (x + meets) / (length + meets), y / (length + meets)
    # d − d₀ = (d² − d₀²) / (d + d₀), and this form keeps its digits when the extension is tiny.
    squares = dot(shift, (x + at_rest[0], y + at_rest[1]))
    extension = squares / (length + rest_length + has_no_length) + has_no_length * x
    return Stretch(extension, direction)
