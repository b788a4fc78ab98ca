"""Output files: links, permissions, locks and impossible names."""

import time
from pathlib import Path

import pytest

from glpend import Error, Scene, files
from glpend.platforms.system import lock_for
from tests.support import files_here, posix_only


@posix_only
def test_saving_through_a_link_keeps_the_link_and_the_permissions():
    Path("real.toml").touch(0o600)
    Path("link.toml").symlink_to("real.toml")
    Scene(gravity=2).save("link.toml")
    assert Path("link.toml").is_symlink() and Scene.load("real.toml").gravity == 2
    assert Path("real.toml").stat().st_mode & 0o777 == 0o600


def test_a_lock_that_another_program_keeps_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_TIMEOUT", 0.05)
    with lock_for(tmp_path) as take:
        take()
        start = time.monotonic()
        files.write_keeping_older(tmp_path / "a.toml", "first")
        assert time.monotonic() >= start + 0.05
        monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waited again"))
        files.write_keeping_older(tmp_path / "a.toml", "second")
    texts = {name: Path(name).read_text() for name in files_here()}
    assert texts == {"a.1.toml": "first", "a.toml": "second"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("folder.toml", "it is not a file"),
        ("x" * 300 + ".toml", "name too long"),
        ("nul\0.toml", "allows no .x00"),
        ("notes.txt", "end its name in .toml"),
        (None, "give a file's name"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_impossible_names_are_refused(name, cause):
    Path("folder.toml").mkdir()
    with pytest.raises(Error, match=cause):
        Scene().save(name)
    assert not files_here()
