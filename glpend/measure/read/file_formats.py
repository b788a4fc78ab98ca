"""Opens a lab file as text, a workbook or a zip archive, going by its content and not its name."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath

import chardet

from glpend import limits
from glpend.errors import InputError, printable
from glpend.files import PathLike, expanded
from glpend.measure.read.delimiters import split_text, with_tuples_split
from glpend.measure.read.text_rows import TextRows

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # the first bytes of such files
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = ("ascii", *_UNICODE, "cp1252", "gb18030")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_WORKBOOK_TIMEOUT = 120  # s
_EXPORT = "Export the data as CSV, text or .xlsx."


def read_sheets(name: PathLike) -> list[TextRows]:
    """Read each sheet or text file that is not empty, or raise InputError if there is none."""
    data = _read_bytes(name)
    texts = _unzip(data) if data.startswith(_ZIP) else {"": data}
    if texts is None or data.startswith(_OLD_EXCEL):
        sheets = _read_workbook(data)
    else:
        sheets = [_text_rows(sheet, _decoded(text)) for sheet, text in texts.items()]
    if not (sheets := [sheet for sheet in sheets if sheet.text and not sheet.text.isspace()]):
        raise InputError("the file is empty. Export the data again.")
    return sheets


def _read_bytes(name: PathLike) -> bytes:
    """Return the content of a file or pipe, or raise InputError if unreadable or too large."""
    try:
        path = expanded(name)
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
    """Raise InputError past the limit in bytes. `verb` is "is" or "unpacks to", for the message."""
    if size > limits.LAB_BYTES:
        raise InputError(
            f"the file {verb} over {limits.LAB_BYTES // 10**6} MB, the limit for a lab file. "
            "Export a shorter part, or fewer columns, as CSV."
        )


def _decoded(data: bytes) -> str:
    """Decode a file's bytes in the encoding that chardet detects, rejecting a binary file."""
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
    text = data.decode(encoding := found["encoding"] or "utf-8", "replace")
    # Stray bytes from a serial port make a log in UTF-8 pass for another encoding. The rows survive
    # that, but these symbols must too, since they name the quantities and their units.
    if not text.isascii():
        for symbol in "°ºµμθω²−":
            text = text.replace(symbol.encode().decode(encoding, "replace"), symbol)
    # A serial port may garble its first line, so a few stray bytes don't make a file binary.
    start = text[:20_000]
    if len(_CONTROLS.findall(start)) > 0.03 * len(start):
        film = "A film's name must end as its format does, as in .mp4."
        raise InputError(f"the file is binary, not a table. {_EXPORT} {film}")
    return text


def _unzip(data: bytes) -> dict[str, bytes] | None:
    """Return the text files of a zip archive by name, or None if the archive is a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()), "unpacks to")
            if not _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
                return None
            names = [name for name in archive.namelist() if name.lower().endswith(_TEXT_SUFFIXES)]
            names = [name for name in names if not PurePosixPath(name).name.startswith(".")]
            _check_tables(len(names))
            return {name: _read_member(archive, name) for name in names}
    except (InputError, MemoryError):
        raise
    except Exception:  # zipfile and each of its decompressors raise their own exceptions
        raise InputError(f"the archive is damaged or locked. {_EXPORT}") from None


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Unpack one file of a zip archive, reading no more than the size that the archive states."""
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size)  # the size that was checked


def _read_workbook(data: bytes) -> list[TextRows]:
    """Read the sheets of a workbook in a child process, which a damaged file may crash."""
    program = Path(__file__).with_name("workbook_process.py")
    sizes = map(str, (limits.LAB_SHEETS, limits.LAB_ROWS, limits.LAB_BYTES))
    try:
        output = subprocess.run(
            [sys.executable, "-P", program, *sizes],
            input=data,
            capture_output=True,
            timeout=_WORKBOOK_TIMEOUT,
            check=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))},
        ).stdout
        reply = json.loads(output)
    except (subprocess.SubprocessError, ValueError):
        reply = {"fault": "it is damaged, or its cells reach too far"}
    except OSError as error:
        reply = {"fault": f"its reader did not start: {error.strerror}"}
    if "fault" in reply:
        reason = printable(reply["fault"])
        raise InputError(f"the workbook can't be opened ({reason}). Save it as CSV.")
    _check_tables(reply.get("tables", 1))
    _check_count(reply.get("rows", 0), limits.LAB_ROWS, "lines")
    _check_size(reply.get("characters", 0), "unpacks to")
    split = partial(str.split, sep="\t")
    return [
        _text_rows(name, text)
        if is_pasted
        else with_tuples_split(TextRows(name, text, "\t", split, "a workbook", True))
        for name, text, is_pasted in reply["sheets"]
    ]


def _text_rows(name: str, text: str) -> TextRows:
    """Return text with any line ending as rows of cells, or raise InputError if it is too long."""
    _check_count(text.count("\n"), limits.LAB_ROWS, "lines")
    if "\r" in text:
        _check_count(text.count("\r"), limits.LAB_ROWS, "lines")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return split_text(name, text)


def _check_tables(count: int) -> None:
    """Raise InputError if a workbook or an archive holds no table, or too many."""
    if not count:
        raise InputError(f"the file holds no table. {_EXPORT}")
    _check_count(count, limits.LAB_SHEETS, "tables")


def _check_count(count: int, limit: int, things: str) -> None:
    """Raise InputError if a file has more lines or tables than the limit."""
    if count > limit:
        raise InputError(
            f"the file has {count:,} {things}, and the limit is {limit:,}. "
            "Export only the part that you want, as CSV."
        )
