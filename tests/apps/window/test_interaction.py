"""The mouse and the control panel's edits, driven by a simulated clock."""

import math
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from glpend import Error, Scene, SceneError, simulate
from glpend.apps.live import player as player_module
from glpend.apps.window.recorder import Recorder
from glpend.draw.renderer import Renderer
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.run.runner import Runner
from glpend.scene import editing
from glpend.scene.main_settings import main_settings
from glpend.scene.paths import settings_by_path
from glpend.scene.sliders import slider_for
from glpend.scene.toml_reader import presets
from tests.physics.truth import imbalance


def joint_of(snapshot, number):
    return [snapshot.pivot, *snapshot.ends][number]


class Bench:
    """The window's loop, with no window."""

    def __init__(self, renderer, scene, record=None):
        self.renderer, self.recorder = renderer, Recorder(scene, None, record, lambda message: None)
        self.frames(0)

    def frames(self, count=1):
        for _ in range(count):
            self.recorder.mouse.update(self.frame)
            self.recorder.player.tick(1 / 30)
            self.frames(0)
        self.frame = self.renderer.draw(self.recorder.player.snapshot())
        return self.frame.snapshot

    def point_at(self, point):
        self.recorder.mouse.pixel = self.frame.camera.pixel(point)

    def grab(self, joint):
        self.point_at(joint_of(self.frames(0), joint))
        self.recorder.mouse.press(self.frame, grabs=True)

    def key(self, name, shift=False):
        self.recorder.controls.tap(name, shift)

    def assert_replays(self):
        live, recording = self.recorder.player.runner, self.recorder.finish()
        recording.save("replay.toml")
        replay = ObservedRunner(Scene.load("replay.toml"))
        assert replay.state_at(recording.duration) == live.state
        pictures = (self.renderer.picture(run.snapshot_at(live.time)) for run in (live, replay))
        assert (next(pictures) == next(pictures)).all()
        return recording


@pytest.fixture
def bench(gl, monkeypatch):
    monkeypatch.setattr(player_module, "_PHYSICS_BUDGET", 1000)
    with closing(Renderer(gl, (480, 270))) as renderer:
        yield lambda preset, values={}, record=None: Bench(
            renderer, Scene.load(preset).with_values(values), record
        )


@pytest.mark.parametrize(
    ("preset", "joint"), [("simple", 1), ("double", 1), ("rods", 2), ("triple", 3)]
)
def test_any_bob_follows_the_hand_and_the_energy_balances(bench, preset, joint):
    b = bench(preset)
    b.grab(joint)
    reach = sum(link.length for link in b.recorder.player.scene.links[:joint])
    b.point_at((0.6 * reach, -0.8 * reach))
    assert joint_of(b.frames(30), joint) == pytest.approx(
        (0.6 * reach, -0.8 * reach), abs=0.12 * reach
    )
    b.recorder.mouse.release()
    assert b.frames(5).settings.hand.link == 0
    run = simulate(b.assert_replays())
    assert imbalance(run) < 1e-5 * np.ptp(run.work)


def test_a_throw_carries_the_hands_speed(bench):
    b = bench("simple", {"links.1.angle": 0})
    b.grab(1)
    for number in range(1, 11):
        b.point_at((math.sin(number / 10), -math.cos(number / 10)))
        b.frames()
    b.recorder.mouse.release()
    assert b.recorder.player.runner.state[1] == pytest.approx(3, rel=0.1)


@pytest.mark.parametrize("preset", ["simple", "double", "kapitza", "cart-double"])
@pytest.mark.parametrize("step", ["auto", 0.01])
def test_a_violent_throw_does_not_diverge(bench, preset, step):
    b = bench(preset, {"solver.step": step})
    b.grab(-1)
    for number in range(12):
        b.recorder.mouse.pixel = (3e4 * math.cos(number), 3e4 * math.sin(number))
        b.frames()
    assert b.frame.snapshot.settings.hand.link == len(b.frame.snapshot.angles)
    b.recorder.mouse.release()
    assert np.isfinite(b.frames(10).angles).all()
    assert ("automatic" in b.recorder.controls.overlay().notice) == (step != "auto")
    b.assert_replays()


def test_in_a_pause_dragging_poses_the_chain(bench):
    b = bench("triple", {"view.panels": "all", "view.forces": True})
    b.frames(10)
    b.grab(2)
    b.frames(2)
    b.key("SPACE")
    b.recorder.set("links.1.mass", 2.0)  # a replay meets this together with the pose
    goal = (
        0.3 * b.frame.snapshot.settings.links[0].length,
        -b.frame.snapshot.settings.links[0].length,
    )
    b.point_at(goal)
    snapshot = b.frames(2)
    assert snapshot.ends[1] == pytest.approx(goal, abs=1e-3) and snapshot.settings.hand.link == 0
    assert snapshot.plots.samples.kinetic[-1] == 0 and len(snapshot.trails[0]) == 1
    assert b.recorder.edited_scene().links[1].angle == snapshot.angles[1]
    b.key("SPACE")
    assert b.frames(2).settings.hand.link == 2  # the button is still down
    assert imbalance(simulate(b.assert_replays())) < 1e-4


@pytest.mark.parametrize("paused", [False, True])
def test_the_support_can_be_dragged(bench, paused):
    b = bench("simple", {"links.1.angle": 0})
    b.recorder.player.paused = paused
    b.grab(0)
    assert not b.frames(2).track_visibility  # a click alone does nothing
    for _ in range(40):
        b.point_at((0.8, 0.1))
        snapshot = b.frames()
    assert snapshot.support_x == pytest.approx(0.8, abs=0.01) and snapshot.track_visibility == 1
    b.assert_replays()


def test_zoom_and_pan_keep_the_point_under_the_mouse(bench):
    b = bench("simple", {"view.panels": "all"})
    mouse, home = b.recorder.mouse, b.frame.camera
    b.point_at((-0.8, 0.5))
    mouse.scroll(b.frame, 3)
    b.frames()
    assert b.frame.camera.scale == pytest.approx(home.scale * 1.15**3, rel=1e-3)
    assert b.frame.camera.pixel((-0.8, 0.5)) == pytest.approx(mouse.pixel, abs=0.05)
    mouse.press(b.frame, grabs=True)
    mouse.pixel = (100, 200)
    b.frames(3)
    assert b.frame.camera.pixel((-0.8, 0.5)) == pytest.approx((100, 200), abs=0.05)
    assert (simulate(b.assert_replays()).angles[5] == simulate("simple").angles[5]).all()
    mouse.release()
    b.key("Z")
    b.frames()
    assert b.frame.camera == home


@pytest.mark.parametrize("preset", presets())
def test_both_ends_of_every_slider_are_valid(preset):
    scene = Scene.load(preset)
    paths = [path for path in settings_by_path(1) if slider_for(path, scene)]
    assert {"gravity", "drive.amplitude", "links.1.angle"} < set(paths)
    for path in paths:
        slider, recorder = slider_for(path, scene), Recorder(scene, None, None, print)
        for fraction in (0, 1):
            recorder.set(path, slider.value_at(fraction))
            assert slider.fraction_of(recorder.value(path)) == pytest.approx(fraction, abs=0.01)
        recorder.finish()


def test_damping_can_be_set_finely_near_zero_and_up_to_critical():
    slider = slider_for("links.1.damping", Scene.load("simple"))
    values = [slider.value_at(pixel / 300) for pixel in range(301)]
    assert values[0] == 0 and len({x for x in values if x < 0.01}) > 25
    assert values == sorted(values) and values[-1] > 2 * math.sqrt(9.81)


@pytest.mark.parametrize(
    ("preset", "paths"),
    [
        ("compare-mass", "links.1.mass links.2.mass links.3.mass gravity"),
        ("resonance", "drive.amplitude drive.frequency links.1.damping links.1.angle gravity"),
        ("simple", "links.1.length links.1.mass links.1.angle links.1.damping gravity"),
        ("coupled", "springs.1.stiffness links.1.angle links.2.angle gravity"),
    ],
)
def test_the_panel_starts_with_what_a_scene_is_about(preset, paths):
    assert main_settings(Scene.load(preset)) == paths.split()


@pytest.mark.parametrize(
    ("preset", "path", "value", "name"),
    [
        ("compare-mass", "links.2.mass", 3.42, "3.42 kg"),
        ("compare-mass", "links.2.length", 0.5, "1 kg"),
        ("compare-length", "links.2.length", 0.8, "80 cm"),
        ("compare-amplitude", "links.2.angle", math.pi / 4, "from 45°"),
    ],
)
def test_a_name_that_states_a_value_stays_true(preset, path, value, name):
    recorder = Recorder(Scene.load(preset), None, None, print)
    for each in (value / 7, value):
        recorder.set(path, each)
    assert recorder.edited_scene().links[1].name == name


WITH_SLIDERS = [path for path in settings_by_path(2) if slider_for(path, Scene.load("double"))]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.sampled_from(WITH_SLIDERS), st.floats(0, 1), st.sampled_from("RPFGLD ")),
        max_size=6,
    )
)
@example([("gravity", 0.0, "R"), ("gravity", 0.0, "R"), ("links.2.torque", 0.0, "D")])
def test_any_editing_replays_to_the_same_picture(bench, edits):
    ramp = {"time": 0.05, "over": 0.1, "set": {"links.1.length": 1.5, "gravity": 5}}
    b = bench("double", {"events": [ramp], "view.panels": "all"})
    for path, fraction, key in edits:
        b.recorder.set(path, slider_for(path, b.recorder.player.scene).value_at(fraction))
        b.key(key)
        b.frames()
    b.assert_replays()


def test_a_live_edit_is_not_framed_before_it_happens(bench):
    b = bench("simple")
    before = b.frame.camera.scale
    b.frames(3)
    b.recorder.set("links.1.length", 2.0)
    assert b.frames().extents.links == (2,) and b.frame.camera.scale < 0.7 * before
    replay = ObservedRunner(b.assert_replays())
    assert b.renderer.draw(replay.snapshot_at(0)).camera.scale == before


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("links.1.mass", 0.0, "nothing resists"),
        ("links.1.damping", 1e12, "too short to watch"),
        ("links.1.velocity", 1e5, "too short to watch"),
        ("solver.step", 1.0, "too long"),
    ],
)
def test_a_rejected_value_changes_nothing(bench, path, value, reason):
    b = bench("forced")
    with pytest.raises(Error, match=reason):
        b.recorder.set(path, value)
    b.key("R")
    assert b.frames(3).angles == pytest.approx(simulate("forced", duration=0.1).angles[-1])


def test_shortening_the_track_brings_the_support_in(bench):
    b = bench("cart", {"pivot.x": 1.0, "pivot.track_length": 4})
    b.recorder.set("pivot.track_length", 1.0)
    assert b.frames(10).support_x == 0.5
    b.assert_replays()


@pytest.mark.parametrize("is_posed", [False, True])
def test_a_start_beyond_a_shortened_track_is_saved_at_its_end(bench, is_posed):
    b = bench("cart", {"pivot.x": 0.0 if is_posed else -1.0, "pivot.track_length": 4})
    if is_posed:
        b.recorder.player.set_pose({"pivot.x": -1.0})
    b.recorder.set("pivot.track_length", 1.0)
    b.recorder.edited_scene().save("short.toml")
    assert Scene.load("short.toml").pivot.x == -0.5
    b.recorder.restart_with(lambda scene: editing.with_link_added(scene, range(1)))
    assert b.frames(0).support_x == -0.5


def test_a_new_start_restarts_and_stays_until_the_scene_starts_over(bench):
    b = bench("simple")
    b.frames(5)
    b.recorder.set("links.1.angle", 0.5)
    b.recorder.set("view.theme", "light")
    for shift, angle in ((False, 0.5), (True, math.pi / 3)):
        b.frames(5)
        b.key("R", shift)
        assert (b.frames(0).time, b.frame.snapshot.angles) == (0, pytest.approx((angle,)))
    assert b.frame.snapshot.settings.view.theme == "light"


def test_saving_keeps_the_edits(bench):
    b = bench("forced")
    b.recorder.set("links.1.angle", 0.5)
    b.key("UP")
    b.key("P")
    b.grab(1)
    b.frames(3)
    b.recorder.edited_scene().save("mine.toml")
    edits = {"links.1.angle": 0.5, "drive.amplitude": 11.6, "view.panels": "all"}
    assert Scene.load("mine.toml") == Scene.load("forced").with_values(edits)


def test_other_links_or_another_preset_start_a_new_take(bench):
    event = {"time": 5, "set": {"links.2.mass": 3, "hand.link": 2, "gravity": 1}}
    b = bench("double", {"events": [event]}, record="take.toml")
    b.recorder.set("view.theme", "light")
    for edit in (
        partial(editing.with_link_added, pendulum=range(2)),
        partial(editing.without_links, removed=range(1, 3)),
    ):
        b.frames(3)
        b.recorder.restart_with(edit)
    b.recorder.load(Scene.load("rods"), "rods")
    b.recorder.finish()
    takes = [Scene.load(f"take{number}.toml") for number in (".1", ".2", ".3", "")]
    assert [len(take.links) for take in takes] == [2, 3, 1, 2]
    assert takes[0].duration > 0.09 and takes[2].events[0].changes == (("gravity", 1),)
    assert (takes[3].title, takes[3].view.theme) == (Scene.load("rods").title, "light")


@pytest.mark.parametrize("number", [1, 2, 3])
def test_each_of_several_pendulums_is_dragged_by_itself(bench, number):
    b, alone = bench("compare-length"), Runner(Scene.load("compare-length"))
    b.grab(number)
    link = b.recorder.player.scene.links[number - 1]
    goal = link.anchor[0] - 0.28 * link.length, -0.96 * link.length
    b.point_at(goal)
    snapshot = b.frames(30)
    assert snapshot.ends[number - 1] == pytest.approx(goal, abs=0.02 * link.length)
    others = [index for index in range(3) if index != number - 1]
    undisturbed = np.take(alone.state_at(snapshot.time), others)
    assert np.take(snapshot.angles, others) == pytest.approx(undisturbed, abs=1e-6)
    b.recorder.mouse.release()
    b.assert_replays()


def test_posing_one_pendulum_leaves_the_others_as_they_were(bench):
    b = bench("compare-mass")
    b.frames(5)
    b.key("SPACE")
    before = b.frames(0)
    b.grab(2)
    b.point_at((-0.5, -math.sqrt(0.75)))
    after = b.frames(1)
    assert (after.angles[1], after.velocities[1]) == (pytest.approx(math.radians(-30)), 0)
    assert (after.angles[::2], after.velocities[::2]) == (
        before.angles[::2],
        before.velocities[::2],
    )


def test_a_new_anchor_or_spring_end_starts_a_new_take_unless_it_is_invalid(bench):
    b = bench("coupled")
    b.recorder.set("springs.1.stiffness", 1.0)
    b.recorder.set("links.2.anchor", (1.0, 0.5))
    with pytest.raises(SceneError, match=r"springs.1.between"):
        b.recorder.set("springs.1.between", (2, 2))
    snapshot = b.frames(0)
    assert (snapshot.tops[1], snapshot.start.springs[0].stiffness) == ((1.0, 0.5), 1.0)
