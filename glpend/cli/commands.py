"""What the subcommands do. Each imports its machinery when run, so `--help` is quick."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from glpend.apps.arguments import read_every, read_fps
from glpend.cli.console import note, note_if_long, note_only_the_first, progress, warn
from glpend.cli.lab import scene_and_replay
from glpend.cli.scene_options import scene_from
from glpend.errors import InputError, printable
from glpend.files import check_output
from glpend.scene.reading import preset_advice, preset_summary, presets


def view(options: Namespace) -> None:
    scene, replay = scene_and_replay(options)
    from glpend.apps.window import run_window

    until = None if options.duration is None else scene.duration
    run_window(scene, options.size, options.record, until, note, replay)


def term(options: Namespace) -> None:
    scene = scene_from(options)
    from glpend.apps.terminal import run_terminal

    until = None if options.duration is None else scene.duration
    note_only_the_first(scene, "the terminal view")
    run_terminal(scene, options.ascii, options.record, until, note)


def render(options: Namespace) -> None:
    scene, replay = scene_and_replay(options)
    from glpend.apps.headless import RenderJob

    job = RenderJob(
        scene,
        options.output,
        fps=options.fps,
        size=options.size,
        device=options.device,
        transparent=options.transparent,
        hold=options.hold,
        replay=replay,
    )
    note(f"Rendering on device {job.device}")
    if not job.is_still and job.fps < read_fps(options.fps):
        note(f"note: this {job.format.name} has {job.fps} fps, the most that browsers play.")
    note_if_long(scene.duration, job.step)
    start = time.perf_counter()
    with progress("Rendering") as report:
        job.run(warn, report)
    frames = "1 frame" if job.frames == 1 else f"{job.frames} frames"
    width, height = job.size
    note(f"Wrote {job.path}: {frames} of {width}x{height}, in {time.perf_counter() - start:.1f} s")
    if stale := job.stale_frame():
        note(f"note: the frames from {stale} on are left from an older run.")


def simulate(options: Namespace) -> None:
    scene = scene_from(options)
    from glpend.export.tables import SUFFIXES, save_table, write_csv
    from glpend.run.table import Table

    every = read_every(options.every)
    table = Table(scene, every, relative=options.relative, linearised=options.linearised)
    path = None if options.output is None else check_output(options.output, SUFFIXES)
    note_if_long(scene.duration, table.step)
    note_only_the_first(scene, "the table")
    if any(event.add for event in scene.events):
        note("note: the table follows the first pendulum, and not those that the events add.")
    if options.linearised and (scene.quadratic_drag or scene.pivot.friction):
        note("note: the linearised model leaves out quadratic drag and dry friction.")
    if options.linearised and (
        scene.hand.link or any(dict(event.changes).get("hand.link") for event in scene.events)
    ):
        note("note: the linearised model leaves out the hand's grip on a link.")
    if path is None:
        write_csv(sys.stdout, table.columns, table.rows())
        return

    def rows(report: Callable[[float], None]) -> Iterator[tuple[float, ...]]:
        for index, row in enumerate(table.rows()):
            if index % (table.length // 500 + 1) == 0:
                report(index / table.length)
            yield row

    with progress("Simulating") as report:
        save_table(path, table.columns, rows(report))
    note(f"Wrote {path}: {table.length} rows")


def scenes(options: Namespace) -> None:
    files = presets()
    if options.name is None:
        width = max(map(len, files))
        for name, file in files.items():
            print(f"{name:{width}}  {preset_summary(file)}")
    elif options.name in files:
        sys.stdout.buffer.write(files[options.name].read_bytes())  # UTF-8 whatever the locale
    else:
        raise InputError(
            f"{printable(options.name)} is not a preset. {preset_advice(options.name)}"
        )
