"""Checks a map by a sample of its pixels, and computes it more accurately where that is needed.

The sample is computed again in float64 at half the step. If too many of its pixels change, the
defaults are refined. With an automatic step and double precision allowed, each pixel is computed
ever more accurately until two results in a row agree. A pixel for which none do is undecided.
"""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glpend import limits
from glpend.analysis.maps.base import MapMethod, Outcomes, PixelBatch, PixelBatches, Solver
from glpend.analysis.maps.result import PIXEL_UNDECIDED
from glpend.ensemble.arrays import random_sample
from glpend.gpu.devices import has_doubles
from glpend.gpu.kernel import Kernels
from glpend.numerics import FloatArray
from glpend.run.accuracy import Check

_SAMPLE_PIXELS = 512
# Past two halvings, a further one may cost at most this many steps × links over the whole map.
_MIN_HALVINGS, _STEP_BUDGET = 2, 2e9
_USEFUL_FRACTION = 0.8  # a refinement that leaves more of the error than this is the last one


class MapPlan(NamedTuple):
    """The ways in which a map's pixels are computed, in turn, and a warning or else ""."""

    solvers: Sequence[Solver]
    caution: str = ""


def plan_map(
    kernels: Kernels, method: MapMethod, is_double: bool, is_precision_given: bool
) -> Generator[PixelBatch, None, MapPlan]:
    """Find from a sample how a map must be computed. Empty batches are yielded in the meantime."""
    method, (x, y) = method.fresh_copy(), method.grid.centres()
    rows, columns = np.divmod(random_sample(len(x) * len(y), _SAMPLE_PIXELS), len(x))
    doubles, is_automatic = has_doubles(kernels.context), not method.scene.solver.step
    may_double = is_double or (doubles and not is_precision_given)
    finer = [Solver(may_double, n) for n in range(1 + limits.STUDY_HALVINGS * is_automatic)]
    known: dict[Solver, Outcomes] = {}
    checks: dict[Solver, Check] = {}
    for solver in dict.fromkeys([first := Solver(is_double), *finer]):
        for each in {solver, reference := Solver(doubles, solver.halvings + 1)} - set(known):
            work = method.measure(kernels, x[columns], y[rows], each)
            known[each] = yield from _collect(work, len(rows), 0, 0)
        least = min(checks.values(), default=Check()).excess
        checks[solver] = method.check(known[solver], known[reference])
        if (excess := checks[solver].excess) <= 1:
            break
        if is_automatic and may_double and not method.is_average:
            halved = (Solver(True, n) for n in range(1, limits.PIXEL_HALVINGS + 1))
            return MapPlan([Solver(is_double, -1), first, *halved])
        if solver.halvings and excess > _USEFUL_FRACTION * least:
            break

    solver = min(checks, key=lambda each: checks[each].excess)
    if (check := checks[solver]).excess <= 1:
        return MapPlan([solver])
    causes = "the motion is chaotic, or the step is too coarse"
    remedies = f"{method.chaos_remedy}, or shorten solver.step"
    if not solver.is_double:
        causes += ", or single precision is too low"
        remedies += ", or use double precision" * doubles
    return MapPlan([solver], f"{check.evidence}: {causes}. {remedies}.")


def measure_checked(
    kernels: Kernels, method: MapMethod, x: FloatArray, y: FloatArray, solvers: Sequence[Solver]
) -> PixelBatches:
    """Compute some pixels with each solver in turn, until two in a row agree, and yield them.

    With only one solver, its results are taken as they are.
    """
    if len(solvers) == 1:
        yield from method.measure(kernels, x, y, solvers[0])
        return
    pixels, last = np.arange(len(x)), None
    whole = math.prod(method.grid.size) * len(method.scene.links) * method.duration / method.step
    for number, solver in enumerate(solvers):
        cost = whole * len(pixels) / len(x) * 2**solver.halvings
        if solver.halvings > _MIN_HALVINGS and cost > _STEP_BUDGET:
            break
        # How many solvers are needed is not known, so each fills 30% of the progress that is left.
        start, end = 1 - 0.7**number, 1 - 0.7 ** (number + 1)
        work = method.measure(kernels, x[pixels], y[pixels], solver)
        new = yield from _collect(work, len(pixels), start, end)
        agrees = method.agree(last, new) if last else np.zeros(len(pixels), bool)
        yield PixelBatch(end, pixels[agrees], *new.select(agrees))
        if not len(pixels := pixels[~agrees]):
            return
        last = new.select(~agrees)
    yield PixelBatch(1.0, pixels, PIXEL_UNDECIDED)


def undecided_caution(method: MapMethod, status: NDArray[np.uint8]) -> str:
    """Return a warning that counts a map's undecided pixels, or "" if it has none."""
    if not (count := int((status == PIXEL_UNDECIDED).sum())):
        return ""
    return (
        f"{count:,} of {status.size:,} pixels are undecided: chaos changes their results even in "
        f"float64 with a much shorter step. {method.chaos_remedy} to leave fewer."
    )


def _collect(
    work: PixelBatches, count: int, start: float, end: float
) -> Generator[PixelBatch, None, Outcomes]:
    """Gather the results of `count` pixels, and meanwhile yield progress from `start` to `end`."""
    outcomes = Outcomes(
        np.empty(count, np.uint8), np.empty(count), np.empty(count, np.int32), np.empty(count)
    )
    with closing(work):
        for fraction, pixels, *results in work:
            for array, result in zip(outcomes, results, strict=True):
                np.asarray(array)[pixels] = result
            yield PixelBatch(start + (end - start) * fraction)
    return outcomes
