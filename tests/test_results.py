"""Results as tables for pandas and as plots for matplotlib, and fits to data in memory."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import glpend
from glpend.cli.main import main
from glpend.draw.theme import scene_palette
from tests.support import ROOT, finished, python

LAB_FILE = ROOT / "docs" / "simulated-swing.csv"
# Each result, and the labels of its main plot's axes.
RESULTS = {
    "run": (lambda: glpend.simulate("coupled", duration=2), "time (s)", "angle (°)"),
    "section": (
        lambda: glpend.poincare("hubbard", points=5),
        "angle (rad)",
        "angular velocity (rad/s)",
    ),
    "diagram": (
        lambda: glpend.bifurcation("hubbard", "drive.amplitude=0.1:0.2:3", skip=2, points=2),
        "drive amplitude (N m)",
        "angle (rad)",
    ),
    "response": (
        lambda: glpend.resonance("resonance", "drive.frequency=2:3:3"),
        "drive frequency (rad/s)",
        "amplitude (rad)",
    ),
    "spectrum": (
        lambda: glpend.lyapunov("hubbard", duration=100),
        "length of the run (s)",
        "exponent (1/s)",
    ),
    "fit": (lambda: glpend.fit(LAB_FILE), "time (s)", "angle (°)"),
    "map": (
        lambda: glpend.flip_map("simple", size=(6, 4), duration=2),
        "initial angle (rad)",
        "initial velocity (rad/s)",
    ),
    "rendering": (lambda: glpend.render("simple", "a.mp4", duration=0.1, size=(64, 48)), "", ""),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_result_has_a_figure_and_plots_on_only_the_given_axes(kind):
    make, *labels = RESULTS[kind]
    result, (own, other) = make(), (figure := Figure()).subplots(2)
    assert result.plot(own) is own and [own.get_xlabel(), own.get_ylabel()] == labels
    assert own.has_data() and not other.has_data()
    for each in (figure, result.figure()):
        each.savefig("figure.png")
        assert isinstance(each, Figure) and each.axes[0].has_data()
    if kind not in ("map", "rendering"):
        result.save("table.csv")
        saved = pd.read_csv("table.csv")
        pd.testing.assert_frame_equal(pd.DataFrame(result.columns()), saved, check_dtype=False)


def test_a_maps_columns_and_plot_put_each_pixel_at_its_own_settings():
    result = glpend.flip_map("simple", y="links.1.velocity=0:9", size=(6, 4), duration=2)
    table = pd.DataFrame(result.columns())
    grid = table.pivot(index="links.1.velocity", columns="links.1.angle", values="value")
    assert np.array_equal(grid, result.value, equal_nan=True)
    (image,) = result.plot(Figure().subplots()).images
    assert image.get_extent() == pytest.approx([-np.pi, np.pi, 0, 9]) and image.origin == "upper"
    has_no_flip = (image.get_array() == image.get_array()[-1, 2]).all(axis=2)
    assert np.array_equal(has_no_flip[::-1], np.isnan(result.value))


def test_a_plot_has_the_scenes_names_and_colours_and_several_runs_differ():
    values = {"links.1.name": "_$x^$", "links.2.color": "#123456", "view.theme": "light"}
    scene = glpend.Scene.load("compare-mass").with_values(values)
    plot = glpend.simulate(scene, duration=1).plot(Figure().subplots())
    assert [text.get_text() for text in plot.get_legend().get_texts()] == ["_$x^$", "1 kg", "4 kg"]
    assert tuple(to_rgb(x.get_color()) for x in plot.lines) == scene_palette(scene).pendulums
    plot.figure.savefig("names.png")  # as mathematics, the first name would be an error
    plot = Figure().subplots()
    for _ in range(2):
        glpend.simulate("simple", duration=1).plot(plot)
    assert plot.lines[0].get_color() != plot.lines[1].get_color()
    with pytest.raises(glpend.Error, match="`ax` is"):
        glpend.simulate("simple", duration=1).plot(plot.figure)


def test_positions_are_the_lower_ends_of_the_links():
    run = glpend.simulate(glpend.Scene.load("double").with_values({"pivot.push": 1}), duration=1)
    lengths = [link.length for link in glpend.Scene.load("double").links]
    ends = run.pivot_x[:, None] + np.cumsum(-1j * np.exp(1j * run.angles) * lengths, axis=1)
    assert run.positions @ [1, 1j] == pytest.approx(ends)
    assert np.array_equal(run.columns()["y2"], run.positions[:, 1, 1])


def test_info_is_what_the_command_prints(capsys):
    main(["info", "coupled", "--duration", "2", "--json"])
    assert glpend.info("coupled", duration=2) == json.loads(capsys.readouterr().out)


SWING = glpend.simulate(
    glpend.Scene.load("simple").with_values({"links.1.damping": 0.05}), duration=20
)
TIME, ANGLE = SWING.time, SWING.angles[:, 0]
SECONDS = pd.to_timedelta(TIME, "s")
WITH_A_GAP = np.ma.masked_array(
    np.where(np.arange(len(TIME)) == 9, 99, ANGLE), np.arange(len(TIME)) == 9
)


@pytest.mark.parametrize(
    "data",
    [
        {"time": TIME, "angle": ANGLE},
        {"t (ms)": list(1000 * TIME), "θ (deg)": np.degrees(SWING.angles), "note": "by hand"},
        {"time": TIME, "angle": WITH_A_GAP},
        SWING.columns(),
        pd.DataFrame({"who": "A", "time": TIME, "angle": ANGLE}).convert_dtypes(),
        pd.DataFrame({"time": TIME, "angle": ANGLE}).set_index("time"),
        pd.DataFrame({"when": pd.Timestamp(2020, 1, 1, tz="UTC") + SECONDS, "angle": ANGLE}),
        pd.Series(ANGLE, SECONDS, name="angle"),
        np.column_stack([TIME, ANGLE]),
        np.rec.fromarrays([ANGLE, TIME], names="angle,time"),
    ],
    ids=lambda data: type(data).__name__,
)
def test_a_fit_takes_arrays_and_data_frames(data):
    fit = glpend.fit(data, length=1)
    assert (fit.gravity, fit.losses["linear"].value) == pytest.approx((9.81, 0.05), rel=1e-4)


def test_a_data_frame_gives_its_files_fit_and_is_left_unchanged():
    table = pd.read_csv(LAB_FILE, skiprows=1)
    copy, fit = table.copy(), glpend.fit(table)
    assert fit.period == pytest.approx(glpend.fit(LAB_FILE).period, rel=1e-9) and table.equals(copy)
    fit.save("fit.csv")
    glpend.render(fit.scene, "ghost.png", duration=1, size=(64, 64), data=table)
    assert Path("fit.csv").exists() and Path("ghost.png").exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "no columns of numbers"),
        ({"time": TIME, "angle": ANGLE[1:]}, '"angle" has 2,000 rows, and the first has 2,001'),
        ({"time": TIME, "angle": np.ones((2001, 2))}, r"has the shape \(2001, 2\)"),
        (np.array([TIME, ANGLE]), "over 256 columns"),
        ({"time": [], "angle": []}, "rows"),
        ({"time": TIME, "angle": np.nan * TIME}, "no column oscillates"),
        ([TIME, ANGLE], "a DataFrame or a dict of columns"),
    ],
)
def test_unusable_data_is_refused_in_its_own_terms(data, message):
    with pytest.raises(glpend.Error, match=message) as caught:
        glpend.fit(data)
    assert "the file" not in str(caught.value)


def test_nothing_needs_pandas():
    program = "import sys; sys.modules['pandas'] = None; import glpend\n"
    program += (
        "run = glpend.simulate('simple'); run.figure(); print(glpend.fit(run.columns()).period)"
    )
    with python("-c", program) as process:
        assert float(finished(process).stdout) == pytest.approx(2.00607, abs=1e-4)
