"""Picks the few settings that a scene is about, for the controls that come first."""

from glpend.scene.paths import value_at
from glpend.scene.pendulums import driven_links, pendulums_of
from glpend.scene.schema import Settings

_MAX_LINKS = 5  # with more, a setting for each would be too many
_COMPARED = ("length", "mass", "damping", "angle")


def main_settings(scene: Settings) -> list[str]:
    """List the paths of the settings that a scene's user is most likely to want to change.

    They are those of any forcing and springs, and those in which pendulums side by side differ.
    """
    numbers = range(1, len(scene.links) + 1)
    shakes = [x for x in ("pivot.x_amplitude", "pivot.y_amplitude") if value_at(scene, x)]
    paths = [*shakes, "pivot.frequency"] if shakes else []
    if scene.drive.amplitude:
        damping = f"links.{driven_links(scene)[0] + 1}.damping"
        paths += ["drive.amplitude", "drive.frequency", damping]
    paths += [f"springs.{n}.stiffness" for n, _ in enumerate(scene.springs[:_MAX_LINKS], 1)]
    if len(numbers) == 1:
        names = ["angle"] if paths else ["length", "mass", "angle", "damping"]
    elif len(pendulums_of(scene.links)) > 1:
        names = [x for x in _COMPARED if len({getattr(link, x) for link in scene.links}) > 1]
    else:
        names = ["angle", "mass"][: 1 + (len(numbers) == 2)]
    shown = numbers if len(numbers) <= _MAX_LINKS else []
    paths += [f"links.{number}.{name}" for name in names for number in shown]
    return [*paths, *["drag"] * (not shown), "gravity"]
