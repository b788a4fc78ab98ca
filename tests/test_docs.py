import math
import re
from pathlib import Path

import pytest

from glpend import Scene
from glpend.run.simulation import Simulation
from scripts.update_docs import updated
from tests.support import ROOT, finished, places_in, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    text = "".join(page.read_text("utf-8") for page in PAGES)
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert updated(text) == text, "run python -m scripts.update_docs"
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_scene_examples_load():
    for example in examples("toml"):
        Path("example.toml").write_text(example, "utf-8")
        assert Scene.load("example.toml") != Scene()


def test_python_examples_run():
    Path("docs").symlink_to(ROOT / "docs")  # as in a clone
    for example in examples("python"):
        with python("-c", example) as process:
            result = finished(process)
        assert result.returncode == 0, result.stderr


def test_the_tutorials_readings_are_what_the_plots_give():
    text = (ROOT / "docs" / "tutorial.md").read_text("utf-8")

    def readings(preset, path, row, seconds):
        simulation = Simulation(
            Scene.load(preset).with_values({"view.panels": "all"}), watched=True
        )
        rows = re.findall(row, text)
        assert len(rows) > 2
        for value, expected in rows:
            is_angle = path.endswith("angle")
            simulation.apply(
                {path: float(value) * (math.pi / 180 if is_angle else 1)}, reset=is_angle
            )
            yield simulation.snapshot_at(simulation.time + seconds).charts, expected

    for charts, period in readings("simple", "links.1.angle", r"\| (\d+)° \| (\S+) s", 6):
        assert f"{charts.period.seconds:.3f}" == period
    for charts, swing in readings("resonance", "drive.frequency", r"(\S+) rad/s \| ±(\S+)°", 60):
        assert f"{math.degrees(charts.period.amplitude):.1f}" == swing
    for charts, places in readings("period-doubling", "drive.amplitude", r"(\S+) N m \| (\d)", 150):
        assert places_in(charts) == int(places)
