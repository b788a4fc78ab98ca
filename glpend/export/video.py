"""MP4 that browsers and slide programs play: H.264 High, 4:2:0, BT.709, index first."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from glpend import limits
from glpend.errors import Error, InputError
from glpend.export.frames import Pixels
from glpend.export.yuv import YuvConverter
from glpend.files import draft_path, publish, reporting_write_errors

ENCODER = "libx264"
# Flat colour on a still background gains little from x264's look-ahead, which is half its time.
# A constant quantiser needs none, and keeps thin lines and text sharp.
_OPTIONS = {"preset": "veryfast", "qp": "18", "x264-params": "bframes=0:weightp=0:scenecut=0"}
_OPTIONS["chroma_sample_location"] = "center"  # where averaging a block puts it


def check_mp4(size: tuple[int, int]) -> None:
    width, height = size
    if width % 2 or height % 2:
        raise InputError(
            f"an MP4 needs an even width and height, and {width}x{height} is not. "
            f"Use {width + width % 2}x{height + height % 2}."
        )
    if max(size) > limits.MP4_SIDE:
        raise InputError(
            f"an MP4 has at most {limits.MP4_SIDE} pixels a side, and {width}x{height} has more. "
            "Choose a smaller size, or write PNG frames."
        )
    if ENCODER not in av.codecs_available:
        raise Error("this PyAV has no H.264 encoder. Run: pip install --force-reinstall av")


class VideoWriter:
    def __init__(self, path: Path, size: tuple[int, int], fps: Fraction) -> None:
        self._path, self._draft = path, draft_path(path)
        self._written = 0
        self._converter = YuvConverter(size)
        self._container = av.open(str(self._draft), "w", "mp4", options={"movflags": "+faststart"})
        stream = self._container.add_stream(ENCODER, fps, options=_OPTIONS)
        assert isinstance(stream, av.VideoStream)
        self._stream, codec = stream, stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        codec.thread_type = "FRAME"
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709

    def convert(self, pixels: Pixels) -> av.VideoFrame:
        frame = av.VideoFrame.from_ndarray(self._converter.convert(pixels).copy(), format="yuv420p")
        frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
        return frame

    def encode(self, frame: av.VideoFrame) -> None:
        frame.pts = self._written
        with self._reporting_errors():
            self._container.mux(self._stream.encode(frame))
        self._written += 1

    def write(self, pixels: Pixels) -> None:
        self.encode(self.convert(pixels))

    def finish(self) -> None:
        self._finish_as(self._path)

    def salvage(self) -> str:
        if not self._written:
            return ""
        partial = self._path.with_suffix(f".partial{self._path.suffix}")
        self._finish_as(partial)
        return f"the first {self._written} frames are in {partial}"

    def close(self) -> None:
        with suppress(av.FFmpegError):  # the failure that led here has been reported
            self._container.close()
        self._draft.unlink(missing_ok=True)

    def _finish_as(self, path: Path) -> None:
        with self._reporting_errors():
            self._container.mux(self._stream.encode(None))
            self._container.close()
            publish(self._draft, path)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            with reporting_write_errors(self._path):
                yield
        except av.FFmpegError as error:
            raise Error(f"cannot encode {self._path}: {error}. Try a smaller size.") from None
