"""Tables of the keys of the window, the terminal view and the map explorer, with their help text.

The on-screen hints, the help overlay and the manual's lists of keys are all made from these tables.
"""

from enum import Enum
from typing import NamedTuple


class Action(Enum):
    """A command that a key gives to an interactive view, such as to pause or to quit.

    Each member's value is the key's name, such as "SPACE", or the punctuation that the key types.
    """

    RAISE_AMPLITUDE = "UP"
    LOWER_AMPLITUDE = "DOWN"
    RAISE_FREQUENCY = "RIGHT"
    LOWER_FREQUENCY = "LEFT"
    PUSH_LEFT = "A"
    PUSH_RIGHT = "D"
    ADD = "G"
    PAUSE = "SPACE"
    STEP = "."
    BACK = ","
    SLOWER = "["
    FASTER = "]"
    RESET = "R"
    TRAIL = "T"
    LINEARISED = "L"
    PANELS = "P"
    FORCES = "F"
    THEME = "M"
    CONTROLS = "C"
    RESET_VIEW = "Z"
    SCREENSHOT = "S"
    HELP = "H"
    QUIT = "Q"


class Binding(NamedTuple):
    """One row of the help overlay: a key or mouse gesture, and what it does."""

    label: str
    meaning: str
    hint: str = ""  # a word for the line of hints at the bottom of the view
    window_only: bool = False


BINDINGS = (
    Binding("↑ ↓", "Raise or lower the drive's amplitude", "amplitude"),
    Binding("→ ←", "Raise or lower the drive's frequency", "frequency"),
    Binding("A D", "Push the support left or right", "push"),
    Binding("Shift", "Make the keys above ten times finer"),
    Binding("G", "Add a slightly perturbed pendulum", "add"),
    Binding("Space", "Pause or resume", "pause"),
    Binding(". (dot)", "Pause, and advance one frame"),
    Binding(", (comma)", "Pause, and go back one second"),
    Binding("[ ]", "Play slower or faster"),
    Binding("R", "Reset the motion, and keep the drive", "reset"),
    Binding("Shift R", "Start the whole scene over"),
    Binding("T", "Show or hide the trail"),
    Binding("P", "Show or hide the plots", window_only=True),
    Binding("F", "Show or hide all the forces", window_only=True),
    Binding("L", "Show or hide the linearised model"),
    Binding("M", "Change between dark and light", window_only=True),
    Binding("F11", "Enter or leave full screen", window_only=True),
    Binding("C", "Show or hide the settings", window_only=True),
    Binding("Drag", "Throw a bob, move the support, or pan", window_only=True),
    Binding("Wheel", "Zoom", window_only=True),
    Binding("Z", "Undo the zoom and the pan", window_only=True),
    Binding("S", "Save a screenshot", window_only=True),
    Binding("H", "Show or hide the help"),
    Binding("Q, Esc", "Quit"),
)

EXPLORER_KEYS = (
    Binding("H", "Show or hide the help", "help"),
    Binding("Click", "Watch that pixel's pendulum", "watch"),
    Binding("Drag", "Pan; so do the arrow keys", "pan"),
    Binding("Wheel", "Zoom; so do + and -", "zoom"),
    Binding("Z", "Undo the zoom and the pan", "whole map"),
    Binding("Space", "Pause or resume the pendulum"),
    Binding("[ ]", "Play the pendulum slower or faster"),
    Binding("R", "Play the pendulum again", "again"),
    Binding("S", "Save a screenshot"),
    Binding("Q, Esc", "Quit"),
)


def actions(in_window: bool) -> dict[str, Action]:
    """Return a dict from each keyboard key's name to the command that the key gives.

    Unless `in_window` is true, omit the keys that do not work in a terminal.
    """
    unused = {row.label for row in BINDINGS if row.window_only and not in_window}
    return {key.value: key for key in Action if key.value not in unused} | {"ESCAPE": Action.QUIT}


def help_rows(in_window: bool) -> list[tuple[str, str]]:
    """Return the rows of the help overlay, each a key and its meaning."""
    return [(row.label, row.meaning) for row in BINDINGS if in_window or not row.window_only]


def hint_rows() -> list[tuple[str, str]]:
    """Return the keyboard hints for the bottom of a terminal, as pairs such as ("H", "help").

    The most important come first, because a narrow terminal drops hints from the end.
    """
    return [("H", "help"), ("Q", "quit"), *((x.label, x.hint) for x in BINDINGS if x.hint)]
