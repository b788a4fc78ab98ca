import re

from tests.support import ROOT


def test_only_the_package_platforms_asks_which_system_this_is():
    asking = {
        path.relative_to(ROOT / "glpend").as_posix()
        for path in (ROOT / "glpend").rglob("*.py")
        if path.parent.name != "platforms"
        and re.search(r"sys\.platform|os\.name|LINUX|MACOS|WINDOWS", path.read_text("utf-8"))
    }
    assert asking == {"measure/read/workbook_process.py"}  # a program that cannot import glpend


def test_shaders_are_ascii_as_glsl_before_4_20_requires():
    assert [x.name for x in (ROOT / "shaders").iterdir() if not x.read_bytes().isascii()] == []
