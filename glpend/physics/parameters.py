"""Looks up the parameters of a pendulum's equations of motion by name, for the compiled code.

The parameters are the scene's settings, any linear changes of those with time, and the constants of
the spring by which the mouse pulls.
"""

from collections.abc import Callable, Mapping
from typing import Any

from glpend.codegen.operations import clamp
from glpend.codegen.tracer import Scalar, as_float
from glpend.physics.hand import Grip, Tow
from glpend.physics.hand_tuning import grip_of, tow_of
from glpend.physics.model import Model, ModelStructure
from glpend.scene.paths import value_at
from glpend.scene.ramps import Ramp
from glpend.scene.schema import Settings

Parameters = Callable[[str], float]  # gives a parameter's value by its name


def with_center_ramps(settings: Settings, ramps: Mapping[str, Ramp]) -> dict[str, Ramp]:
    """Return a copy of `ramps` that also moves each default centre of mass as its link resizes.

    `ramps` maps a setting's name, such as "links.1.length", to its linear change with time. By
    default a centre of mass is at the link's end, so it must change just as the length does.
    """
    ramps = dict(ramps)
    for index, link in enumerate(settings.links, 1):
        if link.center is None and (ramp := ramps.get(f"links.{index}.length")):
            ramps[f"links.{index}.center"] = ramp
    return ramps


def parameters_of(
    settings: Settings, step: float, ramps: Mapping[str, Ramp], clock: float = 0.0
) -> Parameters:
    """Return a function that gives each parameter of a pendulum's equations of motion, by name.

    `ramps` maps a setting's name, such as "drive.amplitude", to its linear change with time. The
    start time of each change is measured from the simulated time `clock`.
    """
    parts: dict[str, Ramp | Grip | Tow] = {
        path: ramp._replace(start=ramp.start + clock) for path, ramp in ramps.items()
    }
    if settings.hand.link:
        parts["grip"] = grip_of(settings)
    if settings.hand.support:
        parts["tow"] = tow_of(settings)

    def value_of(name: str) -> float:
        if parts and (split := name.rpartition("."))[0] in parts:
            return as_float(getattr(parts[split[0]], split[2]))
        if name == "solver.step":
            return step
        value: Any = value_at(settings, name)
        # An automatic centre of mass is at the end of its link.
        return value_of(name.replace(".center", ".length")) if value is None else value

    return value_of


def model_at(structure: ModelStructure, value_of: Callable[[str], Scalar], clock: Scalar) -> Model:
    """Build a pendulum's parameters as they are at the time `clock`, in seconds.

    A setting that is changing linearly with time takes the value that it has reached by then.
    """

    def scalar_at(path: str) -> Scalar:
        if path not in structure.ramped:
            return value_of(path)
        # The other fields are for smooth ramps, which never affect the motion.
        first, last, start, over = (value_of(f"{path}.{part}") for part in Ramp._fields[:4])
        return first + (last - first) * clamp((clock - start) / over, 0.0, 1.0)

    return Model.build(structure, scalar_at)
