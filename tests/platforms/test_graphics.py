"""What real GPUs and their drivers do, and llvmpipe does not."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import moderngl
import pytest

from glpend import Scene, evolve, render, simulate
from glpend.cli.main import main
from glpend.draw.gl.canvas import Canvas
from glpend.ensemble import runner, step_kernel
from glpend.gpu import backends, devices
from glpend.platforms import graphics
from tests.support import command, read_png


def test_renders_work_from_one_thread_after_another():
    render("simple", "0.png", size=(64, 64))
    for number in (1, 2):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(render, "simple", f"{number}.png", size=(64, 64)).result()
    render("simple", "3.png", size=(64, 64))
    assert all((read_png(f"{number}.png") == read_png("0.png")).all() for number in (1, 2, 3))


def test_macos_is_not_asked_for_an_opengl_that_it_lacks(monkeypatch):
    asked, create = [], moderngl.create_context
    monkeypatch.setattr(graphics, "MACOS", True)
    monkeypatch.setattr(
        moderngl, "create_context", lambda x, **k: asked.append(x) or create(x, **k)
    )
    with devices.headless_context(0):
        assert asked == [330]


@pytest.mark.parametrize(("name", "is_used"), [("Apple M2 Pro", False), ("Radeon Pro 560", True)])
def test_ensembles_avoid_a_gpu_that_only_emulates_doubles(monkeypatch, name, is_used):
    gpu = SimpleNamespace(extensions={"GL_ARB_gpu_shader_fp64"}, info={"GL_RENDERER": name})
    device = devices.Device(0, name, "4.1", devices.has_doubles(gpu))
    monkeypatch.setattr(devices, "find_devices", lambda: (device,))
    assert device.has_doubles == is_used
    assert devices.ensemble_device(None) == (device if is_used else devices.CPU)
    assert devices.ensemble_context(gpu) is (gpu if is_used else None)
    assert devices.ensemble_device(0) == device


@pytest.fixture
def bold_compiler(monkeypatch):
    """Let the GLSL compiler see that a value is not flushed to 0, as some find for themselves."""
    greater, tiny = step_kernel.greater, step_kernel._NEGLIGIBLE_SINGLE
    monkeypatch.setattr(step_kernel, "greater", lambda x, y: 1.0 if y == tiny else greater(x, y))
    monkeypatch.setattr(runner, "_step_code", runner._step_code.__wrapped__)  # with no cache


def test_no_compiler_may_simplify_the_compensated_sum(bold_compiler):
    scene = Scene().with_values({"links.1.damping": 50, "links.1.angle": math.pi - 1e-4})
    end = simulate(scene, duration=30, every=30).angles[-1]
    angles, _ = evolve(scene, [[math.pi - 1e-4]], [[0]], duration=30, device=0)
    assert angles[0] == pytest.approx(end, abs=2e-4) and end < 3.12


def test_doctor_passes_each_check(desktop):
    result = command("doctor", "--check")
    passed = "\n".join(re.findall(r"^(?:Checks| +) +ok +(.*)", result.stdout, re.MULTILINE))
    assert result.returncode == 0 and "FAILED" not in result.stdout
    assert all(x in passed for x in ("a frame", "an ensemble", "a slow creep", "a clip as .mp4"))


def mirrored(monkeypatch):
    read = Canvas.read
    monkeypatch.setattr(Canvas, "read", lambda canvas: read(canvas)[:, ::-1].copy())


def edited_shaders(old, new):
    def fault(monkeypatch):
        source = backends._shader_source
        monkeypatch.setattr(backends, "_shader_source", lambda *x: source(*x).replace(old, new))

    return fault


@pytest.mark.parametrize(
    ("fault", "failing"),
    [
        (mirrored, {"a frame", "a clip"}),
        (edited_shaders("difference = a - b", "difference = 0 * a"), {"a slow"}),
        (edited_shaders("taken < steps", "taken < steps - 1"), {"an ensemble"}),
        (edited_shaders("void main", "void broken"), {"an ensemble", "a slow"}),
    ],
    ids=["picture", "compensation", "steps", "compiler"],
)
def test_doctor_names_the_checks_that_a_faulty_driver_fails(
    desktop, monkeypatch, capsys, fault, failing
):
    fault(monkeypatch)
    assert main(["doctor", "--check"]) == 1
    report, message = capsys.readouterr()
    assert set(re.findall(r"FAILED +(\w+ \w+)", report)) == failing and "bug report" in message
