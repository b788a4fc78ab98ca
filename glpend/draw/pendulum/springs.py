"""Lays out each spring as a zigzag between the two points that it joins."""

import cmath
from collections.abc import Iterator

from glpend.draw.layout import Point
from glpend.draw.proportions import SPRING_LEAD
from glpend.run.snapshot import Pose
from glpend.scene.schema import Settings


def spring_zigzags(
    settings: Settings, pose: Pose, width: float, turns: int
) -> Iterator[list[Point]]:
    """Yield the corners of each spring's zigzag, which is `width` across. Lengths are in metres."""
    for spring in settings.springs:
        first, last = (
            complex(*pose.tops[n - 1]) * (1 - spring.at) + complex(*pose.ends[n - 1]) * spring.at
            for n in spring.between
        )
        start, coil = first + SPRING_LEAD * (last - first), (1 - 2 * SPRING_LEAD) * (last - first)
        across = 1j * cmath.rect(width / 2, cmath.phase(coil))
        corners = [
            start + coil * (n + 0.5) / (2 * turns) + across * (-1) ** n for n in range(2 * turns)
        ]
        yield [(z.real, z.imag) for z in (first, start, *corners, start + coil, last)]
