"""Opens and writes the files that the window's user asks for.

Each function takes a function that reports progress, so that it can run as a background job.
"""

import os
from pathlib import Path
from typing import NamedTuple

from glpend.analysis.maps.result import MapResult
from glpend.analysis.results import StudyResult
from glpend.errors import SceneError
from glpend.files import PathLike, expanded
from glpend.jobs.fit import fit_data, read_fit_options
from glpend.numerics import with_error
from glpend.progress import Progress
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.scene.scene import Scene
from glpend.scene.toml_reader import presets, read_toml

_FPS, _ROW_INTERVAL = 60, 0.01  # the defaults of the commands `render` and `simulate`


class Opened(NamedTuple):
    """A scene file's scene, or the pendulum fitted to a lab file with its measured motion."""

    scene: Scene
    measured: MeasuredMotion | None = None
    notes: tuple[str, ...] = ()


def is_lab_file(name: PathLike) -> bool:
    """Return whether a name is that of a file which is not TOML, by its suffix or its content."""
    path = expanded(name)
    if name in presets() or path.suffix.lower() == ".toml" or not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        return not read_toml(path)
    except SceneError:
        return True


def open_file(path: Path, _report: Progress) -> Opened:
    """Read a scene file, or else fit a pendulum to a lab file."""
    if not is_lab_file(path):
        return Opened(Scene.load(path))
    fit = fit_data(path, read_fit_options({}))
    period = f"The fitted period is {with_error(fit.period, fit.period_error)} s at small angles."
    result = fit.summary[0] if fit.runs or fit.links == 2 else period
    return Opened(fit.scene, fit._measured_motion, (result, *fit.cautions))


def write_video(
    scene: Scene, measured: MeasuredMotion | None, size: str, path: Path, report: Progress
) -> list[str]:
    """Render a scene as a video, and return any warnings."""
    from glpend.jobs.render import RenderJob

    warnings: list[str] = []
    RenderJob(
        scene, path, fps=_FPS, size=size, device=None, transparent=False, hold=0, measured=measured
    ).run(warnings.append, report)
    return warnings


def write_table(scene: Scene, path: Path, report: Progress) -> list[str]:
    """Simulate a scene, write its motion as a table, and return any warnings."""
    from glpend.export.tables import save_table
    from glpend.run.output.sampler import TrajectorySampler

    table = TrajectorySampler(scene, _ROW_INTERVAL)
    save_table(path, table.columns, table.rows(report))
    return list(filter(None, [table.caution()]))


def write_study(result: StudyResult | MapResult, path: Path, _report: Progress) -> list[str]:
    """Write a study's or a map's figure, or its numbers. There are no new warnings to return."""
    from glpend.export.maps import save_map
    from glpend.export.studies import save_study

    if isinstance(result, MapResult):
        save_map(result, path, bare=False)
    else:
        save_study(result, path, dark=False, plot=None)
    return []
