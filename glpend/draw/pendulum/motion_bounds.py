"""Estimates the rectangle within which pendulums that hang side by side will move."""

import math
from typing import NamedTuple

from glpend.draw.pendulum.sizes import BUFFER, PartSizes
from glpend.run.snapshot import Snapshot
from glpend.scene.pendulums import anchor_of, driven_links, links_in, pendulums_of
from glpend.scene.schema import Settings, center_of

_MIN_AMPLITUDE, _DRIVEN_AMPLITUDE = math.radians(25), math.radians(60)


class Bounds(NamedTuple):
    """The edges of a rectangle, in metres."""

    left: float
    bottom: float
    right: float
    top: float


def motion_bounds(snapshot: Snapshot, sizes: PartSizes) -> Bounds:
    """Return a rectangle that holds the pendulums' expected motion, and all their motion so far."""
    start, extents = snapshot.start, snapshot.extents
    pendulums = pendulums_of(start.links)
    amplitudes = [_expected_amplitude(start, pendulum) for pendulum in pendulums]
    if start.springs:  # any pendulum may take over the motion of another
        amplitudes = [max(amplitudes)] * len(amplitudes)
    travel = extents.shake[0] + snapshot.track_visibility * (0.5 + BUFFER) * extents.track_length
    left, bottom, right, top = extents.visited
    if snapshot.track_visibility:
        left, bottom, right, top = (
            min(left, -travel),
            min(bottom, 0),
            max(right, travel),
            max(top, 0),
        )
    for pendulum, amplitude in zip(pendulums, amplitudes, strict=True):
        x, y = anchor_of(start.links[pendulum.start])
        length = sum(extents.links[index] for index in pendulum)
        side = length * math.sin(min(amplitude, math.pi / 2)) + travel
        left, right = min(left, x - side), max(right, x + side)
        bottom = min(bottom, y - length - extents.shake[1])
        top = max(top, y + length * max(-math.cos(amplitude), 0) + extents.shake[1])
    margin = sizes.clearance
    return Bounds(left - margin, bottom - margin, right + margin, top + max(margin, sizes.detail))


def _expected_amplitude(start: Settings, pendulum: range) -> float:
    """Estimate the largest angle in radians that a pendulum will reach, from how it starts."""
    links = links_in(start, pendulum)
    is_driven = start.drive.amplitude and any(index in pendulum for index in driven_links(start))
    amplitudes = [
        _DRIVEN_AMPLITUDE if is_driven or any(x.torque for x in links) else _MIN_AMPLITUDE
    ]
    for link in links:
        rise = link.velocity**2 * center_of(link) / (2 * start.gravity or 1e-30)
        own = math.acos(max(math.cos(link.angle) - rise, -1))
        amplitudes.append(own * min(len(links), 2))  # a chain's lower links whip higher
    return min(max(amplitudes), math.pi)
