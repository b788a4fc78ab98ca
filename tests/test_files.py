from pathlib import Path

import pytest

from glpend import Error, Scene
from tests.support import files_here


def test_saving_through_a_link_keeps_the_link_and_the_permissions():
    Path("real.toml").touch(0o600)
    Path("link.toml").symlink_to("real.toml")
    Scene(gravity=2).save("link.toml")
    assert Path("link.toml").is_symlink() and Scene.load("real.toml").gravity == 2
    assert Path("real.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "name", ["folder.toml", "x" * 300 + ".toml", "nul\0.toml", "notes.txt", None]
)
def test_impossible_names_are_refused(name):
    Path("folder.toml").mkdir()
    with pytest.raises(Error, match=r"cannot|give a file's name"):
        Scene().save(name)
    assert not files_here()
