"""One recording, saved in the ways that programs and people save it."""

import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glpend
from glpend.measure.read.headings import ColumnRole, parse_heading
from glpend.measure.read.load import read_tables
from glpend.measure.read.numbers import parse_numbers
from scripts import simulated_swing
from tests.measure.recordings import PERIOD, edited, swing

TIME, ANGLE = swing(seconds=10)
ROWS = [(f"{t:.4f}", f"{a:.2f}") for t, a in zip(TIME, np.degrees(ANGLE), strict=True)]


def lines(pattern):
    return "".join(pattern.format(t, a, ms=round(1000 * float(t))) + "\n" for t, a in ROWS)


PLAIN = "Time (s),Angle (°)\n" + lines("{},{}")
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
SHUFFLED = [ROWS[i] for i in np.random.default_rng(0).permutation(len(ROWS))]
TEXTS = {
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '"t","angle"\n' + re.sub(r"\.", ",", lines('"{}","{}"')),
    "commas for both": lines("{},{}").replace(".", ","),
    "bars": PLAIN.replace(",", " | "),
    "spaces": "# t angle\n" + lines("{:>9} {:>9}"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "title rows": "sep=,\nLab 3, group 12\n\nLength,0.72\n" + PLAIN + "mean,0.3\n",
    "units on a row of their own": "Time,Angle\ns,deg\n" + lines("{},{}"),
    "no header": lines("{},{}"),
    "a wrong header": "t x y angle\n" + lines("{} {}"),
    "blank rows and columns": ",t,,angle,\n" + lines(",{},,{},\n"),
    "a first row with no numbers": PLAIN.replace("°)\n", "°)\nNaN,\n"),
    "missing values": re.sub(r"(\.[25]000),.*", r"\1,#N/A", PLAIN),
    "a typeset minus": PLAIN.replace("-", "−"),
    "units in the cells": lines("{} s,{}°"),
    "the time last": "angle,t\n" + lines("{1},{0}"),
    "labelled values": "Starting…\nok\n" + lines("ms: {ms}\tangle: {1}"),
    "a line for each value": "ready\n" + lines("Time: {}\nAngle: {} deg"),
    "tuples": lines("({}, {})"),
    "times of day": "".join(f"14:07:{float(t) + 20:06.3f} -> {a}\n" for t, a in ROWS),
    "milliseconds after a colon": "".join(
        f"9:07:{float(t) + 20:06.3f}".replace(".", ":") + f",{a}\n" for t, a in ROWS
    ),
    "newest first": "t,angle\n" + "".join(f"{t},{a}\n" for t, a in ROWS[::-1]),
    "shuffled": "t,angle\n" + "".join(f"{t},{a}\n" for t, a in SHUFFLED),
    "a mistyped time": PLAIN.replace("\n5.0000,", "\n50.000,"),
    "a slow column beside it": "t,A0,A1\n"
    + "".join(f"{t},{a},{np.sin(float(t) / 9):.3f}\n" for t, a in ROWS),
}


def assert_is_the_recording(fit):
    assert fit.period == pytest.approx(PERIOD, rel=2e-4)
    assert np.degrees(fit.amplitude) == pytest.approx(30, abs=0.2)
    assert len(fit.time) > 270 and not fit.cautions


@pytest.mark.parametrize("name", TEXTS)
def test_layouts(name):
    Path("lab.txt").write_bytes(TEXTS[name].encode())
    assert_is_the_recording(glpend.fit("lab.txt"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    Path("lab.csv").write_bytes(GERMAN.encode(encoding))
    assert_is_the_recording(fit := glpend.fit("lab.csv"))
    assert "Angle (°)" in fit.read_as["angle"] and "decimal commas" in fit.read_as["file"]


@pytest.mark.parametrize("cell", [float, str, lambda text: text.replace(".", ",")])
def test_a_workbook_whatever_its_name(cell):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "none"])
    sheet = book.create_sheet("Run 1")
    for row in [["Pendulum"], [], [None, "t", "angle"], *([None, *map(cell, row)] for row in ROWS)]:
        sheet.append(row)
    book.save("lab.csv")
    assert_is_the_recording(fit := glpend.fit("lab.csv"))
    assert "Run 1" in fit.read_as["sheet"] and "column 3" in fit.read_as["angle"]
    assert glpend.fit("lab.csv", sheet="run 1").period == fit.period
    with pytest.raises(glpend.Error, match=r'no sheet named "Run 2"\. Give "Sheet" or "Run 1"'):
        glpend.fit("lab.csv", sheet="Run 2")


@pytest.mark.parametrize("name", ["libreoffice.ods", "libreoffice.xls"])
def test_other_workbooks(name):
    """LibreOffice Calc 7.4 saved these workbooks from the start of the docs' example.

    To make them again:

        head -n 301 docs/simulated-swing.csv > libreoffice.csv
        soffice --headless --convert-to ods libreoffice.csv  # and again with xls
    """
    lines = simulated_swing.PATH.read_text("utf-8").splitlines(keepends=True)
    Path("start.csv").write_text("".join(lines[:301]), "utf-8")
    fit = glpend.fit(Path(__file__).with_name(name))
    assert np.array_equal(fit.measured, glpend.fit("start.csv").measured)
    # Four oscillations say little of the camera's tilt, which the error has to allow for.
    assert abs(fit.length - simulated_swing.LENGTH) < 3 * fit.length_error < 0.004
    assert not fit.cautions


def test_a_file_pasted_into_one_column():
    book = openpyxl.Workbook()
    for line in PLAIN.replace(",", "\t").splitlines():
        book.active.append([line])
    book.save("lab.xlsx")
    assert_is_the_recording(glpend.fit("lab.xlsx"))


@pytest.mark.parametrize("name", ["title rows", "missing values", "semicolons and decimal commas"])
def test_a_file_of_many_blocks_gives_the_numbers_that_one_does(monkeypatch, name):
    Path("lab.txt").write_bytes(TEXTS[name].encode())
    (whole,) = read_tables("lab.txt", None)
    monkeypatch.setattr("glpend.measure.read.text_rows._BLOCK", 500)
    (parts,) = read_tables("lab.txt", None)
    assert len(whole.columns) == 2
    for one, other in zip(whole.columns, parts.columns, strict=True):
        assert one.name == other.name and np.array_equal(one.values, other.values, equal_nan=True)


def test_an_archive():
    with zipfile.ZipFile("lab.zip", "w") as archive:
        archive.writestr("meta/device.csv", "property,value\nversion,1.1\n")
        archive.writestr("Raw Data.csv", PLAIN)
    assert_is_the_recording(glpend.fit("lab.zip"))


@pytest.mark.parametrize(
    ("cell", "decimal_mark", "value"),
    [
        ("1,234", ",", 1.234),
        ("1,234", ".", 1234),
        ("1.234,5", ".", 1234.5),
        ("1 234.5", ",", 1234.5),
        ("−2,0E-3", ",", -0.002),
        ("(4)", ".", -4),
        ("0:01:02.5", ".", 62.5),
    ],
)
def test_numbers(cell, decimal_mark, value):
    assert parse_numbers([cell], decimal_mark).tolist() == [value]


@pytest.mark.parametrize(
    ("heading", "role", "unit"),
    [
        ("Time (s) Run #1", ColumnRole.TIME, "s"),
        ("t_ms", ColumnRole.TIME, "ms"),
        ("Winkel in Grad", ColumnRole.ANGLE, "deg"),
        ("θ_{r}", ColumnRole.ANGLE, None),
        ("Latest: Velocity (rad/s)", ColumnRole.RATE, "rad/s"),
        ("Angular Acceleration (rad/s²)", ColumnRole.OTHER, "other"),
        ("Absolute (rad/s)", ColumnRole.OTHER, "rad/s"),
        ("VideoAnalysis: X Velocity (m/s)", ColumnRole.OTHER, "other"),
        ("mass A x", ColumnRole.X, None),
        ("Angle A", ColumnRole.ANGLE, None),
        ("a", ColumnRole.OTHER, None),
        ("y / cm", ColumnRole.Y, "cm"),
        ("Linear Acceleration x (m/s^2)", ColumnRole.ACCELERATION, "m/s²"),
        ("Period (ms)", ColumnRole.PERIOD, "ms"),
        ("L / cm", ColumnRole.LENGTH, "cm"),
        ("angle for length 2", ColumnRole.ANGLE, None),
    ],
)
def test_headings(heading, role, unit):
    parsed_role, parsed_unit = parse_heading(heading)
    assert (parsed_role, parsed_unit and parsed_unit.name) == (role, unit)


# A damaged line among the first few rows can be taken for a heading, and change a column's role.
PAST_THE_START = st.integers(PLAIN.encode().index(ROWS[6][0].encode()), len(PLAIN))


@settings(max_examples=20)
@given(st.lists(st.tuples(PAST_THE_START, st.integers(0, 9), st.binary(max_size=6)), max_size=8))
def test_a_few_damaged_bytes_do_not_spoil_the_period(edits):
    Path("lab.csv").write_bytes(edited(PLAIN.encode(), edits))
    assert glpend.fit("lab.csv").period == pytest.approx(PERIOD, rel=2e-4)
