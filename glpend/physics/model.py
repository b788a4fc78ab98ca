"""The parameters of a pendulum's equations of motion, and which terms those equations need.

The parameters can be numbers, or symbols from which code is generated.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple, Self

from glpend.codegen.tracer import Scalar
from glpend.physics.articulated_body import DryFriction
from glpend.physics.hand import Grip, Tow
from glpend.physics.state import State, Variables
from glpend.physics.support import Shake, Track
from glpend.scene.paths import value_at
from glpend.scene.schema import Link, Settings, Solver, center_of, is_rigid

# Forces that one number describes: each one's field of `Model`, and the path of its setting.
COEFFICIENTS = {"drag": "drag", "quadratic_drag": "quadratic_drag"}
_SHAPE_SETTINGS = {".length", ".center", ".inertia"}  # a change to one can make a bob a rigid body
_FRICTION_PATHS = ("pivot.friction", "solver.step")  # of the fields of DryFriction


class ModelStructure(NamedTuple):
    """The set of terms, such as drag or dry friction, that a scene's equations of motion need.

    A term that is left out would be zero, so leaving it out changes nothing but the running time.
    """

    link_count: int
    rigid: bool = False  # whether any link is more than a bob on a massless rod
    damping: bool = False
    coefficients: frozenset[str] = frozenset()  # the keys of COEFFICIENTS that may be non-zero
    friction: bool = False
    shaken: bool = False
    pushed: bool = False
    held: int = 0  # the number of the link in the hand, or 0
    towed: bool = False  # whether the hand pulls the support
    ramped: frozenset[str] = frozenset()  # the settings that change with time, by path

    @property
    def is_smooth(self) -> bool:
        """Whether no force has a kink, as those of dry friction, the buffers and the hand have."""
        return not (self.friction or self.pushed or self.held)

    @classmethod
    def of(cls, settings: Settings, state: State, ramped: Collection[str] = ()) -> Self:
        """Find which terms a scene's equations of motion need, for a run that starts from `state`.

        `ramped` holds the dotted paths of the settings that will change with time. Their terms are
        kept even if they are 0 at present.
        """
        now = Variables.of(state)
        changing = {path.removeprefix("links.").lstrip("0123456789") for path in ramped}

        def has(*paths: str) -> bool:
            return any(path in changing or value_at(settings, path) for path in paths)

        return cls(
            link_count=len(settings.links),
            rigid=any(map(is_rigid, settings.links)) or bool(changing & _SHAPE_SETTINGS),
            damping=any(link.damping for link in settings.links) or ".damping" in changing,
            coefficients=frozenset(name for name, path in COEFFICIENTS.items() if has(path)),
            friction=has("pivot.friction"),
            shaken=any(now.shake) or has(*(f"pivot.{name}" for name in Shake._fields)),
            pushed=any(now.track) or has("pivot.push", "hand.support"),
            held=settings.hand.link,
            towed=settings.hand.support,
            ramped=frozenset(ramped),
        )


class LinkModel(NamedTuple):
    """The physical parameters of one link, in SI units, as numbers or as symbols."""

    length: Scalar
    mass: Scalar
    center: Scalar
    inertia: Scalar
    damping: Scalar


class Model(NamedTuple):
    """All the parameters of a pendulum's equations of motion, in SI units, as numbers or symbols.

    A part that the pendulum lacks, such as a shaken support, is None.
    """

    links: tuple[LinkModel, ...]
    gravity: Scalar = 0.0
    drag: Scalar = 0.0
    quadratic_drag: Scalar = 0.0
    drive_amplitude: Scalar = 0.0
    drive_frequency: Scalar = 0.0
    friction: DryFriction | None = None
    shake: Shake | None = None
    track: Track | None = None
    held: int = 0  # the number of the link in the hand, or 0
    grip: Grip | None = None
    tow: Tow | None = None

    @classmethod
    def build(cls, structure: ModelStructure, scalar_at: Callable[[str], Scalar]) -> Self:
        """Build a pendulum's parameters from `scalar_at`, which gives the value of each by name.

        Most names are a setting's dotted path, such as "drive.amplitude". The mouse's spring is not
        a setting, and its parameters have names such as "grip.frequency".
        """

        def link(path: str) -> LinkModel:
            return LinkModel(
                scalar_at(f"{path}.length"),
                scalar_at(f"{path}.mass"),
                scalar_at(f"{path}.center" if structure.rigid else f"{path}.length"),
                scalar_at(f"{path}.inertia") if structure.rigid else 0.0,
                scalar_at(f"{path}.damping") if structure.damping else 0.0,
            )

        def under(table: str, names: tuple[str, ...]) -> list[Scalar]:
            """List the values of parameters that share a prefix, such as "pivot" in "pivot.push".

            The names "x" and "y" are special: they always give the mouse's position.
            """
            return [scalar_at(f"{'hand' if key in ('x', 'y') else table}.{key}") for key in names]

        return cls(
            links=tuple(link(f"links.{number}") for number in range(1, structure.link_count + 1)),
            gravity=scalar_at("gravity"),
            drive_amplitude=scalar_at("drive.amplitude"),
            drive_frequency=scalar_at("drive.frequency"),
            friction=DryFriction(*map(scalar_at, _FRICTION_PATHS)) if structure.friction else None,
            shake=Shake(*under("pivot", Shake._fields)) if structure.shaken else None,
            track=Track(*under("pivot", Track._fields)) if structure.pushed else None,
            held=structure.held,
            grip=Grip(*under("grip", Grip._fields)) if structure.held else None,
            tow=Tow(*under("tow", Tow._fields)) if structure.towed else None,
        )._with({name: scalar_at(COEFFICIENTS[name]) for name in sorted(structure.coefficients)})

    @classmethod
    def unforced(cls, settings: Settings) -> Self:
        """Return the parameters of a free pendulum: its links, gravity and air drag.

        The driving torque, the pivot's motion, dry friction and the mouse's pull are left out.
        """
        values = {name: number_at(settings, path) for name, path in COEFFICIENTS.items()}
        return cls(link_models(settings.links), settings.gravity)._with(values)

    def _with(self, coefficients: dict[str, Any]) -> Self:
        return self._replace(**coefficients)


def link_models(links: tuple[Link, ...]) -> tuple[LinkModel, ...]:
    """Convert the settings of a scene's links to the numbers that the equations use."""
    return tuple(LinkModel(x.length, x.mass, center_of(x), x.inertia, x.damping) for x in links)


def with_auto_resolved(settings: Settings, step: float) -> Settings:
    """Return a copy of the settings with numbers in place of the values that can be "auto".

    The time step becomes `step`. An "auto" centre of mass is put at the end of its link.
    """
    links = tuple(replace(link, center=center_of(link)) for link in settings.links)
    return replace(settings, links=links, solver=Solver(step=step))


def number_at(settings: Settings, path: str) -> float:
    """Return the value of the numerical setting with this path, such as "drive.amplitude"."""
    value = value_at(settings, path)
    assert isinstance(value, float)
    return value
