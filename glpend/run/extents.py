"""The most room that a scene takes, events and all, so that the camera can hold still."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from glpend.scene.events import Event
from glpend.scene.paths import with_value
from glpend.scene.schema import Settings, extent_of

_SIZES = (".length", ".center", ".x_amplitude", ".y_amplitude", ".track_length", "title")
_USES_THE_TRACK = ("pivot.push", "pivot.x", "hand.support")


@dataclass(frozen=True)
class Extents:
    links: tuple[float, ...]
    shake: tuple[float, float]
    track_length: float
    is_pushed: bool  # while view.track is "auto"
    planned_length: float  # of the chain, before any growth
    title: str  # the longest

    def holding(self, settings: Settings) -> "Extents":
        """These, grown where a live event has made something larger."""
        x, y, track_length, *links = map(
            max, [*self.shake, self.track_length, *self.links], _sizes(settings)
        )
        title = max(self.title, settings.title, key=len)
        return replace(
            self, links=tuple(links), shake=(x, y), track_length=track_length, title=title
        )


def is_size(path: str) -> bool:
    return path.endswith(_SIZES) and path != "view.center"


def extents_of(settings: Settings, events: Iterable[Event]) -> Extents:
    """Live events are left out, so that their replay is framed as the window framed them."""
    x, y, track_length, *links = _sizes(settings)
    pivot, track_is_auto = settings.pivot, settings.view.track is None
    is_pushed = bool(pivot.push or pivot.x or settings.hand.support)
    extents = Extents(tuple(links), (x, y), track_length, is_pushed, 0.0, settings.title)
    for event in sorted(events, key=lambda event: event.time):
        changes = dict(event.changes)
        if "view.track" in changes:
            track_is_auto = changes["view.track"] is None
        is_pushed |= track_is_auto and any(map(changes.get, _USES_THE_TRACK))
        if not event.live and (paths := list(filter(is_size, changes))):
            for path in paths:
                settings = with_value(settings, path, changes[path])
            extents = extents.holding(settings)
    return replace(extents, is_pushed=is_pushed, planned_length=sum(extents.links))


def _sizes(settings: Settings) -> list[float]:
    pivot = settings.pivot
    links = map(extent_of, settings.links)
    return [abs(pivot.x_amplitude), abs(pivot.y_amplitude), pivot.track_length, *links]
