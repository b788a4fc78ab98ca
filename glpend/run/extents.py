"""The most room that a scene takes, events and all, so that the camera can hold still."""

from dataclasses import dataclass

from glpend.scene.paths import with_value
from glpend.scene.scene import Scene, settings_of
from glpend.scene.schema import Settings, center_of

_SIZES = (".length", ".center", ".x_amplitude", ".y_amplitude", ".track_length")


@dataclass(frozen=True)
class Extents:
    links: tuple[float, ...]  # each to its end or its centre of mass, whichever is further
    shake: tuple[float, float]
    track_length: float
    is_pushed: bool  # while view.track is "auto"


def extents_of(scene: Scene) -> Extents:
    settings = settings_of(scene)
    sizes = _sizes(settings)
    track, is_pushed = scene.view.track, bool(scene.pivot.push)
    for event in sorted(scene.events, key=lambda event: event.time):
        changes = dict(event.changes)
        if "view.track" in changes:
            track = None if changes["view.track"] is None else bool(changes["view.track"])
        is_pushed |= track is None and bool(changes.get("pivot.push"))
        if paths := [path for path in changes if path.endswith(_SIZES) and path != "view.center"]:
            for path in paths:
                settings = with_value(settings, path, changes[path])
            sizes = list(map(max, sizes, _sizes(settings)))
    x, y, track_length, *links = sizes
    return Extents(tuple(links), (x, y), track_length, is_pushed)


def _sizes(settings: Settings) -> list[float]:
    pivot = settings.pivot
    links = (max(link.length, center_of(link)) for link in settings.links)
    return [abs(pivot.x_amplitude), abs(pivot.y_amplitude), pivot.track_length, *links]
