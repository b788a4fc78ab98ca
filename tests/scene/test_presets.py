"""Each preset does what its comments say."""

import math

import numpy as np
import pytest

from glpend import Scene, simulate


def pushes_per_cycle(preset, amplitude=None):
    scene = Scene.load(preset)
    scene = scene.with_values({"drive.amplitude": amplitude or scene.drive.amplitude})
    push = math.tau / scene.drive.frequency
    speeds = simulate(scene, duration=90 * push, every=push).velocities[-26:-1, 0]
    return next((n for n in range(1, 9) if np.abs(speeds[n:] - speeds[:-n]).max() < 1e-3), None)


@pytest.mark.parametrize(
    ("amplitude", "pushes"), [(10.4, 1), (None, 2), (10.605, 4), (10.84, None)]
)
def test_period_doubling(amplitude, pushes):
    assert pushes_per_cycle("period-doubling", amplitude) == pushes


def test_forced_is_chaotic_until_the_drive_is_lowered():
    assert pushes_per_cycle("forced") is None
    assert pushes_per_cycle("forced", 9) and pushes_per_cycle("forced", 10.5)


def test_simple_returns_after_its_period():
    assert simulate("simple", duration=2.153).angles[-1, 0] == pytest.approx(math.pi / 3, abs=1e-5)


def test_resonance_is_near_the_peak():
    def swing(frequency):
        scene = Scene.load("resonance").with_values({"drive.frequency": frequency})
        return simulate(scene).angles[-500:].max()

    at_peak = swing(Scene.load("resonance").drive.frequency)
    assert at_peak > 0.7 and max(swing(2.6), swing(3.5)) < at_peak / 2
