"""The one table of keys, behind the window, the terminal, their hints and help, and the docs."""

from enum import Enum, auto
from typing import NamedTuple


class Action(Enum):
    STRONGER = auto()
    WEAKER = auto()
    HIGHER = auto()
    LOWER = auto()
    PUSH_LEFT = auto()
    PUSH_RIGHT = auto()
    ADD = auto()
    PAUSE = auto()
    STEP = auto()
    SLOWER = auto()
    FASTER = auto()
    RESET = auto()
    TRAIL = auto()
    LINEARISED = auto()
    SCREENSHOT = auto()
    HELP = auto()
    QUIT = auto()


class Binding(NamedTuple):
    label: str
    meaning: str
    keys: dict[str, Action]  # by a key's name, or by the punctuation mark that it types
    hint: str = ""
    window_only: bool = False


BINDINGS = (
    Binding(
        "↑ ↓",
        "Raise or lower the drive's amplitude",
        {"UP": Action.STRONGER, "DOWN": Action.WEAKER},
        "amplitude",
    ),
    Binding(
        "→ ←",
        "Raise or lower the drive's frequency",
        {"RIGHT": Action.HIGHER, "LEFT": Action.LOWER},
        "frequency",
    ),
    Binding(
        "A D",
        "Push the support left or right",
        {"A": Action.PUSH_LEFT, "D": Action.PUSH_RIGHT},
        "push",
    ),
    Binding("Shift", "With any of those: ten times finer", {}),
    Binding("G", "Add a pendulum, a hair apart", {"G": Action.ADD}, "add"),
    Binding("Space", "Pause or go on", {"SPACE": Action.PAUSE}, "pause"),
    Binding(". (dot)", "Pause, and go one frame on", {".": Action.STEP}),
    Binding("[ ]", "Play slower or faster", {"[": Action.SLOWER, "]": Action.FASTER}),
    Binding("R", "Reset the motion, and keep the drive", {"R": Action.RESET}, "reset"),
    Binding("Shift R", "Start the whole scene over", {}),
    Binding("T", "Show or hide the trail", {"T": Action.TRAIL}),
    Binding("L", "Show or hide the linearised model", {"L": Action.LINEARISED}),
    Binding("S", "Save a screenshot", {"S": Action.SCREENSHOT}, window_only=True),
    Binding("H", "Show or hide the help", {"H": Action.HELP}),
    Binding("Q, Esc", "Quit", {"Q": Action.QUIT, "ESCAPE": Action.QUIT}),
)

ACTIONS = {key: action for binding in BINDINGS for key, action in binding.keys.items()}


def help_rows(in_window: bool) -> list[tuple[str, str]]:
    return [(b.label, b.meaning) for b in BINDINGS if in_window or not b.window_only]


def hint_rows(in_window: bool) -> list[tuple[str, str]]:
    """A narrow view drops them from the end. A terminal has no close button, so it names Q."""
    first = [("H", "help")] if in_window else [("H", "help"), ("Q", "quit")]
    return first + [(binding.label, binding.hint) for binding in BINDINGS if binding.hint]
