"""The command `glpend simulate`, which writes the motion as a table."""

import sys
import time
from argparse import Namespace

from glpend.cli import console, flags
from glpend.cli.scene_options import scene_from
from glpend.files import check_output
from glpend.jobs.arguments import read_every


def add_commands(add: flags.Add) -> None:
    parser = add("simulate", simulate, "simulate a scene, and write its motion as a table")
    flags.add_scene(parser)
    flags.add_output(parser, "write NAME.csv or NAME.npz (default: print CSV)")
    flags.add_value(parser, "--every", "SECONDS", "the time between rows", "0.01")
    flags.add_switch(parser, "--relative", "measure each link's angle from the link above it")
    text = "use the small-angle approximation instead of the full equations"
    parser.add_argument("--linearised", "--linearized", action="store_true", help=text)


def simulate(options: Namespace) -> None:
    """Simulate a scene, and write its motion to a file or as CSV on standard output."""
    scene = scene_from(options)
    from glpend.export.tables import SUFFIXES, save_table, write_csv
    from glpend.run.output.sampler import TrajectorySampler

    every, linearised = read_every(options.every), options.linearised
    table = TrajectorySampler(scene, every, relative=options.relative, linearised=linearised)
    path = None if options.output is None else check_output(options.output, SUFFIXES)
    console.note_if_long(scene.duration, table.step)
    console.note_only_the_first(scene, "the table")
    if any(event.add for event in scene.events):
        console.note("note: the table follows the first pendulum, not those that events add.")
    if linearised and (scene.quadratic_drag or scene.pivot.friction):
        console.note("note: the linearised model leaves out quadratic drag and dry friction.")
    grabs = (dict(event.changes).get("hand.link") for event in scene.events)
    if linearised and (scene.hand.link or any(grabs)):
        console.note("note: the linearised model leaves out the hand's grip on a link.")
    if path is None:
        write_csv(sys.stdout, table.columns, table.rows())
    else:
        rows, start = console.counted(table.length, "row"), time.perf_counter()
        with console.saving(path, rows, start), console.progress("Simulating") as report:
            save_table(path, table.columns, table.rows(report))
    if caution := table.caution():
        console.warn(caution)
