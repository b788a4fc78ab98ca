"""`glpend poincare`, `bifurcation`, `lyapunov` and `resonance`."""

import json
import sys
import time
from argparse import Namespace

from glpend.analysis.findings import Exponents, Finding
from glpend.apps import studies
from glpend.cli.console import note, note_if_long, note_only_the_first, progress, say
from glpend.cli.scene_options import gives_duration, scene_from
from glpend.errors import InputError
from glpend.scene.scene import Scene


def poincare(options: Namespace) -> None:
    scene = scene_from(options)
    study = studies.poincare_study(scene, options.skip, options.points)
    _report(_carry_out(scene, study, options), options)


def bifurcation(options: Namespace) -> None:
    scene = scene_from(options)
    study = studies.bifurcation_study(
        scene,
        _only_sweep(options),
        options.skip,
        options.points,
        options.follow,
        options.precision,
        options.device,
    )
    _report(_carry_out(scene, study, options, options.plot), options)


def resonance(options: Namespace) -> None:
    scene = scene_from(options)
    study = studies.resonance_study(scene, _only_sweep(options), options.link)
    _report(_carry_out(scene, study, options), options)


def lyapunov(options: Namespace) -> None:
    scene = scene_from(options)
    found = _carry_out(scene, studies.lyapunov_study(scene, gives_duration(options)), options)
    assert isinstance(found, Exponents)
    if options.json:
        numbers = {"exponents": found.exponents.tolist(), "errors": found.errors.tolist()}
        others = ("dimension", "chaotic", "converged", "duration", "step")
        print(json.dumps(numbers | {name: getattr(found, name) for name in others}))
    say(found.summary, found.cautions, as_notes=options.json)


def _only_sweep(options: Namespace) -> object:
    if len(options.vary) > 1:
        raise InputError("only one setting can vary. Give --vary once; glpend map takes two.")
    return options.vary[0]


def _carry_out(
    scene: Scene, study: studies.Study, options: Namespace, plot: str | None = None
) -> Finding:
    """And write the file, if one is asked for."""
    from glpend.export.studies import check_no_figure_options, check_study_output, save_study

    path = None
    if options.output is None:
        check_no_figure_options(options.dark, plot)
    else:
        path = check_study_output(options.output, scene, options.dark, plot)
    note_only_the_first(scene, "this")
    if study.device:
        note(f"Running on device {study.device}")
    else:
        note_if_long(study.duration, study.step)
    start = time.perf_counter()
    with progress("Running") as report:
        found = study.run(report)
    if path:
        save_study(found, path, options.dark, plot)
        note(f"Wrote {path}, in {time.perf_counter() - start:.1f} s")
    return found


def _report(found: Finding, options: Namespace) -> None:
    from glpend.export.studies import write_study_csv

    try:
        if options.output is None:
            write_study_csv(found, sys.stdout)
            sys.stdout.flush()
    finally:  # even after `| head`
        say(found.summary, found.cautions, as_notes=options.output is None)
