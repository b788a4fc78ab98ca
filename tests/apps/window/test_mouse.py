"""The pendulum and the control panel in the real window, driven by a real mouse."""

import numpy as np
import pytest

from glpend import Scene, render, simulate
from tests.apps.desktop import assert_replays_bit_for_bit, values_set, xdotool
from tests.physics.truth import imbalance
from tests.support import read_png, sends_input

pytestmark = sends_input


def bob(user):
    return user.frame.camera.pixel(user.frame.snapshot.ends[0])


def test_a_throw_and_a_slider_replay_to_the_same_bits_and_picture(user):
    def script():
        (x, y), camera = bob(user), user.frame.camera
        yield from user.drag((x, y), (x + 80, y - 10), (x + 160, y - 60))
        assert camera == user.frame.camera  # it holds still under the hand
        yield from user.drag(*(user.along("toolbar drive.amplitude", x) for x in (0.1, 0.2, 0.3)))
        yield from user.point_at((300, 400))
        xdotool("click", "4", "key", "p", "f")
        yield from user.drag((60, 600), (90, 560), button="3")
        yield from user.key("space", "s")

    at_rest = Scene.load("simple").with_values({"links.1.angle": 0})
    recording = user(script, at_rest, record="take.toml")
    assert values_set(recording, "hand.link") == [1, 0] and values_set(recording, "hand.x")[1]
    amplitudes = values_set(recording, "drive.amplitude")
    assert len(amplitudes) == 3 and amplitudes == sorted(amplitudes)
    assert values_set(recording, "view.zoom") == [1.15] and recording.view.framing == "motion"
    assert len(values_set(recording, "view.center")) == 2
    assert_replays_bit_for_bit()
    run = simulate(recording)
    assert run.work.max() > 0.1 and imbalance(run) < 1e-5
    render(recording, "replay.png", size=(1024, 768))
    assert np.array_equal(read_png("glpend-001.png"), read_png("replay.png"))


def test_typed_values_are_accepted_or_rejected_in_the_panel_and_the_run_goes_on(user):
    def script():
        yield from user.click("Settings")
        yield from user.enter("main links.1.angle", "30")
        yield from user.enter("main links.1.length", "25 cm")
        yield from user.enter("main links.1.mass", "q r 100%")  # as keys, they would quit and reset
        assert user.shows('Mass is "q r 100%"')
        yield from user.enter("main links.1.mass", "0")
        assert user.shows("nothing resists")
        yield from user.enter("main links.1.length", "0.25")  # what it holds, by way of 0.2
        yield from user.click("main links.1.length")
        yield from user.key("7", "Escape")
        yield from user.click("main gravity planet", "Mars")
        assert user.recorder.edited_scene() == Scene.load("simple").with_values(edits)

    edits = {"links.1.angle": "30 deg", "links.1.length": 0.25, "gravity": 3.71}
    assert [dict(event.changes).keys() for event in user(script).events] == [{x} for x in edits]


def test_a_pose_a_new_link_and_a_preset(user):
    def script():
        yield from user.key("space")
        yield from user.drag(bob(user), (1000, user.frame.camera.origin[1]))
        yield from user.click("Settings", "Link 1", "Add a link##(range(0, 1),)", "Presets")
        yield from user.click("compare-mass", "Presets")
        yield from user.key("Escape", "Escape")  # they hide the gallery and the panel
        assert not (
            user.shows("compare-mass") or user.shows("main") or user.recorder.controls.is_over
        )

    last = user(script, record="take.toml")
    posed, longer = Scene.load("take.1.toml"), Scene.load("take.2.toml")
    assert values_set(posed, "links.1.angle") == [pytest.approx(np.pi / 2)]
    assert [link.angle for link in longer.links] == [pytest.approx(np.pi / 2)] * 2
    assert last.title == Scene.load("compare-mass").title


def test_the_panel_adds_a_pendulum_joins_it_by_a_spring_and_removes_the_first(user):
    def script():
        yield from user.click("Settings", "Link 1")
        for start in ("Add a pendulum", "Join to the next", "Remove this one"):
            yield from user.click(next(key for key in user.widgets.boxes if key.startswith(start)))

    last = user(script, record="take.toml")
    pair, joined = Scene.load("take.2.toml"), Scene.load("take.3.toml")
    assert [link.anchor for link in pair.links] == [None, (0.8, 0)] and not pair.springs
    assert [spring.between for spring in joined.springs] == [(1, 2)] and joined.springs[0].stiffness
    assert (last.links, last.springs) == (Scene.load("simple").links, ())
