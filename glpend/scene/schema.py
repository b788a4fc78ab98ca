"""Declares every setting of a pendulum scene, with its default, its range and its meaning.

The parser, the command line, the window's sliders, the error messages and the docs all take
their knowledge of the settings from here.
"""

import math
from dataclasses import dataclass, field, is_dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, Self

from glpend import limits
from glpend.scene.value_types import (
    Boolean,
    Choice,
    Choices,
    Color,
    Colormap,
    Integer,
    Number,
    OrAuto,
    Pair,
    Text,
    Value,
    ValueType,
)


class SettingRole(Enum):
    """The effect of changing a setting while a simulation runs.

    The change alters the equations of motion, the pendulum's state or only the picture, or else it
    is forbidden.
    """

    PHYSICS = auto()  # changes the equations or their step
    STATE = auto()  # moves a link, the support or the drive's phase to the new value
    PICTURE = auto()  # leaves the motion alone
    FIXED = auto()  # no event may set it


@dataclass(frozen=True)
class Setting:
    """The declaration of one setting: its default, its allowed values and what it means."""

    default: Value
    kind: ValueType
    meaning: str  # shown to users in the manual, the JSON Schema and the control panel's tooltips
    role: SettingRole
    slider: tuple[float, float] | None  # the slider's ends, in units that suit the scene's scale


def _setting(
    default: Value,
    kind: ValueType,
    meaning: str,
    role: SettingRole,
    slider: tuple[float, float] | None = None,
) -> Any:
    """Return a dataclass field that carries a setting's default, allowed values and description."""
    setting = Setting(default, kind, meaning, role, slider)
    return field(default=default, metadata={"setting": setting})


_physics = partial(_setting, role=SettingRole.PHYSICS)
_state = partial(_setting, role=SettingRole.STATE)
_picture = partial(_setting, role=SettingRole.PICTURE)
_fixed = partial(_setting, role=SettingRole.FIXED)

PANELS = ("angle", "phase", "energy", "poincare", "energy-bars")
MAIN_PANELS = PANELS[:4]  # what "all" stands for
_TURN = (-math.pi, math.pi)
COORDINATE = Number("m", -1e5, 1e5)
ZOOM = Number("", 0.01, 10_000)
PRECISION = Choice(("single", "double"))
TIME = Number("s", 0, 1e9)
MAX_VELOCITY = 1e5  # rad/s
_ANGLE = Number("rad", -1e6, 1e6)
_FREQUENCY = Number("rad/s", 0, 1e5)
_SHAKE = Number("m", -1000, 1000)
_COLOR = OrAuto(Color())
_TORQUE = Number("N m", -1e12, 1e12)


# Each setting has two lines: its role, default, type and slider, and then its meaning for users.
# fmt: off
@dataclass(frozen=True, kw_only=True)
class Link:
    """The settings of one link: a bob on a massless rod, or a rigid bar. Units are SI."""

    length: float = _physics(1.0, Number("m", 0.001, 1000), slider=(0.1, 2.5),
        meaning="Length of the link, from the joint above it to its lower end")
    mass: float = _physics(1.0, Number("kg", 0, 1e6), slider=(0.1, 4),
        meaning="Mass of the bob or bar")
    center: float | None = _physics(None, OrAuto(Number("m", 0, 1000)), slider=(0.1, 1),
        meaning="Distance from the joint above to the centre of mass; auto puts it at the end")
    inertia: float = _physics(0.0, Number("kg m²", 0, 1e12), slider=(0, 0.5),
        meaning="Moment of inertia about the centre of mass; 0 is a point mass")
    damping: float = _physics(0.0, Number("N m s/rad", 0, 1e12), slider=(0, 3),
        meaning="Damping in the link's upper joint; torque = damping × the joint's rate of turning")
    angle: float = _state(0.0, _ANGLE, slider=_TURN,
        meaning="Starting angle, measured counter-clockwise from straight down")
    velocity: float = _state(0.0, Number("rad/s", -MAX_VELOCITY, MAX_VELOCITY), slider=(-3, 3),
        meaning="Starting angular velocity; positive is counter-clockwise")
    torque: float = _physics(0.0, _TORQUE, slider=(-1, 1),
        meaning="Torque of a motor in the link's upper joint; positive is counter-clockwise")
    anchor: tuple[float, float] | None = _fixed(None, OrAuto(Pair(Number("m", -1000, 1000))),
        meaning="Point on the support at which the link starts a new pendulum; auto hangs it from "
        "the link before")
    name: str = _picture("", Text(limits.NAME_CHARACTERS),
        meaning="Name of the link's pendulum, in legends and readouts")
    color: str | None = _picture(None, _COLOR,
        meaning="Colour of the link's bob; auto is that of the link above, or else a new colour")


@dataclass(frozen=True, kw_only=True)
class Spring:
    """The settings of a spring and damper that join two links."""

    between: tuple[int, int] = _fixed((1, 2), Pair(Integer(1, limits.LINKS), "[first, second]"),
        meaning="Numbers of the two links that the spring joins")
    at: float = _physics(1.0, Number("", 0, 1), slider=(0, 1),
        meaning="How far along each link the spring is fixed, as a fraction of its length")
    stiffness: float = _physics(0.0, Number("N/m", 0, 1e12), slider=(0, 2),
        meaning="Spring constant; the spring is slack when all links hang straight down")
    damping: float = _physics(0.0, Number("N s/m", 0, 1e9), slider=(0, 1),
        meaning="Damping in the spring; force = damping × the rate at which it stretches")


@dataclass(frozen=True, kw_only=True)
class Drive:
    """The settings of the drive: a sinusoidal or constant torque in one joint."""

    amplitude: float = _physics(0.0, _TORQUE, slider=(0, 2),
        meaning="Peak value of the driving torque")
    frequency: float = _physics(0.0, _FREQUENCY, slider=(0, 2.5),
        meaning="Angular frequency of the driving torque; 0 gives a constant torque")
    phase: float = _state(0.0, _ANGLE, slider=_TURN,
        meaning="Phase of the drive, in torque = amplitude × cos(frequency × t + phase)")
    link: int = _physics(1, Integer(0, limits.LINKS),
        meaning="Number of the link whose upper joint is driven; 0 is every pendulum's top link")


@dataclass(frozen=True, kw_only=True)
class Pivot:
    """The settings of a pendulum's pivot: its dry friction, and how it moves.

    The pivot can be shaken sinusoidally, and can also slide along a horizontal track.
    """

    x_amplitude: float = _physics(0.0, _SHAKE, slider=(0, 0.4),
        meaning="Amplitude of the pivot's sideways shake, which is amplitude × sin(frequency t)")
    y_amplitude: float = _physics(0.0, _SHAKE, slider=(0, 0.4),
        meaning="Amplitude of the pivot's vertical shake, which is in phase with the sideways one")
    frequency: float = _physics(0.0, _FREQUENCY, slider=(0, 20),
        meaning="Angular frequency at which the pivot is shaken")
    friction: float = _physics(0.0, Number("N m", 0, 1e12), slider=(0, 0.2),
        meaning="Dry friction in each pivot: the largest torque with which it resists turning")
    push: float = _physics(0.0, Number("m/s²", -1e6, 1e6),
        meaning="Acceleration given to the support along its track; positive is to the right")
    track_drag: float = _physics(2.0, Number("1/s", 0, 1e6), slider=(0, 3),
        meaning="Drag that slows the support on its track; deceleration = track_drag × speed")
    track_length: float = _physics(4.0, Number("m", 0.001, 10_000), slider=(0.5, 8),
        meaning="Distance that the support can travel between the buffers at the track's ends")
    x: float = _state(0.0, Number("m", -5000, 5000),
        meaning="Starting position of the support, measured to the right of the track's middle")


@dataclass(frozen=True, kw_only=True)
class Hand:
    """The settings that say what the mouse is dragging, and where the mouse is.

    The mouse pulls through a spring, either on the end of a link or on the pivot's sliding support.
    """

    link: int = _physics(0, Integer(0, limits.LINKS),
        meaning="Number of the link whose end the hand (the mouse) is holding; 0 is none")
    x: float = _physics(0.0, COORDINATE,
        meaning="Horizontal position of the hand, measured to the right of the track's middle")
    y: float = _physics(0.0, COORDINATE,
        meaning="Height of the hand above the track")
    support: bool = _physics(False, Boolean(),
        meaning="Whether the hand is pulling the support along the track")


@dataclass(frozen=True, kw_only=True)
class Solver:
    """The settings of the numerical integrator."""

    step: float | None = _physics(None, OrAuto(Number("s", 1e-9, 10)),
        meaning="Time step of the calculation; auto chooses one that suits the fastest motion")


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    """The settings of an ensemble: many pendulums that differ in angle, or over a grid."""

    count: int = _fixed(1, Integer(1, limits.MEMBERS),
        meaning="Number of pendulums that the window and videos show together")
    spread: float = _fixed(1e-3, _ANGLE,
        meaning="Difference in starting angle between the first pendulum and the last")
    precision: str | None = _fixed(None, OrAuto(PRECISION),
        meaning="Precision of an ensemble: single keeps about 7 digits, and double about 16")
    grid: tuple[int, int] = _fixed((1, 1), Pair(Integer(1, limits.GRID_SIDE), "[columns, rows]"),
        meaning="Size of a grid of pendulums over two settings, in place of count and spread")
    x: str = _fixed("links.1.angle=-pi:pi", Text(limits.TITLE_CHARACTERS),
        meaning="Setting that varies across the grid, and its values at the left and right edges")
    y: str = _fixed("links.2.angle=-pi:pi", Text(limits.TITLE_CHARACTERS),
        meaning="Setting that varies up the grid, and its values at the bottom and top edges")


@dataclass(frozen=True, kw_only=True)
class View:
    """The settings of the picture, none of which affects the motion."""

    theme: str = _picture("dark", Choice(("dark", "light")),
        meaning="Colour scheme; light suits projectors and print")
    look: str = _picture("plain", Choice(("plain", "cinema")),
        meaning="Style of the picture; cinema draws the pendulums and their trails as light")
    palette: str | None = _picture(None, OrAuto(Colormap()),
        meaning="Colours of an ensemble, a grid and the cinema look's trails")
    shutter: float = _fixed(0.0, Number("", 0, 1),
        meaning="Motion blur in video: the fraction of each frame's time that the shutter is open")
    speed: float = _fixed(1.0, Number("", 0.001, 1000),
        meaning="Playback speed; 0.25 is slow motion, and makes a video four times as long")
    hud: bool = _picture(True, Boolean(),
        meaning="Show the text, the protractor and the window's toolbar")
    dial: bool = _picture(True, Boolean(),
        meaning="Show the protractor around the pivot")
    readouts: bool = _picture(True, Boolean(),
        meaning="Include the clock and the drive's values in the text on the picture")
    period_timer: bool | None = _picture(None, OrAuto(Boolean()),
        meaning="Show the measured period and amplitude; auto shows them for several pendulums")
    trail: float = _picture(2.0, Number("s", 0, 60), slider=(0, 30),
        meaning="Time that the trail behind each pendulum's last bob takes to fade; 0 hides it")
    panels: tuple[str, ...] = _picture((), Choices(PANELS, MAIN_PANELS),
        meaning="Plots to show beside the pendulum")
    plot_fraction: float | None = _picture(None, OrAuto(Number("", 0.2, 0.8)), slider=(0.2, 0.8),
        meaning="Fraction of the picture that the plots take; auto is about half")
    stage: str = _picture("room", Choice(("room", "phase", "grid")),
        meaning="What to draw: the pendulum in its room, its phase plane, or a grid of pendulums")
    span: float | None = _picture(None, OrAuto(Number("s", 0.001, 10_000)),
        meaning="Length of time that the plots show; auto is a few periods")
    forces: bool = _picture(False, Boolean(),
        meaning="Show the free-body diagram, with an arrow for every force")
    velocity: bool = _picture(False, Boolean(),
        meaning="Show an arrow for the velocity of each link's end")
    acceleration: bool = _picture(False, Boolean(),
        meaning="Show an arrow for the acceleration of each link's end")
    linearised: bool = _picture(False, Boolean(),
        meaning="Show a faint second pendulum, the ghost, that obeys the small-angle approximation")
    track: bool | None = _picture(None, OrAuto(Boolean()),
        meaning="Show the whole track; auto shows it if the scene moves the support along it")
    framing: str | None = _picture(None, OrAuto(Choice(("motion", "reach"))),
        meaning="Fit the expected motion or the links' whole reach; auto is motion, unless zoomed "
        "or panned")
    zoom: float = _picture(1.0, ZOOM, slider=(0.25, 4),
        meaning="Magnification; at 1, the picture holds what framing says")
    center: tuple[float, float] = _picture((0.0, 0.0), Pair(COORDINATE),
        meaning="Shift of the camera, to the right and upward")
    follow: int = _picture(0, Integer(0, limits.LINKS),
        meaning="Number of the link whose end the camera follows; 0 is none")
    force_scale: float | None = _picture(None, OrAuto(Number("m/N", 1e-15, 1e15)),
        meaning="Length of a force's arrow per newton; auto chooses a readable length")
    background: str | None = _picture(None, _COLOR,
        meaning="Colour of the background; the other colours adapt to it")
    bob_color: str | None = _picture(None, _COLOR,
        meaning="Colour of the bobs and the trail")
    rod_color: str | None = _picture(None, _COLOR,
        meaning="Colour of the rods and the pivot")
    force_color: str | None = _picture(None, _COLOR,
        meaning="Colour of the drive's arrow and of its values in the text")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All the settings of a scene: everything in it except its events."""

    title: str = _picture("", Text(limits.TITLE_CHARACTERS),
        meaning="Caption shown in the window and in videos")
    duration: float = _fixed(10.0, TIME,
        meaning="Simulated time in a video or a table of results; the window runs until closed")
    gravity: float = _physics(9.81, Number("m/s²", 0, 1e6), slider=(0, 2.5),
        meaning="Acceleration due to gravity, which points down")
    drag: float = _physics(0.0, Number("N s/m", 0, 1e9), slider=(0, 1),
        meaning="Linear air drag, whose force on each link is drag × speed")
    quadratic_drag: float = _physics(0.0, Number("N s²/m²", 0, 1e9), slider=(0, 1),
        meaning="Quadratic air drag, whose force on each link is quadratic_drag × speed²")
    links: tuple[Link, ...] = (Link(),)
    springs: tuple[Spring, ...] = ()
    drive: Drive = field(default_factory=Drive)
    pivot: Pivot = field(default_factory=Pivot)
    hand: Hand = field(default_factory=Hand)
    solver: Solver = field(default_factory=Solver)
    ensemble: Ensemble = field(default_factory=Ensemble)
    view: View = field(default_factory=View)

    def __deepcopy__(self, _memo: object) -> Self:
        return self  # it is immutable
# fmt: on


# The tables of which a scene has exactly one, by name.
SECTIONS: dict[str, type[Any]] = {
    name: type(value) for name, value in vars(Settings()).items() if is_dataclass(value)
}
# The tables of which a scene has a list, numbered from 1.
LISTS: dict[str, type[Any]] = {"links": Link, "springs": Spring}


def center_of(link: Link) -> float:
    """Return the distance from a link's upper joint to its centre of mass, in metres."""
    return link.length if link.center is None else link.center


def extent_of(link: Link) -> float:
    """Return how far a link reaches from its upper joint, in metres.

    That is its length, or the distance to its centre of mass if that is greater.
    """
    return max(link.length, center_of(link))


def effective_mass(link: Link) -> float:
    """Return a link's effective mass in kg: the larger of its mass and of inertia / length².

    The inertia is the link's moment of inertia about its centre of mass.
    """
    return max(link.mass, link.inertia / link.length**2)


def is_rigid(link: Link) -> bool:
    """Return whether a link is an extended body, and not just a bob on a massless rod."""
    return center_of(link) != link.length or link.inertia > 0


def clamp_to_track(x: float, track_length: float) -> float:
    """Clamp a position in metres to the horizontal track along which a pendulum's pivot slides.

    The track is `track_length` long, and is centred on 0.
    """
    return min(max(x, -track_length / 2), track_length / 2)
