"""Added pendulums, the ghost and the track, as a snapshot describes them."""

import math

import numpy as np
import pytest

from glpend import Scene, simulate
from glpend.run.observers.observed_runner import ObservedRunner

DOUBLE = Scene.load("double").with_values({"solver.step": 0.001})


def snapshot(scene, time, *events):
    return ObservedRunner(scene.with_values({"events": events})).snapshot_at(time)


def test_a_copy_is_the_first_pendulum_with_its_last_angle_perturbed():
    scene = DOUBLE.with_values({"drive.amplitude": 2, "drive.frequency": 3, "pivot.push": 0.2})
    then = simulate(scene, duration=1).angles[-1, 1]
    perturbed = snapshot(scene, 4.0005, {"time": 1, "set": {"links.2.angle": then + 0.001}})
    both = snapshot(scene, 4.0005, {"time": 1, "add": True})
    assert both.copies[0].angles == perturbed.angles != both.angles
    assert both.angles == snapshot(scene, 4.0005).angles
    assert tuple(both.copies[0].trails[0][-1, :2]) == both.copies[0].ends[-1]


def test_copies_added_together_all_differ_and_stay_apart_when_moved():
    adds = [{"time": 0, "add": True}] * 63
    moved = snapshot(DOUBLE, 0.1, *adds, {"time": 0.1, "set": {"links.2.angle": 1}})
    for shown, first in ((snapshot(DOUBLE, 0, *adds), DOUBLE.links[1].angle), (moved, 1)):
        gaps = [copy.angles[1] - first for copy in shown.copies]
        assert len(set(gaps)) == 63 and 0 < min(gaps) < max(gaps) < 0.01


def test_a_reset_leaves_one_pendulum():
    events = {"time": 0, "add": True}, {"time": 0.5, "reset": True}
    assert [len(snapshot(DOUBLE, time, *events).copies) for time in (0.4, 0.6)] == [1, 0]


def test_copies_and_ghost_do_not_depend_on_the_frames():
    scene = DOUBLE.with_values({"view.linearised": True, "events": [{"time": 0.1, "add": True}]})
    observed = ObservedRunner(scene)
    for frame in range(37):
        observed.snapshot_at(frame / 37)
    first, second = observed.snapshot_at(1), ObservedRunner(scene).snapshot_at(1)
    assert first.ghost.angles == second.ghost.angles
    assert (first.copies[0].trails[0] == second.copies[0].trails[0]).all()


def test_the_ghost_is_the_linearised_table():
    events = [{"time": 1, "set": {"gravity": 5, "links.1.angle": 0.5}}]
    scene = Scene.load("greenwood").with_values({"events": events})
    ghost = snapshot(scene, 3.0003, *events).ghost
    assert ghost.angles == pytest.approx(
        simulate(scene, duration=3.0003, linearised=True).angles[-1]
    )


def test_a_ghost_turned_on_later_starts_from_the_true_pendulum():
    scene = Scene(links=[{"angle": 0.5 + 3 * math.tau}])
    on = {"time": 1, "set": {"view.linearised": True}}
    assert snapshot(scene, 0.9, on).ghost is None
    then = snapshot(scene, 1, on)
    assert np.array(then.ghost.tops + then.ghost.ends) == pytest.approx(
        np.array(then.tops + then.ends)
    )
    assert abs(snapshot(scene, 2, on).ghost.angles[0]) < 0.51


def test_a_ghost_that_diverges_leaves_the_true_pendulum_running():
    pivot = {"y_amplitude": 0.4, "frequency": 6.26}
    runner = ObservedRunner(Scene(links=[{"angle": 0.1}], pivot=pivot, view={"linearised": True}))
    assert runner.snapshot_at(1).ghost is not None
    late = runner.snapshot_at(20)
    assert late.ghost is None and np.isfinite(late.angles).all()


def test_the_track_shows_from_the_start_only_if_the_scene_plans_a_push():
    push = {"time": 1, "set": {"pivot.push": 1}}
    live_push = {"time": 1, "set": {"pivot.push": 1, "view.track": True}}
    assert (snapshot(DOUBLE, 0).track_visibility, snapshot(DOUBLE, 0, push).track_visibility) == (
        0,
        1,
    )
    assert [snapshot(DOUBLE, time, live_push).track_visibility for time in (0.9, 1.25, 2)] == [
        0,
        0.5,
        1,
    ]
    assert snapshot(DOUBLE.with_values({"view.track": False}), 2, push).track_visibility == 0
