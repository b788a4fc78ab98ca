import re
from pathlib import Path

import pytest

from glpend import Scene
from scripts.update_docs import updated
from tests.support import ROOT, finished, python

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
    for example in examples("python"):
        with python("-c", example) as process:
            result = finished(process)
        assert result.returncode == 0, result.stderr
