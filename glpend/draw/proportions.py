"""How large the parts of the picture are, in metres. Needs no GL."""

import math
from dataclasses import dataclass

from glpend.run.snapshot import Snapshot
from glpend.scene.schema import Settings

# As shares of the chain's length.
_KILOGRAM_RADIUS, _HEAVIEST_RADIUS = 0.085, (0.05, 0.18)
_ARROW_AT_START = 0.5
_ARROW_ROOM = (0.72, 1.5)


@dataclass(frozen=True)
class Proportions:
    length: float  # of the whole chain
    detail: float  # a 1 kg bob's radius, which rods, the pivot and the trail are in step with
    bob_radii: tuple[float, ...]
    arrow: float  # as drawn
    arrow_is_broken: bool  # because its true length would not fit
    reach: float  # the radius round the pivot that holds the chain and its arrow


def proportions_of(moment: Snapshot) -> Proportions:
    """The scales come from the start and from the chain at its longest, so they hold still."""
    start, now, length = moment.start, moment.settings, sum(moment.longest)
    detail = min(_KILOGRAM_RADIUS * length, 0.8 * length / len(start.links) ** 2 + 0.01 * length)

    # Area follows mass. Only the heaviest bob is held to a readable size; the rest keep ratio.
    heaviest = max(link.mass for link in start.links)
    smallest, largest = (share / _KILOGRAM_RADIUS for share in _HEAVIEST_RADIUS)
    radius = detail * min(max(math.sqrt(heaviest), smallest), largest)
    radius = min(radius, 0.4 * length / len(start.links))
    radii = tuple(min(radius * math.sqrt(link.mass / heaviest), 0.4 * length) for link in now.links)

    force = typical_force(start)
    automatic_scale = _ARROW_AT_START * length / force
    least_room, most_room = (share * length for share in _ARROW_ROOM)
    start_arrow = force * (start.view.force_scale or automatic_scale)
    longest_arrow = min(max(start_arrow, least_room), most_room)

    rim = max(radius, *radii)
    reach = max(length + rim, math.hypot(moment.longest[0], rim + longest_arrow))
    arrow = abs(moment.force) * (now.view.force_scale or automatic_scale)
    is_broken = arrow > longest_arrow * (1 + 1e-9)
    return Proportions(length, detail, radii, min(arrow, longest_arrow), is_broken, reach)


def typical_force(start: Settings) -> float:
    """The drive's peak force at the start or, with no drive, half the weight."""
    drive = abs(start.drive.amplitude) / start.links[0].length
    mass = sum(link.mass for link in start.links)
    return drive if drive > 1e-15 else 0.5 * mass * max(start.gravity, 0.01 * start.links[0].length)
