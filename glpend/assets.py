"""Finds the shaders, presets and font that ship with glpend."""

from pathlib import Path


def asset(folder: str, *parts: str) -> Path:
    """A path under `shaders` or `resources`: inside an installed package, or beside a checkout."""
    package = Path(__file__).parent
    root = package if (package / folder).is_dir() else package.parent
    return root.joinpath(folder, *parts)
