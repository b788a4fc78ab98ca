"""Runs a shader on each pendulum of an ensemble, as a compute shader or by transform feedback.

A GPU buffer holds a row of numbers for each pendulum. All backends have the same methods: `bind`
chooses the buffers and steps before each pass over the rows, and `run` processes a range of rows.
"""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from glpend.assets import asset
from glpend.codegen.glsl import glsl_source
from glpend.codegen.kernel_code import KernelCode
from glpend.errors import Error
from glpend.gpu.cpu_backend import CpuBackend
from glpend.gpu.devices import Context, is_software
from glpend.gpu.resources import Resources, uniform

_WORK_GROUP_SIZE = 64
_LONG_KERNEL_OPERATIONS = 1500
_TEXEL_BYTES = 16
_MAX_SLICE_TEXELS = 12  # OpenGL 3.3 promises 16 vertex outputs, of which a driver may use some
_TEXTURE_WIDTH = 1024  # texels
_LINE_BYTES = _TEXEL_BYTES * _TEXTURE_WIDTH


def backend_for(
    context: Context, code: KernelCode
) -> "CpuBackend | _ComputeBackend | _FeedbackBackend":
    """Compile a kernel for the CPU, as a compute shader with OpenGL 4.3, or as a vertex shader.

    Return an object that runs it on a buffer that has a row for each pendulum.
    """
    if context is None:
        return CpuBackend(code, layout_of(code).itemsize, result_bytes(code))
    backend = _ComputeBackend if context.version_code >= 430 else _FeedbackBackend
    try:
        return backend(Resources(context), code)
    except moderngl.Error as error:
        reason = " ".join(str(error).replace("=", "").split())[:300]
        raise Error(
            f"this device cannot compile the scene's equations ({reason}). "
            "Try fewer links, or another device."
        ) from None


def layout_of(code: KernelCode) -> np.dtype[Any]:
    """Return the structured dtype of one pendulum's row in a GPU buffer, with its padding.

    It has a float field for each variable that the shader `code` stores for a pendulum.
    """
    real = np.dtype("f8" if code.is_double else "f4")
    size = row_bytes(len(code.columns) * real.itemsize)
    formats = [real] * len(code.columns)
    return np.dtype({"names": code.columns, "formats": formats, "itemsize": size})


def result_bytes(code: KernelCode) -> int:
    """Return how many bytes, with padding, a shader writes for each pendulum of an ensemble."""
    return row_bytes(4 * len(code.results)) if code.results else layout_of(code).itemsize


def row_bytes(needed: int) -> int:
    """Return the size in bytes of a GPU buffer's row that holds `needed` bytes, with its padding.

    The padding lets transform feedback write the row in equal slices of whole 16-byte texels.
    """
    slices, texels = _slices(needed)
    return slices * texels * _TEXEL_BYTES


def buffer_bytes(needed: int) -> int:
    """Round a GPU buffer's size in bytes up to a multiple of 16 KiB.

    On a device with no compute shaders, the buffer is copied into a texture with rows of that size.
    """
    return _divide_up(needed, _LINE_BYTES) * _LINE_BYTES


class _ShaderBackend:
    """What the two ways of running a kernel as a shader have in common."""

    program: moderngl.Program | moderngl.ComputeShader
    _resources: Resources

    def set_constants(self, values: NDArray[Any]) -> None:
        """Upload the values that all the pendulums share."""
        if target := self._uniform("constants"):
            target.write(values[: target.array_length].tobytes())

    def release(self) -> None:
        """Free the compiled program and the OpenGL objects that it uses."""
        self._resources.release()

    def _set_steps(self, steps: range) -> None:
        for name, value in (("first_step", steps.start), ("steps", len(steps))):
            if variable := self._uniform(name):
                variable.value = value

    def _uniform(self, name: str) -> moderngl.Uniform | None:
        """Return the shader's uniform with this name, or None if the compiler has dropped it."""
        return uniform(self.program, name) if self.program.get(name, None) else None


class _ComputeBackend(_ShaderBackend):
    """Runs a kernel as a compute shader, which needs OpenGL 4.3."""

    program: moderngl.ComputeShader

    def __init__(self, resources: Resources, code: KernelCode) -> None:
        self._resources, self._context, layout = resources, resources.context, layout_of(code)
        real_bytes = layout[0].itemsize
        # A CPU waits on each result of a short kernel, unless it has a second member to work on.
        would_stall = is_software(self._context) and code.operations < _LONG_KERNEL_OPERATIONS
        self._lanes = 2 if would_stall else 1
        sizes = {
            "GROUP": _WORK_GROUP_SIZE,
            "SOURCE_WIDTH": layout.itemsize // real_bytes,
            "TARGET_WIDTH": result_bytes(code) // (4 if code.results else real_bytes),
        }
        source = _shader_source("#version 430", sizes, "members.comp", code, self._lanes)
        self.program = resources.linked(self._context.compute_shader, source=source)

    def bind(self, source: Any, target: Any, count: int, steps: range) -> None:
        """Choose the GPU buffers that a compute shader reads and writes. They may be the same."""
        self._set_steps(steps)
        self._buffers = source, target

    def run(self, members: range) -> None:
        """Dispatch a compute shader on the pendulums in the given rows of a GPU buffer."""
        for binding, buffer in enumerate(self._buffers):
            buffer.bind_to_storage_buffer(binding)
        uniform(self.program, "first_member").value = members[0]
        uniform(self.program, "last_member").value = members[-1]
        self.program.run(_divide_up(len(members), _WORK_GROUP_SIZE * self._lanes))
        self._context.memory_barrier()
        self._context.finish()


class _FeedbackBackend(_ShaderBackend):
    """Runs a kernel as a vertex shader with transform feedback, which needs only OpenGL 3.3."""

    program: moderngl.Program

    def __init__(self, resources: Resources, code: KernelCode) -> None:
        self._resources = resources
        self._context = gl = resources.context
        self._row_bytes, self._result_bytes = layout_of(code).itemsize, result_bytes(code)
        self._slices, slice_texels = _slices(self._result_bytes)
        sizes = {
            "SOURCE_TEXELS": self._row_bytes // _TEXEL_BYTES,
            "SLICES": self._slices,
            "SLICE_TEXELS": slice_texels,
        }
        version = "#version 400"
        if gl.version_code < 400:
            version = "#version 330\n#extension GL_ARB_gpu_shader5 : enable"  # for `precise`
            version += "\n#extension GL_ARB_gpu_shader_fp64 : require" * code.is_double
        source = _shader_source(version, sizes, "members.vert", code)
        self.program = resources.linked(gl.program, vertex_shader=source, varyings=("slice",))
        self._vertex_array = resources.own(gl.vertex_array(self.program, []))
        # Nothing is drawn, but with no framebuffer the results are all zero.
        self._framebuffer = resources.own(gl.framebuffer([resources.own(gl.renderbuffer((1, 1)))]))
        self._texture: moderngl.Texture | None = None

    def bind(self, source: Any, target: Any, count: int, steps: range) -> None:
        """Prepare a pass of a shader that reads the GPU buffer `source` and writes `target`.

        The first `count` rows of `source`, one for each pendulum, are copied into a texture. The
        shader reads that copy, so the two buffers may be the same.
        """
        size = (_TEXTURE_WIDTH, _divide_up(count * self._row_bytes, _LINE_BYTES))
        if self._texture is None or self._texture.height < size[1]:
            self._release_texture()
            self._texture = self._context.texture(size, 4, dtype="u4")
            self._texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self._texture.write(source, viewport=size)
        self._target = target
        self._set_steps(steps)

    def run(self, members: range) -> None:
        """Run a vertex shader on the pendulums in the given rows of a GPU buffer.

        Transform feedback captures the output. Call `bind` first, to choose the input and output
        buffers.
        """
        assert self._texture is not None
        self._texture.use()
        self._framebuffer.use()
        self._vertex_array.transform(
            self._target,
            moderngl.POINTS,
            vertices=len(members) * self._slices,
            first=members[0] * self._slices,
            buffer_offset=members[0] * self._result_bytes,
        )
        self._context.finish()

    def release(self) -> None:
        self._release_texture()
        super().release()

    def _release_texture(self) -> None:
        """Free the texture from which the vertex shader reads its input, if one was made."""
        if self._texture is not None:
            self._texture.release()


def _shader_source(
    version: str, sizes: dict[str, int], wrapper: str, code: KernelCode, lanes: int = 1
) -> str:
    """Return a shader's complete source, made of a header, a fixed part and generated GLSL.

    The header has the `#define` lines, and the fixed part is the file `shaders/<wrapper>`. `lanes`
    is the number of pendulums that one invocation of the shader works on.
    """
    defined: dict[str, object] = {**sizes, "LANES": lanes, "DOUBLE": int(code.is_double)}
    types = {"real": code.is_double, "result": code.is_double and not code.results}
    for name, is_double in types.items():
        defined[f"one_{name}"] = scalar = "double" if is_double else "float"
        defined[name] = f"{'d' * is_double}vec{lanes}" if lanes > 1 else scalar
    header = [version, *(f"#define {name} {value}" for name, value in defined.items())]
    header.append("uniform int first_step, steps;")
    header.append(f"uniform one_real constants[{max(len(code.inputs.constants), 1)}];")
    fixed = (asset("shaders", name).read_text("utf-8") for name in ("precise.glsl", wrapper))
    return "\n".join([*header, *fixed, glsl_source(code)])


def _slices(size: int) -> tuple[int, int]:
    """Split `size` bytes of shader output into equal slices, each small enough for one vertex.

    Transform feedback can capture only a limited amount from a vertex. Return the number of slices,
    and the size of a slice in 16-byte texels.
    """
    count = _divide_up(size, _TEXEL_BYTES * _MAX_SLICE_TEXELS)
    return count, _divide_up(size, _TEXEL_BYTES * count)


def _divide_up(size: int, unit: int) -> int:
    """Divide two integers, and round the quotient up."""
    return -(-size // unit)
