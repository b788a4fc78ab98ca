"""Finds the angles of a double pendulum's two links, from encoders or from tracked points."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from glpend.limits import DOUBLE_FIT_ROWS
from glpend.measure.extract.build_signal import SignalBuilder
from glpend.measure.extract.circle_fit import fit_circle
from glpend.measure.extract.column_roles import listed
from glpend.measure.extract.half_cycles import dominant_period
from glpend.measure.extract.signal import RowIndices
from glpend.measure.read.headings import UNITS, ColumnRole
from glpend.measure.read.table import Column
from glpend.measure.robust_stats import mad_sigma, median, quantile
from glpend.numerics import FloatArray, PlanePoints

_MIN_ROWS, _MAX_POINTS = 60, 4
_ROWS_PER_PERIOD = 80  # more are thinned
_RIGIDITY = 0.04  # the relative scatter that is allowed in a link's length


class TwoLinks(NamedTuple):
    """Two measured angles that may be those of a double pendulum, each from any zero."""

    time: FloatArray  # s
    angles: FloatArray  # rad, of shape (2, rows), and continuous through whole turns
    period: float  # s, roughly
    # The ratio of the tracked links' lengths, or 0 for encoders, whose order and signs are unknown.
    length_ratio: float
    read_as: dict[str, str]
    pivot_error: float = 0.0  # relative to the first link's length


def find_two_links(builder: SignalBuilder) -> Iterator[TwoLinks | None]:
    """Yield each reading of a table's columns that may be a double pendulum."""
    table, unlabelled = builder.columns, builder.columns.having(ColumnRole.UNKNOWN)
    pairs = [*table.xy_pairs().items()] or [*zip(unlabelled[::2], unlabelled[1::2], strict=False)]
    if 2 <= len(pairs) <= _MAX_POINTS:
        rows, values = builder.complete_rows(*(column for pair in pairs for column in pair))
        points = values[::2] + 1j * values[1::2]
        for elbow, tip in permutations(range(len(pairs)), 2) if len(rows) >= _MIN_ROWS else ():
            if tracked := _tracked_links(points, elbow, tip):
                links, error = tracked
                ratio = median(np.abs(links[1])) / median(np.abs(links[0]))
                read_as = {"elbow": listed([*pairs[elbow]]), "tip": listed([*pairs[tip]])}
                found = _timed(builder, pairs[0][0], rows, np.angle(links), ratio, read_as)
                yield found and found._replace(pivot_error=error)
    columns = table.having(ColumnRole.ANGLE) or unlabelled
    if len(columns) == 2 or (len(columns) > 2 and builder.options.links):
        rows, values = builder.complete_rows(*columns[:2])
        stated = builder.options.unit or columns[0].unit
        units = [stated] if stated else [UNITS["rad"], UNITS["deg"]]
        for unit in units if len(rows) >= _MIN_ROWS and not _is_harmonic(values) else ():
            angles, words = values * unit.size, f"{listed(columns[:2])}; in {unit.name}"
            is_resolved = quantile(np.abs(np.diff(angles[0])), 0.8) < 1 and np.ptp(angles) > 0.1
            if unit.role is ColumnRole.ANGLE and is_resolved:
                yield _timed(builder, columns[0], rows, angles, 0, {"angles": words})


def _is_harmonic(values: FloatArray) -> bool:
    """Return whether one of two series goes as the other's square, as a bob's y does with its x."""
    centred = values - values.mean(axis=1, keepdims=True)
    covariances = np.abs(np.mean(centred * centred[::-1] ** 2, axis=1))
    return bool((covariances > 0.85 * centred.std(1) * np.std(centred[::-1] ** 2, 1)).any())


def _tracked_links(points: PlanePoints, elbow: int, tip: int) -> tuple[PlanePoints, float] | None:
    """Return two links as vectors, and the pivot's error, if these points are their lower ends.

    `points` has shape (points, rows), and may include the pivot.
    """

    def is_rigid(link: PlanePoints) -> bool:
        lengths = np.abs(link[:: len(link) // DOUBLE_FIT_ROWS + 1])
        return mad_sigma(lengths - median(lengths)) < _RIGIDITY * median(lengths)

    still = (each for each in points if np.std(each) < 0.1 * np.std(points[elbow]))
    upper = next(filter(is_rigid, (points[elbow] - each for each in still)), points[elbow])
    if not is_rigid(lower := points[tip] - points[elbow]) or not (circle := fit_circle(upper)):
        return None
    upper = upper - circle.center * (abs(circle.center) > 0.2 * circle.radius or len(points) < 3)
    # The joint must bend, as a second mark on one rod does not, and about a straight position.
    bend = np.exp(1j * np.angle(lower / upper))
    is_folded = abs(bend.mean()) > 0.9 > bend.mean().real
    if is_folded or np.std(bend) < 0.1 * np.std(upper) / circle.radius:
        return None
    links = np.array([upper, lower])
    return links.conj() if upper.mean().imag > 0 else links, circle.error  # angles rise with x


def _timed(
    builder: SignalBuilder,
    column: Column,
    rows: RowIndices,
    angles: FloatArray,
    length_ratio: float,
    read_as: dict[str, str],
) -> TwoLinks | None:
    """Return two angles with their times in seconds, unless they oscillate as no pendulum does."""
    ticks = (axis := builder.columns.time_axis(column)).ticks[rows]
    period = dominant_period(ticks, np.sin(angles[1]) + np.cos(angles[1]))
    if not period or not (clock := builder.in_seconds(axis, ticks, period)):
        return None
    time, inside, source, _ = clock
    stride = max(int(period / (median(np.diff(ticks)) or period) / _ROWS_PER_PERIOD), 1)
    if len(rows := inside[kept := slice(0, stride * DOUBLE_FIT_ROWS, stride)]) < _MIN_ROWS:
        return None
    period *= np.ptp(time) / np.ptp(ticks[inside])
    return TwoLinks(time[kept], np.unwrap(angles[:, rows]), period, length_ratio, source | read_as)
