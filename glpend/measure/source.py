"""Opens a lab file, whatever its name says, as one or more grids of text."""

import codecs
import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from glpend import limits
from glpend.errors import InputError, printable
from glpend.files import PathLike, expanded
from glpend.measure.grid import Grid, split_text

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_IN_A_WORKBOOK = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TEXTS = (".csv", ".tsv", ".txt")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_EXPORT = "Export the data as CSV, text or .xlsx."


def read_grids(name: PathLike) -> list[Grid]:
    """One for each sheet of a workbook or table in an archive. The caller names the file."""
    data = _read_bytes(expanded(name))
    if data.startswith(_ZIP):
        return _unpacked(data)
    if data.startswith(_OLD_EXCEL):
        return _sheets(data)
    return [split_text("", _decoded(data))]


def _read_bytes(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size, "is")
        with path.open("rb") as file:
            data = file.read(limits.LAB_BYTES + 1)  # a pipe has no size to check beforehand
    except (FileNotFoundError, ValueError):
        raise InputError("there is no such file. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{error.strerror}. Give a data file that you can read.") from None
    _check_size(len(data), "is")
    return data


def _check_size(size: int, verb: str) -> None:
    if size > limits.LAB_BYTES:
        raise InputError(
            f"it {verb} over {limits.LAB_BYTES // 10**6} MB, the limit for a lab file. "
            "Export a shorter stretch, or fewer columns, as CSV."
        )


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif (zeros := [data[odd:1000:2].count(0) for odd in (0, 1)]) and max(zeros) > 400:
        encoding = "utf-16-le" if zeros[1] > zeros[0] else "utf-16-be"
    else:
        encoding = "utf-8-sig"
    text = data.decode(encoding, "replace")
    if encoding == "utf-8-sig" and "\ufffd" in text and not re.search("[°µθω²−]", text[:4000]):
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    # A serial port may garble its first line, so a few stray bytes don't make a file binary.
    start = text[:20_000]
    if len(_CONTROLS.findall(start)) > 0.03 * len(start):
        raise InputError(f"it is a binary file, not a table. {_EXPORT}")
    if not text or text.isspace():
        raise InputError("it is empty. Export the data again.")
    return text


def _unpacked(data: bytes) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()), "unpacks to")
            if not _IN_A_WORKBOOK.isdisjoint(archive.namelist()):
                return _sheets(data)
            names = [
                name
                for name in archive.namelist()
                if name.lower().endswith(_TEXTS) and not PurePosixPath(name).name.startswith(".")
            ]
            _check_sheets(names)
            members = {name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
        raise InputError(f"it is an archive that is damaged or locked. {_EXPORT}") from None
    return [split_text(name, _decoded(text)) for name, text in members.items() if text.strip()]


def _sheets(data: bytes) -> list[Grid]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            _check_sheets(names)
            sheets = {name: book.get_sheet_by_name(name).to_python(False) for name in names}
    except CalamineError as error:
        raise InputError(
            f"it is a workbook that can't be opened ({printable(str(error))}). Save it as CSV."
        ) from None
    return [_grid(name, rows) for name, rows in sheets.items() if rows]


def _check_sheets(names: list[str]) -> None:
    if not names:
        raise InputError(f"it holds no table. {_EXPORT}")
    if len(names) > limits.LAB_SHEETS:
        raise InputError(
            f"it holds {len(names)} tables, and the limit is {limits.LAB_SHEETS}. "
            "Save the one that you want as CSV."
        )


def _grid(name: str, rows: Sequence[Sequence[object]]) -> Grid:
    if len(rows[0]) == 1 and isinstance(rows[len(rows) // 2][0], str):  # pasted into one column
        return split_text(name, "\n".join(_cell(row[0]) for row in rows))
    return Grid(name, rows, lambda row: list(map(_cell, row)), "a workbook", has_points=True)


def _cell(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()} s"
    return str(value)
