"""Renders a scene to a video or to pictures, with no display."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from glpend import limits
from glpend.errors import InputError
from glpend.export.video.formats import FORMATS, format_for
from glpend.export.video.png import SequenceWriter, frame_path, is_sequence, save_png
from glpend.export.video.writer_thread import FrameWriter, Pixels, write_frames
from glpend.files import InUseError, PathLike, check_output
from glpend.gpu.devices import choose_device, find_devices, headless_context, is_cpu
from glpend.jobs.arguments import read_number, read_size
from glpend.numerics import round_decimal
from glpend.option_names import option
from glpend.progress import Progress, no_progress
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.scene import Scene
from glpend.scene.value_types import Number

if TYPE_CHECKING:  # these are slow to import, and a bad argument should be reported at once
    from glpend.draw.renderer import Renderer
    from glpend.ensemble.scene_ensemble import SceneEnsemble

_STEPS_PER_REPORT = 50_000  # between reports of progress within one frame
_CHECKS_PER_REPORT = 100  # the same for an ensemble, in units of its `steps_per_check`
_FPS, _HOLD = Number("", *limits.FPS), Number("s", 0, limits.HOLD_SECONDS)


def wants_page(output: PathLike, controls: object, transparent: bool, hold: object) -> bool:
    """Return whether an output is a web page, and refuse any option that does not suit it."""
    tip = "For a PNG of each frame, end it in %04d.png."
    is_page = check_output(output, [*FORMATS, ".html"], tip).suffix.lower() == ".html"
    if not is_page and controls is not None:
        raise InputError(f"{option('controls')} needs a web page. End the output's name in .html.")
    if is_page and (transparent or read_number("hold", _HOLD, hold)):
        name = option("transparent" if transparent else "hold")
        raise InputError(f"{name} does not apply to a web page. Leave it out.")
    return is_page


class RenderJob:
    """The rendering of one scene to a video or to pictures.

    Creating the job checks its arguments, and `run` does the work.
    """

    def __init__(
        self,
        scene: Scene,
        output: PathLike,
        *,
        fps: object,
        size: object,
        device: int | str | None,
        transparent: bool,
        hold: object,
        measured: MeasuredMotion | None,
    ) -> None:
        self.path = check_output(output, FORMATS)
        self.size = read_size(size)
        self.wanted_fps = Fraction(read_number("fps", _FPS, fps)).limit_denominator(1001)
        self.format = format_for(self.path, self.size, transparent)
        self.fps = min(self.wanted_fps, self.format.max_fps)
        self._scene, self._transparent = scene, transparent
        self.is_video = self.format.encoder is not None
        self.is_still = not self.is_video and not is_sequence(self.path)
        self._held = round(read_number("hold", _HOLD, hold) * self.fps)  # frames
        if self.is_still and self._held:
            raise InputError(f"{option('hold')} needs a video. Leave it out for a single picture.")
        self.frames = 1 if self.is_still else _frame_count(scene, self.fps, self._held)
        if self.is_video:
            from glpend.export.video.encoders import check_encoder  # PyAV is slow to import

            check_encoder(self.format)
        self.runner = ObservedRunner(scene, until=scene.duration, measured=measured)
        self.step = self.runner.step
        self.device = choose_device(find_devices(), None if is_cpu(device) else device)
        self._wanted_device = device

    def run(self, warn: Callable[[str], None], report: Progress = no_progress) -> None:
        """Render the scene's frames to the output, and call `report` with the fraction done."""
        from glpend.draw.renderer import Renderer
        from glpend.ensemble.scene_ensemble import open_ensemble

        with (
            headless_context(self.device.number, reused=True) as context,
            closing(Renderer(context, self.size, transparent=self._transparent)) as renderer,
            open_ensemble(context, self._scene, self.runner, warn, self._wanted_device) as ensemble,
        ):
            pictures = self._pictures(renderer, ensemble, report)
            in_use = None
            try:
                if self.is_still:
                    save_png(next(pictures), self.path, self._transparent)
                else:
                    write_frames(pictures, self._writer(), self.runner.is_controlled)
            except InUseError as error:  # the result was kept, so its warnings still apply
                in_use = error
        if caution := self.runner.caution():
            warn(caution)
        if in_use:
            raise in_use

    def stale_frame(self) -> Path | None:
        """Return a frame file left over from an earlier, longer PNG sequence of the same name.

        This is the file numbered just after the new sequence's last frame. Return None if it does
        not exist, or if the output is not a PNG sequence.
        """
        following = frame_path(self.path, self.frames)
        return following if not (self.is_video or self.is_still) and following.exists() else None

    def _pictures(
        self, renderer: Renderer, ensemble: SceneEnsemble | None, report: Progress
    ) -> Iterator[Pixels]:
        """Simulate the scene, and yield the pixels of each frame to be written.

        If the user asked to end on a freeze-frame, the last picture is yielded repeatedly.
        """
        scene, runner = self._scene, self.runner
        steps_per_report = _STEPS_PER_REPORT
        if ensemble:
            steps_per_report = min(_CHECKS_PER_REPORT * ensemble.steps_per_check, steps_per_report)
        for number in range(self.frames):
            if number < self.frames - self._held:
                time = round_decimal(number * scene.view.speed / self.fps)
                time = scene.duration if self.is_still else time
                while not runner.advance(time, steps_per_report):
                    if ensemble:
                        ensemble.catch_up()
                    report(runner.time / scene.duration)
                poses = ensemble.poses_at(time) if ensemble else None
                pixels = renderer.picture(runner.snapshot_at(time), poses)
            yield pixels
            report((number + 1) / self.frames)

    def _writer(self) -> FrameWriter:
        """Open the video file or PNG sequence, and return the object that writes frames to it."""
        if not self.is_video:
            return SequenceWriter(self.path, self.frames, self._transparent)
        from glpend.export.video.encoders import encoding_of
        from glpend.export.video.writer import VideoWriter

        encoding = encoding_of(self.format, self.size, self._transparent)
        return VideoWriter(self.path, self.size, self.fps, encoding)


def _frame_count(scene: Scene, fps: Fraction, held: int) -> int:
    """Return a video's number of frames, including the `held` repeats of its last frame.

    Raise an InputError if the scene lasts less than one frame, or if there are too many frames.
    """
    count = round(scene.duration / scene.view.speed * fps)
    if count < 1:
        raise InputError(
            f"a duration of {scene.duration:g} s is less than one frame. "
            "Lengthen it, or render a single .png."
        )
    if (count := count + held) > limits.FRAMES:
        raise InputError(
            f"the output would have {count:,} frames, and the limit is {limits.FRAMES:,}. "
            f"Shorten the duration, lower {option('fps')}, or raise view.speed."
        )
    return count
