"""Rewrites the sines and cosines in an expression graph as polynomials, for ensembles.

GLSL has no sine for doubles, and promises no accuracy for floats. Polynomials are quicker too. An
RK4 step needs the sine and cosine at four nearby angles, so only the first pair comes from the full
polynomials. The others come from that pair by the angle-addition formulas, with a short Taylor
series for the small difference.
"""

import itertools
import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from glpend.codegen.operations import round_nearest
from glpend.codegen.tracer import Graph, Scalar, Symbol

_Pair = tuple[Scalar, Scalar]


class SincosAccuracy(NamedTuple):
    """The precision and polynomial degree with which a kernel computes sines and cosines."""

    is_double: bool
    degree: int  # of the Taylor series for an angle's change within a step

    @classmethod
    def of(cls, is_double: bool, max_change: float) -> Self:
        """Choose the degree of Taylor series that a small angle's sine and cosine need.

        The angle is at most `max_change` radians. `is_double` selects double or single precision.
        Return `is_double` together with the lowest degree that reaches that precision.
        """
        error = 1e-15 if is_double else 1.2e-7
        negligible = (n for n in itertools.count(4) if max_change**n / math.factorial(n) < error)
        return cls(is_double, next(negligible) - 1)


def expand_sincos(
    graph: Graph, outputs: Sequence[Scalar], angles: Collection[Scalar], accuracy: SincosAccuracy
) -> list[Scalar]:
    """Return the outputs of an expression graph, with sines and cosines replaced by polynomials.

    `angles` lists the graph's inputs that are angles. Their values must lie between −π and π.
    """
    rewritten: dict[Scalar, Scalar] = {}

    @cache
    def sine_and_cosine(angle: Scalar) -> _Pair:
        base, offset = split_sum(angle, angles)
        if base == 0:
            base, offset = offset, 0.0
        if base not in angles:
            base, _ = reduce_angle(base)
        return _sincos_of_sum(_sincos(base, accuracy.is_double), offset, accuracy.degree)

    for symbol in graph.topological_order(outputs):
        operands = [rewritten.get(operand, operand) for operand in symbol.operands]
        if symbol.operation in ("sin", "cos"):
            rewritten[symbol] = sine_and_cosine(*operands)[symbol.operation == "cos"]
        else:
            rewritten[symbol] = graph.apply(symbol.operation, *operands)
    return [rewritten.get(output, output) for output in outputs]


def split_sum(value: Scalar, bases: Collection[Scalar]) -> _Pair:
    """Split a symbolic sum into two parts that add up to it: its terms in `bases`, and the rest.

    For example, with a and b in `bases`, (a + x) − (b + y) gives a − b and x − y.
    """
    if value in bases:
        return value, 0.0
    if isinstance(value, Symbol) and value.operation in ("add", "subtract"):
        (a, b), (c, d) = (split_sum(operand, bases) for operand in value.operands)
        if a != 0 or c != 0:
            return (a + c, b + d) if value.operation == "add" else (a - c, b - d)
    return 0.0, value


def reduce_angle(angle: Scalar) -> _Pair:
    """Return an angle wrapped to between −π and π, and the number of whole turns removed."""
    turns = round_nearest(angle * (1 / math.tau))
    return angle - turns * math.tau, turns


def _sincos(angle: Scalar, is_double: bool) -> _Pair:
    """Return the sine and cosine of an angle between −π and π, by polynomials.

    They come from those of half the angle, whose polynomials need no branch on the quadrant.
    """
    sines, cosines = _half_angle_terms(is_double)
    square = angle * angle
    sine = angle * _polynomial(sines, square)  # twice the sine of half the angle
    return sine * _polynomial(cosines, square), 1.0 - 0.5 * (sine * sine)


def _sincos_of_sum(pair: _Pair, angle: Scalar, degree: int) -> _Pair:
    """Return sin(a + `angle`) and cos(a + `angle`), given the pair sin(a) and cos(a).

    `angle` must be small, because its own sine and cosine come from Taylor series.
    """
    terms, square = _taylor_terms(degree, 1.0), angle * angle
    sine, cosine = angle * _polynomial(terms[1::2], square), _polynomial(terms[::2], square)
    return pair[0] * cosine + pair[1] * sine, pair[1] * cosine - pair[0] * sine


@cache
def _half_angle_terms(is_double: bool) -> tuple[list[float], list[float]]:
    """Return the coefficients of 2 sin(x/2)/x and cos(x/2) as polynomials in x², for |x| ≤ π.

    They are the Taylor series, shortened by Chebyshev economisation, with the constant term first.
    """

    def economised(terms: list[float]) -> list[float]:
        rest = Polynomial(terms[1:]).convert(kind=Chebyshev, domain=[0, math.pi**2])
        kept = rest.truncate(8 if is_double else 4).convert(kind=Polynomial)
        return [1.0, *np.asarray(kept.coef, np.float64).tolist()]

    terms = _taylor_terms(27, 0.5)
    return economised([2 * term for term in terms[1::2]]), economised(terms[::2])


def _taylor_terms(degree: int, scale: float) -> list[float]:
    """List the Taylor coefficients of cos(scale x) + sin(scale x), from x⁰ up to x to the `degree`.

    Those at even indices belong to the cosine, and those at odd indices to the sine.
    """
    return [(-1) ** (n // 2) * scale**n / math.factorial(n) for n in range(degree + 1)]


def _polynomial(terms: Sequence[float], x: Scalar) -> Scalar:
    """Evaluate a polynomial by Horner's rule. Its coefficients start with the constant term."""
    value: Scalar = 0.0
    for term in reversed(terms):
        value = value * x + term
    return value
