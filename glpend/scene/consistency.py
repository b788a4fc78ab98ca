"""What must hold between settings, at the start and after each event."""

from collections.abc import Sequence

from glpend import limits
from glpend.errors import SceneError
from glpend.scene.events import Event
from glpend.scene.paths import with_value
from glpend.scene.schema import Settings, center_of

_LEAST_INERTIA = 1e-13  # kg m² about the joint; a milligram on a millimetre has ten times this
_SHAPES_A_LINK = (".length", ".mass", ".center", ".inertia")


def check_consistency(settings: Settings, events: Sequence[Event]) -> None:
    _check_links(settings, "")
    count = most = 1  # pendulums
    for number, event in sorted(enumerate(events, 1), key=lambda entry: entry[1].time):
        changes = [
            (path, value)
            for path, value in event.changes
            if path.startswith("links.") and path.endswith(_SHAPES_A_LINK)
        ]
        for path, value in changes:
            settings = with_value(settings, path, value)
        if changes:
            _check_links(settings, f"after events.{number}, ")
        count = (1 if event.reset else count) + event.add
        most = max(most, count)
    if most > limits.PENDULUMS:
        raise SceneError(
            f"the events make {most:,} pendulums at once, and the limit is {limits.PENDULUMS}. "
            "Use add = true less often, or reset in between."
        )


def _check_links(settings: Settings, when: str) -> None:
    for number, link in enumerate(settings.links, 1):
        if link.inertia + link.mass * center_of(link) ** 2 >= _LEAST_INERTIA:
            continue
        name = f"links.{number}"
        if not link.mass:
            fault, other = "has neither mass nor inertia", "mass"
        elif not center_of(link):
            fault, other = "has all its mass at its joint, and no inertia", "center"
        else:
            fault, other = f"has under {_LEAST_INERTIA:g} kg m² of inertia about its joint", "mass"
        raise SceneError(
            f"{when}{name} {fault}, so nothing resists its turning. "
            f"Raise {name}.{other} or {name}.inertia."
        )
