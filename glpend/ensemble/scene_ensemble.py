"""Runs a scene's ensemble of nearly identical pendulums, and computes where to draw each one.

The first pendulum runs by itself. The others run here, and keep in time with it.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import moderngl
import numpy as np

from glpend import limits
from glpend.ensemble.precision import choose_precision
from glpend.ensemble.runner import EnsembleRunner
from glpend.ensemble.step_kernel import KernelSpec, StepKernelBuilder
from glpend.gpu.backends import row_bytes
from glpend.gpu.cpu_backend import HostBuffer
from glpend.gpu.devices import Context, ensemble_context, has_doubles
from glpend.gpu.kernel import Kernel, new_gl_buffer
from glpend.gpu.pose_buffers import PoseBlock, PoseBuffers, sampling_order
from glpend.gpu.resources import Resources
from glpend.numerics import round_down
from glpend.run.runner import Runner
from glpend.scene.pendulums import pendulums_of
from glpend.scene.scene import Scene

_MAX_COARSENESS = 12  # of the members' step, over the shortest part of the leader's
_WORK_PER_CHECK = 2e6  # links × members × steps; it takes some hundredths of a second with no GPU


@contextmanager
def open_ensemble(
    drawing: moderngl.Context,
    scene: Scene,
    leader: Runner,
    warn: Callable[[str], None],
    device: int | str | None = None,
) -> Iterator["SceneEnsemble | None"]:
    """Provide a scene's ensemble in a `with` block, or None for a lone pendulum.

    `warn` is called with a message if the floating-point precision is too low to tell the pendulums
    apart, if their step proves too coarse, and at the end if any of them have diverged.
    """
    if scene.ensemble.count == 1:
        yield None
        return
    context = ensemble_context(drawing, device)
    with closing(SceneEnsemble(drawing, context, scene, leader, warn)) as ensemble:
        yield ensemble
        if lost := ensemble.count_diverged():
            warn(f"{lost:,} of the ensemble's members diverged, and vanished. Shorten solver.step.")


class SceneEnsemble:
    """Runs all but the first of a scene's nearly identical pendulums, in `context`.

    The first pendulum, `leader`, runs by itself. The others are advanced to its simulated time.
    Each event that happens to it, such as a change of setting, is applied to them too. Their poses
    are kept in buffers of the OpenGL context `drawing`.
    """

    def __init__(
        self,
        drawing: moderngl.Context,
        context: Context,
        scene: Scene,
        leader: Runner,
        warn: Callable[[str], None],
    ) -> None:
        count, spread, links = scene.ensemble.count, scene.ensemble.spread, len(scene.links)
        gap, wanted = abs(spread) / (count - 1) / math.pi, scene.ensemble.precision
        self.precision = choose_precision(wanted, gap, has_doubles(context), "ensemble's members")
        if self.precision.warning:
            warn(self.precision.warning)
        self.steps_per_check = max(int(_WORK_PER_CHECK / (count * links)), 1)
        fractions, path = (sampling_order(count - 1) + 1) / (count - 1), f"links.{links}.angle"
        angles = {path: scene.links[-1].angle + spread * fractions}
        without_events = scene.with_values({"events": []})  # they come from the leader's history
        self._runner = EnsembleRunner(
            context, without_events, angles, self.precision.is_double, leader.until, path
        )
        self._leader, self._events_seen = leader, 0
        self._pose_kernels: dict[tuple[KernelSpec, bool], Kernel] = {}
        self._context, self._warn, self._has_warned = context, warn, False
        joints = links + len(pendulums_of(scene.links))
        self._resources, pose_bytes = Resources(drawing), row_bytes(8 * joints)
        own = self._resources.own
        self._pose_blocks = [
            PoseBlock(
                own(new_gl_buffer(drawing, block.length * pose_bytes)),
                own(drawing.buffer(fractions[block.members].astype("f4"))),
                block.length,
            )
            for block in self._runner.members.blocks
        ]

    @property
    def time(self) -> float:
        """The simulated time that the members have reached, in seconds."""
        return self._runner.time

    def catch_up(self, max_steps: int = limits.STEPS) -> bool:
        """Advance an ensemble to the time of its first pendulum, applying that one's events.

        Return True on getting there, or False on stopping early after `max_steps` steps.
        """
        runner, history = self._runner, self._leader.history
        if new_events := history[self._events_seen :]:
            self._events_seen = len(history)
            runner.queue_events([*runner.pending, *new_events])
        is_level = runner.advance(self._leader.time, max_steps)
        # The members cannot divide their steps. If the leader must, theirs are too coarse.
        stepper = self._leader.stepper
        needed = stepper.step * stepper.shortest_part
        is_coarse = stepper.shortest_part < 1 and runner.step > _MAX_COARSENESS * needed
        if is_coarse and stepper.engine.structure.is_smooth and not self._has_warned:
            self._has_warned = True
            self._warn(
                f"a step of {runner.step:g} s is too coarse for the ensemble's members, which "
                f"cannot divide it. Set solver.step to {round_down(4 * needed):g} or less."
            )
        return is_level

    def poses_at(self, time: float) -> PoseBuffers:
        """Return GPU buffers with the points at which to draw an ensemble's pendulums at `time`.

        `time` is in seconds, and must be at most one time step ahead of the first pendulum.
        """
        self.catch_up()
        runner, kernel = self._runner, self._pose_kernel()
        kernel.set_constants(runner.parameters, time - runner.time)
        for states, poses in zip(runner.members.blocks, self._pose_blocks, strict=True):
            target = (
                poses.poses if self._context else HostBuffer(states.length * kernel.result_bytes)
            )
            list(kernel.run(states.buffer, target, states.length, runner.next_steps(1)))
            if isinstance(target, HostBuffer):
                poses.poses.write(target.bytes)
        return PoseBuffers(self._pose_blocks, kernel.result_bytes)

    def count_diverged(self) -> int:
        """Read an ensemble's pendulums back from the device, and count those that have diverged."""
        blocks = map(self._runner.columns_of, self._runner.members.blocks)
        return sum(int(np.isnan(columns["links.1.angle"]).sum()) for columns in blocks)

    def close(self) -> None:
        """Free the ensemble's buffers and kernels. The OpenGL context must still be current."""
        self._resources.release()
        self._runner.close()

    def _pose_kernel(self) -> Kernel:
        """Return the kernel that turns pendulums' states into the points to draw.

        The kernel is compiled on first use.
        """
        runner, in_phase_plane = self._runner, self._leader.settings.view.stage == "phase"
        if (key := (runner.spec, in_phase_plane)) not in self._pose_kernels:
            columns = runner.members.layout.names or ()
            code = StepKernelBuilder(runner.spec).pose_code(columns, in_phase_plane)
            self._pose_kernels[key] = self._resources.own(Kernel(self._context, code))
        return self._pose_kernels[key]
