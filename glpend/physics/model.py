"""The constants in the equations, as numbers or as symbols."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self

from glpend.physics.chain import DryFriction
from glpend.physics.state import State, Variables
from glpend.physics.support import Shake, Track
from glpend.physics.tracer import Scalar
from glpend.scene.paths import value_at
from glpend.scene.schema import Settings, Solver, center_of, is_rigid


class Form(NamedTuple):
    """Which terms the equations have. One that is left out is zero, so only speed depends on it."""

    link_count: int
    rigid: bool
    damping: bool
    drag: bool
    quadratic_drag: bool
    friction: bool
    shaken: bool
    pushed: bool

    @classmethod
    def of(cls, settings: Settings, state: State) -> Self:
        pivot, now = settings.pivot, Variables.of(state)
        return cls(
            link_count=len(settings.links),
            rigid=any(map(is_rigid, settings.links)),
            damping=any(link.damping for link in settings.links),
            drag=bool(settings.drag),
            quadratic_drag=bool(settings.quadratic_drag),
            friction=bool(pivot.friction),
            shaken=any([pivot.x_amplitude, pivot.y_amplitude, pivot.frequency, *now.shake]),
            pushed=any([pivot.push, *now.track]),
        )


class LinkModel(NamedTuple):
    length: Scalar
    mass: Scalar
    center: Scalar
    inertia: Scalar
    damping: Scalar


class Model(NamedTuple):
    links: tuple[LinkModel, ...]
    gravity: Scalar = 0.0
    drag: Scalar = 0.0
    quadratic_drag: Scalar = 0.0
    amplitude: Scalar = 0.0
    frequency: Scalar = 0.0
    friction: DryFriction | None = None
    shake: Shake | None = None
    track: Track | None = None

    @classmethod
    def build(cls, form: Form, scalar_at: Callable[[str], Scalar]) -> Self:
        """A model with a number or a symbol for each setting, by the setting's path."""

        def link(path: str) -> LinkModel:
            return LinkModel(
                scalar_at(f"{path}.length"),
                scalar_at(f"{path}.mass"),
                scalar_at(f"{path}.center" if form.rigid else f"{path}.length"),
                scalar_at(f"{path}.inertia") if form.rigid else 0.0,
                scalar_at(f"{path}.damping") if form.damping else 0.0,
            )

        def of_pivot(*names: str) -> list[Scalar]:
            return [scalar_at(f"pivot.{name}") for name in names]

        return cls(
            tuple(link(f"links.{number}") for number in range(1, form.link_count + 1)),
            scalar_at("gravity"),
            scalar_at("drag") if form.drag else 0.0,
            scalar_at("quadratic_drag") if form.quadratic_drag else 0.0,
            scalar_at("drive.amplitude"),
            scalar_at("drive.frequency"),
            DryFriction(scalar_at("pivot.friction"), scalar_at("solver.step"))
            if form.friction
            else None,
            Shake(*of_pivot(*Shake._fields)) if form.shaken else None,
            Track(*of_pivot(*Track._fields)) if form.pushed else None,
        )


def resolved(settings: Settings, step: float) -> Settings:
    """`settings` with a number wherever the equations would meet an "auto"."""
    links = tuple(replace(link, center=center_of(link)) for link in settings.links)
    return replace(settings, links=links, solver=Solver(step=step))


def number_at(settings: Settings, path: str) -> float:
    value = value_at(settings, path)
    assert isinstance(value, float)
    return value
