"""Checks the arguments of four analyses of a pendulum's motion, and prepares each to run.

They are the Poincaré section, the bifurcation diagram, the Lyapunov exponents and the resonance
curve.
"""

from collections.abc import Callable
from typing import NamedTuple

from glpend import limits
from glpend.analysis.results import StudyResult
from glpend.errors import InputError
from glpend.jobs.arguments import read_count, read_precision
from glpend.option_names import option
from glpend.progress import Progress
from glpend.scene.scene import Scene


class Study(NamedTuple):
    """An analysis of a pendulum's motion, such as a Poincaré section, checked and ready to run.

    It carries its time step and a rough simulated duration, to tell how long it will take.
    """

    run: Callable[[Progress], StudyResult]
    duration: float  # roughly how long one pendulum is simulated for, in s
    step: float  # s
    device: str = ""  # the device's name, if the study uses one


def poincare_study(scene: Scene, skip: object, points: object) -> Study:
    """Check the arguments of a Poincaré section, and return the analysis, ready to run.

    The section will discard its first `skip` points and keep the next `points`.
    """
    from glpend.analysis.poincare import Poincare

    job = Poincare(scene, *_read_lengths(skip, points))
    return Study(job.run, job.duration, job.step)


def bifurcation_study(
    scene: Scene,
    vary: object,
    skip: object,
    points: object,
    follow: bool,
    precision: object,
    device: int | str | None,
) -> Study:
    """Check the arguments of a bifurcation diagram, and return the analysis, ready to run.

    `vary` gives the setting to sweep and its values. The device to run on is also chosen here.
    """
    from glpend.analysis.bifurcation.diagram import Bifurcation
    from glpend.analysis.sweep import Sweep
    from glpend.gpu.devices import context_on, ensemble_device

    job = Bifurcation(scene, Sweep.read(scene, vary), *_read_lengths(skip, points), follow)
    wanted, chosen = read_precision(precision), ensemble_device(device)

    def run(report: Progress) -> StudyResult:
        with context_on(chosen) as context:
            return job.run(context, wanted, report)

    return Study(run, job.duration, job.step, str(chosen))


def lyapunov_study(scene: Scene, has_duration: bool) -> Study:
    """Return the analysis that measures all of a scene's Lyapunov exponents, ready to run.

    If `has_duration` is true, the analysis simulates the scene's whole duration. Otherwise it runs
    until its estimate of the largest exponent converges.
    """
    from glpend.analysis.lyapunov.spectrum import Lyapunov

    job = Lyapunov(scene, scene.duration if has_duration else None)
    return Study(job.run, job.duration, job.step)


def resonance_study(scene: Scene, vary: object, link: object) -> Study:
    """Check the arguments of a resonance curve, and return the analysis, ready to run.

    `vary` gives the setting to sweep and its values. `link` is the link to measure, counted from 1.
    """
    from glpend.analysis.resonance import Resonance
    from glpend.analysis.sweep import Sweep

    number, count = read_count("link", link, 1, limits.LINKS), len(scene.links)
    if number > count:
        raise InputError(f"{option('link')} is {number}, but the last link is number {count}.")
    job = Resonance(scene, Sweep.read(scene, vary), number)
    return Study(job.run, job.duration, job.step)


def _read_lengths(skip: object, points: object) -> tuple[int | None, int | None]:
    """Read how many points of a Poincaré section to discard as a transient, and how many to keep.

    A count that is not a whole number within the limits raises InputError. None is returned as it
    is, and leaves the choice to the study.
    """
    return (
        None if skip is None else read_count("skip", skip, 0, limits.POINTS),
        None if points is None else read_count("points", points, 1, limits.POINTS),
    )
