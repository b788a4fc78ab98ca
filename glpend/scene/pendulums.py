"""Divides a scene's list of links into pendulums, each of which hangs from its own anchor."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from glpend.scene.schema import Link, Settings, effective_mass


class _HasAnchor(Protocol):
    @property
    def anchor(self) -> object: ...


def pendulums_of(links: Sequence[_HasAnchor]) -> list[range]:
    """Return the indices of each pendulum's links, counted from 0.

    The first link starts a pendulum, and so does every link that has an anchor.
    """
    pendulums, top = [], 0
    for index in range(1, len(links)):
        if links[index].anchor is not None:
            pendulums.append(range(top, index))
            top = index
    return [*pendulums, range(top, len(links))]


def pendulum_with(settings: Settings, index: int) -> range:
    """Return the indices of the links of the pendulum that has the link at `index`."""
    return next(pendulum for pendulum in pendulums_of(settings.links) if index in pendulum)


def links_in(settings: Settings, pendulum: range) -> tuple[Link, ...]:
    """Return the settings of one pendulum's links, from the top down."""
    return settings.links[pendulum.start : pendulum.stop]


def anchor_of(link: Link) -> tuple[float, float]:
    """Return the (x, y) on the support, in metres, from which a pendulum's top link hangs."""
    return link.anchor or (0.0, 0.0)


def pendulum_names(settings: Settings) -> list[str]:
    """Return each pendulum's name: the first that its links have, or one such as "pendulum 2"."""
    return [
        next((link.name for link in links_in(settings, pendulum) if link.name), f"pendulum {n}")
        for n, pendulum in enumerate(pendulums_of(settings.links), 1)
    ]


def driven_links(settings: Settings) -> list[int]:
    """Return the indices of the links whose upper joints the drive turns, counted from 0."""
    if settings.drive.link:
        return [settings.drive.link - 1]
    return [pendulum.start for pendulum in pendulums_of(settings.links)]


def driven_length(settings: Settings) -> float:
    """Return the length in metres of the first link that the drive turns."""
    return settings.links[driven_links(settings)[0]].length


def largest_total(settings: Settings, values: Iterable[float]) -> float:
    """Add up a value for each link over each pendulum, and return the largest of those sums."""
    each = list(values)
    return max(sum(each[x.start : x.stop]) for x in pendulums_of(settings.links))


def chain_length(settings: Settings) -> float:
    """Return the total length of the links of a scene's longest pendulum, in metres."""
    return largest_total(settings, (link.length for link in settings.links))


def chain_mass(settings: Settings) -> float:
    """Return the total effective mass of the links of a scene's heaviest pendulum, in kg."""
    return largest_total(settings, map(effective_mass, settings.links))
