"""The studies that the window plans, and the process in which it runs them."""

import os
from functools import partial

import pytest

from glpend import Error, Scene, poincare
from glpend.analysis.sweep import Sweep
from glpend.apps.window.study_notes import differing_paths
from glpend.draw.theme import palette_of
from glpend.jobs.background import BackgroundJob
from glpend.jobs.study_plan import STUDIES, plan_study, range_around, variable_settings
from glpend.jobs.study_view import PictureStyle, motion_at, study_and_draw
from glpend.progress import no_progress
from glpend.scene.toml_reader import presets

STYLE = PictureStyle((500, 400), 14, palette_of(Scene().view))


@pytest.mark.parametrize("preset", presets())
def test_every_preset_gets_valid_ranges_for_every_study(preset):
    scene = Scene.load(preset).with_values({"events": []})
    for kind in STUDIES:
        plan = plan_study(kind, scene)
        assert (plan.scene == scene) == (not differing_paths(plan._replace(ranges=()), scene))
        for each in plan.ranges:
            assert len(Sweep.read(plan.scene, (*each, 2)).values) == 2
    assert all(x.low < x.high for x in map(partial(range_around, scene), variable_settings(scene)))


def test_a_click_chooses_between_the_two_branches_of_a_hysteresis_loop():
    scene = Scene.load("resonance").with_values({"drive.amplitude": 1.5})
    curve, picture = study_and_draw(plan_study("resonance", scene), STYLE, no_progress)
    frequency = sum(curve.hysteresis[0]) / 2
    low, high = (motion_at(curve, picture, (frequency, y)) for y in (0, 3))
    assert high.points[0][1] > 2 * low.points[0][1]
    for values, *_ in (low, high):  # each is a fixed point of the return map
        section = poincare(scene.with_values(values), skip=3, points=1)
        assert section.angles[0, 0] == pytest.approx(values["links.1.angle"], abs=1e-3)


def test_a_click_on_a_section_starts_at_its_nearest_point():
    section, picture = study_and_draw(plan_study("poincare", Scene.load()), STYLE, no_progress)
    point = section.angles[7, 0], section.velocities[7, 0]
    assert tuple(motion_at(section, picture, point).values.values()) == point
    assert picture.values_at(picture.pixel_at(point)) == pytest.approx(point)


def crash(_report):
    os._exit(3)


@pytest.mark.parametrize(("work", "cause"), [(crash, "stopped unexpectedly"), (int, "TypeError")])
def test_a_worker_that_crashes_gives_a_message(work, cause):
    with pytest.raises(Error, match=cause):
        BackgroundJob(work).result()
