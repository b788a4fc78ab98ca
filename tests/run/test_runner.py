"""The runner: sampling, events, the limits on a run's size, and the trail."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Scene, limits, poincare, simulate
from glpend.cli.main import main
from glpend.errors import InputError
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.runner import Runner

FORCED = Scene.load("forced")


def with_events(*events, scene=FORCED):
    return scene.with_values({"events": events})


@given(st.lists(st.floats(0, 0.4), max_size=10))
def test_looking_at_a_run_never_changes_it(times):
    scene = with_events({"time": 0.1403, "set": {"drive.frequency": 30}})
    observed = ObservedRunner(scene)
    for time in sorted(times):
        observed.snapshot_at(time)
    assert observed.state_at(0.4003) == Runner(scene).state_at(0.4003)


def test_samples_between_steps_are_accurate():
    coarse, fine = (
        simulate(FORCED.with_values({"solver.step": step}), duration=1, every=0.0007)
        for step in (0.01, 0.0001)
    )
    assert coarse.angles == pytest.approx(fine.angles, abs=1e-7)


@pytest.mark.parametrize(
    ("duration", "every", "times"),
    [(0.3, 0.1, [0, 0.1, 0.2, 0.3]), (0.25, 0.1, [0, 0.1, 0.2, 0.25]), (0, 1, [0]), (1, 5, [0, 1])],
)
def test_rows_run_from_zero_to_the_duration(duration, every, times):
    assert simulate(duration=duration, every=every).time.tolist() == times


def test_a_new_frequency_carries_the_phase_on():
    run = simulate(with_events({"time": 3, "set": {"drive.frequency": 5}}), duration=6)
    phase = np.where(run.time < 3, 2.1 * run.time, 6.3 + 5 * (run.time - 3))
    assert run.drive_torque == pytest.approx(11.5 * np.cos(phase), abs=1e-9)


@pytest.mark.parametrize(("time", "lands"), [(0, 0), (0.024, 0.02), (0.026, 0.03)])
def test_an_event_lands_on_the_nearest_step(time, lands):
    scene = Scene(gravity=0, solver={"step": 0.01})
    run = simulate(with_events({"time": time, "set": {"links.1.angle": 1}}, scene=scene))
    assert run.time[run.angles[:, 0] == 1][0] == lands


def test_events_go_by_time_then_by_their_order():
    events = [(2, 3.0), (1, 1.0), (1, 2.0)]
    scene = with_events(*({"time": t, "set": {"drive.amplitude": x}} for t, x in events))
    run = simulate(scene.with_values({"drive.frequency": 0}), duration=2, every=1)
    assert run.drive_torque.tolist() == [11.5, 2.0, 3.0]


def test_an_event_goes_by_the_step_that_the_one_before_it_set():
    shorter = {"time": 1, "set": {"solver.step": 0.001}}
    scene = with_events(
        shorter, {"time": 1.002, "set": {"links.1.angle": 1}}, scene=Scene(gravity=0)
    )
    run = simulate(scene, duration=1.01, every=0.001)
    assert run.time[run.angles[:, 0] == 1][0] == 1.002


def test_reset_repeats_the_start():
    run = simulate(with_events({"time": 2, "reset": True}), duration=3.9)
    assert run.angles[200:] == pytest.approx(run.angles[:191], abs=1e-12)


def test_changing_the_view_leaves_the_motion_alone():
    scene = with_events({"time": 1.2345, "set": {"view.trail": 0, "title": "later"}})
    assert (simulate(scene).angles == simulate(FORCED).angles).all()


def test_the_step_is_chosen_again_at_an_event_and_not_before():
    runner = Runner(with_events({"time": 1, "set": {"links.1.velocity": 5000}}))
    assert runner.step == Runner(FORCED).step
    runner.advance(1.01)
    assert runner.step * 5000 <= 0.02


def test_a_run_of_too_many_steps_is_refused():
    with pytest.raises(InputError, match=r"take 1e\+11 steps .* the limit is 1,000,000,000"):
        simulate(duration=1e8, every=1e5)


def test_too_many_rows_are_refused_with_the_argument_or_the_flag_to_change(capsys):
    with pytest.raises(InputError, match=r"100,000,001 rows.* is 16,666,666\..* raise `every`"):
        simulate(duration=1e6)
    assert main(["simulate", "--duration", "1e6"]) == 2
    assert "raise --every" in capsys.readouterr().err


def test_a_study_says_how_to_remove_events_in_python_and_in_a_shell(capsys):
    with pytest.raises(InputError, match=r"events\.1 changes the motion") as error:
        poincare("sweep")
    assert str(error.value).endswith('`scene.with_values({"events": []})`')
    assert main(["poincare", "sweep"]) == 2
    assert "Remove the events: --set events=[]" in capsys.readouterr().err


def test_the_trail_follows_the_bob_and_fades_to_its_length():
    snapshot = ObservedRunner(Scene(gravity=0, links=[{"velocity": 1}])).snapshot_at(3.0)
    x, y, opacity = snapshot.trails[0][1:].T
    assert np.arctan2(x, -y) == pytest.approx(3 - 2 * (1 - opacity))
    assert snapshot.trails[0][0, 2] == 0 and tuple(snapshot.trails[0][-1]) == (
        *snapshot.ends[-1],
        1,
    )


def test_a_very_long_trail_is_shortened_and_still_fades_out():
    scene = Scene(gravity=0, links=[{"velocity": 500}], view={"trail": 60}, solver={"step": 1e-4})
    trail = ObservedRunner(scene).snapshot_at(4.0).trails[0]
    assert len(trail) == limits.TRAIL_POINTS and trail[0, 2] == 0


def test_no_trail_leads_across_a_jump():
    scene = with_events({"time": 1, "set": {"links.1.angle": -2}})
    trail = ObservedRunner(scene).snapshot_at(1.1).trails[0]
    assert math.dist(trail[0, :2], (math.sin(-2), -math.cos(-2))) < 1e-9
