"""Real-time playback and the keys, driven by a simulated clock."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Error, Scene, limits
from glpend.apps.live import frame_timer
from glpend.apps.live import player as player_module
from glpend.apps.live.controls import Controls
from glpend.apps.live.frame_timer import FrameTimer
from glpend.apps.live.keys import Action
from glpend.apps.live.player import Player
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.recording import RecordingFile, recording_of
from glpend.run.runner import Runner

FORCED = Scene.load("forced")
SCRIPTED = FORCED.with_values(
    {
        "events": [
            {"time": 0.1234, "set": {"drive.frequency": 40}},
            {"time": 0.1236, "set": {"links.1.velocity": 1, "solver.step": 0.0007}},
            {"time": 500, "set": {"gravity": 1}},
        ]
    }
)


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr(player_module, "_PHYSICS_BUDGET", 1000)


def amplitude(player):
    return player.runner.settings.drive.amplitude


@pytest.fixture
def timed_frames(monkeypatch):
    """Run a FrameTimer over frames that take the given seconds of work, on a simulated clock."""
    clock = [0.0]
    monkeypatch.setattr(frame_timer, "perf_counter", lambda: sum(clock))
    monkeypatch.setattr(frame_timer, "sleep", clock.append)

    def run(work):
        timer = FrameTimer()
        for seconds in work:
            clock.append(seconds)
            yield timer.wait(), sum(clock)

    return lambda work: zip(*run(work), strict=True)


@pytest.mark.parametrize("fps", [2, 15, 60, 144])
def test_real_time_is_kept_at_any_frame_rate_and_the_rate_is_at_most_60(timed_frames, fps):
    played, clock = timed_frames([1 / fps] * 20)
    assert sum(played[5:]) == pytest.approx(clock[-1] - clock[4])
    assert played[5:] == pytest.approx([1 / min(fps, 60)] * 15)


def test_a_stall_is_not_caught_up(timed_frames):
    played, _ = timed_frames([0.02, 0.02, 3.0, 0, 0, 0])
    assert played == pytest.approx([0.02, 0.02, 0.02, 0, 1 / 60, 1 / 60])


def test_a_run_too_slow_for_real_time_drops_it(monkeypatch):
    monkeypatch.setattr(player_module, "_PHYSICS_BUDGET", -1)
    player = Player(FORCED)
    player.tick(100.0)
    assert player.lagging and player.snapshot().time < 20


def test_a_tap_gives_a_round_step_and_shift_a_tenth():
    player = Player(FORCED)
    for action, shift, expected in [
        (Action.RAISE_AMPLITUDE, False, 11.6),
        (Action.LOWER_AMPLITUDE, True, 11.59),
    ]:
        player.press(action, shift)
        player.tick(0.24)  # a slow frame
        player.release(action)
        assert amplitude(player) == expected


@pytest.mark.parametrize("fps", [20, 60, 240])
def test_a_held_key_glides_at_one_rate(fps):
    player = Player(FORCED)
    player.press(Action.RAISE_AMPLITUDE)
    seen = [amplitude(player)]
    for _ in range(fps):
        player.tick(1 / fps)
        seen.append(amplitude(player))
        assert 0 <= seen[-1] - seen[-2] <= 1.5 / fps + 0.011
    assert seen[-1] == pytest.approx(12.87, abs=0.011)


def test_the_drive_stops_at_zero():
    player = Player(FORCED)
    player.press(Action.LOWER_AMPLITUDE)
    player.press(Action.LOWER_FREQUENCY)
    for _ in range(100):
        player.tick(0.1)
    assert amplitude(player) == player.runner.settings.drive.frequency == 0


def test_pause_step_and_speed_are_not_events():
    player = Player(FORCED)
    player.press(Action.FASTER)
    player.tick(0.5)
    player.press(Action.PAUSE)
    player.tick(0.5)
    assert player.snapshot().time == 1.0
    player.press(Action.SLOWER)
    player.press(Action.STEP)
    assert player.snapshot().time == pytest.approx(1 + 1 / 60)
    assert not player.runner.history


def test_reset_keeps_the_drive_and_leaves_nothing_stale():
    player = Player(FORCED)
    player.press(Action.RAISE_AMPLITUDE)
    player.release_all()
    player.tick(1.2345)
    player.press(Action.RESET)
    snapshot = player.snapshot()
    assert (snapshot.time, snapshot.angles, *snapshot.driving_forces, len(snapshot.trails[0])) == (
        0,
        (0,),
        11.6,
        1,
    )


def test_shift_reset_plays_the_scene_again():
    player = Player(SCRIPTED)
    player.tick(1.0)
    first_time = player.snapshot()
    player.press(Action.RAISE_AMPLITUDE)
    player.release_all()
    player.press(Action.RESET, shift=True)
    player.tick(1.0)
    assert player.snapshot().angles == pytest.approx(first_time.angles, abs=1e-9)
    assert player.snapshot().settings == first_time.settings


@given(st.lists(st.tuples(st.sampled_from(Action), st.booleans(), st.floats(0, 0.2)), max_size=12))
def test_any_playing_replays_bit_for_bit(moves):
    player = Player(SCRIPTED)
    for action, shift, seconds in moves:
        player.press(action, shift)
        player.tick(seconds, shift)
        player.snapshot()
    (live := player.runner).advance(live.end)
    RecordingFile(SCRIPTED, live, "take.toml", print).finish()
    recording = Scene.load("take.toml")
    replay = ObservedRunner(recording)
    assert replay.state_at(recording.duration) == live.state
    assert replace(replay.settings, duration=SCRIPTED.duration) == live.settings
    assert replay.copies.states == live.copies.states
    assert recording.events[-1].changes == (("gravity", 1.0),)


def test_a_recording_keeps_the_files_that_it_replaces():
    Path("take.toml").write_text("# my scene")
    messages = []
    for _ in range(2):
        RecordingFile(FORCED, Runner(FORCED), "take.toml", messages.append).finish()
    assert Path("take.1.toml").read_text() == "# my scene"
    assert "take.2.toml" in messages[1] and Scene.load("take.2.toml") == Scene.load("take.toml")


def test_a_recording_that_cannot_be_written_is_put_elsewhere(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("gone").mkdir()
    file = RecordingFile(FORCED, Runner(FORCED), "gone/take.toml", print)
    Path("gone").rmdir()
    with pytest.raises(Error, match="The recording is in") as failure:
        file.finish()
    assert Scene.load(str(failure.value).rpartition(" is in ")[2][:-1]) == replace(
        FORCED, duration=0
    )


def test_a_recording_past_the_limit_ends_early_and_still_opens(monkeypatch):
    monkeypatch.setattr(limits, "EVENTS", 3)
    player = Player(FORCED)
    for _ in range(5):
        player.tick(1.0)
        player.press(Action.TRAIL)
    recording = recording_of(player.runner, FORCED)
    assert (len(recording.events), recording.duration) == (3, 4.0)


def pushes(player):
    changes = [(event.time, dict(event.changes)) for event in player.runner.history]
    return [(time, change["pivot.push"]) for time, change in changes if "pivot.push" in change]


def test_a_push_lasts_while_it_is_held_and_the_last_key_wins():
    player = Player(Scene.load("cart").with_values({"pivot.push": 0.5}))
    for act, action in [
        (player.press, Action.PUSH_RIGHT),
        (player.press, Action.PUSH_LEFT),
        (player.release, Action.PUSH_LEFT),
        (player.release, Action.PUSH_RIGHT),
    ]:
        act(action)
        player.tick(0.5)
    assert pushes(player) == [(0, 5), (0.5, -5), (1, 5), (1.5, 0.5)]


def test_a_tap_pushes_for_a_fifth_of_a_second_even_from_a_pause():
    player = Player(FORCED)
    player.press(Action.PAUSE)
    player.press(Action.PUSH_LEFT, shift=True)
    player.release(Action.PUSH_LEFT)
    player.tick(1.0)
    player.press(Action.PAUSE)
    for _ in range(100):
        player.tick(0.005)
    assert pushes(player) == [(0, -0.5), (pytest.approx(0.2, abs=0.006), 0)]
    assert player.snapshot().track_visibility == 1


def test_losing_the_focus_ends_a_push():
    player = Player(FORCED)
    player.press(Action.PUSH_LEFT)
    assert player.runner.settings.pivot.push == -5
    player.release_all()
    assert player.runner.settings.pivot.push == 0


def test_adding_stops_at_the_limit_and_leaves_room_for_the_scenes_own():
    scene = FORCED.with_values({"events": [{"time": 1, "add": True}]})
    player = Player(scene)
    controls = Controls(player, in_window=True)
    for _ in range(70):
        controls.tap("G", shift=False)
    assert len(player.snapshot().copies) == 62 and "limit is 64" in controls.overlay().notice
    recording = recording_of(player.runner, scene)
    assert len(ObservedRunner(recording).snapshot_at(1).copies) == 63


@pytest.mark.parametrize("path", ["gravity", "links.1.mass", "drive.frequency", "pivot.push"])
@pytest.mark.parametrize("value", [0, 5e-324])
def test_every_key_works_with_a_setting_at_or_next_to_zero(path, value):
    player = Player(Scene(links=[{"inertia": 1, "velocity": 1}]).with_values({path: value}))
    for action in sorted(Action, key=lambda action: action is not Action.LOWER_FREQUENCY):
        player.press(action)
        player.tick(0.01)
        assert math.isfinite(player.snapshot().angles[0])
