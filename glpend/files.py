"""Writes output files atomically, so that each appears whole or not at all.

A file is written as a hidden draft in the same folder, and is renamed when it is complete.
"""

import itertools
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from glpend.errors import Error, InputError, either, printable, quoted
from glpend.platforms import system

PathLike = str | os.PathLike[str]
_LOCK_TIMEOUT = 10  # s to wait for a folder's lock, which another program may never release
_timed_out_folders: set[Path] = set()  # so that a PNG sequence does not wait again at each frame
_MAX_NAME_LENGTH = 255
_IN_USE_TIMEOUT = 0.5  # s to wait for a file that is open; a virus scanner soon lets go


class InUseError(Error):
    """A file could not be replaced, so the finished work was saved beside it, at `kept`."""

    def __init__(self, message: str, kept: Path = Path()) -> None:
        super().__init__(message)
        self.kept = kept


def expanded(name: PathLike) -> Path:
    """Return a file's name as a Path, with a leading ~ expanded to the home folder."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on an unknown user)


def check_output(name: PathLike, suffixes: Collection[str], tip: str = "") -> Path:
    """Check that an output file can be written, and return its path without writing the file.

    Raise an InputError if it cannot be written, or if its name ends in none of the `suffixes`. The
    message about a wrong suffix ends with the text `tip`.
    """
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"the output is {quoted(name)}; give a file's name.")
    path = expanded(name)
    if path.suffix.lower() not in suffixes:
        remedy = f"end its name in {either(suffixes)}. {tip}".rstrip()
        raise InputError(f"cannot tell what to write to {path}; {remedy}")
    if forbidden := [printable(x) for x in system.FORBIDDEN_IN_FILE_NAMES if x in path.name]:
        raise InputError(
            f"cannot write {printable(str(path))}: this system allows no {either(forbidden)} in a "
            "file's name. Choose another name."
        )
    if len(path.name) > _MAX_NAME_LENGTH:  # Windows would object only after the work is done
        raise InputError(f"cannot write {printable(path.name)}: name too long. Shorten it.")
    try:
        if not path.parent.is_dir():
            raise InputError(
                f"cannot write {path}: the folder {path.parent} does not exist. Create it first."
            )
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a file. Choose another name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only. Choose another name.")
        probe = draft_path(path)
        try:
            probe.touch()
        finally:
            discard(probe)
    except (OSError, ValueError) as error:
        raise InputError(_cannot_write(path, error)) from None
    return path


def check_not_source(output: PathLike, source: PathLike) -> None:
    """Raise an InputError if writing `output` would overwrite `source`, a file of measurements."""
    with suppress(OSError, ValueError):
        if expanded(output).samefile(expanded(source)):
            raise InputError(f"cannot write {output}: it is the lab file. Choose another name.")


def draft_path(path: Path) -> Path:
    """Return a unique name for a hidden temporary file, in the same folder as `path`."""
    return Path(os.path.realpath(path)).with_name(f".glpend-{os.urandom(6).hex()}.tmp")


def publish(draft: Path, path: Path) -> None:
    """Rename a finished draft to its final path atomically, keeping an older file's permissions.

    Windows cannot replace a file that a program has open. The draft then takes the first free name
    such as NAME.1.EXT, and an InUseError says so.
    """
    target, deadline = Path(os.path.realpath(path)), time.monotonic() + _IN_USE_TIMEOUT
    while True:
        try:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise _keep_beside(draft, path) from None
            time.sleep(0.02)


def _keep_beside(draft: Path, path: Path) -> InUseError:
    """Rename a finished draft to a free name like that of `path`, and return the error to raise."""
    draft.rename(kept := numbered(Path(os.path.realpath(path)) if path.is_symlink() else path))
    reason = f"cannot replace {path}, which may be open in another program."
    return InUseError(f"{reason} The new file is {kept}.", kept)


def numbered(path: Path) -> Path:
    """Return the first of the file names NAME.1.EXT, NAME.2.EXT, … that is not yet in use."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def write_keeping_older(path: Path, text: str) -> Path | None:
    """Write a text file, after copying any older file of that name to a backup such as NAME.1.EXT.

    Return the backup's path, or None if there was no older file.
    """
    older = None
    try:
        with folder_lock(path.parent), atomic_file(path) as draft:
            draft.write_bytes(text.encode())
            if path.is_file():
                with atomic_file(older := numbered(path)) as copy:
                    try:
                        shutil.copyfile(path, copy)
                    except PermissionError:  # a program may keep others even from reading it
                        raise _keep_beside(draft, path) from None
                    shutil.copystat(path, copy)
    except InUseError as error:
        if older and older != error.kept:
            discard(older)  # the file that it copies is still there
        raise
    return older


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Lock a folder for a `with` block, so that no other glpend process takes a file name in it.

    If locks are not supported, or the wait for this one times out, the block runs unlocked.
    """
    with ExitStack() as lock:
        if folder not in _timed_out_folders:
            with suppress(OSError):  # some network file systems have no locks
                take = lock.enter_context(system.lock_for(folder))
                deadline = time.monotonic() + _LOCK_TIMEOUT
                while time.monotonic() < deadline:
                    with suppress(BlockingIOError):
                        take()
                        break
                    time.sleep(0.01)
                else:
                    _timed_out_folders.add(folder)
        yield


def discard(draft: Path) -> None:
    """Delete the temporary file in which output was being written, if it still exists."""
    with suppress(OSError):  # it is gone, or the failure that left it has been reported
        draft.unlink()


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Within a `with` block, turn any OSError into an Error that says `path` cannot be written."""
    try:
        yield
    except OSError as error:
        raise Error(_cannot_write(path, error)) from None


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield the path of a temporary file to write, which is renamed to `path` on success.

    If the `with` block raises an exception, the temporary file is deleted and `path` is untouched.
    """
    draft = draft_path(path)
    try:
        with reporting_write_errors(path):
            yield draft
            publish(draft, path)
    finally:
        discard(draft)


def write_text_atomically(path: Path, text: str) -> None:
    """Write a UTF-8 text file atomically, so that a failure leaves any older file intact."""
    with atomic_file(path) as draft:
        draft.write_bytes(text.encode())


def _cannot_write(path: Path, error: Exception) -> str:
    """Return the message for a file that cannot be written, with the system's reason."""
    reason = getattr(error, "strerror", None) or str(error)
    return f"cannot write {path}: {reason}. Choose a place that you can write to and that has room."
