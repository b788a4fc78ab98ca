import pytest

from glpend import Error
from glpend.gpu.devices import Device, choose_device
from glpend.option_names import as_flags
from tests.support import command, finished, python, read_png

DEVICES = [Device(0, "llvmpipe (LLVM 15.0.6)", "4.5"), Device(1, "Radeon RX 6600", "4.6")]


@pytest.mark.parametrize(("wanted", "number"), [(None, 1), (0, 0), ("1", 1), ("LLVM", 0)])
def test_hardware_is_preferred_unless_a_device_is_named(wanted, number):
    assert choose_device(DEVICES, wanted).number == number


def test_an_unknown_device_lists_the_choices():
    with pytest.raises(Error, match="1: Radeon RX 6600, hardware"):
        choose_device(DEVICES, 6)


def test_an_unknown_device_is_named_as_an_argument_or_as_a_flag():
    with pytest.raises(Error, match="For `device`, give"):
        choose_device(DEVICES, 6)
    with as_flags(), pytest.raises(Error, match="For --device, give"):
        choose_device(DEVICES, 6)


def test_opengl_3_3_is_enough():
    oldest = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    result = command("render", "-o", "old.png", env=oldest)
    assert result.returncode == 0 and "Rendering on device" in result.stderr
    assert read_png("old.png").std() > 5


def test_ctrl_c_while_a_shader_compiles_is_no_crash():
    script = """if True:
        import signal, sys, _moderngl
        from glpend.cli.main import main
        make = _moderngl.make_uniform  # which moderngl's C code calls as it links
        _moderngl.make_uniform = lambda *parts: signal.raise_signal(signal.SIGINT) or make(*parts)
        sys.exit(main(sys.argv[1:]))"""
    with python("-c", script, "bifurcation", "--vary", "gravity=9:10:2", "--device=0") as process:
        result = finished(process)
    assert result.returncode == 130 and result.stderr.endswith("Interrupted.\n")
