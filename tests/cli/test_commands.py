import inspect
import os
import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import glpend
from glpend import results
from glpend.cli.main import main
from glpend.scene.toml_reader import presets
from tests.support import command, files_here, finished, linux_only, posix_only, python, started

NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/no/such/vendor.json"}


def test_simulate_gives_the_same_numbers_in_every_form(capsys):
    options = ["simulate", "--duration", "2", "--every", "50ms", "--set", "links.1.angle=30°"]
    for output in ([], ["-o", "run.csv"], ["-o", "run.npz"]):
        assert main([*options, *output]) == 0
    assert capsys.readouterr().out == Path("run.csv").read_text()
    table = np.genfromtxt("run.csv", delimiter=",", names=True)
    assert ",".join(table.dtype.names) == (
        "time,angle1,velocity1,energy,pivot_x,drive_torque,"
        "kinetic,potential,work,heat,tension1,pivot_y,x1,y1"
    )
    with np.load("run.npz") as archive:
        assert all((archive[name] == table[name]).all() for name in table.dtype.names)
    scene = glpend.Scene.load("forced").with_values({"links.1.angle": "30 deg"})
    run = glpend.simulate(scene, duration=2, every=0.05)
    assert (run.angles[:, 0] == table["angle1"]).all()
    run.save("saved.csv")
    assert Path("saved.csv").read_text() == Path("run.csv").read_text()


def test_simulate_takes_relative_and_linearised_and_says_what_it_leaves_out(capsys):
    changes = ["--set", "pivot.friction=1", "--set", "events=[{time=0, add=true}]"]
    assert (
        main(["simulate", "greenwood", "--relative", "--linearised", *changes, "-o", "a.npz"]) == 0
    )
    notes = capsys.readouterr().err
    assert "first pendulum" in notes and "dry friction" in notes
    upper, lower = glpend.simulate("greenwood", linearised=True).angles.T
    with np.load("a.npz") as table:
        assert (table["angle1"] == upper).all() and (table["angle2"] == lower - upper).all()


def test_each_listed_preset_prints_as_a_scene_file(capsys):
    main(["scenes"])
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == list(presets()) and names[0] == "forced"
    for name in names:
        main(["scenes", name])
        Path("mine.toml").write_text(capsys.readouterr().out, "utf-8")
        assert glpend.Scene.load("mine.toml") == glpend.Scene.load(name)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("rendr", 2, "Did you mean render?"),
        ("render", 2, "-o/--output"),
        ("simulate --sett a=1", 2, "does not take --sett. Try --set."),
        ("fit a.csv b.csv", 2, "each file needs its own length"),
        ("fit a.csv b.csv --length 1 2", 2, "2 is out of place. Put the files side by side"),
        ("simulate my scene.toml", 2, "put quotes around a name that has spaces"),
        ("simulate double gravity=1", 2, "Write --set gravity=VALUE."),
        ("poincare --duration 5", 2, "does not take --duration. Leave it out."),
        ("doctor now", 2, "does not take now. Leave it out."),
        ("simulate frced", 2, "Did you mean forced?"),
        ("scenes nothing", 2, "The presets are forced"),
        ("scenes forced --schema", 2, "not both"),
        ("simulate --set view.theme=“light”", 2, "curly quotes"),
        ("simulate --set gravity", 2, "PATH=VALUE"),
        ("simulate --set gravity=nan", 2, "gravity is nan"),
        ("simulate --set gravity=9,81", 2, "point"),
        ("simulate --set gravity=1,a=2", 2, "must be a number"),
        ("simulate --set drive.amplitud=1", 2, "Did you mean drive.amplitude?"),
        ("simulate double --set links.3.mass=1", 2, "the scene has 2 links"),
        ("info --set links.1.mass=0", 2, "neither mass nor inertia"),
        ("info --duration 1e8", 2, "the limit is"),
        ("simulate --set links=[{length=.5}]", 2, "Put a 0 before the point"),
        ("simulate --set links=[{angle=30deg}]", 2, "in quotes"),
        ("simulate --set events=[{time=1}", 2, "brackets"),
        ("simulate --set pivot.amplitude=1", 2, "Did you mean pivot.x_amplitude?"),
        ("term", 2, "needs a terminal"),
        ("simulate --every 0", 2, "--every is"),
        ("simulate -o run.xlsx", 2, ".csv or .npz"),
        ("simulate -o run.csv --set solver.step=0.2", 1, "solver.step"),
        ("render -o missing/a.mp4", 2, "the folder missing does not exist"),
        ("render -o frames/", 2, "%04d.png"),
        ("render -o a.mp4 --speed 0.25", 2, "Write --set view.speed=VALUE."),
        ("map flip --dark", 2, "Write --set view.theme=dark."),
        ("render -o a.mp4 --start 5", 2, "--start says how to read a lab file"),
        ("render -o a.avi", 2, ".mp4, .webm, .mov, .gif, .png or .html"),
        ("render -o a.mp4 --transparent", 2, "End the name in .webm, .mov or .png,"),
        ("render -o a.gif --transparent", 2, "End the name in .webm, .mov or .png,"),
        ("render -o a.webm --size 641x360", 2, "Use a --size of 642x360"),
        ("render -o a.mov --size 641x360", 2, "Use a --size of 642x360"),
        ("render -o a.gif --hold -1", 2, "between 0 and 3600 s"),
        ("render -o a.png --hold 1", 2, "--hold needs a video"),
        ("render -o a.mp4 --duration 16000 --hold 1h", 2, "the limit is 1,000,000"),
        ("render -o a.png --set view.panels=angle,fase", 2, '"phase"'),
        ("simulate --set hand.link=2", 2, "the last link is number 1"),
        ("simulate --set hand.link=0.5", 2, "whole number"),
        ("simulate --set pivot.x=3", 2, "raise pivot.track_length"),
        ("simulate --set events=[{time=1,over=1,set={links.1.angle=1}}]", 2, "cannot be ramped"),
        ("render -o %4d.png", 2, "%04d"),
        ("render -o %d_%d.png", 2, "keep one"),
        ("render -o a.mp4 --size 8000x8000", 2, "at most 4096"),
        ("render -o a.png --size 9000x100", 2, "16 to 8192"),
        ("render -o a.mp4 --size wide", 2, "1280x720"),
        ("render -o a.mp4 --fps 0", 2, "between 1 and 240"),
        ("render -o a.mp4 --duration 0", 2, "less than one frame"),
        ("render -o a.mp4 --duration 1e6", 2, "the limit is 1,000,000"),
        ("render -o a.mp4 --device 99", 2, "there is no device"),
        ("view --record missing/take.toml", 2, "does not exist"),
        pytest.param("view --record take.toml", 1, "glpend render", marks=linux_only),
        pytest.param("", 1, "glpend render", marks=linux_only),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(capsys, line, status, message):
    assert main(line.split()) == status
    output, errors = capsys.readouterr()
    assert errors.startswith("error: ") and errors.count("\n") == 1 and message in errors
    assert not output and not files_here()


def render(name="a.mp4", **options):
    glpend.render("simple", name, **options)


def resonance(**options):
    glpend.resonance("forced", SWEEP, **options)


def save_diagram(name, **options):
    glpend.bifurcation("forced", SWEEP, skip=0, points=1).save(name, **options)


SWEEP = "gravity=9:10:2"
BAD_OPTIONS = [
    ("every", "simulate --every 0", lambda: glpend.simulate(every=0)),
    ("hold", "render -o a.mp4 --hold -1", lambda: render(hold=-1)),
    ("hold", "render -o a.png --hold 1", lambda: render("a.png", hold=1)),
    ("fps", "render -o a.mp4 --fps 0", lambda: render(fps=0)),
    ("fps", "render -o a.mp4 --duration 1e6", lambda: render(duration=1e6)),
    ("size", "render -o a.mp4 --size wide", lambda: render(size="wide")),
    ("size", "render -o a.mp4 --size 8x8", lambda: render(size=(8, 8))),
    ("size", "render -o a.mp4 --size 65x64", lambda: render(size=(65, 64))),
    ("size", "render -o a.mp4 --size 5000x64", lambda: render(size=(5000, 64))),
    ("transparent", "render -o a.mp4 --transparent", lambda: render(transparent=True)),
    ("skip", "poincare --skip 1.5", lambda: glpend.poincare(skip=1.5)),
    ("points", "poincare --points 0", lambda: glpend.poincare(points=0)),
    ("link", f"resonance --vary {SWEEP} --link 0", lambda: resonance(link=0)),
    ("link", f"resonance --vary {SWEEP} --link 2", lambda: resonance(link=2)),
    ("precision", "map flip --precision x -o a.png", lambda: glpend.flip_map(precision="x")),
    ("dark", "poincare --dark -o a.csv", lambda: save_diagram("a.csv", dark=True)),
    (
        "plot",
        f"bifurcation --vary {SWEEP} --plot x -o a.png",
        lambda: save_diagram("a.png", plot="x"),
    ),
    (
        "bare",
        "map flip --bare -o a.npz",
        lambda: glpend.flip_map(size=(1, 1), duration=0.1).save("a.npz", bare=True),
    ),
]


@pytest.mark.parametrize(("name", "line", "call"), BAD_OPTIONS, ids=[x[1] for x in BAD_OPTIONS])
def test_an_error_names_the_flag_in_a_shell_and_the_argument_in_python(capsys, name, line, call):
    assert main(line.split()) == 2
    message = capsys.readouterr().err
    assert f"--{name}" in message and "`" not in message
    with pytest.raises(glpend.Error, match=f"`{name}`") as error:
        call()
    assert "--" not in str(error.value)


@linux_only
def test_with_no_display_show_advises_a_python_call():
    with pytest.raises(glpend.Error, match=r"no display, call glpend\.render\(") as error:
        glpend.show()
    assert "glpend render" not in str(error.value)


def test_the_docstrings_describe_every_argument_and_attribute():
    functions = [x for x in map(vars(glpend).get, glpend.__all__) if inspect.isfunction(x)]
    assert len(functions) >= 12
    for function in functions:
        for name in inspect.signature(function).parameters:
            assert f"    {name}: " in function.__doc__, (function, name)
        if result := vars(results).get(function.__annotations__["return"]):
            text = result.__doc__ + results.Run.__doc__ * ("arrays of a `Run`" in result.__doc__)
            described = re.findall(r"\w+", " ".join(re.findall(r"^ +([\w, ]+):", text, re.M)))
            assert {x.name for x in fields(result) if x.name[0] != "_"} <= set(described), result


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate --duration 0 --set links.1.angle=20", 'For degrees, write "20 deg"'),
        ("simulate --duration 0 -o a.csv -o b.csv", "again for a.csv"),
        (
            "info --duration 0 --set view.hud=true --set events=[{time=2,set={view.hud=false}}]",
            "an event changes view.hud again at 2 s",
        ),
        ("poincare --skip 0 --points 1 --set view.theme=dark -o a.svg", "--dark makes it dark"),
    ],
)
def test_what_is_allowed_but_likely_a_mistake_gets_a_note(capsys, line, message):
    assert main(line.split()) == 0
    assert message in capsys.readouterr().err


@linux_only
def test_without_gl_render_and_doctor_say_what_to_install():
    result = command("render", "-o", "a.mp4", env=NO_GL)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "libegl1" in result.stderr
    assert not files_here()
    result = command("doctor", env=NO_GL)
    assert result.returncode == 1 and "libegl1" in result.stdout


def test_a_long_run_says_so_first():
    with started("simulate", "--set", "links.1.length=1cm", "--set", "links.1.mass=5g") as process:
        assert "4e+08 steps" in process.stderr.readline()


def test_a_closed_pipe_is_no_failure():
    with started("simulate", "--duration", "1000") as process:
        assert process.stdout.readline().startswith("time,")
        process.stdout.close()
        assert process.wait(60) == 0 and process.stderr.read() == ""


@posix_only
def test_the_progress_bar_shows_only_on_a_terminal():
    options = ["render", "-o", "a.mp4", "--duration", "0.5", "--size", "64x64"]
    piped = command(*options)
    assert piped.returncode == 0 and "Wrote a.mp4" in piped.stderr and "%" not in piped.stderr
    ours, theirs = os.openpty()
    with started(*options, stderr=theirs, env={"TERM": "xterm"}) as process:
        assert finished(process).returncode == 0
    assert b"100%" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


def test_version():
    assert command("--version", cwd="/").stdout == f"glpend {glpend.__version__}\n"


def test_importing_and_help_are_light_and_simulating_needs_no_gl():
    script = """if True:
        import contextlib, sys, glpend.cli.main
        heavy = lambda: sorted({"numpy", "moderngl", "glfw", "av", "rich"} & set(sys.modules))
        with contextlib.redirect_stdout(None), contextlib.suppress(SystemExit):
            glpend.cli.main.main(["--help"])
        print(heavy())
        glpend.simulate(duration=1)
        print(heavy())"""
    with python("-c", script) as process:
        assert finished(process).stdout == "[]\n['numpy']\n"
