"""Traces a scene's equations for a web page, with every term that its reader can switch on."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from glpend.codegen.javascript import javascript_source
from glpend.codegen.tracer import Scalar
from glpend.physics.dynamics import is_driven
from glpend.physics.engine import DerivedQuantities
from glpend.physics.free_body import free_bodies
from glpend.physics.kinematics import link_positions
from glpend.physics.model import ModelStructure
from glpend.physics.state import starting_state
from glpend.physics.step_division import StepControl
from glpend.physics.traced_equations import TracedEquations
from glpend.run.observers.force_list import named_forces
from glpend.run.output.columns import column_names, row_after_time
from glpend.scene.paths import with_value
from glpend.scene.schema import Settings


class PageEquations(NamedTuple):
    """The functions of a page as JavaScript, by name, and a description of their arguments."""

    functions: dict[str, str]
    data: dict[str, Any]


def page_equations(
    start: Settings, varied: Mapping[str, Any], ramped: set[str], has_ghost: bool
) -> PageEquations:
    """Generate the functions that step a scene, measure it and find its forces.

    `varied` has each setting that may change, with a value other than 0 if it takes one. `ramped`
    has the paths of those that may change gradually.
    """
    switched_on = start
    for path, value in varied.items():
        switched_on = with_value(switched_on, path, value)
    ramped = ramped | {x.replace(".length", ".center") for x in ramped}
    state = starting_state(switched_on, switched_on)
    structure = ModelStructure.of(switched_on, state, [*varied])._replace(
        holds_any_link=True, drives_any_link=True, ramped=frozenset(ramped)
    )
    traced = TracedEquations(structure, linearised=False)
    bodies = free_bodies(traced.model, traced.now)
    driven = range(1, len(start.links) + 1) if "drive.link" in varied else [start.drive.link]
    each = (with_value(switched_on, "drive.link", number) for number in driven)
    forces = dict.fromkeys(chain(*(named_forces(*bodies, x, traced.model) for x in each)))
    quantities = dict(_quantities(traced))

    def of_the_state(outputs: Sequence[Scalar]) -> str:
        return javascript_source(traced.graph, traced.parameters, traced.state, outputs)

    functions = {
        "step": _step(traced),
        "ghostStep": _step(TracedEquations(structure, linearised=True)) if has_ghost else "null",
        "measure": of_the_state(list(quantities.values())),
        "forces": of_the_state([x for force in forces for x in (force.along, *force.vector)]),
    }
    data = {
        "parameters": traced.names,
        "state": traced.layout.names,
        "quantities": list(quantities),
        "csvColumns": len(column_names(structure.link_count)),
        "forces": [[force.name, force.link] for force in forces],
    }
    return PageEquations(functions, data)


def _step(traced: TracedEquations) -> str:
    """Return the body of the stepping loop. A row ends with a `StepControl` and the verdict."""
    body = traced.divided_steps()
    control = body.parameters[-len(StepControl._fields) :]
    outputs = [*body.next_row, *control, body.verdict]
    return javascript_source(traced.graph, traced.parameters, [*body.row, *control], outputs)


def _quantities(traced: TracedEquations) -> Iterator[tuple[str, Scalar]]:
    """Yield the columns of a run's table by name, and then what else the page draws."""
    model, now = traced.model, traced.now
    derived = DerivedQuantities.of(traced.derived_quantities(), len(model.links))
    row = (0.0, *row_after_time(traced.state, derived))  # the page fills in the time
    yield from zip(column_names(len(model.links)), row, strict=True)
    yield "hanging", derived.hanging
    parts = zip(model.links, link_positions(model, now)[0], is_driven(model), strict=True)
    for number, (link, top, driven) in enumerate(parts, 1):
        yield from zip((f"top_x{number}", f"top_y{number}"), top, strict=True)
        yield f"force{number}", (now.drive_torque * driven + link.torque) / link.length
    *pendulums, springs = traced.separate_energies()
    yield from chain(
        ((f"energy{n}", x) for n, x in enumerate(pendulums, 1)), [("elastic", springs)]
    )
