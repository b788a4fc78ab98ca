"""The most room that a scene takes, events and all, so that the camera can hold still."""

from collections.abc import Iterable
from dataclasses import dataclass

from glpend.scene.events import Event
from glpend.scene.paths import with_value
from glpend.scene.schema import Settings, extent_of

_SIZES = (".length", ".center", ".x_amplitude", ".y_amplitude", ".track_length")


@dataclass(frozen=True)
class Extents:
    links: tuple[float, ...]
    shake: tuple[float, float]
    track_length: float
    is_pushed: bool  # while view.track is "auto"


def extents_of(settings: Settings, events: Iterable[Event]) -> Extents:
    sizes = _sizes(settings)
    track_is_auto, is_pushed = settings.view.track is None, bool(settings.pivot.push)
    for event in sorted(events, key=lambda event: event.time):
        changes = dict(event.changes)
        if "view.track" in changes:
            track_is_auto = changes["view.track"] is None
        is_pushed |= track_is_auto and bool(changes.get("pivot.push"))
        if paths := [path for path in changes if path.endswith(_SIZES) and path != "view.center"]:
            for path in paths:
                settings = with_value(settings, path, changes[path])
            sizes = list(map(max, sizes, _sizes(settings)))
    x, y, track_length, *links = sizes
    return Extents(tuple(links), (x, y), track_length, is_pushed)


def _sizes(settings: Settings) -> list[float]:
    pivot = settings.pivot
    links = map(extent_of, settings.links)
    return [abs(pivot.x_amplitude), abs(pivot.y_amplitude), pivot.track_length, *links]
