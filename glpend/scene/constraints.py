"""Checks that a scene's settings agree with each other, at its start and after each timed event."""

import math
import re
from collections.abc import Collection

from glpend import limits
from glpend.errors import SceneError
from glpend.scene.events import Event
from glpend.scene.grid import grid_axes, grid_samples, has_grid, member_count
from glpend.scene.ramps import Schedule
from glpend.scene.schema import Settings, center_of
from glpend.scene.varied_settings import check_varied

_MIN_INERTIA = 1e-13  # kg m² about the joint; a milligram on a millimetre has ten times this
# The paths of the settings whose valid values depend on other settings.
CONSTRAINED = re.compile(
    r"links\.\d+\.(length|mass|center|inertia)|(hand|drive)\.link|pivot\.(x|track_length)"
    r"|hand\.support|view\.follow"
)


def check_consistency(settings: Settings, events: Collection[Event]) -> None:
    """Raise a SceneError if a scene's settings conflict, at its start or after any event."""
    _check_links(settings, "")
    _check_springs(settings)
    _check_support_position(settings, "")
    subject = "ensemble.grid's number of cells" if has_grid(settings) else "ensemble.count"
    check_member_count(member_count(settings), len(settings.links), f"{subject} is")
    if has_grid(settings):
        check_varied(settings, events, [axis.path for axis in grid_axes(settings).values()])
        for sample in grid_samples(settings):
            _check_links(sample, "in part of the grid, ")
            _check_support_position(sample, "in part of the grid, ")
    schedule, when = Schedule(settings), ""

    def end_ramps(time: float) -> None:
        """Finish each gradual change to a setting that is due to end by `time`, earliest first.

        Raise a SceneError if the settings of the pendulum's links are invalid at any of those ends.
        """
        # The changes are linear, so what holds where each starts and ends also holds in between.
        while schedule.ramps and (end := schedule.next_end()) <= time:
            schedule.drop_ended(end)
            _check_links(schedule.at(end), when)

    count = max_count = 1  # of pendulums
    for number, event in sorted(enumerate(events, 1), key=lambda entry: entry[1].time):
        end_ramps(event.time)
        changes = dict(event.changes)
        if paths := [path for path in changes if CONSTRAINED.fullmatch(path)]:
            when = f"after events.{number}, "
            for path in paths:
                schedule.set(path, changes[path], event.time, event.over)
            now = schedule.at(event.time)
            _check_links(now, when)
            if "pivot.x" in changes:
                _check_support_position(now, when)
        count = (1 if event.reset else count) + event.add
        max_count = max(max_count, count)
    end_ramps(math.inf)
    if max_count > limits.PENDULUMS:
        raise SceneError(
            f"the events make {max_count:,} pendulums at once, and the limit is "
            f"{limits.PENDULUMS}. Use add = true less often, or reset in between."
        )


def check_member_count(count: int, link_count: int, subject: str) -> None:
    """Raise a SceneError if `count` pendulums of `link_count` links are too many to run together.

    The error's message starts with `subject`, such as "ensemble.count is", and then the count.
    """
    if count > (limit := min(limits.MEMBERS, limits.MEMBER_LINKS // link_count)):
        chain = f" with {link_count} links" * (limit < limits.MEMBERS)
        raise SceneError(f"{subject} {count:,}, and the limit{chain} is {limit:,}. Use fewer.")


def _check_springs(settings: Settings) -> None:
    """Raise a SceneError if a spring does not join two different links of its scene."""
    for number, spring in enumerate(settings.springs, 1):
        subject, count = f"springs.{number}.between is {list(spring.between)}", len(settings.links)
        if max(spring.between) > count:
            raise SceneError(
                f"{subject}, and the last link is number {count}. "
                "Choose two links that the scene has, or add a link."
            )
        if len(set(spring.between)) == 1:
            raise SceneError(
                f"{subject}, which joins a link to itself. Choose two different links."
            )


def _check_support_position(settings: Settings, when: str) -> None:
    """Raise a SceneError if a pendulum's sliding pivot is placed beyond an end of its track."""
    if abs(position := settings.pivot.x) > (end := settings.pivot.track_length / 2):
        raise SceneError(
            f"{when}pivot.x is {position:g} m, and the track ends {end:g} m from its middle. "
            "Move the support nearer to the middle, or raise pivot.track_length."
        )


def _check_links(settings: Settings, when: str) -> None:
    """Raise a SceneError if a pendulum's links cannot be simulated as they are set.

    Each link needs some moment of inertia about its upper joint. The links that the mouse holds,
    the drive turns and the camera follows must exist.
    """
    for number, link in enumerate(settings.links, 1):
        if link.inertia + link.mass * center_of(link) ** 2 >= _MIN_INERTIA:
            continue
        name = f"links.{number}"
        if not link.mass:
            fault, other = "has neither mass nor inertia", "mass"
        elif not center_of(link):
            fault, other = "has all its mass at its joint, and no inertia", "center"
        else:
            fault, other = f"has under {_MIN_INERTIA:g} kg m² of inertia about its joint", "mass"
        raise SceneError(
            f"{when}{name} {fault}, so nothing resists its turning. "
            f"Raise {name}.{other} or {name}.inertia."
        )
    for path, number, meaning_of_zero in (
        ("hand.link", settings.hand.link, "none"),
        ("view.follow", settings.view.follow, "none"),
        ("drive.link", settings.drive.link, "the top link of every pendulum"),
    ):
        if number > (count := len(settings.links)):
            raise SceneError(
                f"{when}{path} is {number}, and the last link is number {count}. "
                f"Choose a link that the scene has, or 0 for {meaning_of_zero}."
            )
