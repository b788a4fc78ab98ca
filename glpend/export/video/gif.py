"""Converts a lossless video to a GIF in two passes: one chooses a palette, and one applies it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.filter import Graph
from av.filter.context import FilterContext

_TICK = Fraction(1, 100)  # s; a GIF's delays are whole numbers of these


def make_gif(source: Path, path: Path, fps: Fraction, count: int, plays: int | None) -> None:
    """Convert the lossless video at `source`, which has `count` frames, to a GIF at `path`.

    Each frame starts at the hundredth of a second nearest its true time, so rounding never adds up.
    The GIF stops after `plays` plays, or repeats for ever if that is None.
    """

    def tick(number: int) -> int:
        return int(number / fps / _TICK + Fraction(1, 2))

    # FFmpeg counts the repeats after the first play, with 0 for endless ones and −1 for none.
    repeats = 0 if plays is None else plays - 1 or -1
    options = {"final_delay": str(tick(count) - tick(count - 1)), "loop": str(repeats)}
    with av.open(str(path), "w", "gif", options=options) as container:
        stream = container.add_stream("gif", 1 / _TICK)
        assert isinstance(stream, av.VideoStream)
        stream.pix_fmt = "pal8"
        for number, frame in enumerate(_quantised(_frames(source), _palette(_frames(source)))):
            if number == 0:
                stream.width, stream.height = frame.width, frame.height
            frame.pts, frame.time_base = tick(number), _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _frames(source: Path) -> Iterator[av.VideoFrame]:
    """Decode a video file's frames in order, and number them from 0."""
    with av.open(str(source), format="mov") as video:
        for number, frame in enumerate(video.decode(video=0)):
            frame.pts, frame.time_base = number, _TICK
            yield frame


def _palette(frames: Iterator[av.VideoFrame]) -> av.VideoFrame:
    """Choose one palette of colours for all of a GIF's frames, with FFmpeg's palettegen filter."""
    graph, first = Graph(), next(frames)
    pictures = _source(graph, first)
    graph.link_nodes(pictures, graph.add("palettegen"), graph.add("buffersink")).configure()
    return next(_filtered(graph, pictures, chain([first], frames)))


def _quantised(frames: Iterator[av.VideoFrame], palette: av.VideoFrame) -> Iterator[av.VideoFrame]:
    """Yield video frames reduced to a palette's colours.

    They are not dithered, because dithering would make flat areas shimmer from frame to frame.
    """
    graph, first = Graph(), next(frames)
    pictures, colors = _source(graph, first), _source(graph, palette)
    mapper = graph.add("paletteuse", "dither=none:diff_mode=rectangle")
    pictures.link_to(mapper, 0, 0)
    colors.link_to(mapper, 0, 1)
    mapper.link_to(graph.add("buffersink"))
    graph.configure()
    colors.push(palette)
    colors.push(None)
    return _filtered(graph, pictures, chain([first], frames))


def _filtered(
    graph: Graph, source: FilterContext, frames: Iterator[av.VideoFrame]
) -> Iterator[av.VideoFrame]:
    """Pass frames through an FFmpeg filter graph, and yield the frames that come out.

    A graph does its work only when output is requested, so output is requested after each frame.
    Otherwise all the frames would queue in memory.
    """
    for frame in chain(frames, [None]):
        source.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()


def _source(graph: Graph, like: av.VideoFrame) -> FilterContext:
    """Add an input to an FFmpeg filter graph, for frames of the same size and format as `like`."""
    return graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=_TICK
    )
