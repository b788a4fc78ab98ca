"""The examples in CONTRIBUTING.md, applied to a copy of the source."""

import re
import shutil
from pathlib import Path

from tests.support import ROOT, finished, python

CHECK = """
import pathlib, glpend, numpy as np
assert pathlib.Path(glpend.__file__).is_relative_to(pathlib.Path.cwd())

# With no gravity, ω′ = −brake ω², so ω = 1 / (1 + brake t).
spun = glpend.Scene(gravity=0, brake=0.5, links=[{"velocity": 1}], duration=2)
run = glpend.simulate(spun)
assert np.allclose(run.velocities[:, 0], 1 / (1 + 0.5 * run.time))
assert np.allclose(run.energy + run.heat, 0.5)
assert np.allclose(glpend.evolve(spun, [[0]], [[1]], vary={"brake": [1]})[1], 1 / 3, atol=1e-5)

moon = glpend.Scene.load("moon")
for panel in ("angle", "velocity"):
    glpend.render(moon.with_values({"view.panels": panel}), f"{panel}.png", size=(400, 300))
"""


def apply(name, hunk):
    old, new = (
        "".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-"
    )
    text = Path(name).read_text("utf-8") if old else ""
    assert text.count(old) == 1, f"{name} no longer has: {old}"
    Path(name).write_text(text.replace(old, new), "utf-8")


def test_the_force_the_plot_and_the_preset_work():
    for folder in ("glpend", "resources", "shaders"):
        shutil.copytree(ROOT / folder, folder)
    page = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    for name, hunk in re.findall(r"^--- (\S+)\n((?:(?!--- )[-+ ].*\n)+)", page, re.MULTILINE):
        apply(name, hunk)
    with python("-c", CHECK) as process:
        result = finished(process)
    assert result.returncode == 0, result.stderr
    assert Path("velocity.png").read_bytes() != Path("angle.png").read_bytes()
