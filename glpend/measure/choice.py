"""Chooses the motion to fit, among a file's sheets and columns."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeGuard

from glpend.errors import InputError, either, shown
from glpend.measure.columns import Columns, listed
from glpend.measure.guess import first_guess, likeliest_scale
from glpend.measure.headings import Role
from glpend.measure.hints import Hints
from glpend.measure.table import Column, Table
from glpend.measure.traces import Kind, Trace

Finder = Callable[[Columns], Iterable[Trace | None]]

_SAME_PERIOD = 0.015
_RIVAL, _AS_GOOD = 0.3, 0.7  # of the best one's worth
_NAMED = 8
_PLAIN_DECAY = 0.05  # in less, a sensor's drift may make a swing lopsided
_TWICE_TOO_FEW = 10  # half swings of a height, whose angle then has too few to fit


def chosen_trace(tables: list[Table], file_name: str, hints: Hints) -> Trace:
    sheets = _sheets(tables, file_name, hints)
    flagged = [lambda columns: _flagged(columns, hints)] if hints.names_the_motion else []
    for find in flagged or (_arcs, _angles, _rates, _positions, _unnamed):
        if found := _found(find, sheets):
            return _best(found)
    raise next((e for sheet in sheets for e in sheet.refusals), None) or _no_swing(sheets, hints)


def _sheets(tables: list[Table], file_name: str, hints: Hints) -> list[Columns]:
    sheets, errors = [], []
    for table in tables:
        is_gyroscope = bool(re.search("(?i)gyro|giro", table.name + file_name))
        try:
            sheets.append(Columns(table, hints, is_gyroscope))
        except InputError as error:
            errors.append(error)
    if not sheets:
        raise errors[0]
    return sheets


def _found(find: Finder, sheets: list[Columns]) -> list[Trace]:
    """A sheet that can't be read matters only if no other serves."""
    traces, errors = [], []
    for sheet in sheets:
        try:
            found = list(filter(None, find(sheet)))
        except InputError as error:
            errors.append(error)
            continue
        name, layout = sheet.table.name, sheet.table.layout
        where = {"file": layout} | ({"sheet": shown(name)} if name else {})
        flag = f"--sheet {shown(name)} " * (len(sheets) > 1)
        traces += [replace(t, read_as=where | t.read_as, flags=flag + t.flags) for t in found]
    if errors and not traces:
        raise errors[0]
    return traces


def _flagged(columns: Columns, hints: Hints) -> Iterator[Trace | None]:
    if hints.angle:
        angle = columns.named(hints.angle, "--angle")
        yield columns.tracer(angle).angle(angle)
    elif hints.rate:
        axes = [columns.named(name, "--rate") for name in hints.rate]
        _check_apart(axes)
        yield columns.tracer(axes[0]).rate(*axes)
    elif hints.x:
        x, y = columns.named(hints.x, "--x"), hints.y and columns.named(hints.y, "--y")
        _check_apart([x, y] if y else [x])
        yield columns.tracer(x).arc(x, y) if y else columns.tracer(x).position(x)


def _check_apart(axes: list[Column]) -> None:
    if twice := next((column for column in axes if axes.count(column) > 1), None):
        raise InputError(f"{twice} is named twice. Give each axis a column of its own.")


def _arcs(columns: Columns) -> Iterator[Trace | None]:
    """They come first, as a tracker's own angle is about its origin, which may not be the pivot."""
    return _on_circles(columns, columns.pairs())


def _angles(columns: Columns) -> Iterator[Trace | None]:
    traces = (columns.tracer(angle).angle(angle) for angle in columns.having(Role.ANGLE))
    return (trace for trace in traces if _is_even(trace, lopsided=0.6))


def _rates(columns: Columns) -> Iterator[Trace | None]:
    return filter(_is_even, (columns.tracer(axes[0]).rate(*axes) for axes in columns.axes()))


def _positions(columns: Columns) -> Iterator[Trace | None]:
    pairs = dict(columns.pairs())
    for x in columns.having(Role.X, Role.POSITION):
        trace = columns.tracer(x).arc(x, pairs[x]) if x in pairs else columns.tracer(x).position(x)
        if _is_even(trace):
            yield trace


def _unnamed(columns: Columns) -> Iterable[Trace | None]:
    unknown = columns.having(Role.UNKNOWN, Role.Y)
    if arcs := list(_on_circles(columns, pairwise(unknown))):
        return arcs
    if _has_a_circle(columns):
        return []  # too few swings, though the height has twice as many
    traces = []
    for column in unknown:
        tracer, is_place = columns.tracer(column), column.unit and column.role is Role.Y
        trace = tracer.position(column) if is_place else tracer.angle(column)
        if _is_even(trace):
            traces.append(trace)
    periods = [trace.stretches[0].period for trace in traces]
    return [
        trace
        for trace, own in zip(traces, periods, strict=True)
        if not any(abs(period / own - times) < 0.1 for period in periods for times in (2, 3))
    ]


def _is_even(trace: Trace | None, lopsided: float = 0.0) -> TypeGuard[Trace]:
    """A height or a tension swings too, at twice the rate, but it shrinks more on one side."""
    if trace is None:
        return False
    best = trace.stretches[0]
    if trace.columns[0].role is Role.Y:
        return best.shrinkage >= _PLAIN_DECAY and not best.lopsidedness
    return best.shrinkage < _PLAIN_DECAY or best.lopsidedness <= lopsided


def _has_a_circle(columns: Columns) -> bool:
    pairs = pairwise(columns.having(Role.UNKNOWN, Role.Y))
    return any(columns.tracer(x).are_on_a_circle(x, y) for x, y in pairs)


def _on_circles(columns: Columns, pairs: Iterable[tuple[Column, Column]]) -> Iterator[Trace]:
    traces = (columns.tracer(x).arc(x, y) for x, y in pairs)
    return (trace for trace in traces if trace and trace.radius_error is not None)


def _best(traces: list[Trace]) -> Trace:
    most = max(trace.stretches[0].worth for trace in traces)
    rivals = [trace for trace in traces if trace.stretches[0].worth >= _RIVAL * most]
    best = next(trace for trace in rivals if trace.stretches[0].worth >= _AS_GOOD * most)
    periods = [trace.stretches[0].period for trace in rivals]
    if _differ(periods) and _differ(list(map(_small_period, rivals))):
        choices = (
            f"{trace.flags} ({_heading(trace)}a swing of {period:.3g} s)"
            for trace, period in zip(rivals[:_NAMED], periods, strict=False)
        )
        raise InputError(f"it holds {len(rivals)} different motions. Choose {either(choices)}.")
    if runs := [trace.flags for trace in rivals if trace.clock is not best.clock]:
        caution = f"the file has other runs. To fit one, give {either(runs[:_NAMED])}."
        return replace(best, cautions=[*best.cautions, caution])
    return best


def _differ(periods: list[float]) -> bool:
    return max(periods) > (1 + _SAME_PERIOD) * min(periods)


def _small_period(trace: Trace) -> float:
    """Runs of one pendulum share it, however wide their swings."""
    kind, stretch, unit = trace.kind, trace.stretches[0], trace.unit
    is_known = unit and unit.size and kind is not Kind.POSITION
    scale = 1 / unit.size if unit and is_known else likeliest_scale(kind, stretch)
    return math.tau / math.sqrt(first_guess(kind, stretch, scale).gravity)


def _heading(trace: Trace) -> str:
    return f"{shown(name)}, with " if (name := trace.columns[0].name) else ""


def _no_swing(sheets: list[Columns], hints: Hints) -> InputError:
    def unsuited(columns: Columns) -> Iterator[Trace | None]:
        may_be_short = columns.having(Role.ANGLE, Role.RATE, Role.X) or _has_a_circle(columns)
        for column in columns.having(*Role):
            trace = columns.tracer(column).angle(column)
            if trace and not (may_be_short and trace.stretches[0].number[-1] < _TWICE_TOO_FEW):
                yield trace

    if not hints.names_the_motion and (traces := _found(unsuited, sheets)):
        return InputError(
            "no angle, sideways place or rate of turning swings in it. What does looks like a "
            f"height, a speed or an acceleration ({listed([t.columns[0] for t in traces])}). "
            "If one is what a fit needs, name it with --angle, --x or --rate."
        )
    if not any(sheet.having(*Role) for sheet in sheets):
        return InputError("it has times, but no motion. Export the angle, or x and y, with them.")
    is_chosen = hints.names_the_motion or hints.is_cut
    subject = "the chosen data does not oscillate" if is_chosen else "no column oscillates"
    return InputError(
        f"{subject}, or not for the two whole swings that a fit needs. "
        f"{hints.for_more_swings}, with at least four rows a swing."
    )
