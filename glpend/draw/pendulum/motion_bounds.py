"""Outlines the region that the pendulums, their arrows and their support need as they move."""

import math
from typing import NamedTuple

import numpy as np

from glpend.draw.layout import Point
from glpend.draw.pendulum.sizes import MOTION_ARROW, PartSizes
from glpend.draw.proportions import BUFFER, CARRIAGE, DIAGRAM_ROOM
from glpend.numerics import FloatArray
from glpend.run.snapshot import Snapshot
from glpend.scene.pendulums import anchor_of, driven_links, pendulums_of

_ALONG_ARC, _ALONG_ROD = np.linspace(-1, 1, 49), np.linspace(0, 1, 12)
_AROUND = np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False))


class _Sector(NamedTuple):
    """The circular sector in which one pendulum swings, and the arrows on it. Lengths are in m."""

    anchor: Point
    radius: float
    amplitude: float  # rad, on each side of straight down
    arrow_radius: float  # the distance from the pivot at which tangential arrows start
    arrow: float  # the length of those arrows, from the bob's centre


class MotionBounds(NamedTuple):
    """All that decides how much room a scene's motion needs. Lengths are in metres."""

    sectors: tuple[_Sector, ...]
    padding: float  # around each bob and pivot
    weight_arrow: float  # from a bob's centre
    travel: Point  # of the support, to each side and up and down
    rail: float  # half the length of the track, as it is drawn


def motion_bounds(snapshot: Snapshot, sizes: PartSizes) -> MotionBounds:
    """Describe the room that the pendulums need for their framed amplitudes."""
    start, extents, view = snapshot.start, snapshot.extents, snapshot.settings.view
    padding, sectors = max(*sizes.radii, 0.7 * sizes.detail), []
    driven = {*snapshot.motors, *(driven_links(start) if start.drive.amplitude else ())}
    for links, amplitude in zip(pendulums_of(start.links), snapshot.framed_amplitudes, strict=True):
        radius = arrow_radius = sum(extents.links[index] for index in links)
        arrow = MOTION_ARROW * sizes.length * (view.velocity or view.acceleration)
        if view.forces:
            fraction = 1 if driven else math.sin(min(amplitude, math.pi / 2))
            arrow = max(arrow, DIAGRAM_ROOM * sizes.length * fraction)
        elif lowest := max((index + 1 for index in links if index in driven), default=0):
            arrow_radius = radius if arrow else sum(extents.links[links.start : lowest])
            arrow = sizes.longest_arrow
        anchor = anchor_of(start.links[links.start])
        sectors.append(_Sector(anchor, radius, amplitude, arrow_radius, padding + arrow))
    along = snapshot.track_visibility * (0.5 + BUFFER) * extents.track_length
    return MotionBounds(
        tuple(sectors),
        padding,
        weight_arrow=padding + DIAGRAM_ROOM * sizes.length * view.forces,
        travel=(extents.shake[0] + along, extents.shake[1]),
        rail=along + snapshot.track_visibility * CARRIAGE[0] * sizes.length,
    )


def outline_of(bounds: MotionBounds) -> FloatArray:
    """Return points that outline the room that a motion needs, in metres, shape (count, 2)."""
    parts = []
    for anchor, radius, amplitude, arrow_radius, arrow in bounds.sectors:
        outward = -1j * np.exp(1j * amplitude * _ALONG_ARC)
        centers = np.concatenate(
            [radius * outward, *np.outer(radius * outward[[0, -1]], _ALONG_ROD)]
        )
        discs = np.add.outer(centers, bounds.padding * _AROUND).ravel()
        tangents = np.outer(outward, (arrow_radius + 1j * arrow, arrow_radius - 1j * arrow)).ravel()
        # The weight points down, and a rod that stands upright pushes outward.
        rim = radius * outward + bounds.weight_arrow * np.where(
            outward.imag > 0, outward * outward.imag, -1j
        )
        parts.append(complex(*anchor) + np.concatenate([discs, tangents, rim]))
    points, (x, y) = np.concatenate(parts), bounds.travel
    rail = np.add.outer((-bounds.rail, bounds.rail), (-1j * bounds.padding, 1j * bounds.padding))
    shifted = [points + complex(-x, y), points + complex(x, -y)] if x or y else [points]
    points = np.concatenate([*shifted, rail.ravel()[: 4 * bool(bounds.rail)]])
    return np.column_stack([points.real, points.imag])
