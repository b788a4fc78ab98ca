"""Tests `poincare`, `bifurcation`, `lyapunov` and `resonance` as commands, and their files."""

import json
import os
import re
import signal
from io import StringIO
from pathlib import Path

import numpy as np
import pytest

import glpend
from glpend.cli.main import main
from tests.support import command, files_here, finished, posix_only, python, read_png, started

QUICK = {
    "poincare": "poincare hubbard --points 10",
    "bifurcation": "bifurcation hubbard --vary drive.amplitude=0.1:0.2:3 --skip 99 --points 10",
    "resonance": "resonance hubbard --vary drive.frequency=2:3:3",
    "lyapunov": "lyapunov hubbard --duration 1500",
}
AT_REST = "simple --set links.1.angle=0"
TWO_FREQUENCIES = "--set pivot.x_amplitude=0.1 --set pivot.frequency=pi"


@pytest.mark.parametrize(
    ("name", "header", "rows", "words"),
    [
        ("poincare", "time,angle1,velocity1,energy,", 10, "Period 1"),
        ("bifurcation", "drive.amplitude,time,angle1,velocity1,energy,", 30, "3 with period 1"),
        ("resonance", "drive.frequency,direction,amplitude,lag,", 6, "no hysteresis"),
    ],
)
def test_the_table_is_the_same_on_standard_output_and_in_files(capsys, name, header, rows, words):
    assert main(QUICK[name].split()) == 0
    output, notes = capsys.readouterr()
    assert output.startswith(header) and output.count("\n") == rows + 1 and words in notes
    for file in ("a.csv", "a.npz"):
        assert main([*QUICK[name].split(), "-o", file]) == 0
    assert Path("a.csv").read_text() == output and words in capsys.readouterr().out
    table = np.genfromtxt(StringIO(output), delimiter=",", names=True, dtype=None, deletechars="")
    with np.load("a.npz") as arrays:
        assert list(arrays) == list(table.dtype.names)
        assert all(np.array_equal(arrays[column], table[column]) for column in arrays)


def test_lyapunov_gives_words_or_json(capsys):
    assert main(QUICK["lyapunov"].split()) == 0
    output = capsys.readouterr().out
    assert "not chaotic" in output and "zero exponent, which is left out" in output
    assert main([*QUICK["lyapunov"].split(), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["exponents"] == pytest.approx([-0.05, -0.05], abs=2e-3)
    assert (len(report["errors"]), report["dimension"], report["duration"]) == (2, 0, 1500)
    assert main(["lyapunov", "--duration", "5"]) == 0
    assert capsys.readouterr().err.startswith("warning: not converged")


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("poincare", ["angle (rad)", "velocity (rad/s)", "period 1"]),
        ("bifurcation", ["drive amplitude (N m)", "angle (rad)"]),
        ("resonance", ["drive frequency (rad/s)", "amplitude (rad)", "lag (rad)", "linear theory"]),
        ("lyapunov", ["exponent (1/s)", "length of the run (s)", "λ₂ = −0.0"]),
    ],
)
def test_a_figure_has_units_the_scenes_values_and_its_title_as_text(name, labels):
    title = r"$\frac{ <b> 日本 $"
    assert main([*QUICK[name].split(), "--set", f"title={title}", "-o", "figure.svg"]) == 0
    text = Path("figure.svg").read_text("utf-8").replace("\u00a0", " ")
    for words in (*labels, "damping 0.1 N m s/rad", title.replace("<b>", "&lt;b&gt;")):
        assert words in text
    assert not re.search(r"\b(links|drive)\.\w", text)


def test_the_density_picture_has_ink_where_the_points_are():
    vary = ("drive.amplitude", 95, 95.7, 250)
    diagram = glpend.bifurcation("taylor", vary, skip=60, points=12)
    diagram.save("light.png")
    picture = read_png("light.png")[..., :3].astype(int)
    is_ink = picture[..., 2] - picture[..., 0] > 100
    rows, columns = (np.flatnonzero(is_ink.any(axis=axis)) for axis in (1, 0))
    middle = np.flatnonzero(is_ink[:, (columns[0] + columns[-1]) // 2])
    shown = np.interp(middle, rows[[0, -1]], [diagram.angles.max(), diagram.angles.min()])
    gaps = np.abs(shown[:, None] - diagram.angles[125, -2:, 0])
    assert gaps.min(axis=0).max() < 0.003 and gaps.min(axis=1).max() < 0.003
    diagram.save("dark.png", dark=True, plot="energy")
    assert picture[0, 0].min() == 255 and read_png("dark.png")[0, 0, :3].max() < 40


def test_a_result_is_a_pdf_or_a_notebooks_picture():
    section = glpend.poincare("double", points=5)
    section.save("section.pdf")
    assert Path("section.pdf").read_bytes().startswith(b"%PDF")
    assert section._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"poincare {AT_REST}", "the pendulum is at rest"),
        ("poincare simple --set pivot.friction=20", "the pendulum is at rest"),
        ("poincare simple --set links.1.damping=10", "Lower its losses"),
        ("poincare simple --set links.1.velocity=-9", "the opposite direction"),
        ("poincare simple --set drag=1 --skip 500", "Lower --skip"),
        (f"poincare {TWO_FREQUENCIES}", "no common period"),
        ("poincare sweep", "events.1 changes the motion"),
        ("poincare --points 0", "from 1 to 1,000,000"),
        ("poincare --skip 1.5", "whole number"),
        ("poincare chain --points 1000000", "Ask for fewer points"),
        ("poincare --set drive.frequency=1e-300", "one period"),
        ("poincare --duration 5", "does not take --duration"),
        ("poincare --dark", "for a figure"),
        ("poincare -o a.jpg", ".png, .svg or .pdf"),
        ("bifurcation", "--vary"),
        ("bifurcation --vary drive.amplitude=1:2", "PATH=LO:HI:COUNT"),
        ("bifurcation --vary drive.amplitude=2:1:5", "is empty"),
        ("bifurcation --vary drive.amplitude=1:2:20001", "2 to 20,000"),
        ("bifurcation --vary drive.amplitude=1:2:20000 --points 999", "the limit"),
        ("bifurcation --vary drive.amplitude=1:2:20000 --follow", "steps"),
        ("bifurcation --vary drive.frequency=0:2:5", "above 0"),
        ("bifurcation --vary links.1.mass=0:2:5", "neither mass nor inertia"),
        ("bifurcation --vary view.zoom=1:2:5", "cannot vary"),
        ("bifurcation --vary links.1.angle=1:2:5 --follow", "Leave out --follow"),
        ("bifurcation --vary gravity=1:2:5 --plot velocity2 -o a.png", "such as velocity1"),
        ("bifurcation --vary gravity=1:2:5 --plot energy -o a.csv", "for a figure"),
        (f"bifurcation --vary gravity=1:2:5 {TWO_FREQUENCIES}", "no common period"),
        ("lyapunov --set pivot.friction=1", "needs smooth equations"),
        ("lyapunov --duration 0", "the duration is 0"),
        ("lyapunov --duration 1e9", "the limit is"),
        ("lyapunov sweep", "events.1 changes the motion"),
        ("resonance simple --vary drive.frequency=1:2:5", "needs a drive"),
        ("resonance kapitza --vary pivot.frequency=1:2:5", "needs a drive"),
        ("resonance --set links.1.damping=0 --vary drive.frequency=1:2:5", "never becomes steady"),
        ("resonance --vary pivot.frequency=1:2:5", "has no effect"),
        ("resonance --vary gravity=1:2:5 --vary drag=0:1:5", "--vary once"),
        ("resonance --vary drive.phase=1:2:5", "only sets the start"),
        ("resonance --vary gravity=1:2:5 --link 2", "link is"),
    ],
)
def test_a_scene_that_does_not_fit_gets_the_reason(capsys, line, words):
    assert main(line.split()) == 2
    output, errors = capsys.readouterr()
    assert errors.startswith("error: ") and errors.count("\n") == 1 and words in errors
    assert not output and not files_here()


@pytest.mark.parametrize(
    ("study", "scene", "options", "in_python", "in_a_shell"),
    [
        ("poincare", "hubbard", {"skip": 0, "points": 70}, "Raise `skip` by", "Raise --skip by"),
        ("poincare", "double", {"points": 2}, "Raise `points`", "Raise --points"),
        ("poincare", "forced", {"skip": 0, "points": 96}, "glpend.lyapunov", "glpend lyapunov"),
        ("lyapunov", "double", {"duration": 1}, "longer `duration`", "longer --duration"),
        ("lyapunov", "double", {"duration": 0}, "Raise `duration`", "Raise --duration"),
        ("resonance", "forced", {"vary": "drag=0:1"}, "`vary` is", "--vary is"),
        (
            "resonance",
            "forced",
            {"vary": "drag=0:0.1:2"},
            "glpend.bifurcation",
            "glpend bifurcation",
        ),
        (
            "bifurcation",
            "forced",
            {"vary": "drive.phase=0:1:2", "follow": True},
            "out `follow`",
            "out --follow",
        ),
        (
            "bifurcation",
            "hubbard",
            {"vary": "drag=0:0.1:2", "skip": 0, "points": 4},
            "Raise `skip`",
            "Raise --skip",
        ),
    ],
)
def test_advice_names_an_argument_or_a_flag(capsys, study, scene, options, in_python, in_a_shell):
    try:
        text = repr(getattr(glpend, study)(scene, **options))
    except glpend.Error as error:
        text = str(error)
    assert in_python in text and "--" not in text
    main([study, scene, *(f"--{name}={x}".removesuffix("=True") for name, x in options.items())])
    text = "".join(capsys.readouterr())
    assert in_a_shell in text and "`" not in text


def test_a_diagram_of_a_pendulum_at_rest_is_refused():
    with pytest.raises(glpend.SceneError, match="comes to rest"):
        glpend.bifurcation(glpend.Scene(), "gravity=1:2:2")


@pytest.mark.parametrize("name", QUICK)
def test_a_hopeless_step_fails_and_a_coarse_one_warns(capsys, name):
    assert main([*QUICK[name].split(), "--set", "solver.step=3"]) == 1
    assert "Set solver.step" in capsys.readouterr().err
    line = QUICK[name].replace("2:3:3", "0.9:1:3").replace("0.1:0.2:3", "0.01:0.02:3")
    coarse = "--set solver.step=0.8 --set drive.amplitude=0.02 --set links.1.damping=0.05"
    assert main([*line.split(), *coarse.split()]) == 0
    assert re.search("warning: a step of 0.[78].* s is too coarse", capsys.readouterr().err)


def test_no_study_needs_gl():
    lines = [QUICK[name].split() for name in ("poincare", "resonance", "lyapunov")]
    script = f"import sys, glpend.cli.main as cli; assert not any(map(cli.main, {lines}))"
    with python("-c", f"{script}; sys.exit('moderngl' in sys.modules)") as process:
        assert finished(process).returncode == 0
    result = command(*QUICK["bifurcation"].split(), env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
    assert result.returncode == 0 and "Running on device cpu" in result.stderr


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "poincare --points 1000000",
        "bifurcation --vary drive.amplitude=9:12:9000 --skip 100000",
        "lyapunov --duration 1e6",
        "resonance --vary drive.frequency=1:2:20000",
    ],
    ids=lambda line: line.split()[0],
)
def test_ctrl_c_stops_a_long_run_and_keeps_the_older_file(line):
    Path("figure.png").write_text("older")
    ours, theirs = os.openpty()
    with started(
        *line.split(), "-o", "figure.png", stderr=theirs, env={"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        while shown.count(b"0%") < 2:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert finished(process).returncode == 130
    os.close(ours)
    assert files_here() == ["figure.png"] and Path("figure.png").read_text() == "older"
