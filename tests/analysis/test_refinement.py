"""A study checks its own result, and shortens an automatic step until the check passes."""

import json

import numpy as np
import pytest

from glpend import Scene, bifurcation, limits, lyapunov, lyapunov_map, poincare
from glpend.analysis.lyapunov.classify import ExponentEstimate, check_known_zeros
from glpend.cli.main import main
from glpend.physics.forcing import Forcing

LIGHT = Scene.load("double").with_values({"links.1.mass": 0.07})


def test_the_spectrum_of_a_light_bob_has_its_zeros_and_its_largest_exponent():
    spectrum = lyapunov(LIGHT, duration=800)
    assert spectrum.exponents[0] == pytest.approx(2.045, abs=3 * spectrum.errors[0])
    assert spectrum.errors[0] < 0.07 and not spectrum.cautions
    assert np.abs([*spectrum.exponents[1:3], spectrum.exponents.sum()]).max() < 0.015


def test_a_fixed_step_is_kept_and_gets_a_caution(capsys):
    line = "lyapunov double --set links.1.mass=0.07 --set solver.step=0.002 --duration 500 --json"
    assert main(line.split()) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["step"] == pytest.approx(0.002, rel=0.01)
    assert "is too coarse for this motion" in result["cautions"][-1]


@pytest.mark.parametrize(
    ("exponents", "words"),
    [([1, 0.05, -0.04, -1], "an exponent should be 0"), ([1.2, 0, 0, -1], "the sum of the")],
)
def test_known_zeros_are_checked(exponents, words):
    estimate = ExponentEstimate(np.array(exponents), np.full(4, 0.01), np.ones(20), 100)
    check = check_known_zeros(estimate, Forcing(LIGHT), is_at_rest=False)
    assert check.excess > 1 and words in check.evidence


def test_a_section_whose_energy_drifts_is_refined_up_to_the_limit(monkeypatch):
    scene = Scene.load("double")
    first = poincare(scene, points=50)
    drift = np.ptp(first.energy) / first.kinetic.max()
    monkeypatch.setattr("glpend.analysis.poincare._ENERGY_TOLERANCE", drift / 20)
    finer = poincare(scene, points=50)
    assert finer.step < first.step and np.ptp(finer.energy) < np.ptp(first.energy) / 8
    assert "coarse" not in str(finer)
    monkeypatch.setattr(limits, "STUDY_HALVINGS", 0)
    assert "the automatic step is too coarse" in poincare(scene, points=50).cautions[-1]


def test_a_diagram_of_light_bobs_is_refined_until_it_keeps_its_energy():
    diagram = bifurcation(LIGHT, "links.1.mass=0.001:0.002:2", points=12)
    assert (np.ptp(diagram.energy, axis=1) < 1e-3 * diagram.kinetic.max()).all()
    assert diagram.step < 0.0001 and not diagram.cautions


def test_a_lyapunov_map_with_a_coarse_step_gets_a_caution():
    with pytest.warns(RuntimeWarning, match="the step is too coarse"):
        lyapunov_map(LIGHT.with_values({"solver.step": 0.01}), size=(16, 16), duration=40)
