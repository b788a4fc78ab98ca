import math
from pathlib import Path

import numpy as np
import pytest

from glpend import Scene, SceneError, basin_map, limits, simulate
from tests.analysis.references import HUBBARD_COUNTS, HUBBARD_WELLS

HUBBARD = Scene.load("hubbard")
# Two rows of the default map at 24x24, from the quadruple precision of benchmarks/wells.py.
QUADRUPLE_WELLS = [
    [-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, -3, -7, -2, 3, 0, 0, -4, 2, -1, -1, -1, 2, 6, 1],
    [0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -2, -2, -3, -4, 0, 1, -3, -1, -2, 1, -3, 1, -1, 2],
]


def test_hubbards_basins_have_the_areas_of_a_separate_integration():
    scene = HUBBARD.with_values({"solver.step": 0.02})  # the next test has the automatic one
    with pytest.warns(RuntimeWarning, match="pixels that were checked change"):
        basins = basin_map(scene, "links.1.angle=-pi:pi", "links.1.velocity=-3:3", size=(64, 64))
    assert (basins.status == 0).all() and (basins.value == 1).all()
    assert basins.attractors == ("period 1 at −117°",)  # the sink is at −2.046 rad
    fractions = [(basins.well == well).mean() for well in range(-11, 14)]
    assert fractions == pytest.approx(np.divide(HUBBARD_COUNTS, 64 * 64), abs=0.007)


@pytest.mark.filterwarnings("ignore:.* pixels are undecided")
def test_hubbards_sample_wells(monkeypatch):
    monkeypatch.setattr(limits, "PIXEL_HALVINGS", 1)
    basins = basin_map(HUBBARD, "links.1.angle=-2.5:3.5", "links.1.velocity=-2.5:2.5", size=(6, 5))
    assert {(x, y): basins.well[y + 2, x + 2] for x, y in HUBBARD_WELLS} == HUBBARD_WELLS


def test_a_well_is_right_or_undecided_where_single_precision_is_wrong(monkeypatch):
    monkeypatch.setattr(limits, "PIXEL_HALVINGS", 2)  # more would be slow
    rows = {"y": "links.1.velocity=0:0.5", "size": (24, 2)}
    with pytest.warns(RuntimeWarning, match="single precision is too low"):
        single = basin_map(HUBBARD, **rows, precision="single")
    assert (single.status == 0).all() and (single.well != QUADRUPLE_WELLS).mean() > 0.15
    with pytest.warns(RuntimeWarning, match="of 48 pixels are undecided"):
        basins = basin_map(HUBBARD, **rows)
    is_found = basins.status == 0
    assert (basins.well == QUADRUPLE_WELLS)[is_found].all() and is_found.mean() > 0.8
    assert (basins.status[~is_found] == 3).all() and np.isnan(basins.value[~is_found]).all()
    assert basins.precision == "double" and len(basins.cautions) == 1
    basins.save("basins.svg")
    assert "undecided" in Path("basins.svg").read_text("utf-8")


def test_an_undriven_pendulum_rests_in_the_well_that_the_cpu_finds():
    scene = Scene().with_values({"links.1.damping": 0.8})
    basins = basin_map(scene, "links.1.angle=-4:4", "links.1.velocity=-15:15", size=(2, 6))
    assert basins.attractors == ("at rest at 0°",) and len(np.unique(basins.well)) > 3
    for (j, i), well in np.ndenumerate(basins.well):
        own = scene.with_values({"links.1.angle": basins.x[i], "links.1.velocity": basins.y[j]})
        assert well == round(simulate(own, duration=12, every=12).angles[-1, 0] / math.tau)


def test_kapitzas_pendulum_has_two_attractors_and_upright_is_one():
    scene = Scene.load("kapitza").with_values({"links.1.damping": 1, "solver.step": 0.002})
    basins = basin_map(scene, "links.1.angle=0:2pi", "links.1.velocity=-0.1:0.1", size=(12, 2))
    assert sorted(basins.attractors) == ["period 1 at 0°", "period 1 at 180°"]
    stands = basins.value == 1 + basins.attractors.index("period 1 at 180°")
    assert stands[:, 5:7].all() and (basins.well[stands] == 0).all()
    assert not stands[:, [0, 11]].any() and basins.well[0, [0, 11]].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("amplitude", "period"), [(0.9, 1), (1.07, 2), (1.15, None), (1.35, 1), (1.47, 4), (1.5, None)]
)
def test_baker_and_gollubs_periods_and_chaos_never_settles(amplitude, period):
    scene = HUBBARD.with_values({"links.1.damping": 0.5, "solver.step": 0.02})
    x = ("drive.amplitude", amplitude - 1e-3, amplitude + 1e-3)
    basins = basin_map(scene, x, ("drive.frequency", 0.6, 4 / 3 - 0.6), size=(1, 1))
    assert [name.split(",")[0] for name in basins.attractors] == [f"period {period}"] * bool(period)
    assert basins.status[0, 0] == (period is None)


@pytest.mark.parametrize(
    ("preset", "values"),
    [
        ("simple", {"links.1.damping": 50}),
        ("kapitza", {"links.1.damping": 20, "pivot.y_amplitude": 0.08, "solver.step": 0.005}),
        ("forced", {"links.1.damping": 30, "drive.frequency": 200, "solver.step": 0.002}),
    ],
)
def test_a_slow_creep_from_the_top_is_no_attractor(preset, values):
    scene = Scene.load(preset).with_values(values)
    basins = basin_map(
        scene, "links.1.angle=3.138:3.144", "links.1.velocity=-0.01:0.01", size=(6, 2)
    )
    assert (basins.value == 1).all() and basins.attractors[0].endswith(" at 0°")


def test_no_chaotic_pixel_passes_for_settled_and_a_duration_is_a_limit():
    scene = Scene.load("forced").with_values({"solver.step": 0.02})
    assert (basin_map(scene, size=(24, 24)).status == 1).all()
    assert (basin_map(HUBBARD, size=(4, 4), duration=30).status == 1).all()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"links.1.damping": 0}, "nothing ever settles"),
        ({"pivot.y_amplitude": 0.1, "pivot.frequency": math.e}, "no common period"),
    ],
)
def test_a_scene_without_basins_is_refused(values, words):
    with pytest.raises(SceneError, match=words):
        basin_map(HUBBARD.with_values(values))


def test_a_drive_and_a_shake_in_ratio_are_sampled_at_their_common_period():
    both = {"drive.amplitude": 0.1, "pivot.x_amplitude": 0.05, "pivot.frequency": 1.5}
    basins = basin_map(HUBBARD.with_values({"links.1.damping": 0.5, **both}), size=(3, 3))
    assert (basins.status == 0).all() and basins.attractors[0].startswith("period 1 ")
