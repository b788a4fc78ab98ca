"""What the plots are given: samples, the period and the Poincaré section."""

import math

import numpy as np
import pytest

from glpend import Scene, limits, simulate
from glpend.draw.hud.readouts import describe_period
from glpend.draw.plots.wrapped_lines import wrapped_segments
from glpend.run.observers.observed_runner import ObservedRunner
from tests.physics.truth import elliptic_period
from tests.support import distinct_section_angles


def plots(preset, time, **values):
    values = {path.replace("__", "."): value for path, value in values.items()}
    scene = Scene.load(preset).with_values({"view.panels": "all"} | values)
    return ObservedRunner(scene).snapshot_at(time).plots


@pytest.mark.parametrize("degrees", [1, 60, 179])
def test_the_period_of_an_oscillation_is_elliptic(degrees):
    period = elliptic_period(math.radians(degrees), 1)
    reading = plots("simple", 1.01 * period, links__1__angle=f"{degrees} deg").period
    assert reading[:2] == pytest.approx((period, math.radians(degrees)), rel=1e-6)
    assert reading.repeats


@pytest.mark.parametrize("speed", [6.3, -9, 40])
def test_the_period_over_the_top_is_that_of_a_whole_turn(speed):
    modulus = 2 * math.sqrt(9.81) / abs(speed)
    turn = modulus * elliptic_period(2 * math.asin(modulus), 1) / 2
    reading = plots("simple", 2 * turn, links__1__angle=0, links__1__velocity=speed).period
    assert reading.seconds == pytest.approx(turn, rel=1e-6) and reading.amplitude is None


def test_only_what_repeats_is_called_a_period():
    assert plots("simple", 9, links__1__angle=0.1, links__1__damping=0.5).period.repeats
    assert plots("period-doubling", 60, drive__amplitude=10.3).period.repeats
    assert plots("period-doubling", 60).period is None  # its swings alternate
    assert not plots("simple", 5, links__1__angle=2, links__1__damping=0.2).period.repeats


@pytest.mark.parametrize(
    ("preset", "values", "is_symmetric"),
    [
        ("period-doubling", {"drive.amplitude": 10.2}, False),  # from −173° to 128°
        ("period-doubling", {"drive.amplitude": 5}, True),
        ("simple", {"links.1.damping": 0.3}, True),
        ("simple", {"links.1.torque": 1}, False),
    ],
)
def test_only_a_symmetric_swing_has_an_amplitude_of_plus_or_minus(preset, values, is_symmetric):
    words = describe_period(plots(preset, 60, **values).period, "")
    assert words[-1][0].endswith("°") and words[-1][0].startswith("±") == is_symmetric


@pytest.mark.parametrize("preset", ["forced", "double"])
def test_a_tumbling_pendulum_shows_no_period(preset):
    runner = ObservedRunner(Scene.load(preset).with_values({"view.panels": "angle"}))
    assert {runner.snapshot_at(time / 4).plots.period for time in range(240)} == {None}


def test_there_is_no_period_before_a_whole_cycle_or_after_the_last():
    assert plots("simple", 2).period is None
    assert plots("simple", 5, pivot__friction=0.5).period
    assert plots("simple", 30, pivot__friction=0.5).period is None


@pytest.mark.parametrize(
    ("preset", "values", "frequency"),
    [
        ("forced", {"drive.phase": 1}, 2.1),
        ("simple", {"pivot.y_amplitude": 0.1, "pivot.frequency": 5}, 5),
    ],
)
def test_the_section_is_cut_exactly_once_a_period(preset, values, frequency):
    run = simulate(
        Scene.load(preset).with_values(values),
        duration=4.5 * math.tau / frequency,
        every=math.tau / frequency,
    )
    expected = np.column_stack([run.angles[1:-1, 0], run.velocities[1:-1, 0]])
    assert plots(preset, run.time[-1], **values).section == pytest.approx(expected, abs=1e-8)


def test_with_no_drive_it_is_cut_at_the_bottom():
    section = plots("simple", 10).section
    assert section == pytest.approx(np.array([(0, math.sqrt(9.81))] * 4), abs=1e-8)


def test_the_sweep_goes_from_one_point_by_doublings_to_chaos():
    runner = ObservedRunner(Scene.load("sweep"))
    counts = [
        distinct_section_angles(runner.snapshot_at(time).plots) for time in (50, 180, 290, 420)
    ]
    assert counts[:3] == [1, 2, 4] and counts[3] > 6


def test_the_samples_are_the_tables_numbers():
    samples = plots("forced", 3).samples
    run = simulate("forced", duration=3, every=0.001)
    rows = np.rint(samples.time * 1000).astype(int)
    assert samples.angle == pytest.approx(run.angles[rows, 0], abs=1e-12)
    assert samples.potential == pytest.approx(run.potential[rows] + 9.81, abs=1e-9)
    assert samples.kinetic + samples.potential == pytest.approx(
        samples.work - samples.heat, abs=1e-7
    )


@pytest.mark.parametrize("over", [0, 0.5])
def test_the_plotted_energy_balance_closes_through_new_lengths_masses_and_gravity(over):
    edits = [{"links.1.mass": 2}, {"links.1.length": 0.5}, {"gravity": 1.62}]
    events = [{"time": time, "over": over, "set": edit} for time, edit in enumerate(edits, 1)]
    s = plots("simple", 4, events=events).samples
    assert s.kinetic + s.potential - s.work + s.heat == pytest.approx(4.905, abs=1e-4)


def test_a_reset_leaves_nothing_stale():
    start = {"links.1.angle": 1}
    again = plots("forced", 13, events=[{"time": 12, "reset": True, "set": start}])
    fresh = plots("forced", 1, **start)
    assert again.period is None and len(again.section) == 0
    assert np.column_stack(again.samples)[-1] == pytest.approx(np.column_stack(fresh.samples)[-1])
    assert (again.samples.time[0], again.samples.work[0]) == pytest.approx((0, 0))


def test_a_move_breaks_the_lines_and_a_new_drive_empties_the_section():
    moved = plots("forced", 12.5, events=[{"time": 12, "set": {"links.1.angle": 1}}] * 3)
    _, gap = np.flatnonzero(moved.samples.is_joined == 0)  # the first is the start
    assert moved.samples.time[gap - 1 : gap + 1].tolist() == [12, 12]
    assert moved.samples.angle[gap] == 1 and moved.period is None
    for over, count in ((0, 0), (5, 4)):
        event = {"time": 12, "over": over, "set": {"drive.amplitude": 9}}
        assert len(plots("forced", 12.5, events=[event]).section) == count


def test_what_is_kept_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "SECTION_POINTS", 10)
    kept = plots("simple", 30, links__1__velocity=100, solver__step=0.00125)
    assert len(kept.section) == 10 and len(kept.samples.time) <= limits.PLOT_SAMPLES + 1
    assert len(kept.samples.time) > 0.9 * limits.PLOT_SAMPLES  # so it is the limit that holds it
    assert kept.samples.time[0] <= 30 - kept.span


def test_a_curve_is_cut_where_it_wraps():
    segments, ends = wrapped_segments(np.array([3.0, 3.4, 3.0]), np.array([0.0, 4.0, 8.0]))
    out, back, low = 10 * (math.pi - 3), 8 - 10 * (math.pi - 3), 3.4 - math.tau
    expected = [
        (3, 0, math.pi, out),
        (low, 4, -math.pi, back),
        (-math.pi, out, low, 4),
        (math.pi, back, 3, 8),
    ]
    assert segments == pytest.approx(np.array(expected)) and ends.tolist() == [1, 2, 1, 2]
