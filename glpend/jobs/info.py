"""Finds a scene's time step and normal modes, and how long a run of it stays accurate."""

from typing import Any

from glpend.physics.linear.normal_modes import normal_modes
from glpend.progress import Progress, no_progress
from glpend.run.horizon import horizon
from glpend.run.runner import Runner
from glpend.scene.scene import Scene


class InfoJob:
    """The report on one scene. Creating it finds the step and modes, and `run` does the rest."""

    def __init__(self, scene: Scene) -> None:
        self._scene, start = scene, Runner(scene, until=scene.duration)
        self.step, self.is_step_fixed = start.step, bool(start.settings.solver.step)
        self.modes, self.shapes = normal_modes(start.settings)

    def run(self, report: Progress = no_progress) -> dict[str, Any]:
        """Compare the run with one at half the step, and return the report as plain data."""
        time, caution = horizon(self._scene, report)
        found = {"step": self.step, "modes": list(self.modes), "horizon": time}
        return found | {"cautions": [caution] * bool(caution)}
