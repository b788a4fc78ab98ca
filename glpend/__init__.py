"""See, steer and study pendulums. The names in `__all__` are public, and nothing else is."""

from glpend.api import (
    basin_map,
    bifurcation,
    evolve,
    fit,
    flip_map,
    lyapunov,
    lyapunov_map,
    poincare,
    render,
    resonance,
    show,
    simulate,
)
from glpend.errors import Error, SceneError
from glpend.scene.scene import Scene
from glpend.version import VERSION as __version__  # noqa: N811

__all__ = [
    "Error",
    "Scene",
    "SceneError",
    "__version__",
    "basin_map",
    "bifurcation",
    "evolve",
    "fit",
    "flip_map",
    "lyapunov",
    "lyapunov_map",
    "poincare",
    "render",
    "resonance",
    "show",
    "simulate",
]
