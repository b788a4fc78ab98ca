"""The command `glpend view`, which shows the pendulum in a window."""

from argparse import Namespace

from glpend.cli import console, flags
from glpend.cli.commands.fit import add_data_flags, scene_and_measured_motion
from glpend.jobs.window_files import is_lab_file


def add_commands(add: flags.Add) -> None:
    parser = add("view", view, "watch and steer a scene in a window (the default command)")
    flags.add_scene(parser, "close the window after this much simulated time")
    flags.add_value(parser, "--size", "WxH", "the window's size in pixels", flags.WINDOW_SIZE)
    flags.add_record(parser)
    add_data_flags(parser)


def view(options: Namespace) -> None:
    """Open the interactive window on the scene or the lab file that the command line names."""
    if options.scene and options.data is None and is_lab_file(options.scene):
        options.scene, options.data = None, options.scene
    scene, measured = scene_and_measured_motion(options)
    from glpend.apps.window.recorder import Recorder
    from glpend.apps.window.window import run_window

    until = None if options.duration is None else scene.duration
    recorder = Recorder(scene, until, options.record, console.note, measured)
    run_window(recorder, options.size, console.warn)
