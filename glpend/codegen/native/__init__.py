"""Generates LLVM IR from expression graphs, and compiles it to machine code with llvmlite."""
