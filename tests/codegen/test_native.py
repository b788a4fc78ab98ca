"""Machine code, checked against the generated Python that is its reference and its stand-in."""

import signal
import time
from pathlib import Path

import numpy as np
import pytest

from glpend import Scene, simulate
from glpend.codegen.native import jit
from glpend.physics import engine
from glpend.run.output.columns import columns_of
from glpend.scene.toml_reader import presets
from tests.forked import no_llvmlite
from tests.support import ROOT, command, finished, started

SCENES = {name: (Scene.load(name), 0.5) for name in presets()}
SCENES["divided steps"] = Scene.load("double").with_values({"links.1.mass": "1 g"}), 2
for path in (ROOT / "tests/compat").glob("*recording.toml"):
    SCENES[path.stem] = Scene.load(path), None


@pytest.mark.parametrize("name", SCENES)
def test_machine_code_and_python_agree_to_the_last_bit(name, monkeypatch):
    scene, duration = SCENES[name]
    assert jit.is_available()
    native = columns_of(simulate(scene, duration=duration, every=0.0731))
    monkeypatch.setattr(jit, "_llvm", lambda: None)
    monkeypatch.setattr(jit, "compile_ir", None)
    monkeypatch.setattr(engine, "_trace", engine._CompiledEquations)  # which has no cache
    for column, values in columns_of(simulate(scene, duration=duration, every=0.0731)).items():
        assert values.tobytes() == native[column].tobytes(), column


def test_the_doctor_says_which_is_in_use():
    assert "the equations run as machine code" in command("doctor").stdout
    assert "the equations run as Python" in command("doctor", faults=[no_llvmlite]).stdout


@pytest.mark.parametrize(
    "line",
    [
        "lyapunov double --duration 5",
        "resonance hubbard --vary drive.frequency=2:3:2",
        "fit lab.csv",
        "map flip double --duration 1 --size 4x4",
    ],
    ids=lambda line: line.split()[0],
)
def test_commands_give_the_same_with_no_llvmlite(line):
    Path("lab.csv").write_bytes((ROOT / "tests/compat/format1-fit-data.csv").read_bytes())
    assert command(*line.split(), "-o", "native.npz").returncode == 0
    assert command(*line.split(), "-o", "python.npz", faults=[no_llvmlite]).returncode == 0
    with np.load("native.npz") as native, np.load("python.npz") as python:
        for name in (name for name in native if native[name].dtype.kind == "f"):
            assert python[name] == pytest.approx(native[name], abs=1e-5, nan_ok=True), name


def test_the_device_cpu_needs_llvmlite_but_no_opengl():
    arguments = (
        "map",
        "flip",
        "double",
        "--duration=1",
        "--size=4x4",
        "--device=cpu",
        "-o",
        "a.png",
    )
    refused = command(*arguments, faults=[no_llvmlite])
    assert refused.returncode == 1 and "pip install llvmlite" in refused.stderr
    assert command(*arguments, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}).returncode == 0
    assert Path("a.png").exists()


@pytest.mark.parametrize(
    "line",
    ["simulate chain --duration 1e5 --every 1e5", "map lyapunov chain --duration 1e4 -o a.npz"],
    ids=lambda line: line.split()[0],
)
def test_ctrl_c_ends_hours_of_work_in_machine_code(line):
    with started(*line.split()) as process:
        process.stderr.readline()  # a note that the work is beginning
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert finished(process).returncode == 130
