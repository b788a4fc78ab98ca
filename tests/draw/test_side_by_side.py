"""The picture of several pendulums: their colours, springs, names, periods and framing."""

import re
from contextlib import closing

import numpy as np
import pytest

from glpend import Scene
from glpend.draw.hud.readouts import Overlay, pendulum_readouts, readouts
from glpend.draw.renderer import Renderer
from glpend.draw.terminal.braille_canvas import BrailleCanvas
from glpend.draw.terminal.renderer import draw_in_terminal
from glpend.draw.theme import in_bytes
from glpend.run.observers.observed_runner import ObservedRunner

PRESETS = "compare-mass compare-length compare-amplitude damping coupled wave barton"


def drawn(gl, scene, time, size=(1280, 720)):
    with closing(Renderer(gl, size)) as renderer:
        frame = renderer.draw(ObservedRunner(scene).snapshot_at(time))
        return frame, renderer.canvas.read()[..., :3]


def test_each_pendulum_has_one_colour_for_its_bob_its_readout_and_its_curve(gl):
    scene = Scene.load("compare-length").with_values({"links.2.color": "#ff0000"})
    frame, picture = drawn(gl, scene, 3)
    assert len({*frame.colors.pendulums}) == 3 and frame.colors.pendulums[1] == (1, 0, 0)
    for end, color in zip(frame.snapshot.ends, frame.colors.pendulums, strict=True):
        is_own, (x, y) = (picture == in_bytes(color)).all(axis=2), frame.camera.pixel(end)
        assert is_own[round(y), round(x)] and is_own[130:250, 30:60].any()
        assert is_own[150:600, frame.stage.right :].sum() > 200


def test_a_spring_is_a_zigzag_between_its_two_points(gl):
    scene = Scene.load("coupled").with_values({"view.hud": False, "links.1.angle": 0})
    (frame, picture), (_, bare) = (
        drawn(gl, x, 0) for x in (scene, scene.with_values({"springs": []}))
    )
    rows, columns = np.nonzero((picture != bare).any(axis=2)[:, : frame.stage.right])
    (left, y), (right, _) = (frame.camera.pixel((x, -0.5)) for x in (-0.45, 0.45))
    assert (columns.min(), columns.max(), rows.mean()) == pytest.approx((left, right, y), abs=9)
    peaks = np.unique(columns[rows < rows.min() + 3])
    assert np.ptp(rows) > 20 and (np.diff(peaks) > 1).sum() + 1 == 8


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
@pytest.mark.parametrize("preset", PRESETS.split())
def test_the_camera_holds_still_and_every_bob_stays_in_view(gl, preset, size):
    runner = ObservedRunner(Scene.load(preset))
    with closing(Renderer(gl, size)) as renderer:
        frames = [renderer.draw(runner.snapshot_at(time)) for time in np.linspace(0, 30, 8)]
    for frame in frames:
        assert frame.camera.scale == pytest.approx(frames[0].camera.scale, rel=1e-3)
        assert all(frame.stage.contains(frame.camera.pixel(end)) for end in frame.snapshot.ends)
    assert frame.camera.scale * frame.sizes.length > min(size) / 3


def test_the_view_widens_for_a_pendulum_that_is_thrown_over_the_top(gl):
    events = [{"time": 1, "set": {"links.3.velocity": 8}, "live": True}]
    scene = Scene.load("compare-mass").with_values({"events": events})
    for time in np.linspace(1, 2, 9):
        frame, _ = drawn(gl, scene, time, (320, 240))
        assert frame.stage.contains(frame.camera.pixel(frame.snapshot.ends[2]))


def test_the_readouts_give_each_period_and_amplitude_and_each_motor():
    scene = Scene.load("compare-amplitude").with_values({"links.2.name": ""})
    assert pendulum_readouts(ObservedRunner(scene).snapshot_at(3)) == [
        ("from 5°", "2.007 s", "±5.0°"),
        ("pendulum 2", "2.021 s", "±20.0°"),
        ("from 60°", "2.153 s", "±60.0°"),
    ]
    snapshot = ObservedRunner(scene.with_values({"links.3.torque": -1.5})).snapshot_at(0)
    assert readouts(snapshot)[-1][:3] == ("torque on link 3", "−1.50", "N·m")
    assert snapshot.driving_forces == [0, 0, -1.5]


def test_a_beating_pendulum_shows_its_period_except_where_its_swing_dies_out():
    runner = ObservedRunner(Scene.load("coupled"))
    periods = [x for time in range(5, 45) for x in runner.snapshot_at(time).periods if x]
    assert len(periods) > 40
    assert [x.seconds for x in periods] == pytest.approx([1.91] * len(periods), abs=0.04)


def test_the_phase_plane_has_a_dot_for_each_pendulum(gl):
    values = {"view.stage": "phase", "view.hud": False, "view.panels": []}
    frame, picture = drawn(gl, Scene.load("compare-amplitude").with_values(values), 0)
    for degrees, color in zip((5, 20, 60), frame.colors.pendulums, strict=True):
        assert tuple(picture[360, round(640 * (1 + degrees / 180))]) == in_bytes(color)


def test_the_separate_energies_add_up_and_pass_from_one_pendulum_to_the_other():
    samples = ObservedRunner(Scene.load("coupled")).snapshot_at(10).plots.samples
    total = samples.kinetic + samples.potential
    assert samples.energies.sum(axis=1) == pytest.approx(total)
    assert samples.energies[0, 1] == 0 and samples.energies[-1, 0] < 0.01 * total[-1]


def test_the_terminal_shows_the_names_the_periods_the_bobs_and_the_spring():
    cells = BrailleCanvas(100, 30, 2.0, ascii_only=True)
    draw_in_terminal(cells, ObservedRunner(Scene.load("coupled")).snapshot_at(6.5), Overlay(1))
    text = "".join(character for _, (character, _) in sorted(cells.filled.items()))
    assert re.search(r"periodleft1\.\d{3} s[-+]*right1\.\d{3} s", text) and text.count("w") > 15
    assert len({style.color for character, style in cells.filled.values() if character == "@"}) == 2
