"""The classical fourth-order Runge-Kutta method (Kutta 1901), for any system y′ = f(y).

    k₁ = f(y),   k₂ = f(y + h k₁/2),   k₃ = f(y + h k₂/2),   k₄ = f(y + h k₃)
    y(t + h) ≈ y + h (k₁ + 2 k₂ + 2 k₃ + k₄) / 6

The error after a fixed time is proportional to h⁴. With k₅ = f(y(t + h)) in place of k₄, the same
formula is a third-order method. So h (k₄ − k₅) / 6 estimates the error of one step. It costs almost
nothing, because k₅ is the next step's k₁.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from glpend.codegen.operations import absolute, greater
from glpend.codegen.tracer import Scalar

Derivative = Callable[[Sequence[Scalar]], Sequence[Scalar]]


class Step(NamedTuple):
    """The state after one Runge-Kutta step, and the derivatives at its first and last stages."""

    state: list[Scalar]
    k1: Sequence[Scalar]
    k4: Sequence[Scalar]


def rk4_step(derivative: Derivative, state: Sequence[Scalar], step: Scalar) -> Step:
    """Advance `state` by one classical Runge-Kutta step, given the function for its derivative."""

    def euler_step(rates: Sequence[Scalar], time: Scalar) -> list[Scalar]:
        return [value + time * rate for value, rate in zip(state, rates, strict=True)]

    k1 = derivative(state)
    k2 = derivative(euler_step(k1, 0.5 * step))
    k3 = derivative(euler_step(k2, 0.5 * step))
    k4 = derivative(euler_step(k3, step))
    weighted = [a + 2.0 * (b + c) + d for a, b, c, d in zip(k1, k2, k3, k4, strict=True)]
    return Step(euler_step(weighted, step / 6.0), k1, k4)


def is_accurate(
    k4: Iterable[Scalar], k5: Iterable[Scalar], step: Scalar, tolerances: Iterable[Scalar]
) -> Scalar:
    """Return 1 if a step's estimated error is below its tolerance in every variable, and else 0."""
    result: Scalar = 1.0
    for last, following, tolerance in zip(k4, k5, tolerances, strict=True):
        result *= greater(tolerance, absolute(last - following) * (step / 6.0))
    return result
