"""The command `glpend info`, which reports a scene's time step, normal modes and accuracy."""

import json
import math
from argparse import Namespace

from glpend.cli import console, flags
from glpend.cli.scene_options import scene_from

_MAX_SHAPE_LINKS = 8  # the mode shape of a longer chain would not fit on a line


def add_commands(add: flags.Add) -> None:
    parser = add("info", info, "report the time step, the normal modes and the accuracy")
    flags.add_scene(parser, "check the accuracy of a run this long (default: the scene's duration)")
    flags.add_json(parser, "the step, the modes and the horizon (how long the run is accurate)")


def info(options: Namespace) -> None:
    """Print a scene's time step, its normal modes, and how long its simulation stays accurate."""
    scene = scene_from(options)
    from glpend.jobs.info import InfoJob
    from glpend.run.horizon import TOLERANCE

    job = InfoJob(scene)
    console.note_only_the_first(scene, "this report")
    console.note_if_long(scene.duration, job.step / 3)
    with console.progress("Comparing with half the step") as report:
        found = job.run(report)
    for caution in found["cautions"]:
        console.warn(caution)
    if options.json:
        print(json.dumps(found))
        return

    origin = "as set by solver.step" if job.is_step_fixed else "chosen automatically"
    print(f"The time step is {job.step:g} s, {origin}.\n")
    _print_modes(job.modes, job.shapes)
    time = found["horizon"]
    span = f"the whole {scene.duration:g}" if time is None else f"the first {time:.4g}"
    print(f"\nAccurate to {TOLERANCE} rad for {span} s, compared with a run at half the step.")
    if time is None:
        print("To check a longer run, give a longer --duration.")
    else:
        print("After that horizon, the run is an example of the motion but not a prediction.")


def _print_modes(modes: list[float], shapes: list[list[float]]) -> None:
    """Print a table of each normal mode's angular frequency and period.

    A chain of 2 to 8 links also gets each mode's shape, as the relative angles of its links.
    """
    has_shapes = 1 < len(modes) <= _MAX_SHAPE_LINKS
    print("Normal modes of small oscillations about hanging at rest, with no losses:")
    print("  angular frequency (rad/s)  period (s)" + "   relative angle of each link" * has_shapes)
    for omega, shape in zip(modes, shapes, strict=True):
        period = f"{math.tau / omega:#.6g}" if omega else "infinite"
        angles = "".join(f"{angle:z8.4f}" for angle in shape) if has_shapes else ""
        print(f"{omega:#27.6g} {period:>11} {angles}".rstrip())
