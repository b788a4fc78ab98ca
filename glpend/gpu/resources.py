"""Helpers that link shader programs, and that free OpenGL objects when their owner is done."""

import re
from collections.abc import Callable
from typing import Protocol, TypeVar

import moderngl

from glpend import interrupts
from glpend.assets import asset


class _Releasable(Protocol):
    """Any object that has a `release` method to free its GPU memory."""

    def release(self) -> None: ...


_Object = TypeVar("_Object", bound=_Releasable)


class Resources:
    """Owns a group of OpenGL objects from one context, and releases them together."""

    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self._objects: list[_Releasable] = []

    def own(self, gl_object: _Object) -> _Object:
        """Register an OpenGL object to be freed by a later `release`, and return the object."""
        self._objects.append(gl_object)
        return gl_object

    def program(self, vertex: str, fragment: str) -> moderngl.Program:
        """Link a program from the vertex and fragment shaders with these names in `shaders/`."""
        vertex, fragment = _source(vertex), _source(fragment)
        return self.linked(self.context.program, vertex_shader=vertex, fragment_shader=fragment)

    def linked(self, link: Callable[..., _Object], **sources: object) -> _Object:
        """Link a shader program, add it to the OpenGL objects to be freed later, and return it.

        `link` is the method of a moderngl context that makes the program, such as `program` or
        `compute_shader`. It is called with `sources` as its keyword arguments.
        """
        with interrupts.postponed():  # moderngl crashes if Ctrl-C raises while it links
            return self.own(link(**sources))

    def release(self) -> None:
        """Release all the owned OpenGL objects, the newest first."""
        while self._objects:
            self._objects.pop().release()


def _source(name: str) -> str:
    """Read a shader, with each line `#include "NAME"` replaced by that file."""
    text = asset("shaders", name).read_text("utf-8")
    return re.sub(r'#include "(.+)"', lambda line: _source(line[1]), text)


def uniform(program: moderngl.Program | moderngl.ComputeShader, name: str) -> moderngl.Uniform:
    """Look up a uniform variable of a shader program by its name."""
    member = program[name]
    assert isinstance(member, moderngl.Uniform)
    return member
