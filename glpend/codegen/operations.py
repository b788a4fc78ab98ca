"""The one table of the operations that may appear in the equations' expression graphs.

The Python, JavaScript, GLSL and LLVM generators, automatic differentiation and the Taylor expansion
all read this table. A new operation is one entry here, and a new back end is one more field.
Arithmetic on symbolic values is written with Python's operators. The other operations are called,
as in `sin(x)`.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from glpend.codegen.tracer import Scalar, Symbol


class Series(NamedTuple):
    """A Taylor series to second order, as its constant, first-order and second-order terms.

    Each is the whole term, such as f″ x²/2, and not only the coefficient.
    """

    constant: Scalar
    first: Scalar = 0.0
    second: Scalar = 0.0


OPERATIONS: dict[str, "Operation"] = {}


@dataclass(frozen=True)
class Operation:
    """An operation, such as sin, that may appear in an expression graph.

    It holds the functions that evaluate and differentiate the operation, and templates for its
    generated code. Each instance adds itself to the dictionary `OPERATIONS`, by name.
    """

    name: str
    value: Callable[..., float]  # on floats
    array_value: Callable[..., Any]  # on NumPy arrays
    python: str  # a template, in which the operation's name stands for one of those two functions
    javascript: str  # a template
    glsl: str | None  # a template; None if `expand_sincos` removes the operation beforehand
    # Instructions, separated by semicolons. The last gives the result, and the earlier ones give
    # $a, $b and so on. T is the type of a number, and B is that of a comparison.
    llvm: str
    # The result's differential, given the result y, the operands x and their differentials d.
    derivative: Callable[[Scalar, Sequence[Scalar], Sequence[Scalar]], Scalar]
    series: Callable[..., Series] | None = None  # None if the operation is piecewise linear

    def __post_init__(self) -> None:
        OPERATIONS[self.name] = self

    def __call__(self, *operands: Scalar) -> Scalar:
        """Apply a mathematical operation to its operands, and return the result.

        If any operand is symbolic, the result is a new node in that operand's expression graph.
        """
        for operand in operands:
            if isinstance(operand, Symbol):
                return operand.graph.apply(self.name, *operands)
        return self.value(*operands)


def _product(a: Series, b: Series) -> Series:
    """Multiply two Taylor series, keeping terms up to second order."""
    return Series(
        a.constant * b.constant,
        a.constant * b.first + a.first * b.constant,
        a.constant * b.second + a.first * b.first + a.second * b.constant,
    )


def _quotient(a: Series, b: Series) -> Series:
    """Divide one Taylor series by another, keeping terms up to second order."""
    constant = a.constant / b.constant
    first = (a.first - constant * b.first) / b.constant
    return Series(constant, first, (a.second - constant * b.second - first * b.first) / b.constant)


def _sinusoid(a: Series, value: Scalar, slope: Scalar) -> Series:
    """Return the second-order Taylor series of sin(a) or cos(a), where `a` is itself a series.

    `value` and `slope` are the sine or cosine, and its derivative, at the constant term of `a`.
    """
    return Series(value, slope * a.first, slope * a.second - 0.5 * value * a.first * a.first)


def _square_root(a: Series) -> Series:
    """Take the square root of a Taylor series, keeping terms up to second order."""
    root = sqrt(a.constant)
    slope = 0.5 * greater(root, 0.0) / _nonzero(root)
    first = slope * a.first
    return Series(root, first, slope * (a.second - first * first))


def _nonzero(root: Scalar) -> Scalar:
    """Replace a divisor of 0 with 1, to avoid 0/0 in the derivative of a square root.

    A positive divisor is returned unchanged.
    """
    # In the equations, a root reaches 0 only as the root of a sum of squares. That sum's
    # differential is then 0 too, so the derivative comes out as 0.
    return root + (1.0 - greater(root, 0.0))


def _greater(x: Any, y: Any) -> Any:
    return 1.0 * (x > y)


def _clamp_derivative(_y: Scalar, x: Sequence[Scalar], d: Sequence[Scalar]) -> Scalar:
    below, above = greater(x[1], x[0]), greater(x[0], x[2])
    return below * d[1] + above * d[2] + (1.0 - below - above) * d[0]


# An entry has its name, its value on floats and on arrays, its Python, JavaScript, GLSL and LLVM,
# its derivative and its series.
# fmt: off
Operation("add", operator.add, np.add, "({} + {})", "({} + {})", "{} + {}", "fadd T {}, {}",
          lambda y, x, d: d[0] + d[1])
Operation("subtract", operator.sub, np.subtract, "({} - {})", "({} - {})", "{} - {}",
          "fsub T {}, {}", lambda y, x, d: d[0] - d[1])
# A GPU's compiler may rearrange arithmetic, as in (a + b) − a = b, but not this subtraction.
precise_subtract = Operation(
    "precise_subtract", operator.sub, np.subtract, "({} - {})", "({} - {})",
    "precise_subtract(real({}), real({}))", "fsub T {}, {}", lambda y, x, d: d[0] - d[1])
Operation("negate", operator.neg, np.negative, "(-{})", "(-{})", "-{}", "fneg T {}",
          lambda y, x, d: -d[0])
Operation("multiply", operator.mul, np.multiply, "({} * {})", "({} * {})", "{} * {}",
          "fmul T {}, {}", lambda y, x, d: d[0] * x[1] + x[0] * d[1], _product)
Operation("divide", operator.truediv, np.divide, "({} / {})", "({} / {})", "{} / {}",
          "fdiv T {}, {}", lambda y, x, d: (d[0] - y * d[1]) / x[1], _quotient)
sin: Operation = Operation(
    "sin", math.sin, np.sin, "sin({})", "Math.sin({})", None, "call T @sin(T {})",
    lambda y, x, d: cos(*x) * d[0], lambda a: _sinusoid(a, sin(a.constant), cos(a.constant)))
cos: Operation = Operation(
    "cos", math.cos, np.cos, "cos({})", "Math.cos({})", None, "call T @cos(T {})",
    lambda y, x, d: -(sin(*x) * d[0]), lambda a: _sinusoid(a, cos(a.constant), -sin(a.constant)))
sqrt: Operation = Operation(
    "sqrt", math.sqrt, np.sqrt, "sqrt({})", "Math.sqrt({})", "sqrt({})", "call T @llvm.sqrt(T {})",
    lambda y, x, d: 0.5 * d[0] / _nonzero(y), _square_root)
# The slope at the corner is taken as 0, so a force like |ω| ω has no linear part.
absolute = Operation(
    "absolute", abs, np.abs, "absolute({})", "Math.abs({})", "abs({})", "call T @llvm.fabs(T {})",
    lambda y, x, d: (greater(x[0], 0.0) - greater(0.0, x[0])) * d[0])
# Traced code cannot branch. It uses clamp(x, low, high), or greater(x, y), which is 1 or 0.
clamp = Operation(
    "clamp", lambda x, low, high: low if x < low else high if x > high else x, np.clip,
    "clamp({}, {}, {})", "Math.min(Math.max({}, {}), {})", "min(max(real({}), {}), {})",
    "fcmp ogt T {0}, {2}; select B $a, T {2}, T {0}; fcmp olt T {0}, {1}; select B $c, T {1}, T $b",
    _clamp_derivative)
greater: Operation = Operation(
    "greater", _greater, _greater, "(1.0 * ({} > {}))", "({} > {} ? 1 : 0)",
    "1 - step(real({}), real({}))", "fcmp ogt T {}, {}; uitofp B $a to T", lambda y, x, d: 0.0)
round_nearest = Operation(
    "round_nearest", lambda x: round(x, 0), np.rint, "round_nearest({})",
    "(x => Math.abs(x % 1) == 0.5 ? 2 * Math.round(x / 2) : Math.round(x))({})", "roundEven({})",
    "call T @llvm.rint(T {})", lambda y, x, d: 0.0)
modulo = Operation(  # by a positive number
    "modulo", operator.mod, np.mod, "({} % {})",
    "((x, y) => x % y + (x % y < 0 ? y : 0))({}, {})", "mod(real({}), real({}))",
    "frem T {0}, {1}; fcmp olt T $a, zeroinitializer; select B $b, T {1}, T zeroinitializer; "
    "fadd T $a, $c", lambda y, x, d: d[0] - round_nearest((x[0] - y) / x[1]) * d[1])
# fmt: on
