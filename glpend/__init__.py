"""See, steer and study pendulums. The names in `__all__` are public, and nothing else is."""

from glpend.api import basin_map, evolve, flip_map, lyapunov_map, render, show, simulate
from glpend.errors import Error, SceneError
from glpend.scene.scene import Scene
from glpend.version import VERSION as __version__  # noqa: N811

__all__ = [
    "Error",
    "Scene",
    "SceneError",
    "__version__",
    "basin_map",
    "evolve",
    "flip_map",
    "lyapunov_map",
    "render",
    "show",
    "simulate",
]
