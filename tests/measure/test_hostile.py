"""Damaged files and absurd values. Each gives the true period, or one line that names the cause.

Nothing else may be raised or printed.
"""

import io
import math
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import glpend
from tests.measure.recordings import PERIOD, edited, swing, text, write
from tests.support import linux_only, posix_only

TIME, ANGLE = swing(seconds=12, rate=10)
TABLE = text("t,angle", TIME, ANGLE)
OLD_EXCEL = (Path(__file__).parent / "read/libreoffice.xls").read_bytes()
ODD_CELLS = ["inf", "nan", "1e308", "1e-320", "9" * 400, "", '"', "\0", "99:99", "x" * 30_000]
ODD_ARGUMENTS = [math.nan, 1e308, 10**400, "", "\0", "a\nb", "²", [[]]]
HEADERS = ["t,angle", "t (s),angle (rad)", "t,x (m)", "t,omega", ""]
NO_OSCILLATION = "no column oscillates"
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def fit_of(data, **arguments):
    Path("lab.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return glpend.fit("lab.csv", **arguments)


def assert_fits(capfd, data, tolerance=5e-4):
    fit = fit_of(data)
    assert fit.period == pytest.approx(PERIOD, rel=tolerance)
    assert np.isfinite([fit.period_error, fit.rms]).all() and capfd.readouterr() == ("", "")
    return fit


def assert_is_refused(capfd, data, cause, **arguments):
    with pytest.raises(glpend.Error, match=cause) as caught:
        fit_of(data, **arguments)
    assert str(caught.value).isprintable() and str(caught.value).endswith(".")
    assert capfd.readouterr() == ("", "")


def exact_text(header, time, values):
    """Write a table with every digit, since `text` keeps only eight."""
    rows = (f"{t!r},{value!r}" for t, value in zip(time.tolist(), values.tolist(), strict=True))
    return "\n".join([header, *rows])


@settings(in_one_folder, max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TIME) - 1),
            st.integers(0, 2),
            st.lists(st.sampled_from(ODD_CELLS), max_size=2),
        ),
        max_size=6,
    )
)
def test_a_few_odd_cells_do_not_spoil_the_fit(capfd, edits):
    header, *rows = (line.split(",") for line in TABLE.splitlines())
    for row, column, cells in edits:
        rows[row][column:] = cells
    assert_fits(capfd, "\n".join(map(",".join, [header, *rows])))


@pytest.mark.parametrize("column", [0, 1], ids=["time", "angle"])
@pytest.mark.parametrize(
    "damage",
    [np.flip, np.min, lambda part: part + 1e9, lambda part: math.nan],
    ids=["reversed", "stuck", "offset", "missing"],
)
def test_a_damaged_run_of_rows_does_not_spoil_the_fit(capfd, column, damage):
    table = np.array([TIME, ANGLE])
    table[column, 50:58] = damage(table[column, 50:58].copy())
    assert_fits(capfd, exact_text("t,angle", *table))


@pytest.mark.parametrize(
    ("time_scale", "scale", "cause"),
    [
        (1e-320, 1, "no column holds the time"),
        (1e300, 1, "no column holds the time"),
        (1e-20, 1, "suits no common unit"),
        (1e20, 1, "suits no common unit"),
        (1, 1e-320, NO_OSCILLATION),  # read as zeros
        (1, 1e300, NO_OSCILLATION),  # read as overflows
    ],
)
def test_numbers_of_an_absurd_size_are_refused(capfd, time_scale, scale, cause):
    for header in HEADERS:
        assert_is_refused(capfd, exact_text(header, time_scale * TIME, scale * ANGLE), cause)


def test_huge_angles_get_their_scale_from_the_motion(capfd):
    fit = assert_fits(capfd, exact_text("t,angle", TIME, 1e20 * ANGLE), tolerance=0.002)
    assert "found from the motion itself" in fit.read_as["unit"]


def test_negated_times_give_a_caution_that_the_amplitude_grows(capfd):
    (caution,) = assert_fits(capfd, exact_text("t,angle", -TIME, ANGLE)).cautions
    assert "the amplitude grows" in caution


@pytest.mark.parametrize(
    "name",
    "length sheet time angle x y rate acceleration gate periods links unit fps start end".split(),  # noqa: SIM905
)
def test_an_odd_argument_is_refused_by_name(capfd, name):
    for value in ODD_ARGUMENTS:
        assert_is_refused(capfd, TABLE, f"`{name}`", **{name: value})


@st.composite
def damaged(draw, values):
    values = values[:60] * draw(st.sampled_from([1, 1, 1, -1, 1e-320, 1e-20, 1e20, 1e300]))
    first, last = sorted(draw(st.integers(0, 59)) for _ in range(2))
    part = values[first:last]
    part[:] = draw(st.sampled_from([part, part, part[::-1], values[first], part + 1e9, math.nan]))
    return values


@settings(in_one_folder, max_examples=40)
@given(st.sampled_from(HEADERS), damaged(TIME), damaged(ANGLE))
def test_no_mixture_of_damage_crashes_or_gives_a_number_that_is_not_finite(
    capfd, header, time, values
):
    try:
        fit = fit_of(exact_text(header, time, values))
    except glpend.Error as error:
        assert str(error).isprintable() and str(error).endswith(".")
    else:
        assert np.isfinite([fit.period, fit.period_error, fit.rms]).all()
    assert capfd.readouterr() == ("", "")


def zipped(method):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("lab.csv"), TABLE, method)
    return packed.getvalue()


def is_intact(archive):
    try:
        return zipfile.ZipFile(io.BytesIO(archive)).read("lab.csv") == TABLE.encode()
    except Exception:
        return False


ARCHIVES = [zipped(zipfile.ZIP_DEFLATED), zipped(zipfile.ZIP_LZMA)]


@settings(in_one_folder, max_examples=20)
@given(
    st.sampled_from(ARCHIVES),
    st.lists(st.tuples(st.integers(4, 700), st.just(1), st.binary(max_size=1)), min_size=1),
)
@example(ARCHIVES[1], [(42, 1, b"\xff")])  # in the decompressor's own header
@example(ARCHIVES[0], [(10, 1, b"\xff")])  # in a timestamp, which does no harm
def test_a_damaged_archive_is_refused_unless_its_table_is_intact(capfd, archive, edits):
    if is_intact(data := edited(archive, edits)):
        assert_fits(capfd, data)
    else:
        assert_is_refused(capfd, data, "the archive is damaged")


@pytest.mark.parametrize("edit", [(8, 1, b""), (30, 1, b"\xff"), (2000, 30_000, b"")], ids=str)
def test_a_damaged_workbook_is_refused(capfd, edit):
    assert_is_refused(capfd, edited(OLD_EXCEL, [edit]), "the workbook can't be opened")


@linux_only
def test_a_workbook_whose_cells_would_fill_the_memory_is_refused(capfd):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CL1048576"] = 1
    book.save(data := io.BytesIO())
    assert_is_refused(capfd, data.getvalue(), "its cells reach too far")


def minute_swing(amplitude):
    """Return a table of a swing that is small enough to be linear, at this amplitude in rad."""
    angle = swing(0.01, seconds=6, rate=10, noise=7e-7)[1] / math.radians(0.01)
    return text("t,angle (rad)", TIME[:60], amplitude * angle)


def test_a_minute_swing_is_fitted(capfd):
    assert assert_fits(capfd, minute_swing(1e-9)).amplitude == pytest.approx(1e-9, rel=0.01)


def test_a_swing_whose_drag_no_scene_can_hold_is_refused(capfd):
    assert_is_refused(capfd, minute_swing(1e-25), "no scene can hold this pendulum, as quadratic")


@pytest.mark.parametrize("header", ["t,raw", "t,omega"])
def test_a_swing_that_is_lost_in_the_rounding_of_a_huge_offset_is_refused(capfd, header):
    assert_is_refused(capfd, exact_text(header, TIME[:60], 1e18 + 400 * ANGLE[:60]), NO_OSCILLATION)


def test_a_window_that_takes_in_a_gap_of_months_is_refused():
    path = write("t (s),angle", [*TIME, *range(10**7, 10**7 + 9)], [*ANGLE, *[0] * 9])
    with pytest.raises(glpend.Error, match="oscillations, and the limit is 10,000"):
        glpend.fit(path, end=1e9)


@posix_only
def test_a_files_name_stays_on_one_line():
    with pytest.raises(glpend.Error, match=r"^a\\nb\.csv: "):
        glpend.fit(write("t", TIME, name="a\nb.csv"))
