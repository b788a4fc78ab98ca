"""Runs a scene's ensemble of nearly identical pendulums, and computes where to draw each one.

The first pendulum runs by itself. The others run here, and keep in time with it. So do all the
cells of a grid.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import moderngl
import numpy as np

from glpend import limits
from glpend.ensemble.arrays import Columns
from glpend.ensemble.member_trails import MemberTrails
from glpend.ensemble.precision import choose_precision
from glpend.ensemble.runner import EnsembleRunner
from glpend.ensemble.step_kernel import KernelSpec, StepKernelBuilder
from glpend.gpu.backends import row_bytes
from glpend.gpu.cpu_backend import HostBuffer
from glpend.gpu.devices import Context, ensemble_context, has_doubles
from glpend.gpu.kernel import Kernel, new_gl_buffer
from glpend.gpu.pose_buffers import JOINT_BYTES, PoseBlock, PoseBuffers, sampling_order
from glpend.gpu.resources import Resources
from glpend.numerics import FloatArray, round_down
from glpend.run.runner import Runner
from glpend.scene.grid import grid_axes, grid_values, has_grid, member_count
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
    if member_count(scene) == 1:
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
        (fractions, values, gap), links = _members_of(scene), len(scene.links)
        wanted = scene.ensemble.precision
        self.precision = choose_precision(wanted, gap, has_doubles(context), "ensemble's members")
        if self.precision.warning:
            warn(self.precision.warning)
        self.steps_per_check = max(int(_WORK_PER_CHECK / (member_count(scene) * links)), 1)
        without_events = scene.with_values({"events": []})  # they come from the leader's history
        self._runner = EnsembleRunner(
            context, without_events, values, self.precision.is_double, leader.until, is_steered=True
        )
        self._leader, self._events_seen = leader, 0
        self._pose_kernels: dict[tuple[KernelSpec, bool], Kernel] = {}
        self._context, self._warn, self._has_warned = context, warn, False
        joints = links + len(pendulums_of(scene.links))
        self._resources, pose_bytes = Resources(drawing), row_bytes(JOINT_BYTES * joints)
        own, self._trails = self._resources.own, MemberTrails(scene, fractions)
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
        for time in self._trails.due(self._leader.time):
            runner.advance(time)
            if self._trails.are_shown(runner.settings):
                self._trails.add(time, self._read(self._posed(time, in_phase_plane=False)))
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
        runner, settings = self._runner, self._leader.schedule.at(time)
        poses = self._posed(time, in_phase_plane=settings.view.stage == "phase")
        if self._trails.are_shown(settings) and settings.view.stage == "room":
            trails = self._trails.paths(time, self._read(poses), settings, runner.jumped_at)
            return poses._replace(trails=trails)
        return poses

    def count_diverged(self) -> int:
        """Read an ensemble's pendulums back from the device, and count those that have diverged."""
        blocks = map(self._runner.columns_of, self._runner.members.blocks)
        return sum(int(np.isnan(columns["links.1.angle"]).sum()) for columns in blocks)

    def close(self) -> None:
        """Free the ensemble's buffers and kernels. The OpenGL context must still be current."""
        self._resources.release()
        self._runner.close()

    def _posed(self, time: float, in_phase_plane: bool) -> PoseBuffers:
        """Fill the buffers with the points to draw at `time`, which is within the next step."""
        runner = self._runner
        if (key := (runner.spec, in_phase_plane)) not in self._pose_kernels:
            columns = runner.members.layout.names or ()
            code = StepKernelBuilder(runner.spec).pose_code(columns, in_phase_plane)
            self._pose_kernels[key] = self._resources.own(Kernel(self._context, code))
        kernel = self._pose_kernels[key]
        kernel.set_constants(runner.parameters, time - runner.time)
        for states, poses in zip(runner.members.blocks, self._pose_blocks, strict=True):
            target = (
                poses.poses if self._context else HostBuffer(states.length * kernel.result_bytes)
            )
            list(kernel.run(states.buffer, target, states.length, runner.next_steps(1)))
            if isinstance(target, HostBuffer):
                poses.poses.write(target.bytes)
        return PoseBuffers(self._pose_blocks, kernel.result_bytes)

    @staticmethod
    def _read(poses: PoseBuffers) -> FloatArray:
        """Read back the joints of a small ensemble, shape (members, joints, 2)."""
        data = poses.blocks[0].poses.read(poses.length * poses.row_bytes)
        return np.frombuffer(data, "f4").reshape(poses.length, -1, 2).astype(np.float64)


def _members_of(scene: Scene) -> tuple[FloatArray, Columns, float]:
    """Describe the members that run beside a scene's own pendulum, in the order of their buffers.

    Return each one's position in the ensemble from 0 to 1, the settings in which they differ, and
    the relative difference between neighbours.
    """
    last = member_count(scene) - 1
    if has_grid(scene):
        order, cells = sampling_order(last + 1), dict(zip("xy", scene.ensemble.grid, strict=True))
        gap = min(axis.relative_gap(cells[name]) for name, axis in grid_axes(scene).items())
        return order / last, {path: x[order] for path, x in grid_values(scene).items()}, gap
    fractions, spread = (sampling_order(last) + 1) / last, scene.ensemble.spread
    angles = {f"links.{len(scene.links)}.angle": scene.links[-1].angle + spread * fractions}
    return fractions, angles, abs(spread) / last / math.pi
