"""The command `glpend doctor`, which checks for OpenGL, a display and video encoders.

For each one that is missing, it says how to get it. With --check, it also tests their results.
"""

import platform
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, suppress

from glpend.cli import flags
from glpend.errors import Error
from glpend.version import VERSION

_PACKAGES = "numpy scipy llvmlite moderngl glcontext moderngl-window glfw slimgui matplotlib"


def add_commands(add: flags.Add) -> None:
    parser = add("doctor", doctor, "check this machine's OpenGL, display and video encoders")
    text = "also draw, simulate and encode, and compare each result with the known answer"
    flags.add_switch(parser, "--check", text)


def doctor(options: Namespace) -> None:
    """Print a report on this machine's processor, OpenGL, display and video encoders.

    Raise an Error if OpenGL or an encoder is missing, since videos need them, or if a check fails.
    A missing display is not a failure, because a server can render without one.
    """
    system = f"{platform.system()} {platform.release()} on {platform.machine()}"
    print(f"glpend {VERSION}, Python {platform.python_version()}, {system}")
    missing, failures = [], 0
    parts = {"CPU": _processor, "OpenGL": _devices, "Display": _display, "Encoders": _encoders}
    for name, describe in (parts | {"Packages": _packages}).items():
        try:
            lines = describe()
        except Error as error:
            lines = [f"missing: {error}"]
            missing.append(name)
        for index, line in enumerate(lines):
            print(f"{'' if index else name:10}{line}", flush=True)
    for index, (has_passed, line) in enumerate(_run_checks() if options.check else ()):
        print(
            f"{'' if index else 'Checks':10}{'ok' if has_passed else 'FAILED':8}{line}", flush=True
        )
        failures += not has_passed
    if needed := [name for name in missing if name != "Display"]:
        raise Error(f"videos cannot be rendered; see {' and '.join(needed)} above.")
    if failures:
        raise Error(
            f"{failures} of the checks failed. Update the graphics driver, or choose a device that "
            "passed with --device. Please paste this report into a bug report."
        )


def _run_checks() -> Iterator[tuple[bool, str]]:
    """Run each comparison with a known answer, and yield whether it passed, with its line."""
    from glpend.codegen.native import jit
    from glpend.gpu.devices import CPU, find_devices
    from glpend.jobs.self_check import checks

    devices = [CPU] if jit.is_available() else []
    with suppress(Error):  # it has been reported
        devices += find_devices()
    for name, measure, tolerance in checks(devices):
        try:
            error = measure()
        except Exception as failure:  # whatever a driver does, the report must go on
            yield False, f"{name}: {' '.join(str(failure).split()) or type(failure).__name__}"
        else:
            yield error <= tolerance, f"{name}: off by {error:.0e} rad (limit {tolerance:.0e})"


def _packages() -> list[str]:
    """Return the versions of the libraries that matter in a bug report, in a few lines."""
    from importlib import metadata

    found = []
    for name in _PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            found.append(f"{name}={metadata.version(name)}")
    return textwrap.wrap(" ".join(found), 80, break_on_hyphens=False)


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
    from glpend.apps.window.display import Display

    with closing(Display("glpend", (64, 64), visible=False)) as display:
        info, scaling = display.context.info, f"scaled to {display.scaling:.0%}"
        version = info["GL_VERSION"].split()[0]
        return [f"a window opens, on {info['GL_RENDERER']}, OpenGL {version}, {scaling}"]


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
