"""The one table of keys, behind the window, its hints, its help and the docs."""

from enum import Enum, auto
from typing import NamedTuple


class Action(Enum):
    STRONGER = auto()
    WEAKER = auto()
    HIGHER = auto()
    LOWER = auto()
    PAUSE = auto()
    STEP = auto()
    SLOWER = auto()
    FASTER = auto()
    RESET = auto()
    TRAIL = auto()
    SCREENSHOT = auto()
    HELP = auto()
    QUIT = auto()


class Binding(NamedTuple):
    label: str
    meaning: str
    keys: dict[str, Action]  # by a key's name, or by the punctuation mark that it types
    hint: str = ""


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
    Binding("Shift", "With an arrow: ten times finer", {}),
    Binding("Space", "Pause or go on", {"SPACE": Action.PAUSE}, "pause"),
    Binding(". (dot)", "Pause, and go one frame on", {".": Action.STEP}),
    Binding("[ ]", "Play slower or faster", {"[": Action.SLOWER, "]": Action.FASTER}),
    Binding("R", "Reset the motion, and keep the drive", {"R": Action.RESET}, "reset"),
    Binding("Shift R", "Start the whole scene over", {}),
    Binding("T", "Show or hide the trail", {"T": Action.TRAIL}),
    Binding("S", "Save a screenshot", {"S": Action.SCREENSHOT}),
    Binding("H", "Show or hide the help", {"H": Action.HELP}, "help"),
    Binding("Q, Esc", "Quit", {"Q": Action.QUIT, "ESCAPE": Action.QUIT}),
)

ACTIONS = {key: action for binding in BINDINGS for key, action in binding.keys.items()}
HELP = [(binding.label, binding.meaning) for binding in BINDINGS]
# Help comes first, since a narrow window drops hints from the end.
HINTS = sorted(
    ((binding.label, binding.hint) for binding in BINDINGS if binding.hint),
    key=lambda hint: hint[1] != "help",
)
