"""Checks which of a scene's settings may differ from one pendulum of an ensemble to the next."""

from collections.abc import Collection, Iterable

from glpend.errors import SceneError
from glpend.scene.events import Event
from glpend.scene.paths import declaration_of, find_setting
from glpend.scene.schema import SettingRole, Settings
from glpend.scene.value_types import Number, number_type

_HAND_STRENGTH_DEPENDS_ON = (
    *("gravity", "drive.amplitude", "pivot.track_length"),
    *(".length", ".mass", ".center", ".inertia"),
)


def varied_setting_type(scene: Settings, path: str) -> Number:
    """Return the unit and limits of a numeric setting, given its name, like "links.1.length".

    Raise a SceneError if the setting cannot differ from one pendulum to the next.
    """
    setting = find_setting(path, scene)
    is_physical = setting.role in (SettingRole.PHYSICS, SettingRole.STATE) and path != "solver.step"
    if not (is_physical and (kind := number_type(setting.kind))):
        raise SceneError(
            f"{path} cannot vary from one pendulum to the next. Choose a physical quantity, "
            "such as links.1.length or drive.amplitude."
        )
    return kind


def parameter_paths(paths: Iterable[str]) -> list[str]:
    """Filter a list of settings' names, and return those of the equations' parameters.

    For example, "gravity" is returned, but the initial condition "links.1.angle" is not.
    """
    return [path for path in paths if declaration_of(path).role is SettingRole.PHYSICS]


def check_varied(scene: Settings, events: Iterable[Event], paths: Collection[str]) -> None:
    """Raise a SceneError if any of the named settings cannot differ among a scene's pendulums.

    A parameter cannot differ if one of the scene's timed events sets it. If the scene drags the
    pendulum with the mouse, the settings that determine the strength of that pull cannot differ
    either. They include gravity, masses and lengths.
    """
    uses_hand, parameters = scene.hand.link or scene.hand.support, parameter_paths(paths)
    for number, event in enumerate(events, 1):
        for path, value in event.changes:
            uses_hand = uses_hand or (path in ("hand.link", "hand.support") and bool(value))
            if path in parameters:
                raise SceneError(
                    f"{path} cannot vary, because events.{number} sets it. Remove that event."
                )
    for path in paths:
        if uses_hand and path.endswith(_HAND_STRENGTH_DEPENDS_ON):
            raise SceneError(
                f"{path} cannot vary while the hand is in use, because the hand's strength "
                "depends on it. Set hand.link to 0 and hand.support to false."
            )
