"""The page's numbers, against those of Python and against closed forms."""

import math

import numpy as np
import pytest
from scipy.special import ellipk

import glpend
from glpend.codegen.javascript import javascript_source
from glpend.codegen.operations import OPERATIONS, modulo, sqrt
from glpend.codegen.tracer import Graph
from glpend.draw.pendulum.sizes import part_sizes
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.schema import PANELS
from glpend.scene.toml_reader import presets
from tests.support import ROOT, linux_only

pytestmark = linux_only

EVERYTHING = {
    "links": [
        {"angle": 0.5, "damping": 0.05, "center": 0.6, "inertia": 0.1},
        {"angle": -0.3, "length": 0.6},
        {"anchor": [1.2, -0.1], "length": 0.8},
    ],
    "springs": [{"between": [1, 3], "at": 0.7, "stiffness": 5, "damping": 0.1}],
    "drive.frequency": 2.5,
    "events": [
        {"time": 0.2, "over": 1.1, "set": {"drive.amplitude": 3, "links.2.length": 0.9}},
        {"time": 0.4, "set": {"pivot.push": 2, "quadratic_drag": 0.1, "drive.link": 3}},
        {"time": 0.70003, "exact": True, "set": {"links.3.torque": 1, "pivot.friction": 0.05}},
        {"time": 0.9, "over": 0.5, "set": {"drive.amplitude": 1, "springs.1.at": 0.4}},
        {"time": 1.5, "set": {"hand.link": 2, "hand.x": 1.5, "hand.y": -1, "pivot.push": 0}},
        {"time": 1.7, "set": {"hand.link": 0, "hand.support": True, "hand.x": -0.5}},
        {"time": 2.0, "set": {"hand.support": False, "links.3.angle": 1, "links.1.mass": 2}},
        {"time": 2.2, "set": {"pivot.y_amplitude": 0.05, "pivot.frequency": 20, "gravity": 4}},
    ],
}


def test_javascript_gives_each_operations_value(chromium):
    page, corners = chromium.new_page(), [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]
    for operation in OPERATIONS.values():
        graph, count = Graph(), operation.python.count("{}")
        rows = np.random.default_rng(1).uniform(-3, 3, (40, count))
        rows[: len(corners), 0] = corners
        rows[:, 1:].sort()
        rows[:, -1] = np.abs(rows[:, -1]) if operation in (sqrt, modulo) else rows[:, -1]
        x = [graph.input() for _ in range(count)]
        source = javascript_source(graph, [], x, [operation(*x) - -1.0])
        script = f"rows => rows.map(x => {{ const y = []; ({source})([])(x, y); return y[0] }})"
        expected = [operation(*row) + 1 for row in rows.tolist()]
        assert page.evaluate(script, rows.tolist()) == pytest.approx(expected, abs=5e-16)


@pytest.mark.parametrize("preset", presets())
def test_a_preset_moves_as_in_simulate_before_and_after_its_sliders_move(opened, preset):
    scene = glpend.Scene.load(preset)
    reader = opened(scene, {"view.forces": True, "view.panels": PANELS})
    assert len(reader.page.content().encode()) < 200_000
    run = glpend.simulate(scene, duration=3, every=0.3337)
    angles, velocities = reader.motion_at(run.time)
    assert np.abs(angles - run.angles).max() < 1e-9
    assert np.abs(velocities - run.velocities).max() < 1e-8

    gravity = 0.9 * scene.gravity
    reader.type("Gravity", gravity)
    reader.step(0.2)
    changed = scene.with_values({"gravity": gravity, "solver.step": reader.data["safe"]["step"]})
    run = glpend.simulate(changed, duration=3, every=0.3337)
    assert np.abs(reader.motion_at(run.time)[0] - run.angles).max() < 1e-9


@pytest.mark.parametrize("step", ["auto", 0.0002])
def test_the_csv_of_events_and_ramps_is_the_table_of_simulate(opened, step):
    scene = glpend.Scene().with_values(EVERYTHING | {"solver.step": step})
    reader = opened(scene, controls=["drive.amplitude"])
    reader.step(3.02)
    seen = reader.download()
    expected = glpend.simulate(scene, duration=3, every=reader.data["interval"]).columns()
    assert list(seen) == [*expected, "drive.amplitude"]
    for name, values in expected.items():
        assert seen[name].to_numpy()[: len(values)] == pytest.approx(values, abs=1e-8), name
    amplitudes = np.interp(seen.time, [0.2, 0.9, 1.4], [0, 3 * 0.7 / 1.1, 1])
    assert seen["drive.amplitude"].to_numpy() == pytest.approx(amplitudes, abs=0.01)


def test_a_reset_among_the_events_restarts_the_motion_and_the_clock(opened):
    events = [{"time": 1, "reset": True, "set": {"gravity": 3}}]
    scene = glpend.Scene.load("double").with_values({"events": events})
    (reader := opened(scene)).step(2.5)
    run, seen = glpend.simulate(scene, duration=2), reader.download()
    assert reader.time == 1.5
    assert seen.angle2[:101].to_numpy() == pytest.approx(run.angles[100:, 1], abs=1e-9)


@pytest.mark.parametrize("name", ["", "support-", "springs-", "bench-"])
def test_a_recording_from_the_window_replays(opened, name):
    scene = glpend.Scene.load(ROOT / f"tests/compat/format1-{name}recording.toml")
    (reader := opened(scene)).step(scene.duration)
    run = glpend.simulate(scene, every=scene.duration / 7)
    assert np.abs(reader.motion_at(run.time)[0] - run.angles).max() < 1e-9


def test_a_long_chaotic_recording_stays_on_course(opened):
    values = {"duration": 200, "events": [{"time": 1, "set": {"links.1.velocity": 2}}]}
    scene = glpend.Scene.load("double").with_values(values)
    run = glpend.simulate(scene, every=33.3)
    assert np.abs(opened(scene).motion_at(run.time)[0] - run.angles).max() < 1e-6


def test_a_controlled_run_stays_balanced(opened):
    def balance(sim):
        return {"links.1.torque": 30 * (math.pi - sim.angles[0]) - 5 * sim.velocities[0]}

    values = {"links.1.angle": 3.0, "duration": 25}
    angles, _ = opened("simple", values, control=balance).motion_at([0, 12, 25])
    assert angles[:, 0] == pytest.approx([3, math.pi, math.pi], abs=1e-6)


@pytest.mark.parametrize("preset", ["simple", "forced", "double", "kapitza", "cart", "coupled"])
def test_energy_is_conserved_with_the_sliders_at_their_ends(opened, preset):
    reader, random = opened(preset), np.random.default_rng(3)
    for _ in range(4):
        ends = {x["path"]: x[random.choice(["low", "high"])] for x in reader.data["sliders"]}
        reader.page.evaluate("ends => { location.hash = new URLSearchParams(ends) }", ends)
        reader.page.evaluate("dispatchEvent(new Event('hashchange'))")
        reader.step(1)
        seen = reader.download()
        assert [seen[path][0] for path in ends] == pytest.approx([*ends.values()])
        scale = max(seen.kinetic.max(), seen.heat.max(), 1e-3)
        assert np.ptp(seen.energy - seen.work + seen.heat) < 1e-6 * scale, ends


def test_a_student_finds_the_period_against_length_and_glpend_fits_the_table(opened):
    reader, lengths = opened("simple"), np.array([0.1, 0.5, 1.7, 2.5])
    reader.press("Add to table")
    assert "No period" in reader.text("notice")
    for length in ("0.1", "1.2", "0,5", " 1.7", "2.5"):
        reader.type("Length", length)
        assert reader.table("periods")[1] == ["–", "–"]  # the old reading is no longer true
        reader.step(4)
        reader.press("Add to table")
    reader.press("Add to table")
    reader.press("Remove row 2")
    reader.page.reload()
    assert reader.table("results")[0] == ["length (m)", "period (s)", "amplitude (°)"]
    table = reader.download("Save table (CSV)")
    assert table["length (m)"].tolist() == lengths.tolist()
    exact = 4 * np.sqrt(lengths / 9.81) * ellipk(0.25)
    assert table["period (s)"].to_numpy() == pytest.approx(exact, abs=5e-5)
    assert set(table["amplitude (°)"]) == {60}
    stored = ROOT / "tests/compat/format1-page-periods.csv"
    for path in ("periods.csv", stored):
        assert glpend.fit(path).gravity == pytest.approx(9.81, abs=0.001)


def test_the_timer_gives_only_true_periods(opened):
    def reading(preset, seconds, values={}):  # noqa: B006
        (reader := opened(preset, values)).step(seconds)
        return reader.table("periods")[1]

    assert reading("forced", 60) == ["–", "–"]
    assert reading("period-doubling", 150) == [f"{2 * math.tau / 2.088061:.3f} s", "–"]
    amplitude = math.degrees(glpend.simulate("resonance", duration=150).angles[-500:].max())
    assert reading("resonance", 150) == [f"{math.tau / 3.03:.3f} s", f"{amplitude:.1f}°"]
    rotation = 4 / 8 * ellipk(4 * 9.81 / 8**2)
    thrown = {"links.1.angle": 0, "links.1.velocity": -8}
    assert reading("simple", 3, thrown) == [f"{rotation:.4f} s", "rotating"]


def test_the_forces_are_those_of_the_window(opened):
    scene = glpend.Scene().with_values(EVERYTHING | {"view.forces": True})
    (reader := opened(scene)).step(1.6)
    (_, *names), *rows = reader.table("forces")
    forces = ObservedRunner(scene).snapshot_at(1.6).forces
    assert {force.name for force in forces} == {*names} - {"ma"}
    for force in {(x.name, x.link): x for x in reversed(forces)}.values():
        shown = rows[force.link][1 + names.index(force.name)]
        assert float(shown.removesuffix(" N")) == pytest.approx(math.hypot(*force.vector), abs=0.06)


def test_copies_the_ghost_and_the_bobs_are_where_the_window_has_them(opened):
    events = [{"time": 0.5, "add": True}, {"time": 1, "set": {"links.2.mass": 0.3}}]
    scene = glpend.Scene.load("greenwood").with_values({"events": events})
    (reader := opened(scene)).step(3)
    snapshot, circles = ObservedRunner(scene).snapshot_at(3), reader.circles()
    ends = [*snapshot.copies[0].ends, *snapshot.pivots * 2, *snapshot.ends, *snapshot.ghost.ends]
    assert circles[:, :2] == pytest.approx(np.array(ends), abs=1e-8)
    assert circles[4:6, 2] == pytest.approx(part_sizes(snapshot).radii)


def test_an_ensemble_shows_some_of_its_members(opened):
    scene = glpend.Scene.load("simple").with_values({"ensemble.count": 31, "ensemble.spread": 0.3})
    (reader := opened(scene)).step(1)
    x, y = reader.circles()[:15, :2].T
    starts = math.pi / 3 + 0.02 * np.arange(15, 0, -1)[:, None]
    angles, _ = glpend.evolve("simple", starts, 0 * starts, duration=1, precision="double")
    assert np.arctan2(x, -y) == pytest.approx(angles[:, 0], abs=1e-6)
    assert "16 pendulums" in reader.text("readouts")
