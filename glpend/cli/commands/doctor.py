"""The command `glpend doctor`, which checks for OpenGL, a display and video encoders.

For each one that is missing, it says how to get it.
"""

import platform
from argparse import Namespace
from contextlib import closing

from glpend.cli import flags
from glpend.errors import Error
from glpend.version import VERSION


def add_commands(add: flags.Add) -> None:
    add("doctor", doctor, "check this machine's OpenGL, display and video encoders")


def doctor(_options: Namespace) -> None:
    """Print a report on this machine's processor, OpenGL, display and video encoders.

    Raise an Error if OpenGL or an encoder is missing, since videos need them. A missing display is
    not a failure, because a server can render without one.
    """
    print(f"glpend {VERSION}, Python {platform.python_version()}, {platform.system()}")
    missing = []
    checks = {"CPU": _processor, "OpenGL": _devices, "Display": _display, "Encoders": _encoders}
    for name, check in checks.items():
        try:
            lines = check()
        except Error as error:
            lines = [f"missing: {error}"]
            missing.append(name)
        for index, line in enumerate(lines):
            print(f"{'' if index else name:10}{line}", flush=True)
    if needed := [name for name in missing if name != "Display"]:
        raise Error(f"videos cannot be rendered; see {' and '.join(needed)} above.")


def _processor() -> list[str]:
    """Return lines that say whether the equations run as machine code or as Python."""
    from glpend.codegen.native import jit
    from glpend.gpu.devices import CPU, ensemble_device

    if jit.is_available():
        default = " (the default for ensembles)" * (ensemble_device(None) == CPU)
        return [
            f"the equations run as machine code, from {jit.description()}",
            f"device {CPU}{default}",
        ]
    return ["the equations run as Python, which is slow. For machine code, pip install llvmlite."]


def _devices() -> list[str]:
    """Describe each OpenGL device on this machine, one to a line."""
    from glpend.gpu.devices import choose_device, find_devices

    devices = find_devices()
    default = choose_device(devices, None)
    return [
        f"device {device}{' (the default)' * (device == default)}, OpenGL {device.version} "
        f"with{'out' * (not device.has_doubles)} double precision"
        for device in devices
    ]


def _display() -> list[str]:
    """Open a hidden window to test the display, and return a line naming its OpenGL renderer."""
    from glpend.apps.window.pyglet_backend import Display

    with closing(Display("glpend", (64, 64), visible=False)) as display:
        return [f"a window opens, on {display.context.info['GL_RENDERER']}"]


def _encoders() -> list[str]:
    """Return a line of text for each video format that names its encoder, and a line for PNG.

    Raise an Error if an encoder is not installed.
    """
    import av
    import PIL

    from glpend.export.video.encoders import check_encoder
    from glpend.export.video.formats import FORMATS

    lines = []
    for kind in (kind for kind in FORMATS.values() if kind.encoder):
        check_encoder(kind)
        lines.append(f"{kind.name}: {kind.encoder}, in PyAV {av.__version__}")
    return [*lines, f"PNG: Pillow {PIL.__version__}"]
