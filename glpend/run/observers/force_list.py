"""The free-body diagram, as a list of named forces and where each acts."""

from collections.abc import Iterator, Sequence

from glpend.physics.articulated_body import Vector
from glpend.physics.free_body import FreeBody
from glpend.physics.model import Model
from glpend.run.snapshot import Force
from glpend.scene.pendulums import driven_links, pendulum_with
from glpend.scene.schema import Settings, is_rigid


def named_forces(
    bodies: Sequence[FreeBody], pulls: Sequence[Vector], settings: Settings, model: Model
) -> Iterator[Force]:
    """Yield each force of a scene's free-body diagram, with its name and where it acts.

    `pulls` has each spring's force on its first link. A force that the settings turn off is left
    out. One that is merely 0 at this instant is kept. The distances come from `model`, so they are
    symbols if it is traced.
    """
    links, driven = settings.links, driven_links(settings) if settings.drive.amplitude else []
    for index, (link, body) in enumerate(zip(links, bodies, strict=True)):
        end, center = model.links[index].length, model.links[index].center
        pendulum = pendulum_with(settings, index)
        springs = [
            ("spring", True, spring.at * end, (sign * x, sign * y))
            for spring, (x, y) in zip(model.springs, pulls, strict=True)
            for joined, sign in zip(spring.ends, (1, -1), strict=True)
            if joined == index
        ]
        fractions = (x.at for x in settings.springs if index + 1 in x.between)
        is_bare_rod = not is_rigid(link) and all(fraction == 1 for fraction in fractions)
        # A joint's torque also acts on the two bobs above it, through the rod between them.
        joints = range(index, min(index + 3, pendulum.stop))
        has_friction = index == pendulum.start and settings.pivot.friction
        for name, is_present, along, vector in (
            ("weight", settings.gravity, center, body.weight),
            ("rod", True, end if is_bare_rod else 0.0, body.above),
            ("rod", index + 1 in pendulum, end, body.below),
            ("drag", settings.drag or settings.quadratic_drag, center, body.drag),
            ("damping", has_friction or any(links[i].damping for i in joints), end, body.damping),
            ("drive", any(i in driven for i in joints), end, body.drive),
            ("motor", any(links[i].torque for i in joints), end, body.motor),
            ("hand", model.grip or settings.hand.link == index + 1, end, body.hand),
            *springs,
        ):
            if is_present:
                yield Force._make((name, index, along, vector))
