"""Makes a bifurcation diagram: a Poincaré section and its period for each value of a setting."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from glpend.analysis.bifurcation.period_doubling import describe_doublings, find_doublings
from glpend.analysis.bifurcation.section_plan import SectionPlan
from glpend.analysis.bifurcation.sections import Sections, take_sections
from glpend.analysis.defaults import light_damping_caution
from glpend.analysis.orbits.flow import motion_of_rows, weights_of
from glpend.analysis.orbits.period_detection import DetectedPeriods, periods_of
from glpend.analysis.refinement import refined
from glpend.analysis.results import BifurcationData
from glpend.analysis.sweep import Sweep
from glpend.ensemble.angles import wrap_to_pi
from glpend.ensemble.precision import choose_precision
from glpend.errors import SceneError
from glpend.gpu.devices import Context, has_doubles
from glpend.numerics import FloatArray
from glpend.option_names import option
from glpend.physics.state import starting_state, state_layout
from glpend.progress import Progress
from glpend.run.accuracy import MIN_ENERGY_SCALE, Check
from glpend.run.output.columns import fields_of
from glpend.run.poincare_cut import describe_cut
from glpend.run.stepping_loop import unstable_step_error
from glpend.scene.scene import Scene

_ENERGY_TOLERANCE = 1e-3  # a smaller drift moves no point by a pixel
_MAX_LISTED_PERIODS = 5  # the summary counts the rarer ones together


class Bifurcation:
    """A study that computes a bifurcation diagram over one setting, and locates period doublings.

    The constructor checks the input, and `run` does the work. At each value of the setting, `skip`
    Poincaré points are discarded and `points` are kept. Either may be None for a default. If
    `follow` is true, each value's run starts from the final state of the previous value's run.
    """

    def __init__(
        self, scene: Scene, sweep: Sweep, skip: int | None, points: int | None, follow: bool
    ) -> None:
        sweep.check_has_effect()
        if follow:
            sweep.check_can_follow(f"Leave out {option('follow')}")
        self._scene, self._sweep = scene, sweep
        self._plan = SectionPlan(sweep, skip, points, follow)
        self.step, self.duration = self._plan.step, self._plan.duration

    def run(self, context: Context, precision: str | None, report: Progress) -> BifurcationData:
        """Compute and return a bifurcation diagram.

        Its Poincaré sections are taken in `context`, and then their periods and the period
        doublings are found.
        """
        return refined(partial(self._attempt, context, precision, report))

    def _attempt(
        self, context: Context, precision: str | None, report: Progress, halvings: int
    ) -> tuple[BifurcationData, Check]:
        """Compute the diagram with the step halved so many times, and check its energy balance."""
        sweep, plan, link_count = self._sweep, self._plan, len(self._scene.links)
        plan.step = self.step / 2**halvings
        wanted = precision or ("double" if has_doubles(context) else "single")
        gap = sweep.range.relative_gap(plan.count)
        chosen = choose_precision(wanted, gap, has_doubles(context), "sweep's values")
        sections = take_sections(context, plan, chosen.is_double, report)
        fields = fields_of(sections.table[:, -plan.points :], link_count)
        self._check_has_points(sections, np.isfinite(fields["time"]))

        motion = motion_of_rows(sections.table[:, -plan.tested :], link_count)
        weighted = (motion * weights_of(sweep.forcing.settings)).transpose(1, 2, 0).copy()
        periods = periods_of(weighted, chosen.is_double)
        if not sweep.forcing.has_attractors:
            periods.converging_to[:] = 0
        last_points = sections.final_states.copy()  # moved back onto the section, if past it
        last_points[:, state_layout(link_count).motion] = motion[:, -1]
        doublings = find_doublings(sweep, plan.step, periods, last_points)
        is_complete = np.isfinite(fields["time"][:, -1])
        cautions = self._cautions(periods, is_complete, sections.has_diverged, doublings.untried)
        diagram = BifurcationData(
            **fields | {"angles": wrap_to_pi(fields["angles"])},
            scene=self._scene,
            step=plan.step,
            summary=(_count_periods(periods), *describe_doublings(doublings, sweep)),
            cautions=tuple(filter(None, (chosen.warning, *cautions))),
            path=sweep.path,
            values=sweep.values,
            periods=periods.lengths,
            converged=is_complete & (periods.converging_to == 0),
            doublings=doublings.located,
            onset=doublings.onset,
            skip=plan.skip,
            cut=describe_cut(sweep.forcing.frequency_paths),
            follow=plan.follow,
            precision=chosen.name,
        )
        what = "the energy balance" + ", in single precision," * (not chosen.is_double)
        return diagram, Check.of(what, _energy_error(sections.table, link_count), _ENERGY_TOLERANCE)

    def _check_has_points(self, sections: Sections, is_reached: NDArray[np.bool_]) -> None:
        """Raise an error that gives the cause if a bifurcation diagram has no points at all."""
        settings = self._sweep.forcing.settings
        if sections.has_diverged.all():
            raise unstable_step_error(settings, starting_state(settings, settings), self.step)
        if not is_reached.any():
            raise SceneError(
                "there are no sections to take: there is no periodic drive, and at every value "
                "the pendulum comes to rest, or stops passing the bottom counter-clockwise. "
                f"Set it swinging and lower {option('skip')}, or give it drive.amplitude and "
                "drive.frequency."
            )

    def _cautions(
        self,
        periods: DetectedPeriods,
        is_complete: NDArray[np.bool_],
        has_diverged: NDArray[np.bool_],
        untried_doublings: int,
    ) -> Iterator[str]:
        """Yield the text of each warning about a bifurcation diagram.

        They cover the swept values at which the motion has not converged, lacks points or has
        diverged, and any period doublings that were not searched for.
        """

        def where(mask: NDArray[np.bool_]) -> str:
            return f"at {mask.sum():,} of the {len(mask):,} values"

        if (is_settling := periods.converging_to > 0).any():
            yield (
                f"not converged {where(is_settling)}, where the points are still closing in on a "
                f"cycle, as is usual near a bifurcation. Raise {option('skip')} to wait longer."
            )
        if (is_complete & ~is_settling & (periods.lengths == 0)).any():
            yield from light_damping_caution(self._sweep.forcing, self._plan.total)
        if (ended_early := ~is_complete & ~has_diverged).any():
            yield f"{where(ended_early)} link 1 stops passing the bottom, so points are missing."
        if has_diverged.any():
            yield f"{where(has_diverged)} the run diverged, and has no points. Shorten solver.step."
        if untried_doublings:
            yield (
                f"the list of doublings leaves out up to {untried_doublings:,}, of the longer "
                "periods. Narrow the range to find them."
            )


def _energy_error(table: FloatArray, link_count: int) -> float:
    """Return the largest relative change in energy − work + heat within any section of a table.

    The change is relative to the section's largest kinetic energy, or to the heat lost during it.
    """
    fields = fields_of(table, link_count)
    balance, heat = fields["energy"] - fields["work"] + fields["heat"], fields["heat"]
    # fmax passes over the NaN of the points that never came.
    error, lost, kinetic, potential = (
        np.fmax.reduce(np.abs(x), axis=1, initial=0)
        for x in (
            balance - balance[:, :1],
            heat - heat[:, :1],
            fields["kinetic"],
            fields["potential"],
        )
    )
    scale = np.maximum.reduce([error, lost, kinetic, MIN_ENERGY_SCALE * potential])
    return float((error / np.maximum(scale, 1e-300)).max())


def _count_periods(periods: DetectedPeriods) -> str:
    """Return a sentence that counts a bifurcation diagram's swept values by their period."""
    lengths, counts = np.unique(periods.lengths, return_counts=True)
    tally = {f"period {p}": n for p, n in zip(lengths, counts, strict=True) if p}
    commonest = sorted(tally, key=tally.__getitem__, reverse=True)[:_MAX_LISTED_PERIODS]
    tally["other periods"] = sum(tally.pop(x) for x in list(tally) if x not in commonest)
    none = f"no period of up to {periods.longest}" if periods.longest else "too few points"
    tally[none] = (periods.lengths + periods.converging_to == 0).sum()
    tally["points that are still converging"] = np.count_nonzero(periods.converging_to)
    parts = [f"{count:,} with {name}" for name, count in tally.items() if count]
    return f"{len(periods.lengths):,} values: {', '.join(parts)}."
