"""Rendered files, decoded again."""

import signal
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import numpy as np
import pytest

from glpend import Error, Scene, render, simulate
from tests.forked import signalled_at_frame
from tests.support import (
    ENDLESS_CLIP,
    GREEN,
    PURE_COLORS,
    RED,
    command,
    decode,
    files_here,
    finished,
    linux_only,
    points,
    posix_only,
    python,
    read_png,
    started,
    wait_for,
)

FORCED = Scene.load("forced")
SMALL = (320, 240)


@pytest.mark.parametrize(
    ("duration", "speed", "fps", "count"),
    [(1, 1, 60, 60), (0.5, 0.25, 15, 30), (0.33, 1, 30, 10), (1, 1, "30000/1001", 30)],
)
def test_frame_count_and_length(duration, speed, fps, count):
    scene = FORCED.with_values({"view.speed": speed})
    assert render(scene, "clip.mp4", duration=duration, fps=fps, size=SMALL).frames == count
    assert len(decode("clip.mp4")) == count
    with av.open("clip.mp4") as video:
        assert video.duration / 1e6 == pytest.approx(count / Fraction(fps), abs=1e-3)


def test_video_is_the_kind_that_plays_everywhere():
    render("forced", "clip.mp4", duration=0.1)
    with av.open("clip.mp4") as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.width, codec.height) == (1280, 720)
        bt709 = 1
        assert codec.colorspace == codec.color_primaries == codec.color_trc == bt709
    data = Path("clip.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(
    ("values", "background", "bob"),
    [
        ({}, (0x11, 0x15, 0x1B), (0x56, 0xB4, 0xE9)),
        ({"view.theme": "light"}, (0xFA, 0xFA, 0xFA), (0x00, 0x72, 0xB2)),
        (
            {"view.background": "#14c83c", "view.bob_color": "#c81e96"},
            (20, 200, 60),
            (200, 30, 150),
        ),
    ],
)
def test_colours_survive_encoding(values, background, bob):
    scene = FORCED.with_values({"view.center": [0, -1], "view.hud": False} | values)
    render(scene, "clip.mp4", duration=0.05)
    frames = decode("clip.mp4")
    assert len(frames) == 3
    for frame in frames:
        assert frame[-5, -5] == pytest.approx(np.array(background, float), abs=2)
        assert frame[360, 640] == pytest.approx(np.array(bob, float), abs=3)


@pytest.mark.parametrize("size", [(960, 540), (540, 960)], ids=["landscape", "portrait"])
def test_the_video_shows_the_simulated_bob_and_force(size):
    scene = FORCED.with_values({**PURE_COLORS, "duration": 16})
    render(scene, "clip.mp4", fps=5, size=size)
    frames, run = decode("clip.mp4"), simulate(scene, every=0.2)
    pivot = np.array(size) / 2
    rod = points(frames[0], GREEN).mean(axis=0)[1] - pivot[1]  # it starts straight down
    assert rod > 0.3 * min(size)

    seen, lengths_per_newton = set(), []
    for frame, angle, force in zip(frames, run.angles[:, 0], run.drive_torque, strict=False):
        outward = np.array([np.sin(angle), np.cos(angle)])  # y points down in a picture
        tangent = np.array([np.cos(angle), -np.sin(angle)])
        bob = points(frame, GREEN)
        centre, radius = bob.mean(axis=0), np.sqrt(len(bob) / np.pi)
        assert np.linalg.norm(centre - (pivot + rod * outward)) < 1
        assert np.linalg.norm(bob - centre, axis=1).max() < radius + 1  # round
        if abs(force) < 3:
            continue
        arrow = points(frame, RED) - centre
        along = arrow @ tangent * np.sign(force)
        assert along.min() == pytest.approx(radius, abs=2)  # video keeps colour in 2 px blocks
        assert abs((arrow @ outward).mean()) < 1
        lengths_per_newton.append((along.max() + 1 - radius) / abs(force))
        seen.add((int(angle % (2 * np.pi) // (np.pi / 2)), force > 0))
    assert len(seen) == 8  # every quadrant, with both signs
    assert lengths_per_newton == pytest.approx(
        [0.5 * rod / 11.5] * len(lengths_per_newton), rel=0.07
    )


def test_frames_repeat_and_do_not_depend_on_the_frame_rate():
    for name, fps in (("a", 20), ("b", 20), ("slow", 5)):
        render(FORCED, f"{name}%02d.png", duration=1, fps=fps, size=SMALL)
    render(FORCED, "last.png", duration=0.8, size=SMALL)
    assert [name for name in files_here() if name[0] == "a"] == [f"a{k:02}.png" for k in range(20)]
    for k in range(20):
        assert Path(f"a{k:02}.png").read_bytes() == Path(f"b{k:02}.png").read_bytes()
    for other in ("slow04.png", "last.png"):
        assert np.array_equal(read_png("a16.png"), read_png(other))
    assert (read_png("a15.png") != read_png("a16.png")).any()


def test_the_same_scene_gives_the_same_video():
    for name in "ab":
        render(FORCED, f"{name}.mp4", duration=1, size=SMALL)
    assert Path("a.mp4").read_bytes() == Path("b.mp4").read_bytes()


@pytest.mark.parametrize(
    "name", ["100% done.png", pytest.param("a:b %s.mp4", marks=posix_only), "Größe.MP4"]
)
def test_a_name_is_only_a_name(name):
    render(FORCED, name, duration=0.1, size=SMALL)
    assert files_here() == [name]


def test_threads_render_side_by_side():
    render(FORCED, "alone.mp4", duration=1, size=SMALL)
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(lambda name: render(FORCED, name, duration=1, size=SMALL), ["a.mp4", "b.mp4"])
        )
    alone, *others = (Path(f"{name}.mp4").read_bytes() for name in ("alone", "a", "b"))
    assert others == [alone, alone]


@linux_only
def test_a_fork_after_rendering_raises_an_error_and_does_not_hang():
    script = """if True:
        import glpend, multiprocessing
        glpend.render("simple", "a.png")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.apply(glpend.render, ("simple", "b.png"))"""
    with python("-c", script) as process:
        assert 'get_context("spawn")' in finished(process).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_partial_video_and_the_older_one(stop):
    Path("clip.mp4").write_text("older")
    result = command(
        *ENDLESS_CLIP, "-o", "clip.mp4", faults=[partial(signalled_at_frame, 20, stop)]
    )
    assert result.returncode == 130 and "Traceback" not in result.stderr
    assert files_here() == ["clip.mp4", "clip.partial.mp4"]
    assert Path("clip.mp4").read_text() == "older"
    assert f"first {len(decode('clip.partial.mp4'))} frames are in clip.partial" in result.stderr


def test_an_interrupted_sequence_does_not_mix_with_an_older_one():
    Path("2.png").write_text("older")
    with started(*ENDLESS_CLIP, "-o", "%d.png") as process:
        wait_for(lambda: len(files_here()) > 5)
        process.terminate()
        assert finished(process).returncode == 130
    assert files_here() == ["2.png"] and Path("2.png").read_text() == "older"


def test_a_shorter_sequence_replaces_its_frames_and_warns_of_the_rest():
    render("simple", "%d.png", duration=0.05, size=SMALL)
    result = command("render", "--duration", "2/60", "--size", "64x48", "-o", "%d.png")
    assert [read_png(name).shape[0] for name in files_here()] == [48, 48, 240]
    assert "from 2.png on are left from an older run" in result.stderr


@pytest.mark.parametrize("name", ["clip.mp4", "clip.png"])
def test_a_failed_run_leaves_the_older_file(name):
    Path(name).write_text("older")
    with pytest.raises(Error, match=r"solver\.step"):
        render(FORCED.with_values({"solver.step": 0.2}), name, size=SMALL)
    assert files_here() == [name] and Path(name).read_text() == "older"
