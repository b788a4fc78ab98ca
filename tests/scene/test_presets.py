"""Each preset does what its comments say."""

import math

import numpy as np
import pytest

from glpend import Scene, info, simulate
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.grid import grid_values
from glpend.scene.toml_reader import presets
from tests.physics.truth import elliptic_period


def drive_periods_per_cycle(preset, amplitude=None):
    scene = Scene.load(preset)
    if amplitude:  # the preset itself runs at its own step
        scene = scene.with_values({"drive.amplitude": amplitude, "solver.step": 0.005})
    drive_period = math.tau / scene.drive.frequency
    speeds = simulate(scene, duration=90 * drive_period, every=drive_period).velocities[-26:-1, 0]
    return next((n for n in range(1, 9) if np.abs(speeds[n:] - speeds[:-n]).max() < 1e-3), None)


@pytest.mark.parametrize(
    ("amplitude", "periods"), [(10.4, 1), (None, 2), (10.605, 4), (10.84, None)]
)
def test_period_doubling(amplitude, periods):
    assert drive_periods_per_cycle("period-doubling", amplitude) == periods


def test_forced_is_chaotic_until_the_drive_is_lowered():
    assert drive_periods_per_cycle("forced") is None
    assert drive_periods_per_cycle("forced", 9) and drive_periods_per_cycle("forced", 10.5)


def test_simple_returns_after_its_period():
    assert simulate("simple", duration=2.153).angles[-1, 0] == pytest.approx(math.pi / 3, abs=1e-5)


def test_resonance_is_near_the_peak():
    def amplitude_at(frequency):
        scene = Scene.load("resonance").with_values({"drive.frequency": frequency})
        return simulate(scene).angles[-500:].max()

    at_peak = amplitude_at(Scene.load("resonance").drive.frequency)
    assert at_peak > 0.7 and max(amplitude_at(2.6), amplitude_at(3.5)) < at_peak / 2


@pytest.mark.parametrize(("preset", "period", "ratio"), [("slow", 2.62, 1), ("fast", 1.09, -1)])
def test_a_normal_mode_keeps_its_shape(preset, period, ratio):
    run = simulate(f"mode-{preset}", every=period / 100)
    upper, lower = run.angles.T
    assert lower == pytest.approx(ratio * math.sqrt(2) * upper, abs=0.005)
    assert np.argmax(upper[50:150]) == pytest.approx(50, abs=1)


@pytest.mark.parametrize(("amplitude", "stands"), [(0.15, True), (0.08, False)])
def test_kapitza(amplitude, stands):
    run = simulate(Scene.load("kapitza").with_values({"pivot.y_amplitude": amplitude}))
    assert (np.abs(run.angles - math.pi).max() < 0.5) == stands


@pytest.mark.parametrize(
    ("preset", "start", "diverges"),
    [("double", None, True), ("console", None, False), ("console", "120 deg", True)],
)
def test_which_copies_diverge(preset, start, diverges):
    angles = dict.fromkeys(["links.1.angle", "links.2.angle"], start) if start else {}
    scene = Scene.load(preset).with_values({"duration": 15, **angles})
    copy = scene.with_values({"links.2.angle": scene.links[1].angle + 0.001})
    assert (np.abs(simulate(scene).angles - simulate(copy).angles).max() > 0.3) == diverges


def test_the_lower_bar_flips():
    assert np.abs(simulate("rods", duration=5).angles[:, 1]).max() > math.pi


@pytest.mark.parametrize("preset", ["compare-mass", "compare-length", "compare-amplitude", "wave"])
def test_each_pendulum_shows_its_elliptic_period_as_the_comments_state_it(preset):
    scene = Scene.load(preset)
    periods = [period.seconds for period in ObservedRunner(scene).snapshot_at(5).periods]
    assert periods == pytest.approx([elliptic_period(x.angle, x.length) for x in scene.links])
    comments = presets()[preset].read_text("utf-8")
    assert preset == "wave" or all(f"{period:.3f} s" in comments for period in periods)


def test_the_masses_keep_in_step_and_four_times_the_length_doubles_the_period():
    assert np.ptp(simulate("compare-mass").angles, axis=1).max() < 1e-12
    angles = simulate("compare-length").angles
    assert angles[:501, 0] == pytest.approx(angles[::2, 2], abs=1e-7)


def test_the_critically_damped_pendulum_settles_first_and_only_the_underdamped_one_overshoots():
    under, critical, over = Scene.load("damping").links
    assert critical.damping == pytest.approx(2 * math.sqrt(9.81), rel=1e-4)
    assert (under.damping, over.damping) == pytest.approx((0.6264, 3 * critical.damping), rel=1e-4)
    run = simulate("damping")
    assert (run.angles.min(axis=0) < -1e-9).tolist() == [True, False, False]
    assert np.argmin([run.time[np.abs(x) > math.radians(0.2)][-1] for x in run.angles.T]) == 1


def test_the_coupled_pendulums_exchange_their_swing_and_return_it_in_20_seconds():
    slow, fast = info("coupled", duration=0)["modes"]
    assert (slow, fast, math.tau / (fast - slow)) == pytest.approx((3.132, 3.446, 20), abs=2e-3)
    angles = np.degrees(np.abs(simulate("coupled", duration=21).angles))
    for time, moving in ((10, 1), (20, 0)):
        peaks = angles[100 * time - 50 : 100 * time + 50].max(axis=0)
        assert peaks[moving] > 14.5 and peaks[1 - moving] < 1.5


def test_the_wave_is_back_in_line_after_30_seconds_only_with_the_elliptic_lengths():
    scene = Scene.load("wave")
    angles = simulate(scene).angles
    assert angles[-1] == pytest.approx([math.radians(25)] * 15, abs=1e-7)
    assert (np.diff(np.sign(angles), axis=0) > 0).sum(axis=0).tolist() == list(range(24, 39))
    naive = {f"links.{n - 23}.length": 9.81 * (30 / n / math.tau) ** 2 for n in range(24, 39)}
    assert np.ptp(simulate(scene.with_values(naive)).angles[-1]) > 0.2


def test_of_bartons_pendulums_the_tuned_one_swings_most_and_lags_by_a_quarter_cycle():
    scene = Scene.load("barton")
    assert scene.pivot.frequency == pytest.approx(math.sqrt(9.81 / 0.6), abs=0.005)
    run = simulate(scene, every=math.tau / scene.pivot.frequency / 20)
    turning = np.exp(-1j * scene.pivot.frequency * run.time[-41:-1])
    responses = turning @ run.angles[-41:-1] / (turning @ run.pivot_x[-41:-1])
    assert np.degrees(np.abs(np.angle(responses))) == pytest.approx([0, 0, 90, 180, 180], abs=25)
    assert np.all(3 * np.delete(np.abs(responses), 2) < np.abs(responses[2]))


def test_the_ribbon_holds_together_and_then_frays():
    scene = Scene.load("ribbons")
    last = scene.with_values({"links.2.angle": scene.links[1].angle + scene.ensemble.spread})
    gap = np.abs(simulate(scene).angles - simulate(last).angles).max(axis=1)
    assert gap[:200].max() < 0.3 and gap[700:].max() > math.pi


def test_the_fractals_neighbours_start_as_far_apart_as_its_title_says():
    scene = Scene.load("fractal")
    for values in grid_values(scene).values():
        (gap,) = {f"{math.degrees(x):.1f}°" for x in np.diff(np.unique(values))}
        assert gap in scene.title
