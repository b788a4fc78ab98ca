"""Runs many pendulums to the end of a scene, and checks a sample of them at half the time step."""

from collections.abc import Sequence
from contextlib import closing
from functools import cache

import numpy as np

from glpend import limits
from glpend.codegen.native import jit
from glpend.ensemble.arrays import Columns, random_sample
from glpend.ensemble.runner import EnsembleRunner
from glpend.gpu.devices import Context, has_doubles
from glpend.numerics import FloatArray
from glpend.physics.state import link_paths
from glpend.run.horizon import TOLERANCE
from glpend.scene.scene import Scene

_SAMPLE_MEMBERS = 128
_USEFUL_FRACTION = 0.8  # a halving that leaves more of the errors than this is not worth its time


def checked_ends(
    context: Context, scene: Scene, per_member: Columns, is_double: bool
) -> tuple[FloatArray, str]:
    """Return many pendulums' final angles and velocities, and a warning or else "".

    A sample is run again in float64 at half the step. If any of its angles differ, an automatic
    step is shortened where that helps. The precision is never changed.
    """
    ends, steps = _ends(context, scene, per_member, is_double)
    sample = random_sample(ends.shape[1], _SAMPLE_MEMBERS)
    sampled = {path: values[sample] for path, values in per_member.items()}
    checker = None if jit.is_available() else context  # so few would leave a GPU idle

    @cache
    def reference(halvings: int) -> FloatArray:
        return _ends(checker, scene, sampled, has_doubles(checker), steps, halvings)[0]

    def count_wrong(halvings: int, given: FloatArray | None = None) -> int:
        angles = (reference(halvings) if given is None else given[:, sample])[0]
        return int((np.abs(angles - reference(halvings + 1)[0]) > TOLERANCE).any(axis=1).sum())

    if not count_wrong(0, ends):
        return ends, ""
    halvings = 0
    while (
        not scene.solver.step
        and halvings < limits.STUDY_HALVINGS
        and (wrong := count_wrong(halvings))
        and count_wrong(halvings + 1) <= _USEFUL_FRACTION * wrong
    ):
        halvings += 1
    if halvings:
        ends, _ = _ends(context, scene, per_member, is_double, steps, halvings)
    if not (wrong := count_wrong(halvings, ends)):
        return ends, ""
    cause = "The motion is chaotic, or the step is too coarse. Shorten the duration or solver.step."
    if 2 * count_wrong(halvings) <= wrong:
        cause = 'Single precision is too low for this motion. Use the precision "double".'
    return ends, (
        f"{wrong} of {len(sample)} pendulums that were checked end over {TOLERANCE} rad from where "
        f"they do in float64 at half the step. {cause}"
    )


def _ends(
    context: Context,
    scene: Scene,
    per_member: Columns,
    is_double: bool,
    steps: Sequence[float] = (),
    halvings: int = 0,
) -> tuple[FloatArray, list[float]]:
    """Return many pendulums' final motion, shape (2, pendulums, links), and the steps chosen."""
    links, duration = len(scene.links), scene.duration
    runner = EnsembleRunner(
        context, scene, per_member, is_double, duration, False, steps, 2**halvings
    )
    ends = np.empty((2, len(per_member["links.1.angle"]), links))
    with closing(runner):
        runner.finish_at(duration)
        for block in runner.members.blocks:
            columns = runner.columns_of(block)
            for index, name in enumerate(link_paths(links, "angle", "velocity")):
                ends[index // links, block.members, index % links] = columns[name]
    return ends, runner.chosen_steps
