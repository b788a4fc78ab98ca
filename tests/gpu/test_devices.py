import pytest

from glpend import Error
from glpend.gpu.devices import Device, choose_device
from tests.support import command, read_png

DEVICES = [Device(0, "llvmpipe (LLVM 15.0.6)", "4.5"), Device(1, "Radeon RX 6600", "4.6")]


@pytest.mark.parametrize(("wanted", "number"), [(None, 1), (0, 0), ("1", 1), ("LLVM", 0)])
def test_hardware_is_preferred_unless_a_device_is_named(wanted, number):
    assert choose_device(DEVICES, wanted).number == number


def test_an_unknown_device_lists_the_choices():
    with pytest.raises(Error, match="1: Radeon RX 6600, hardware"):
        choose_device(DEVICES, 6)


def test_opengl_3_3_is_enough():
    oldest = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    result = command("render", "-o", "old.png", env=oldest)
    assert result.returncode == 0 and "Rendering on device" in result.stderr
    assert read_png("old.png").std() > 5
