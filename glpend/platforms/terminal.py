"""Chooses this system's class for the terminal."""

import sys

if sys.platform == "win32":
    from glpend.platforms.windows_terminal import Terminal
else:
    from glpend.platforms.posix_terminal import Terminal

__all__ = ["Terminal"]
