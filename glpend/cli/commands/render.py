"""The command `glpend render`, which makes videos and pictures."""

import time
from argparse import Namespace

from glpend.cli import console, flags
from glpend.cli.commands.fit import add_data_flags, scene_and_measured_motion


def add_commands(add: flags.Add) -> None:
    parser = add("render", render, "draw a scene as a video or pictures, with no display")
    flags.add_scene(parser)
    flags.add_value(parser, "--size", "WxH", "the picture's size in pixels", flags.WINDOW_SIZE)
    formats = "write a video (NAME.mp4, .webm, .mov or .gif), a picture of each frame "
    formats += "(frames/%%04d.png), or a picture of the last moment (NAME.png)"
    flags.add_output(parser, formats, required=True)
    flags.add_value(parser, "--fps", "N", "the number of frames per second", "60")
    flags.add_value(parser, "--hold", "SECONDS", "stay on the last frame for this long", "0")
    flags.add_switch(parser, "--transparent", "leave out the background of a .webm, .mov or .png")
    flags.add_gpu(parser)
    add_data_flags(parser)


def render(options: Namespace) -> None:
    """Render a scene to a video or to pictures, with a progress bar and notes for the user."""
    scene, measured = scene_and_measured_motion(options)
    from glpend.jobs.render import RenderJob

    job = RenderJob(
        scene,
        options.output,
        fps=options.fps,
        size=options.size,
        device=options.device,
        transparent=options.transparent,
        hold=options.hold,
        measured=measured,
    )
    console.note(f"Rendering on device {job.device}")
    if not job.is_still and job.fps < job.wanted_fps:
        console.note(f"note: this {job.format.name} has {job.fps} fps, the limit in browsers.")
    console.note_if_long(scene.duration, job.step)
    (width, height), frames = job.size, console.counted(job.frames, "frame")
    what, start = f"{frames} of {width}x{height}", time.perf_counter()
    with console.saving(job.path, what, start), console.progress("Rendering") as report:
        job.run(console.warn, report)
    if stale := job.stale_frame():
        console.note(f"note: the frames from {stale} on are left from an older run.")
