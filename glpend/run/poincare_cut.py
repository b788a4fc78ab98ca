"""The surface on which a pendulum's Poincaré section is taken, alone or in an ensemble.

A driven pendulum is sampled where the drive's phase returns to its starting value. With no drive,
one whose pivot is shaken is sampled where the shake's phase returns to 0. Any other is sampled
where link 1 passes the bottom counter-clockwise. In each case one angle of the state rises through
a fixed value.
"""

import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from glpend.codegen.operations import greater
from glpend.physics.engine import Engine
from glpend.physics.state import State, state_layout
from glpend.run.stepping_loop import Batch
from glpend.run.zero_crossing import locate_in_batch
from glpend.scene.schema import Settings

_PHASES = {"drive.frequency": "drive", "pivot.frequency": "shake"}  # the first takes precedence


class PoincareCut(NamedTuple):
    """A Poincaré section's surface: the states in which one angle has a given value, modulo 2π."""

    trigger: str  # "drive", "shake" or "bottom"
    column: int  # the angle's index in the state
    angle: float  # its value on the surface, in rad

    @classmethod
    def of(cls, start: Settings, frequency_paths: Collection[str]) -> Self:
        """Choose the surface of a pendulum's Poincaré section, according to how it is forced.

        If `frequency_paths` holds "drive.frequency", the surface is at the drive's starting phase.
        Otherwise, if it holds "pivot.frequency", the surface is at phase 0 of the pivot's shake.
        With neither, it is where link 1 hangs straight down.
        """
        trigger = next((_PHASES[path] for path in _PHASES if path in frequency_paths), "bottom")
        variable = "links.1.angle" if trigger == "bottom" else f"{trigger}.phase"
        column = state_layout(len(start.links)).names.index(variable)
        return cls(trigger, column, start.drive.phase if trigger == "drive" else 0.0)

    def offset(self, state: State) -> float:
        """Return how far a state is past the Poincaré section's surface, in rad from −π to π."""
        return math.remainder(state[self.column] - self.angle, math.tau)

    def crossings(self, engine: Engine, batch: Batch) -> Iterator[tuple[float, State]]:
        """Yield each point at which a batch of time steps crosses a Poincaré section's surface.

        A point is the seconds since the start of the batch, and the state on the surface.
        """
        offsets = batch.parts[:, self.column] - self.angle
        offsets -= math.tau * np.rint(offsets / math.tau)
        for part in np.flatnonzero(is_crossing(offsets[:-1], offsets[1:])).tolist():
            yield locate_in_batch(engine, batch, part, self.offset)


def is_crossing(before: Any, after: Any) -> Any:
    """Return 1 if a step crosses a Poincaré section's surface forwards, and otherwise 0.

    The surface is where one angle of the state has a fixed value. `before` and `after` are that
    angle minus that value, wrapped to ±π, at the step's start and end. A crossing is a rise through
    0, and a wrap from −π to π does not count. Both arguments may be numbers, NumPy arrays, or
    symbols from which code is generated.
    """
    return greater(0.0, before) * (1.0 - greater(0.0, after)) * greater(before, -math.pi / 2)


def describe_cut(frequency_paths: Collection[str]) -> str:
    """Return a phrase that says when a Poincaré section takes its points.

    `frequency_paths` holds "drive.frequency" if the pendulum is driven periodically, and
    "pivot.frequency" if it is shaken. One result is "once a period of the drive".
    """
    if not frequency_paths:
        return "where link 1 passes the bottom counter-clockwise"
    return f"once a period of the {' and the '.join(map(_PHASES.__getitem__, frequency_paths))}"
