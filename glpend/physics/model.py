"""The forces on the pendulum: gravity, joint damping and the drive.

For one bob they give  θ″ = −(g/l) sin θ − b ω/(m l²) + A cos φ/(m l²),  with φ′ = Ω.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from glpend.physics.chain import Body, accelerations
from glpend.physics.tracer import Scalar, cos
from glpend.scene.paths import value_at
from glpend.scene.schema import Settings


class LinkModel(NamedTuple):
    length: Scalar
    mass: Scalar
    damping: Scalar


class Model(NamedTuple):
    """The constants in the equations."""

    gravity: Scalar
    amplitude: Scalar
    frequency: Scalar
    links: tuple[LinkModel, ...]

    @classmethod
    def build(cls, link_count: int, scalar_at: Callable[[str], Scalar]) -> Self:
        """A model with a number or a symbol for each setting, by the setting's path."""
        links = tuple(
            LinkModel(*(scalar_at(f"links.{number}.{name}") for name in LinkModel._fields))
            for number in range(1, link_count + 1)
        )
        return cls(
            scalar_at("gravity"), scalar_at("drive.amplitude"), scalar_at("drive.frequency"), links
        )

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls.build(len(settings.links), lambda path: number_at(settings, path))


def number_at(settings: Settings, path: str) -> float:
    value = value_at(settings, path)
    assert isinstance(value, float)
    return value


def state_paths(link_count: int) -> list[str]:
    """What a state holds, in order: the angles, the velocities, then the drive's phase.

    The phase is integrated like the rest, so a new frequency makes no jump in the force.
    """
    numbers = range(1, link_count + 1)
    paths = [f"links.{number}.{name}" for name in ("angle", "velocity") for number in numbers]
    return [*paths, "drive.phase"]


def starting_state(settings: Settings) -> tuple[float, ...]:
    return tuple(number_at(settings, path) for path in state_paths(len(settings.links)))


def drive_torque(model: Model, state: Sequence[Scalar]) -> Scalar:
    return model.amplitude * cos(state[-1])


def bodies(model: Model, state: Sequence[Scalar]) -> list[Body]:
    """The links in `state`, each with the torque on it."""
    count = len(model.links)
    angles, velocities = state[:count], state[count : 2 * count]
    # A joint's torque acts on the link below it, and in reaction on the link above.
    joints = [
        link.damping * (above - velocity)
        for link, velocity, above in zip(model.links, velocities, [0.0, *velocities], strict=False)
    ]
    torques = [own - below for own, below in zip(joints, [*joints[1:], 0.0], strict=True)]
    torques[0] += drive_torque(model, state)
    return [
        Body(link.length, link.mass, link.length, 0.0, angle, velocity, torque)
        for link, angle, velocity, torque in zip(
            model.links, angles, velocities, torques, strict=True
        )
    ]


def slope(model: Model, state: Sequence[Scalar]) -> list[Scalar]:
    """The rate of change of `state`."""
    chain = bodies(model, state)
    velocities = [body.velocity for body in chain]
    return [*velocities, *accelerations(chain, (0.0, model.gravity)), model.frequency]
