"""The commands that take a film."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import glpend
from glpend.cli.main import main
from glpend.draw.theme import in_bytes
from glpend.export.film_overlay import TRACK_COLOR
from scripts.simulated_film import PATH, SHOT
from tests.support import decode, read_png

FILM = str(PATH)


def marked(picture):
    """Return the pixels that have the track's colour, as x + i y."""
    is_marked = np.abs(picture[..., :3].astype(int) - in_bytes(TRACK_COLOR)).max(axis=2) < 40
    return np.argwhere(is_marked) @ [1j, 1] + (0.5 + 0.5j)


def test_fit_gives_g_and_a_figure_with_a_frame_of_the_film(capsys):
    assert main(["fit", FILM, "--length", "85cm", "--json", "-o", "fit.svg"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["gravity"] == pytest.approx(9.81, abs=2 * result["gravity_error"])
    assert result["gravity_error"] < 0.006 and not result["cautions"]
    frame = glpend.fit(FILM).figure().axes[2]
    assert frame.images[0].get_array().shape == (480, 640, 4)
    lines = {line.get_label(): line.get_xydata() for line in frame.lines}
    assert lines["pivot"][0] == pytest.approx(SHOT.pivot(), abs=8)
    assert lines["fitted arc"][-1] == pytest.approx(SHOT.bob(0), abs=1.5)
    assert len(lines["tracked bob"]) > 500 and "<image" in Path("fit.svg").read_text("utf-8")


def test_track_writes_pixels_that_fit_reads_back():
    assert main(["track", FILM, "--start", "2", "--end", "12", "-o", "track.csv"]) == 0
    assert Path("track.csv").read_text("utf-8").startswith("time,x,y\n2.0,")
    table = np.loadtxt("track.csv", delimiter=",", skiprows=1)
    assert len(table) > 290 and table[-1, 0] <= 12
    assert np.abs(table[:, 1:] - [SHOT.bob(time) for time in table[:, 0]]).max() < 1
    assert glpend.fit("track.csv").period == pytest.approx(SHOT.pendulums[0].period, rel=0.001)


def test_track_draws_the_whole_track_on_a_picture_and_a_ring_on_each_frame_of_a_video():
    for name in ("track.png", "track.mp4"):
        assert main(["track", FILM, "--start", "2", "--end", "7", "-o", name]) == 0
    truth = np.array([complex(*SHOT.bob(2 + number / 30)) for number in range(151)])
    assert np.abs(marked(read_png("track.png")) - truth[:, None]).min(axis=1).max() < 2
    frames = decode("track.mp4")
    assert len(frames) == len(truth)
    for frame, bob in list(zip(frames, truth, strict=True))[::15]:
        offsets = marked(frame) - bob
        ring = offsets[np.abs(offsets) < 25]
        assert ring.imag.max() > 10 and abs(ring.imag.max() + ring.imag.min()) < 4


def test_track_refuses_bad_input_before_the_work_and_overwrites_no_film(capsys):
    shutil.copy(PATH, "film.mp4")
    Path("table.csv").write_text("t,x\n0,1\n", "utf-8")
    for arguments, cause in [
        ("track film.mp4 -o film.mp4", "it is the lab file"),
        ("track film.mp4 -o track.txt", "end its name in .csv"),
        ("track table.csv -o track.csv", "not a film"),
        ("fit table.csv --bob 3,4", "--bob is for a film"),
        ("film.mp4 --length 85cm", "To find g, use: glpend fit"),
        ("fit film.mp4 --length 85 cm", "Join a unit to its number"),
        ("fit film.mp4 --length 85,5cm", "a point for decimals"),
        ("film.mp4 --angle 2", "--angle is for a table"),
    ]:
        assert main(arguments.split()) == 2 and cause in capsys.readouterr().err
    assert Path("film.mp4").read_bytes() == PATH.read_bytes() and not Path("track.csv").exists()
