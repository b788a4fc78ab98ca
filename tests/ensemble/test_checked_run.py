"""`evolve` checks a sample of its pendulums in float64 at half the step."""

import numpy as np
import pytest

from glpend import Scene, evolve, simulate

DOUBLE = Scene.load("double")
ANGLES = np.array([[link.angle for link in DOUBLE.links]]) + np.linspace(0, 0.01, 8)[:, None]


def test_an_automatic_step_is_shortened_where_that_helps():
    scene = DOUBLE.with_values({"links.1.mass": "3 g", "duration": 3})
    truth = simulate(scene.with_values({"solver.step": 1e-5}), every=3).angles[-1]
    angles, _ = evolve(scene, ANGLES, 0 * ANGLES, precision="double")
    assert angles[0] == pytest.approx(truth, abs=0.01)
    fixed = scene.with_values({"solver.step": 0.0005})
    with pytest.warns(RuntimeWarning, match="the step is too coarse"):
        angles, _ = evolve(fixed, ANGLES, 0 * ANGLES, precision="double")
    assert angles[0] != pytest.approx(truth, abs=0.01)


def test_single_precision_is_kept_and_named_as_the_cause():
    scene = DOUBLE.with_values({"solver.step": 0.0002, "duration": 12})
    with pytest.warns(RuntimeWarning, match='Use the precision "double"'):
        _, velocities = evolve(scene, ANGLES, 0 * ANGLES)
    assert (velocities == velocities.astype(np.float32)).all()
    evolve(scene, ANGLES, 0 * ANGLES, precision="double")  # a warning would fail the test


def test_a_run_past_the_horizon_of_chaos_is_called_that():
    with pytest.warns(RuntimeWarning, match="8 of 8 pendulums .* The motion is chaotic"):
        evolve(DOUBLE, ANGLES, 0 * ANGLES, duration=60, precision="double")
