"""Everything that differs between Linux, macOS and Windows.

The rest of glpend never asks which system it is running on.
"""

import sys

LINUX = sys.platform == "linux"
MACOS = sys.platform == "darwin"
WINDOWS = sys.platform == "win32"

# Whether the C library's sincos is known to give the same last bit as its sin and its cos.
SINCOS_MATCHES = LINUX
