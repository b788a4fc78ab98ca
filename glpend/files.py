"""Output files that appear whole or not at all."""

import itertools
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glpend.errors import Error, InputError, either

PathLike = str | os.PathLike[str]


def expanded(name: PathLike) -> Path:
    """With ~ as the home folder."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on an unknown user)


def check_output(name: PathLike, suffixes: Collection[str]) -> Path:
    """Refuse, before any work is done, an output that could not be written afterwards."""
    path = expanded(name)
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"cannot tell what to write to {path}; end its name in {either(suffixes)}."
        )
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
        probe.touch()
        probe.unlink()
    except (OSError, ValueError) as error:
        raise InputError(_cannot_write(path, error)) from None
    return path


def check_not_read(output: PathLike, source: PathLike) -> None:
    """Refuse an output that would take the place of the data that it is made from."""
    with suppress(OSError, ValueError):
        if expanded(output).samefile(expanded(source)):
            raise InputError(f"cannot write {output}: it is the lab file. Choose another name.")


def draft_path(path: Path) -> Path:
    """A hidden name on the same file system as `path`, which no other run will choose."""
    return Path(os.path.realpath(path)).with_name(f".glpend-{os.urandom(6).hex()}.tmp")


def publish(draft: Path, path: Path) -> None:
    """Put `draft` in the place of `path` in one step, keeping an older file's permissions."""
    target = Path(os.path.realpath(path))
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


def numbered(path: Path) -> Path:
    """The first free NAME.1.EXT, NAME.2.EXT, …"""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def keep_older(path: Path) -> Path | None:
    """Copy what is at `path`, if anything, to a numbered name."""
    if not path.is_file():
        return None
    copy = numbered(path)
    with whole_file(copy) as draft:
        shutil.copy2(path, draft)
    return copy


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Error(_cannot_write(path, error)) from None


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which becomes `path` only if the block finishes."""
    draft = draft_path(path)
    try:
        with reporting_write_errors(path):
            yield draft
            publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole_text(path: Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _cannot_write(path: Path, error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return f"cannot write {path}: {reason}. Choose a place that you can write to and that has room."
