"""Describes a scene's settings in words, for the caption of a figure."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import cast

from glpend.draw.maps.ticks import format_setting
from glpend.scene.paths import declarations_for, value_at
from glpend.scene.scene import Scene
from glpend.scene.schema import SettingRole


def describe_settings(
    scene: Scene, shown_elsewhere: Collection[str], always: tuple[str, ...] = ()
) -> Iterator[str]:
    """Yield phrases for a caption, such as "gravity 1.62 m/s²", that describe a scene's settings.

    A setting gets a phrase if it affects the motion and differs from its default, or if its name
    ends in one of the suffixes in `always`. The settings named in `shown_elsewhere` get none. A
    value that all the pendulum's links share is given once.
    """
    count = len(scene.links)
    if count > 1:
        yield f"{count} links"
    for number, link in enumerate(scene.links, 1):
        if link.anchor:
            yield "link {} hung at ({:g}, {:g}) m".format(number, *link.anchor)
    for number, spring in enumerate(scene.springs, 1):
        yield "spring {} between links {} and {}".format(number, *spring.between)
    values = {}
    for path, setting in declarations_for(scene).items():
        value = value_at(scene, path)
        is_physical = setting.role in (SettingRole.PHYSICS, SettingRole.STATE)
        is_wanted = (is_physical and value != setting.default) or path.endswith(always)
        if is_wanted and path not in (*shown_elsewhere, "solver.step"):
            values[path] = cast(float, value)
    for path, value in values.items():
        per_link = {values.get(re.sub(r"\d+", str(link), path)) for link in range(1, count + 1)}
        if count == 1 or not path.startswith("links.") or len(per_link) > 1:
            yield format_setting(path, value, count)
        elif path.startswith("links.1."):
            yield f"each link's {format_setting(path, value, 1)}"


def join_phrases(phrases: Iterable[str]) -> str:
    """Join phrases with commas, so that a line can break between them but not inside one."""
    return ",  ".join(phrase.replace(" ", "\u00a0") for phrase in phrases)
