"""See, steer and study pendulums.

Describe a pendulum with a `Scene`, then `simulate` it for arrays, `render` it to video, or `show`
it in a window. A `Simulation` runs it in a loop of your own. All quantities are in SI units, and
angles are in radians.

    scene = glpend.Scene.load("simple").with_values({"links.1.angle": "120 deg"})
    run = glpend.simulate(scene, duration=10)

The names in `__all__` are public, and nothing else is.
"""

from glpend.api import (
    basin_map,
    bifurcation,
    evolve,
    fit,
    flip_map,
    info,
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
from glpend.simulation import Simulation
from glpend.version import VERSION as __version__  # noqa: N811

__all__ = [
    "Error",
    "Scene",
    "SceneError",
    "Simulation",
    "__version__",
    "basin_map",
    "bifurcation",
    "evolve",
    "fit",
    "flip_map",
    "info",
    "lyapunov",
    "lyapunov_map",
    "poincare",
    "render",
    "resonance",
    "show",
    "simulate",
]
