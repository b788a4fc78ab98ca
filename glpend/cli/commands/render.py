"""The command `glpend render`, which makes videos, pictures and web pages."""

import time
from argparse import Namespace

from glpend.cli import console, flags
from glpend.cli.commands.fit import add_data_flags, scene_and_measured_motion
from glpend.scene.scene import Scene


def add_commands(add: flags.Add) -> None:
    parser = add(
        "render", render, "draw a scene as a video, pictures or a web page, with no display"
    )
    flags.add_scene(parser)
    flags.add_value(parser, "--size", "WxH", "the picture's size in pixels", flags.WINDOW_SIZE)
    formats = "write a video (NAME.mp4, .webm, .mov or .gif), a picture of each frame "
    formats += "(frames/%%04d.png), a picture of the last moment (NAME.png), or an interactive "
    formats += "web page (NAME.html)"
    flags.add_output(parser, formats, required=True)
    flags.add_value(parser, "--fps", "N", "the number of frames per second", "60")
    flags.add_value(parser, "--hold", "SECONDS", "stay on the last frame for this long", "0")
    flags.add_switch(parser, "--transparent", "leave out the background of a .webm, .mov or .png")
    sliders = "a web page's sliders, such as gravity,links.1.length=0.2:2, or none "
    sliders += "(default: the settings that the scene is about)"
    flags.add_value(parser, "--controls", "PATH,PATH", sliders)
    flags.add_gpu(parser)
    add_data_flags(parser)


def render(options: Namespace) -> None:
    """Render a scene to a video, pictures or a web page, with a progress bar and notes."""
    scene, measured = scene_and_measured_motion(options)
    from glpend.jobs.render import RenderJob, wants_page

    if wants_page(options.output, options.controls, options.transparent, options.hold):
        _write_page(scene, measured is not None, options)
        return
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


def _write_page(scene: Scene, has_data: bool, options: Namespace) -> None:
    from glpend.jobs.page.job import PageJob

    job = PageJob(scene, options.output, options.controls, has_data)
    console.note_if_long(scene.duration, job.runner.step)
    what = f"a page with {console.counted(len(job.sliders), 'slider')}"
    with console.saving(job.path, what), console.progress("Running") as report:
        job.run(console.warn, report)
