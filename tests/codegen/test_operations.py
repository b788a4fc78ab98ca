"""Each column of the table of operations, checked against the operation's value on floats."""

from contextlib import closing

import numpy as np
import pytest

from glpend.codegen.autodiff import jvp, taylor_expand
from glpend.codegen.batch import compile_batch
from glpend.codegen.kernel_code import KernelCode, KernelInputs
from glpend.codegen.operations import OPERATIONS, modulo, sqrt
from glpend.codegen.python import compile_python
from glpend.codegen.sincos_polynomials import SincosAccuracy, expand_sincos
from glpend.codegen.tracer import Graph
from glpend.gpu.kernel import Kernels, new_buffer, read_rows

pytestmark = pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)


def sample(operation):
    """Return rows of random operands, which fall on both sides of each corner."""
    rows = np.random.default_rng(1).uniform(-3, 3, (40, operation.python.count("{}")))
    rows[:, 1:].sort()  # clamp's low end comes before its high one
    if operation in (sqrt, modulo):
        rows[:, -1] = np.abs(rows[:, -1])
    return rows


def values(operation, rows):
    return np.array([operation(*row) for row in rows.tolist()])


def inputs_for(rows):
    graph = Graph()
    return graph, [graph.input() for _ in rows.T]


def evaluate(graph, inputs, outputs, rows):
    function = compile_python(graph, [], inputs, [], outputs)([])
    return np.array([function(row)[0] for row in rows.tolist()])


def test_python_gives_the_value_on_floats_and_on_arrays(operation):
    graph, x = inputs_for(rows := sample(operation))
    expected = values(operation, rows)
    assert np.array_equal(evaluate(graph, x, [operation(*x)], rows), expected)
    on_arrays = compile_python(graph, [], x, [], [operation(*x)], on_arrays=True)([])
    assert on_arrays(rows.T)[0] == pytest.approx(expected, rel=1e-15)
    assert operation.array_value(*rows.T) == pytest.approx(expected, rel=1e-15)


def test_machine_code_gives_the_value_to_the_last_bit(operation):
    graph, x = inputs_for(rows := sample(operation))
    computed = compile_batch(graph, [], x, [operation(*x)])([], rows)
    assert np.array_equal(computed[:, 0, 0], values(operation, rows))


@pytest.mark.parametrize("on_cpu", [False, True], ids=["glsl", "vectors"])
def test_a_kernel_gives_the_value(operation, gl, on_cpu):
    graph, x = inputs_for(rows := sample(operation))
    outputs = expand_sincos(graph, [operation(*x)], x, SincosAccuracy.of(False, 0.1))
    inputs = KernelInputs({str(n): each for n, each in enumerate(x)}, {}, graph.input())
    with closing(Kernels(None if on_cpu else gl)) as kernels:
        kernel = kernels[KernelCode(graph, inputs, False, results=outputs)]
        target = new_buffer(kernels.context, len(rows) * kernel.result_bytes)
        with kernel.loaded(np.array(list(map(tuple, rows)), kernel.layout)) as source:
            list(kernel.run(source, target, len(rows), range(1)))
        on_gpu = read_rows(target, np.dtype(("f4", kernel.result_bytes // 4)), len(rows))[:, 0]
    assert on_gpu == pytest.approx(values(operation, rows), abs=1e-5, rel=1e-6)


def test_the_derivative_matches_a_central_difference(operation):
    graph, x = inputs_for(rows := sample(operation))
    direction = np.array([0.3, -0.7, 0.5])[: len(x)]
    tangent = jvp(graph, [operation(*x)], dict(zip(x, direction.tolist(), strict=True)))
    ahead, behind = (values(operation, rows + side * direction) for side in (1e-7, -1e-7))
    assert evaluate(graph, x, tangent, rows) == pytest.approx(
        (ahead - behind) / 2e-7, abs=1e-7, rel=1e-6
    )


def test_the_series_is_right_to_second_order(operation):
    """A wrong second-order term would leave an error of about 1e-10."""
    graph, x = inputs_for(rows := sample(operation))
    small, size = graph.input(), 1e-5
    first, second = np.array([[0.3, -0.2, 0.5], [0.9, 0.4, -0.6]])[:, : len(x)]
    terms = zip(x, first.tolist(), second.tolist(), strict=True)
    moved = operation(*(each + a * small + b * small * small for each, a, b in terms))
    series = evaluate(graph, x, taylor_expand(graph, [moved], {small: size}), rows)
    exact = values(operation, rows + first * size + second * size**2)
    assert series == pytest.approx(exact, abs=1e-12, rel=1e-12)
