"""The examples in CONTRIBUTING.md, applied to a copy of the source."""

import re
import shutil
from pathlib import Path

from tests.support import ROOT, finished, python


def apply(name, hunk):
    old, new = (
        "".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-"
    )
    text = Path(name).read_text("utf-8") if old else ""
    assert text.count(old) == 1, f"{name} no longer has: {old}"
    Path(name).write_text(text.replace(old, new), "utf-8")


def test_the_force_works_in_every_command_and_so_do_the_plot_and_the_preset(desktop):
    for folder in ("glpend", "resources", "shaders"):
        shutil.copytree(ROOT / folder, folder)
    page = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    for name, hunk in re.findall(r"^--- (\S+)\n((?:(?!--- )[-+ ].*\n)+)", page, re.MULTILINE):
        apply(name, hunk)
    with python("-m", "tests.contributed_examples") as process:
        result = finished(process)
    assert result.returncode == 0, result.stderr
