"""Lets the mouse pull a running pendulum, reposition a paused one, and zoom and pan the view."""

import math
from dataclasses import dataclass

from glpend.apps.live.notices import Log
from glpend.apps.live.player import Player
from glpend.apps.live.push_keys import change_to_show_track
from glpend.apps.live.validate_edit import validate_edit
from glpend.apps.window.inverse_kinematics import angles_to_reach
from glpend.apps.window.picking import SUPPORT, part_at
from glpend.draw.layout import Point
from glpend.draw.pendulum.camera import FrameLayout
from glpend.errors import SceneError
from glpend.scene.paths import value_at
from glpend.scene.pendulums import pendulum_with, pendulums_of
from glpend.scene.schema import COORDINATE, ZOOM, clamp_to_track
from glpend.scene.value_types import Value

_ZOOM_PER_NOTCH = 1.15
DRAG_THRESHOLD = 3  # pixels that the mouse may move before a click becomes a drag


@dataclass
class _Drag:
    """The state of a mouse drag, from the press of a button until its release."""

    part: int | None  # a link's number or SUPPORT; None pans the view
    last: Point  # the pixel that was last acted on
    offset: Point  # in pixels, from the mouse to the point that it pulls on
    anchor: Point  # the point in metres that was under the mouse when the drag began
    has_moved: bool = False


class Mouse:
    """Lets the mouse pull a running pendulum, reposition a paused one, and pan or zoom the view."""

    def __init__(self, player: Player, announce: Log) -> None:
        self._player, self._runner, self._announce = player, player.runner, announce
        self.pixel: Point = (-1.0, -1.0)
        self._drag: _Drag | None = None
        self._hand_is_on = False
        self._notches = 0.0  # turns of the wheel that have yet to be acted on

    @property
    def held_link(self) -> int:
        """The number of the link that is being dragged, or 0."""
        return (self._drag and self._drag.part) or 0

    def is_on_a_part(self, frame: FrameLayout) -> bool:
        """Say whether the mouse is over, or is dragging, a link of the pendulum or its support."""
        return self._drag.part is not None if self._drag else bool(part_at(frame, self.pixel))

    def press(self, frame: FrameLayout, grabs: bool) -> None:
        """Begin a mouse drag, which pans the view or takes hold of a part of the pendulum.

        It takes hold only if `grabs` is true and the mouse is over a link or the support.
        """
        if self._drag or not frame.stage.contains(self.pixel):
            return
        anchor = frame.camera.position(self.pixel)
        part, grip = (grabs and part_at(frame, self.pixel)) or (None, anchor)
        x, y = frame.camera.pixel(grip)
        self._drag = _Drag(part, self.pixel, (x - self.pixel[0], y - self.pixel[1]), anchor)

    def release(self) -> None:
        """End a mouse drag, and let go of any part of the pendulum that the mouse was pulling."""
        self._drag = None
        self._let_go()

    def scroll(self, frame: FrameLayout, notches: float) -> None:
        """Store a turn of the mouse wheel, so that the next frame zooms the view by that much.

        The turn is ignored unless the mouse is in the area where the pendulum is drawn.
        """
        self._notches += notches * frame.stage.contains(self.pixel)

    def update(self, frame: FrameLayout) -> None:
        """Zoom the view, pan it or drag the pendulum, as the mouse has asked since the last frame.

        `frame` gives the picture's position and scale, for converting pixels to metres.
        """
        if self._notches:
            self._zoom(frame)
            return
        if self._player.paused:
            self._let_go()
        if not (drag := self._drag):
            return
        is_moving = math.dist(self.pixel, drag.last) > (0 if drag.has_moved else DRAG_THRESHOLD)
        if is_moving:
            drag.last, drag.has_moved = self.pixel, True
        x, y = frame.camera.position(
            (self.pixel[0] + drag.offset[0], self.pixel[1] + drag.offset[1])
        )
        if drag.part is None:
            if is_moving:
                center = frame.snapshot.settings.view.center
                center = center[0] + drag.anchor[0] - x, center[1] + drag.anchor[1] - y
                self._change({"view.center": _rounded(center, frame)})
        elif self._player.paused:
            if is_moving:
                self._pose(frame, drag.part, _rounded((x, y), frame))
        elif drag.has_moved or drag.part != SUPPORT:
            self._pull(drag.part, _rounded((x, y), frame))

    def _pull(self, part: int, target: Point) -> None:
        """Pull a link or the support towards `target`, a point in metres, by a simulated spring."""
        hand: dict[str, Value] = {"hand.link": part, "hand.support": part == SUPPORT}
        hand |= {"hand.x": target[0], "hand.y": target[1] if part else 0.0}
        self._hand_is_on = True
        self._change(hand | (change_to_show_track(self._runner) if part == SUPPORT else {}))

    def _let_go(self) -> None:
        """Detach the simulated spring by which the mouse pulls the pendulum, if it is attached."""
        if self._hand_is_on:
            self._hand_is_on = False
            self._change({"hand.link": 0, "hand.support": False}, force=True)

    def _pose(self, frame: FrameLayout, part: int, target: Point) -> None:
        """Move a part of the paused pendulum as near as it can go to `target`, a point in metres.

        `part` is the number of the link whose end moves, or SUPPORT. What moves is left at rest.
        """
        snapshot, settings = frame.snapshot, frame.snapshot.settings
        links = range(len(settings.links)) if part == SUPPORT else pendulum_with(settings, part - 1)
        pose: dict[str, Value] = {f"links.{index + 1}.velocity": 0.0 for index in links}
        if part == SUPPORT:
            pose["pivot.x"] = clamp_to_track(target[0], settings.pivot.track_length)
            pose |= change_to_show_track(self._runner)
        else:
            lengths = [link.length for link in settings.links[links.start : part]]
            joints = [snapshot.tops[links.start], *snapshot.ends[links.start : part]]
            angles = angles_to_reach(joints, lengths, target)
            angles += [math.remainder(x, math.tau) for x in snapshot.angles[part : links.stop]]
            pose |= {f"links.{n}.angle": angle for n, angle in enumerate(angles, links.start + 1)}
        if changes := self._validated(pose):
            self._player.set_pose(changes)
            if part != SUPPORT:
                degrees = f"{math.degrees(angles[part - 1 - links.start]):z.0f}".replace("-", "−")
                self._announce(f"At {degrees}°. Press Play to release it")

    def move_to_phase_point(self, degrees: float, velocity: float) -> None:
        """Give each pendulum's last link an angle and an angular velocity in rad/s."""
        state: dict[str, Value] = {}
        for pendulum in pendulums_of(self._runner.start.links):
            state[f"links.{pendulum.stop}.angle"] = math.radians(round(degrees, 2))
            state[f"links.{pendulum.stop}.velocity"] = float(f"{velocity:.4g}")
        if changes := self._validated(state):
            self._player.set_pose(changes)

    def _zoom(self, frame: FrameLayout) -> None:
        """Zoom the view by the mouse wheel's recent turns, about the point under the mouse."""
        view, (x, y) = frame.snapshot.settings.view, frame.camera.position(self.pixel)
        zoom = view.zoom * _ZOOM_PER_NOTCH ** min(max(self._notches, -50), 50)
        zoom, self._notches = ZOOM.nearest(float(f"{zoom:.4g}")), 0.0
        ratio = view.zoom / zoom
        center = x + (view.center[0] - x) * ratio, y + (view.center[1] - y) * ratio
        self._change({"view.center": _rounded(center, frame), "view.zoom": zoom})

    def _change(self, wanted: dict[str, Value], force: bool = False) -> None:
        """Give the running simulation the settings in `wanted`, skipping those it already has.

        If the new values fail validation, none is applied, unless `force` is true.
        """
        now = self._runner.settings
        changes = {path: value for path, value in wanted.items() if value != value_at(now, path)}
        if changes := self._validated(changes) or (changes if force else {}):
            self._runner.apply(changes)

    def _validated(self, changes: dict[str, Value]) -> dict[str, Value]:
        """Check the new settings that a mouse drag would give the simulation, and return them.

        If they are invalid, tell the user and return an empty dict. If they need a shorter time
        step than the fixed one, the result also makes the step automatic.
        """
        try:
            changes = validate_edit(self._runner, changes)
        except SceneError:
            self._announce("Moving this by hand would need steps too short to watch")
            return {}
        if "solver.step" in changes:
            self._announce("The fixed step was too long for the hand, so it is now automatic")
        return changes


def _rounded(point: Point, frame: FrameLayout) -> Point:
    """Return a point in metres, rounded to about a hundredth of a screen pixel.

    Mouse drags can be recorded to a text file, and the rounding keeps that file short.
    """
    digits = math.ceil(math.log10(frame.camera.scale)) + 2
    x, y = (COORDINATE.nearest(round(value, digits)) for value in point)
    return x, y
