"""How fast a scene can move, and so how long a step RK4 may take."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend.physics.chain import accelerations
from glpend.physics.energy import energy
from glpend.physics.model import Model, bodies, slope
from glpend.scene.schema import Settings

LONGEST_STEP = 0.01  # s; events land on steps, so even the slowest scene needs some

# Rate × step, for the automatic step and at the most. Decay needs no resolving, only to stay
# within RK4's stability limit of 2.78.
_ACCURATE_TURN, _ACCURATE_DECAY = 0.02, 0.2
MOST_TURN, _MOST_DECAY = 1.0, 2.5

# A steady torque with no damping has no top speed. Allow for this many of its own time scales.
_SPIN_UP = 50


class _Hanging(NamedTuple):
    """The chain's response as it hangs straight, where it is at its quickest."""

    swing: float  # the fastest normal mode, rad/s
    decay: float  # the fastest damping rate, 1/s
    mobility: float  # the largest diagonal term of the inverse mass matrix
    drive_mobility: float  # the largest θ″ from a unit drive torque
    energy: float


def automatic_step(settings: Settings, state: tuple[float, ...]) -> float:
    """A round step in which nothing turns by more than 0.02 rad, from here on."""
    model = Model.of(settings)
    hanging = _hanging(model._replace(amplitude=0.0, frequency=0.0))
    spare_energy = max(_number(energy(model, state)) - hanging.energy, 0.0)
    speed = math.sqrt(2 * spare_energy * hanging.mobility)
    rate = max(hanging.swing, _driven_speed(settings, hanging, speed), _drive_rate(settings))
    return round_down(
        1 / max(rate / _ACCURATE_TURN, hanging.decay / _ACCURATE_DECAY, 1 / LONGEST_STEP)
    )


def is_stable(settings: Settings, step: float) -> bool:
    """Whether `step` can follow the scene's small swings, its damping and its drive at all."""
    hanging = _hanging(Model.of(settings)._replace(amplitude=0.0, frequency=0.0))
    push = math.sqrt(abs(settings.drive.amplitude) * hanging.drive_mobility)
    turn = max(hanging.swing, push, _drive_rate(settings)) * step
    return turn <= MOST_TURN and hanging.decay * step <= _MOST_DECAY


def round_down(value: float) -> float:
    """The largest of …, 0.1, 0.2, 0.5, 1, 2, … that is at most `value`."""
    digits, exponent = f"{value:.9e}".split("e")
    return float(f"{max(d for d in (1, 2, 5) if d <= float(digits))}e{exponent}")


def _drive_rate(settings: Settings) -> float:
    return settings.drive.frequency if settings.drive.amplitude else 0.0


def _driven_speed(settings: Settings, hanging: _Hanging, free_speed: float) -> float:
    torque, frequency = abs(settings.drive.amplitude), settings.drive.frequency
    if not torque:
        return free_speed
    acceleration = torque * hanging.drive_mobility
    damping = settings.links[0].damping
    gain = min(
        2 * acceleration / frequency if frequency else math.inf,
        torque / damping if damping else math.inf,
        _SPIN_UP * math.sqrt(acceleration),
    )
    # Even a weak drive may pump the swing up to the top, from which it falls at twice its rate.
    return max(free_speed, 2 * hanging.swing) + gain


@lru_cache(maxsize=16)
def _hanging(undriven: Model) -> _Hanging:
    count, nudge = len(undriven.links), 1e-6
    rest = [0.0] * (2 * count + 1)
    nudged = np.eye(2 * count + 1)[:-1] * nudge
    jacobian = np.array([slope(undriven, row.tolist())[count:-1] for row in nudged]) / nudge

    still = bodies(undriven, rest)
    pushed = [
        [body._replace(torque=float(index == target)) for index, body in enumerate(still)]
        for target in range(count)
    ]
    inverse_mass = np.array([accelerations(chain, (0.0, 0.0)) for chain in pushed])
    return _Hanging(
        swing=math.sqrt(_largest_eigenvalue(jacobian[:count])),
        decay=_largest_eigenvalue(jacobian[count:]),
        mobility=float(inverse_mass.diagonal().max()),
        drive_mobility=float(np.abs(inverse_mass[0]).max()),
        energy=_number(energy(undriven, rest)),
    )


def _largest_eigenvalue(matrix: NDArray[np.float64]) -> float:
    return float(np.abs(np.linalg.eigvals(matrix)).max())


def _number(value: object) -> float:
    assert isinstance(value, float)
    return value
