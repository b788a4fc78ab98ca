"""Files and arguments that a fit refuses, each with its cause."""

from pathlib import Path

import numpy as np
import pytest

import glpend
from tests.measure.recordings import PERIOD, swing, text, write

TIME, ANGLE = swing(seconds=12)
NOISE = np.random.default_rng(0).normal(0, 1, len(TIME))
SHORT = swing(seconds=1.3 * PERIOD)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf \r\n", "the file is empty"),
        (np.random.default_rng(0).bytes(5000), "the file is binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "can't be opened"),
        ("t,angle\n", "no columns of numbers"),
        (text("t", TIME), "times, but no motion"),
        (text("t,angle", TIME, NOISE), "no column oscillates"),
        (text("t,angle", TIME, 0 * TIME), "no column oscillates"),
        (text("t,angle", TIME, np.exp(-TIME)), "no column oscillates"),
        (text("t,angle", *SHORT), "two whole periods"),
        (text("t,angle", *swing(seconds=1.8 * PERIOD)), "a fit needs two"),
        (text("", SHORT[0], np.sin(SHORT[1]), np.cos(SHORT[1])), "two whole periods"),
        (text("t,angle", *swing(rate=2.9 / PERIOD, seconds=40)), "about three rows in each period"),
        (text("t,energy", TIME, -np.cos(ANGLE)), "twice the pendulum's frequency"),
        (text("t,y", SHORT[0], -np.cos(SHORT[1])), "two whole periods"),
        (text("t,angle", TIME[:150], 2 * ANGLE[:150] + 0.2 * NOISE[:150]), "radians and degrees"),
        (text("angle", ANGLE), "no column holds the time. Give .* `fps`"),
        (text("frame,angle", np.arange(len(TIME)), ANGLE), "counts frames"),
        (text("t,angle", 50 * TIME / PERIOD, ANGLE), "suits no common unit. Give `unit`"),
    ],
    ids=lambda value: value if len(value) < 50 and isinstance(value, str) else "",
)
def test_files_that_hold_no_swing(content, words):
    Path("lab.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(glpend.Error, match=f"^lab.csv: .*{words}"):
        glpend.fit("lab.csv")


def test_a_drifting_sensor_is_no_pendulum():
    causes = "no column oscillates|and a fit needs two|not as a free pendulum does"
    for seed in range(40):
        walk = np.cumsum(np.random.default_rng(seed).normal(0, 0.02, len(TIME)))
        with pytest.raises(glpend.Error, match=causes):
            glpend.fit(write("t,angle", TIME, walk))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"path": "none.csv"}, "no such file"),
        ({"path": "."}, "Give a data file"),
        ({"path": 3}, "give its name"),
        ({"length": -1}, "`length` is -1"),
        ({"length_error": 0.01}, "`length_error` needs `length`"),
        ({"length": 1, "length_error": 2}, "must be less than `length`"),
        ({"angle": "theta"}, 'names no column.*column 2, "angle"'),
        ({"angle": 1.5}, "give a name, or a column's number"),
        pytest.param({"angle": 10**5000}, "over 30 digits; give a name", id="a huge number"),
        ({"angle": 2, "x": 2}, "just one of"),
        ({"gate": 2, "y": 2}, "just one of"),
        ({"gate": 2}, "does not oscillate"),
        ({"links": 3}, "`links` is 3"),
        ({"links": 2, "angle": 2}, "finds its own columns"),
        ({"periods": 0}, "`periods` is 0"),
        ({"rate": "1,2,3,4"}, "one, two or three"),
        ({"rate": "2,angle"}, "named twice"),
        ({"x": 2, "y": 2}, "named twice"),
        ({"unit": "furlong"}, "give s, ms"),
        ({"unit": ""}, "give s, ms"),
        ({"unit": "deg,rad"}, "at most one unit of time"),
        ({"unit": "rad/s"}, "does not suit"),
        ({"unit": "ms"}, "which no pendulum has"),
        ({"unit": "ms", "fps": 30}, "Leave one out"),
        ({"start": 5, "end": 4}, "must be after `start`"),
        ({"start": 50}, "the file's times run from 0 to 11.9"),
        ({"start": 10}, "the chosen data does not oscillate"),
        ({"end": 3}, "a longer span"),
        ({"sheet": "Run 1"}, "Leave out `sheet`"),
    ],
    ids=str,
)
def test_bad_arguments(arguments, words):
    with pytest.raises(glpend.Error, match=words):
        glpend.fit(**{"path": write("t,angle", TIME, 1.2 * ANGLE)} | arguments)
