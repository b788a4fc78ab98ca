"""The public functions. Each imports its machinery when called, so `import glpend` is quick."""

from __future__ import annotations

from glpend.apps.arguments import read_every
from glpend.files import PathLike
from glpend.results import Rendering, Run
from glpend.scene.reading import DEFAULT_PRESET
from glpend.scene.scene import Scene


def simulate(
    scene: Scene | PathLike = DEFAULT_PRESET,
    *,
    duration: float | None = None,
    every: float = 0.01,
    relative: bool = False,
    linearised: bool = False,
) -> Run:
    """Run a scene, preset or file, and sample it `every` seconds from 0 to the duration, inclusive.

    Method: fixed-step RK4 in float64. `every` has no effect on the motion. Needs no OpenGL.
    `relative` measures each link from the one above. `linearised` runs the small-angle model.
    """
    from glpend.run.table import Table

    loaded = _scene(scene, duration)
    table = Table(loaded, read_every(every), relative=relative, linearised=linearised)
    return Run(**table.collect())


def render(
    scene: Scene | PathLike,
    path: PathLike,
    *,
    duration: float | None = None,
    fps: float = 60,
    size: tuple[int, int] = (1280, 720),
    device: int | str | None = None,
    transparent: bool = False,
    hold: float = 0.0,
) -> Rendering:
    """Draw a scene with no display: as video, as `%04d.png` frames, or its end as one `.png`.

    Video is `.mp4`, `.webm`, `.mov` or `.gif`. `hold` stays on the last frame for that many
    seconds, and `transparent` leaves out the background.
    `device` is a number or part of a name from `glpend doctor`; hardware is preferred without it.
    If it is interrupted, the video so far is kept as NAME.partial.mp4.
    """
    from glpend.apps.headless import RenderJob

    job = RenderJob(
        _scene(scene, duration),
        path,
        fps=fps,
        size=size,
        device=device,
        transparent=transparent,
        hold=hold,
    )
    job.run()
    return Rendering(job.path, job.frames, job.device.name)


def show(
    scene: Scene | PathLike = DEFAULT_PRESET,
    *,
    duration: float | None = None,
    size: tuple[int, int] = (1280, 720),
    record: PathLike | None = None,
) -> Scene:
    """Open the window, until it is closed or for `duration` simulated seconds.

    Returns the recording: a scene that replays what happened. `record` also saves it to a file.
    """
    from glpend.apps.window import run_window

    loaded = _scene(scene, duration)
    return run_window(loaded, size, record, None if duration is None else loaded.duration)


def _scene(source: Scene | PathLike, duration: float | None) -> Scene:
    scene = source if isinstance(source, Scene) else Scene.load(source)
    return scene if duration is None else scene.with_values({"duration": duration})
