"""Going back in a run, playing on, and changing something from there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Scene, limits
from glpend.apps.live.keys import Action
from glpend.apps.live.player import Player
from glpend.run.observers import rewindable_runner
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.observers.rewindable_runner import RewindableRunner
from glpend.run.recording import recording_of
from glpend.simulation import read_control

EVENTS = [
    {"time": 0.3, "over": 0.5, "set": {"gravity": 5}},
    {"time": 0.4004, "exact": True, "set": {"links.2.torque": 1}},
    {"time": 1, "add": True},
]
SCENE = Scene.load("double").with_values({"events": EVENTS})


@pytest.fixture(autouse=True, scope="module")
def frequent_checkpoints():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rewindable_runner, "_MAX_INTERVAL", 0.1)
        yield


def states(runner):
    return runner.state, list(runner.copies.states)


MOVES = st.tuples(st.sampled_from(Action) | st.floats(0, 1), st.booleans(), st.floats(0, 0.3))


@given(st.lists(MOVES, max_size=14))
def test_after_any_playing_each_moment_is_the_recordings_bit_for_bit(moves):
    player = Player(SCENE)
    runner = player.runner
    for move, shift, seconds in moves:
        if isinstance(move, Action):
            player.press(move, shift)
        else:
            player.go_to(move * runner.end)
            player.paused = shift
        player.tick(seconds, shift)
    player.release_all()
    replay, present = ObservedRunner(recording_of(runner, SCENE)), states(runner)
    moments = sorted([runner.time, *np.linspace(0, runner.end, 4)])
    expected = {time: replay.advance(time) and states(replay) for time in moments}
    assert present == expected[runner.time]
    for time in reversed(moments):
        runner.go_to(time)
        assert states(runner) == expected[time]


def test_a_moment_has_the_trails_plots_and_framing_that_it_had():
    runner = RewindableRunner(SCENE.with_values({"view.panels": "all", "view.trail": 0.5}))
    live = [runner.snapshot_at(frame / 10) for frame in range(30)][22]
    runner.go_to(2.2)
    again = runner.snapshot_at(2.2)
    assert (again.framed_amplitudes, again.periods) == (live.framed_amplitudes, live.periods)
    assert all(map(np.array_equal, again.plots.samples, live.plots.samples))
    for first, second in ((again, live), (again.copies[0], live.copies[0])):
        ends = [pose.trails[0][[0, -1]] for pose in (first, second)]
        assert ends[0] == pytest.approx(ends[1], abs=0.05)


def test_the_future_survives_a_change_of_view_but_not_one_of_the_motion():
    runner = RewindableRunner(SCENE)
    runner.advance(0.6)
    runner.apply({"drag": 0.5, "hand.link": 1})
    runner.advance(0.9)
    runner.apply({"drag": 0.1})
    runner.advance(2)
    last = states(runner)
    runner.apply({"view.forces": True})
    for time in (0.2, 1.5, 0.1):
        runner.go_to(time)
        assert runner.settings.view.forces
    assert runner.end == 2 and "drag" not in runner.live_changes
    assert (
        sum(x.changes == (("view.forces", True),) for x in [*runner.history, *runner.pending]) == 2
    )
    runner.advance(2)
    assert states(runner) == last

    runner.go_to(0.7)
    runner.apply({"links.1.mass": 3.0})
    assert runner.end == 0.7 and runner.settings.hand.link == 0
    runner.advance(2)
    assert runner.settings.drag == 0.5 and len(runner.copies.states) == 1  # the scene's own event


def test_a_controller_is_replayed_until_a_change_and_then_steers_again():
    def control(sim):
        calls.append(sim.time)
        return {"links.1.torque": -sim.velocities[0]}

    calls, runner = [], RewindableRunner(scene := Scene.load("simple"))
    read_control(control, 0.1)(scene, runner)
    runner.advance(0.55)
    middle = runner.state
    runner.advance(1)
    runner.go_to(0.2)
    runner.advance(0.55)
    assert runner.state == middle and len(calls) == 11
    runner.apply({"gravity": 2.0})
    runner.advance(0.8)
    assert calls[11:] == [0.6, 0.7, 0.8]
    assert ObservedRunner(recording_of(runner, scene)).state_at(0.8) == runner.state


def test_the_timeline_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "REWIND_SECONDS", 1)
    runner = RewindableRunner(Scene.load("simple"))
    for frame in range(60):
        runner.advance(frame / 20)
    runner.go_to(0)
    assert 1.7 < runner.time == runner.earliest <= 1.95
