"""The passes that rewrite a trace: sines as polynomials, and derivatives."""

import numpy as np
import pytest

from glpend import Scene
from glpend.codegen.autodiff import jvp
from glpend.codegen.operations import cos, sin
from glpend.codegen.python import compile_python
from glpend.codegen.sincos_polynomials import SincosAccuracy, expand_sincos
from glpend.codegen.tracer import Graph
from glpend.physics.model import Model, ModelStructure
from glpend.physics.parameters import parameters_of
from glpend.physics.state import starting_state
from glpend.physics.system import step_state


@pytest.mark.parametrize("max_change", [0.04, 0.5, 2])
@pytest.mark.parametrize(("is_double", "bound"), [(False, 4e-7), (True, 3e-15)])
def test_the_polynomials_are_sines_and_cosines_to_rounding(is_double, bound, max_change):
    graph = Graph()
    first, second, offset = inputs = [graph.input() for _ in range(3)]
    angle = (second + offset) - first
    outputs = [sin(first), cos(first), sin(angle), cos(angle)]
    rewritten = expand_sincos(
        graph, outputs, {first, second}, SincosAccuracy.of(is_double, max_change)
    )
    assert not {"sin", "cos"} & {symbol.operation for symbol in graph.topological_order(rewritten)}
    plain, true = (compile_python(graph, [], inputs, [], x)([]) for x in (rewritten, outputs))
    for values in (
        np.random.default_rng(1).uniform(-1, 1, (500, 3)) * (np.pi, np.pi, max_change)
    ).tolist():
        assert plain(values) == pytest.approx(true(values), abs=bound, rel=0)


@pytest.mark.parametrize(
    "values",
    [
        {"links.1.velocity": 2, "links.2.angle": 1, "drag": 0.2, "drive.amplitude": 3},
        {"links.1.velocity": 2, "pivot.friction": 0.5, "hand.link": 2, "hand.x": 3},
        {"links.2.angle": 1},  # the speed has a corner at rest
    ],
)
def test_tangents_are_the_steps_derivatives(values):
    scene = Scene().with_values({"links": [{}, {"length": 0.5}], "quadratic_drag": 0.3, **values})
    start, graph = starting_state(scene, scene), Graph()
    model = Model.build(ModelStructure.of(scene, start), parameters_of(scene, 0.01, {}))
    motion, direction = [graph.input() for _ in range(4)], np.array([0.3, -0.7, 0.5, 0.9])
    after = step_state(lambda _: model, [*motion, *start[4:]], 0.01).state[:4]
    changes = jvp(graph, after, dict(zip(motion, direction.tolist(), strict=True)))
    step, tangent = (compile_python(graph, [], motion, [], x)([]) for x in (after, changes))
    ahead, behind = (np.array(step(start[:4] + side * 1e-6 * direction)) for side in (1, -1))
    assert tangent(start[:4]) == pytest.approx((ahead - behind) / 2e-6, abs=1e-7)
