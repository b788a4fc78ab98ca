"""Finds the OpenGL devices, chooses one, and makes a context on it that needs no display."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from typing import NamedTuple

import moderngl

from glpend.codegen.native import jit
from glpend.errors import Error, InputError, quoted
from glpend.gpu.cpu_backend import core_count
from glpend.option_names import option
from glpend.platforms import graphics

_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software|basic render", re.IGNORECASE)

Context = moderngl.Context | None  # where ensembles run: on an OpenGL device, or with None the CPU

_idle: dict[int, moderngl.Context] = {}  # contexts that wait to be reused, by device number


class Device(NamedTuple):
    """A graphics card or a software renderer that offers OpenGL."""

    number: int
    name: str
    version: str
    has_doubles: bool = False

    @property
    def is_software(self) -> bool:
        """Whether the device renders on the CPU, judged by names such as "llvmpipe"."""
        return bool(_SOFTWARE.search(self.name))

    def __str__(self) -> str:
        if self == CPU:
            return f"cpu: machine code on {core_count()} of the processor's cores"
        return f"{self.number}: {self.name}, {'software' if self.is_software else 'hardware'}"


CPU = Device(-1, "cpu", "", has_doubles=True)  # it runs ensembles, but cannot draw


@cache
def find_devices() -> tuple[Device, ...]:
    """List every device that offers OpenGL 3.3, or raise an Error if there is none."""
    devices, failures = [], []
    for number in range(graphics.MAX_DEVICES):
        try:
            with headless_context(number) as context:
                info, doubles = context.info, has_doubles(context)
            version = info["GL_VERSION"].split()[0]
            devices.append(Device(number, info["GL_RENDERER"], version, doubles))
        except Error as error:
            failures.append(error)
            if re.search(r"found \d+ devices|not loaded|not found", str(error)):
                break
    if not devices:
        raise failures[0]
    return tuple(devices)


def choose_device(devices: Sequence[Device], wanted: int | str | None) -> Device:
    """Pick an OpenGL device by its number or by part of its name, or raise InputError.

    If `wanted` is None, pick the first graphics card, or else a software renderer.
    """
    if wanted is None:
        return min(devices, key=lambda device: device.is_software)
    text = str(wanted).strip().lower()
    for device in devices:
        if text == str(device.number) if text.isdigit() else text in device.name.lower():
            return device
    raise InputError(
        f"there is no device {quoted(wanted)}. For {option('device')}, give a number or part of "
        f"a name from: {'; '.join(map(str, devices))}; cpu."
    )


def is_cpu(wanted: int | str | None) -> bool:
    """Return whether the user's choice of device is the CPU, and raise an Error if it can't be."""
    if (is_wanted := str(wanted).strip().lower() == CPU.name) and not jit.is_available():
        raise Error(
            "the device cpu needs llvmlite, which is not installed or cannot run here. "
            f"Run: pip install llvmlite, or leave out {option('device')}."
        )
    return is_wanted


def ensemble_device(wanted: int | str | None) -> Device:
    """Pick the device that runs many pendulums: the CPU, or an OpenGL device by number or name.

    If `wanted` is None, pick the first graphics card. Pick the CPU instead if there is only a
    software renderer, which is slower, or if the card lacks the double precision that checks need.
    """
    if wanted is None and jit.is_available():
        with suppress(Error):  # there may be no OpenGL at all
            device = choose_device(find_devices(), None)
            if device.has_doubles and not device.is_software:
                return device
        return CPU
    return CPU if is_cpu(wanted) else choose_device(find_devices(), wanted)


def ensemble_context(drawing: moderngl.Context, wanted: int | str | None = None) -> Context:
    """Return where to run many pendulums that the context `drawing` draws: there, or on the CPU."""
    is_suitable = has_doubles(drawing) and not is_software(drawing)
    prefers_cpu = wanted is None and not is_suitable and jit.is_available()
    return None if prefers_cpu or is_cpu(wanted) else drawing


@contextmanager
def headless_context(device_number: int, *, reused: bool = False) -> Iterator[moderngl.Context]:
    """Make an OpenGL context with no window, and keep it current within the `with` block.

    The context is normally destroyed afterwards. With `reused`, it is cached for the next call
    instead, so the caller must release every OpenGL object that it creates. Frequent callers should
    use this, because moderngl leaks 40 kB for each new context.
    """
    if _first_gl_process() != os.getpid():
        raise Error(
            "OpenGL would hang in a process forked from one that has already used it. "
            'Start workers with multiprocessing.get_context("spawn").'
        )
    reused = reused and graphics.can_reuse_contexts()
    context = _idle.pop(device_number, None) if reused else None
    try:
        context = context or _create_context(device_number)
    except Exception as error:  # moderngl raises nothing more specific
        raise no_gl_error(str(error)) from None
    try:
        with context:  # a context that is released while current blocks any later window
            yield context
    except BaseException:
        context.release()
        raise
    if not (reused and _idle.setdefault(device_number, context) is context):
        context.release()


def context_on(device: Device) -> AbstractContextManager[Context]:
    """Prepare a device to run many pendulums within a `with` block, and yield its context."""
    return nullcontext() if device == CPU else headless_context(device.number)


def has_doubles(context: Context) -> bool:
    """Return whether kernels can use double precision in this context."""
    return context is None or (
        "GL_ARB_gpu_shader_fp64" in context.extensions
        and not graphics.emulates_doubles(context.info["GL_RENDERER"])
    )


def is_software(context: moderngl.Context) -> bool:
    """Return whether an OpenGL context renders on the CPU, as llvmpipe does."""
    return bool(_SOFTWARE.search(context.info["GL_RENDERER"]))


@cache
def _first_gl_process() -> int:
    """Return the ID of the process that first used OpenGL through glpend.

    The result is cached, so a process that is forked afterwards gets its parent's ID.
    """
    return os.getpid()


def no_gl_error(reason: str) -> Error:
    """Make the error that says why OpenGL is not available, and what to install."""
    return Error(f"OpenGL 3.3 is not available ({reason.strip()}). {graphics.DRIVER_REMEDY}")


def _create_context(number: int) -> moderngl.Context:
    """Create a standalone context on one device: OpenGL 4.3 if possible, and otherwise 3.3."""
    *preferred, oldest = graphics.gl_versions()
    settings = graphics.headless_settings(number)
    for version in preferred:
        with suppress(Exception):
            return moderngl.create_context(version, standalone=True, **settings)
    return moderngl.create_context(oldest, standalone=True, **settings)
