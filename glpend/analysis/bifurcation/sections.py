"""Takes a Poincaré section for each value of a swept setting, with an ensemble.

Normally one pendulum for each value runs in parallel. Alternatively the values run in turn, and
each starts from the final state of the one before. `run/poincare_cut.py` defines the surface of
section.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend.analysis.bifurcation.section_plan import SectionPlan
from glpend.analysis.defaults import REST_SPEED, crossing_timeout
from glpend.codegen.operations import greater
from glpend.ensemble.angles import split_turns
from glpend.ensemble.arrays import Columns, packed, unpacked
from glpend.ensemble.step_kernel import PHASES, MemberStatus, StepKernelBuilder, remainder_of
from glpend.gpu.devices import Context
from glpend.gpu.kernel import Kernel, Rows, read_rows
from glpend.numerics import FloatArray
from glpend.physics.engine import Engine
from glpend.physics.forcing import Forcing
from glpend.physics.linear.normal_modes import lowest_mode_frequency
from glpend.physics.parameters import parameters_of
from glpend.physics.state import state_layout
from glpend.progress import Progress, no_progress
from glpend.run.output.columns import column_names, row_of
from glpend.run.poincare_cut import is_crossing
from glpend.run.zero_crossing import locate_zero

# The kernel accumulates these for only one pass at a time, because float32 would lose precision.
_SUMS = ("work", "heat", "steps")
_PASS_STEPS = 256  # after each pass, the pendulums that have crossed the section are recorded
_BATCH_POINTS = 2**14  # converted to rows of the table together
_PERTURBATION = 1e-3  # rad of amplitude

_Advance = Callable[[int], None]  # takes a number of steps
_Arrivals = Iterator[tuple[Any, Any]]  # which pendulums are at a point, and its index for each


class Sections(NamedTuple):
    """The Poincaré sections of several pendulums, and the state in which each one ended."""

    table: FloatArray  # (pendulums, points, columns), with NaN for the points that never came
    final_states: FloatArray  # a row for each pendulum
    has_diverged: NDArray[np.bool_]


def take_sections(
    context: Context, plan: SectionPlan, is_double: bool, report: Progress
) -> Sections:
    """Compute and return a Poincaré section for each value of a swept setting."""
    with closing(_SectionSampler(context, plan, is_double)) as sampler:
        if not plan.follow:
            return sampler.take(plan.columns, report)
        parts: list[Sections] = []
        for index in range(plan.count):
            columns = {name: values[index : index + 1] for name, values in plan.columns.items()}
            if parts and not parts[-1].has_diverged[0]:
                columns |= _carried_over(plan.forcing, parts[-1].final_states[0])
            parts.append(sampler.take(columns, no_progress))
            report((index + 1) / plan.count)
    return Sections(*map(np.concatenate, zip(*parts, strict=True)))


def _carried_over(forcing: Forcing, state: FloatArray) -> Columns:
    """Turn the final `state` at one value of a sweep into the starting state for the next value.

    Return the positions and velocities of the links and the support, as one-element arrays by name.
    A periodically forced pendulum that has stopped gets a small kick. Otherwise it would stay at
    rest even after rest has become unstable.
    """
    layout = state_layout(len(forcing.settings.links))
    columns = dict(zip(layout.names, state[:, None].copy(), strict=True))
    kick = _PERTURBATION * lowest_mode_frequency(forcing.settings)  # rad/s
    if forcing.frequency_paths and np.abs(state[layout.velocities]).max() < _PERTURBATION * kick:
        columns["links.1.velocity"] += kick
    return {x: columns[x] for x in (*layout.names[layout.motion], "pivot.x", "track.velocity")}


class _SectionSampler:
    """Steps many pendulums, each with its own time step, and records Poincaré points."""

    def __init__(self, context: Context, plan: SectionPlan, is_double: bool) -> None:
        self._plan, self._link_count = plan, len(plan.forcing.settings.links)
        self._spec = plan.step_choice.kernel_spec(plan.step, is_double).with_own_steps()
        self._parameters = parameters_of(plan.forcing.settings, plan.step, {})
        builder = StepKernelBuilder(self._spec, self._parameters)
        stepped = builder.stepped
        updates = builder.updates() | {name: stepped[name] for name in ("work", "heat")}
        updates["steps"] = builder.columns["steps"] + 1.0
        has_crossed = is_crossing(builder.columns["links.1.angle"], stepped["links.1.angle"])
        has_crossed *= greater(stepped["links.1.velocity"], REST_SPEED)
        code = builder.step_code(updates, 0.0 if plan.forcing.frequency_paths else has_crossed)
        self._kernel = Kernel(context, code)

    def take(self, columns: Columns, report: Progress) -> Sections:
        """Run pendulums, and return their Poincaré sections and final states.

        `columns` has their starting states and swept setting, as arrays by name.
        """
        plan, steps = self._plan, self._plan.period_steps(columns)
        step = plan.forcing.period(columns) / steps if steps else plan.step
        rows = packed(columns | {"step": np.asarray(step)}, self._kernel.layout)
        sums = np.zeros((len(rows), len(_SUMS)))
        points = np.zeros((len(rows), plan.recorded), rows.dtype)
        points["status"] = MemberStatus.DIVERGED  # this stays in the points that never come
        point_sums = np.zeros((*points.shape, len(_SUMS)))
        with self._stepping(rows, sums) as advance:
            if steps:
                arrivals = self._once_a_period(advance, steps, report)
            else:
                arrivals = self._at_crossings(advance, rows, report)
            for which, index in arrivals:
                points[which, index], point_sums[which, index] = rows[which], sums[which]

        table = self._table(points, point_sums)
        has_diverged = rows["status"] == MemberStatus.DIVERGED
        table[has_diverged] = np.nan
        ends, names = unpacked(rows, self._link_count), state_layout(self._link_count).names
        return Sections(table, np.column_stack([ends[name] for name in names]), has_diverged)

    def close(self) -> None:
        """Free the compiled kernel. The OpenGL context must still be current."""
        self._kernel.release()

    @contextmanager
    def _stepping(self, rows: Rows, sums: FloatArray) -> Iterator[_Advance]:
        """Provide a function that advances pendulums by a given number of time steps.

        Each call updates the pendulums' states in `rows`. It also adds the work done, the heat lost
        and the number of steps to `sums`. Periodically forced pendulums must be advanced by whole
        periods, because each call ends by resetting the forcing's phase.
        """
        kernel, columns = self._kernel, self._kernel.code.columns
        # These are reset after each call, so that no rounding builds up in them.
        names = (*_SUMS, *PHASES, *map(remainder_of, PHASES))
        restored = [columns.index(name) for name in names if name in columns]
        numbers = rows.view(rows.dtype[0]).reshape(len(rows), -1)
        start = numbers[:, restored] * (np.arange(len(restored)) >= len(_SUMS))
        numbers[:, restored] = start

        def advance(steps: int) -> None:
            buffer.write(numbers)
            list(kernel.run(buffer, buffer, len(rows), range(steps)))
            numbers[:] = read_rows(buffer, np.dtype((numbers.dtype, numbers.shape[1])), len(rows))
            with np.errstate(all="ignore"):
                sums[:] += numbers[:, restored[: len(_SUMS)]]
            numbers[:, restored] = start

        with kernel.loaded(rows) as buffer:
            yield advance

    def _once_a_period(self, advance: _Advance, steps: int, report: Progress) -> _Arrivals:
        """Step periodically forced pendulums, and yield whenever a Poincaré point is to be stored.

        One period takes `steps` time steps. Each item is a slice that selects all the pendulums,
        and the index at which to store the point. Nothing is yielded during the transient.
        """
        total, recorded = self._plan.total, self._plan.recorded
        for point in range(total):
            if point:
                advance(steps)
            if (index := point - (total - recorded)) >= 0:
                yield slice(None), index
            report(point / total)

    def _at_crossings(self, advance: _Advance, rows: Rows, report: Progress) -> _Arrivals:
        """Step unforced pendulums, and yield whenever some have Poincaré points to be stored.

        Each item has the indices of those pendulums, and the index at which to store each one's
        point. A pendulum stops when it has all its points, or when it has gone too long without
        one.
        """
        plan, status = self._plan, rows["status"]
        timeout = crossing_timeout(plan.forcing.settings) / plan.step  # in steps
        taken, waited = np.zeros((2, len(rows)), np.intp)
        while (is_running := status == MemberStatus.RUNNING).any():
            advance(_PASS_STEPS)
            has_crossed = is_running & (status == MemberStatus.FINISHED)
            index = taken - (plan.total - plan.recorded)
            kept = np.flatnonzero(has_crossed & (index >= 0))
            yield kept, index[kept]
            taken += has_crossed
            waited = np.where(has_crossed, 0, waited + _PASS_STEPS)
            is_valid = status != MemberStatus.DIVERGED
            goes_on = is_valid & (taken < plan.total) & (waited < timeout)
            status[is_valid] = MemberStatus.FINISHED
            status[goes_on] = MemberStatus.RUNNING
            report(float(np.where(goes_on, taken / plan.total, 1).mean()))

    def _table(self, points: Rows, sums: FloatArray) -> FloatArray:
        """Convert the records of Poincaré points to an array (pendulums, points, quantities).

        The quantities are the time, motion, energies and tensions. Points never reached are NaN.
        """
        rows, sums = points.ravel(), sums.reshape(-1, len(_SUMS))
        table = np.full((len(rows), len(column_names(self._link_count))), np.nan)
        reached = np.flatnonzero(rows["status"] != MemberStatus.DIVERGED)
        for first in range(0, len(reached), _BATCH_POINTS):
            batch = reached[first : first + _BATCH_POINTS]
            columns = unpacked(rows[batch], self._link_count)
            table[batch] = self._table_rows(columns | dict(zip(_SUMS, sums[batch].T, strict=True)))
        return table.reshape(*points.shape, -1)

    def _table_rows(self, columns: Columns) -> FloatArray:
        """Return a table of time, motion, energies and tensions, with a row for each given state.

        The states are those recorded for a Poincaré section. With no periodic forcing, each is
        first moved back to the moment at which link 1 passed the bottom.
        """
        varied = {name: columns[column] for name, column in self._spec.varied}

        def parameter(name: str) -> FloatArray | float:
            return varied[name] if name in varied else self._parameters(name)

        engine = Engine(self._spec.structure, parameter, math.nan, on_arrays=True)
        state: Any = tuple(columns[name] for name in engine.layout.names)
        time: Any = columns["steps"] * columns["step"]
        if not self._plan.forcing.frequency_paths:
            # Each point is up to a step past the bottom, so the crossing is searched for backward.
            _, turns = split_turns(columns["links.1.angle"])

            def offset(state: Any) -> Any:
                return state[engine.layout.angles.start] - math.tau * turns

            back: Any = -columns["step"]
            before = np.minimum(offset(engine.advance(state, back)), 0)
            delay, state = locate_zero(engine.advance, state, back, offset, before)
            time += delay
        return np.column_stack(np.broadcast_arrays(*row_of(time, state, engine)))
