"""Keeps the window's ensemble in step with its run, and computes it again after going back."""

import time
from contextlib import ExitStack

import moderngl

from glpend.apps.live.notices import Log
from glpend.apps.live.player import Player
from glpend.ensemble.scene_ensemble import SceneEnsemble, open_ensemble
from glpend.gpu.pose_buffers import PoseBuffers

_BUDGET = 0.04  # s of computing in each frame, while it catches up


class WindowEnsemble:
    """The ensemble of the scene that the window shows, if it has one."""

    def __init__(self, context: moderngl.Context, warn: Log) -> None:
        self._context, self._warn, self._stack = context, warn, ExitStack()
        self._ensemble: SceneEnsemble | None = None
        self._source: tuple[Player, int] | None = None  # with its number of rewinds
        self.progress: float | None = None  # while it is behind the run

    def update(self, player: Player, is_scrubbing: bool) -> None:
        """Start the ensemble again for a new run or a rewound one, and let it catch up for a frame.

        While the user drags the timeline, only the first pendulum is shown.
        """
        if self._source != (player, player.runner.rewinds):
            self._stack.close()
            self._ensemble = player.follower = self.progress = None
            if is_scrubbing:
                return
            self._source = player, player.runner.rewinds
            opened = open_ensemble(self._context, player.scene, player.runner, self._warn)
            self._ensemble = player.follower = self._stack.enter_context(opened)
            self.progress = 0.0
        deadline, ensemble = time.perf_counter() + _BUDGET, self._ensemble
        while self.progress is not None:
            if not ensemble or ensemble.catch_up(ensemble.steps_per_check):
                self.progress = None
            elif time.perf_counter() >= deadline:
                self.progress = ensemble.time / player.runner.time
                return

    def poses(self, player: Player) -> PoseBuffers | None:
        """Return the GPU buffers with the members' present poses, or None if there are none yet."""
        is_ready = self.progress is None and self._source == (player, player.runner.rewinds)
        return self._ensemble.poses_at(player.time) if self._ensemble and is_ready else None

    def close(self) -> None:
        self._stack.close()
