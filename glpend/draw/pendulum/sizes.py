"""Chooses how large to draw the bobs, the rods and the arrows, in metres."""

import math
from collections import Counter
from dataclasses import dataclass

from glpend.draw.proportions import BUFFER, DIAGRAM_ROOM, WEIGHT_ARROW
from glpend.run.snapshot import Snapshot
from glpend.scene.grid import grid_samples, member_count
from glpend.scene.pendulums import (
    anchor_of,
    chain_length,
    chain_mass,
    driven_length,
    largest_total,
    pendulums_of,
)
from glpend.scene.schema import Settings, effective_mass, is_rigid

# These are fractions of the chain's length.
_KILOGRAM_RADIUS = 0.085  # the radius of a 1 kg bob
_HEAVIEST_RADIUS = (0.05, 0.18)  # the limits on the heaviest bob's radius
_ARROW_AT_START = 0.5  # the drive's arrow, at the starting amplitude
_ARROW_ROOM = (0.72, 1.5)  # the limits on the room that is kept for that arrow
MOTION_ARROW = 0.35  # the arrows of the largest expected velocity and acceleration

_MAX_NEIGHBOURS = 5  # a longer row of pendulums makes their parts no smaller
_MAX_GROWTH = 2.5  # a live event that lengthens the chain shrinks its parts by up to this factor
_ENSEMBLE_SCALE = 0.55  # shrinks the first member's bobs, which would hide the others at first
_CINEMA_SCALE = 0.7  # shrinks parts that glow, as they look larger
_BAR_RADIUS = 0.6  # as a fraction of the radius of an equally heavy bob


@dataclass(frozen=True)
class PartSizes:
    """The sizes, in metres, at which the parts of a pendulum and its arrows are drawn."""

    length: float  # the chain's nominal length, which the other sizes are proportional to
    detail: float  # a 1 kg bob's radius, which also sets the widths of rods, pivot and trail
    radii: tuple[float, ...]  # of each bob, or of a bar's round ends
    force_scale: float  # the length of an arrow for each newton, in m/N
    longest_arrow: float  # a driving force's arrow is cut short at this length
    reach: float  # the radius around a pivot that holds its chain and its arrow

    def arrow(self, force: float) -> tuple[float, bool]:
        """Return the drawn length of a driving force's arrow, and whether it is cut short."""
        length = abs(force) * self.force_scale
        return min(length, self.longest_arrow), length > self.longest_arrow * (1 + 1e-9)


def part_sizes(snapshot: Snapshot, *, free_body: bool = False) -> PartSizes:
    """Choose the sizes, in metres, at which to draw a pendulum's bobs, rods and force arrows.

    The sizes are scaled to the pendulum's starting settings and greatest length, so that the scale
    stays constant from frame to frame. With `free_body`, they leave room for the arrows of a
    free-body diagram.
    """
    start, current = snapshot.start, snapshot.settings
    full_length = largest_total(start, snapshot.extents.links)
    length = max(snapshot.extents.planned_length, full_length / _MAX_GROWTH)
    count = _crowding(start)
    detail = _KILOGRAM_RADIUS * length / count**0.45
    detail *= _CINEMA_SCALE if (is_cinema := current.view.look == "cinema") else 1

    # A bob's area is proportional to its mass. Only the heaviest is held to a readable size, and
    # the others keep their ratios to it.
    heaviest = max(effective_mass(link) for link in start.links)
    smallest, largest = (fraction / _KILOGRAM_RADIUS for fraction in _HEAVIEST_RADIUS)
    radius = detail * min(max(math.sqrt(heaviest), smallest), largest)
    short_link_limit = max(0.45 * min(snapshot.extents.links), 0.03 * length)
    radius = min(radius, 0.4 * length / count, short_link_limit)
    radius *= _ENSEMBLE_SCALE if member_count(start) > 1 and not is_cinema else 1
    radii = tuple(
        min(radius * math.sqrt(effective_mass(link) / heaviest), 0.4 * length)
        * (_BAR_RADIUS if is_rigid(link) else 1)
        for link in current.links
    )

    force = typical_force(start)
    automatic_scale = _ARROW_AT_START * length / force
    if free_body:
        weight = start.gravity * largest_total(start, (link.mass for link in start.links))
        automatic_scale = WEIGHT_ARROW * length / max(weight, force)
    min_room, max_room = (fraction * length for fraction in _ARROW_ROOM)
    start_arrow = force * (start.view.force_scale or automatic_scale)
    longest_arrow = min(max(start_arrow, min_room), max_room)

    widest_radius = max(radius, *radii)
    reach = max(
        full_length + widest_radius + free_body * DIAGRAM_ROOM * length,
        math.hypot(snapshot.extents.links[0], widest_radius + longest_arrow),
    )
    return PartSizes(
        length=length,
        detail=detail,
        radii=radii,
        force_scale=current.view.force_scale or automatic_scale,
        longest_arrow=longest_arrow,
        reach=reach,
    )


def member_reach(snapshot: Snapshot) -> float:
    """Return how far from the origin, in metres along x or y, any member's joints can be."""
    start, extents = snapshot.start, snapshot.extents
    members = grid_samples(start)
    length = max(largest_total(start, extents.links), *map(chain_length, members))
    shake = max(
        abs(x) for each in members for x in (each.pivot.x_amplitude, each.pivot.y_amplitude)
    )
    has_moved = snapshot.support_x or any(each.pivot.push or each.pivot.x for each in members)
    track = max(extents.track_length, *(each.pivot.track_length for each in members))
    travel = (
        max(*extents.shake, shake) + bool(extents.is_pushed or has_moved) * (0.5 + BUFFER) * track
    )
    return length + travel + max(abs(x) for link in start.links for x in anchor_of(link))


def _crowding(start: Settings) -> int:
    """Return the number of links that must share a pendulum's room. More links are drawn finer."""
    anchors = (anchor_of(start.links[x.start]) for x in pendulums_of(start.links) for _ in x)
    return max(*Counter(anchors).values(), min(len(start.links), _MAX_NEIGHBOURS))


def typical_force(start: Settings) -> float:
    """Return a typical force on a pendulum, in newtons, by which to scale arrows and numbers.

    It is the peak driving force or, if there is no drive, half the pendulum's weight.
    """
    drive = abs(start.drive.amplitude) / driven_length(start)
    mass = chain_mass(start)
    return drive if drive > 1e-15 else 0.5 * mass * max(start.gravity, 0.01 * start.links[0].length)
