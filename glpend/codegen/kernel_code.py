"""Describes the work that is done for each pendulum of an ensemble, as an expression graph.

It is then written as GLSL for a GPU, or as LLVM IR for the CPU's vector instructions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from glpend.codegen.tracer import Graph, Scalar, Symbol


class KernelInputs(NamedTuple):
    """The symbolic inputs of a kernel: per-pendulum values, shared values and a step count."""

    columns: Mapping[str, Symbol]  # the fields of the record that stores each pendulum
    constants: Mapping[str, Symbol]
    earlier_steps: Symbol  # the number of steps taken since the step's length was chosen


@dataclass(frozen=True, eq=False)
class KernelCode:
    """A computation for each pendulum of an ensemble, which has either `updates` or `results`.

    `updates` maps a field's name to its value one time step later. Such a kernel takes many steps,
    and a pendulum stops once its field "status" is no longer 0. A kernel with `results` outputs
    them once, as float32, and leaves the pendulums as they are.
    """

    graph: Graph
    inputs: KernelInputs
    is_double: bool
    updates: Mapping[str, Scalar] = field(default_factory=dict)
    results: Sequence[Scalar] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the fields of each pendulum's record."""
        return tuple(self.inputs.columns)

    @cached_property
    def statements(self) -> tuple[list[Symbol], list[Symbol]]:
        """The operations that are done once for each pendulum, and those done at every step."""
        changing = [self.inputs.earlier_steps, *map(self.inputs.columns.__getitem__, self.updates)]
        return self.graph.split_invariant([*self.updates.values(), *self.results], changing)

    @property
    def operations(self) -> int:
        """The number of operations in one step, or in the results, as a measure of the cost."""
        once, each_step = self.statements
        return len(each_step) + len(once) * bool(self.results)
