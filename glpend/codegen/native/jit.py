"""Compiles LLVM IR for this computer's processor. This is the only module that imports llvmlite."""

import ctypes
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from glpend.platforms.system import math_functions

# Optimising makes code up to twice as fast, but takes five times as long to compile. For a long
# chain of links, that would delay the start by more than most runs would gain.
_MAX_OPTIMISED_LINES = 2500


@cache
def _llvm() -> Any:
    """Return llvmlite's binding, or None if it is not installed or may not run code here."""
    try:
        binding = import_module("llvmlite.binding")
        binding.check_jit_execution()
    except (ImportError, OSError):
        return None
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    for name, address in math_functions().items():
        binding.add_symbol(name, address)
    return binding


def is_available() -> bool:
    """Return whether machine code can be generated. If not, generated Python does the same work."""
    return _llvm() is not None


def description() -> str:
    """Return the version of LLVM and the kind of processor, as in "LLVM 22.1 for znver5"."""
    major, minor, _ = _llvm().llvm_version_info
    return f"LLVM {major}.{minor} for {_llvm().get_host_cpu_name()}"


def vector_bytes() -> int:
    """Return the size in bytes of the processor's widest vector registers."""
    features = _llvm().get_host_cpu_features()
    return 64 if features.get("avx512f") else 32 if features.get("avx") else 16


@lru_cache(maxsize=128)
def compile_ir(source: str, *argument_types: Any) -> Callable[..., int]:
    """Compile LLVM IR, and return its function `run`, which must return a 64-bit integer.

    `argument_types` are ctypes. A call releases the GIL, and Ctrl-C cannot interrupt it.
    """
    llvm = _llvm()
    machine = llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=2 if source.count("\n") <= _MAX_OPTIMISED_LINES else 0,
        jit=True,
    )
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(source), machine)
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, *argument_types)
    function: Any = signature(engine.get_function_address("run"))
    function.engine = engine  # which owns the code's memory
    return function  # type: ignore[no-any-return]
