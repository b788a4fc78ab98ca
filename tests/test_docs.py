"""The manual's links lead somewhere, its examples run, and its readings are what glpend gives."""

import math
import re
import shlex
import shutil
from pathlib import Path

import pytest

from glpend import Scene, SceneError
from glpend.cli.parser import build_parser, parse
from glpend.run.observers.observed_runner import ObservedRunner
from scripts.update_docs import DOCS, IMAGES, example_fit, updated
from tests.forked import in_a_terminal
from tests.support import ROOT, command, distinct_section_angles

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
SCENE_REFERENCE = DOCS / "reference" / "scenes.md"


def name_of(page):
    return str(page.relative_to(ROOT))


def text_of(pages):
    return "".join(page.read_text("utf-8") for page in pages)


def examples(language, pages=PAGES):
    return re.findall(rf"```{language}\n(.*?)```", text_of(pages), re.DOTALL)


def links_on(page):
    """Return the file and the anchor of each link and picture on a page."""
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of([page]))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in links]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert updated(text) == text, "run python -m scripts.update_docs --tables-only"
    for target, anchor in links_on(page):
        assert target.exists()
        if anchor:
            prose = re.sub(r"```.*?```", "", text_of([target]), flags=re.DOTALL)
            headings = re.findall(r"^#+ (.*)", prose.lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]


def test_the_index_lists_every_page_and_every_picture_is_shown():
    assert set(DOCS.glob("*/*.md")) <= {target for target, _ in links_on(DOCS / "README.md")}
    assert set(IMAGES.rglob("*.png")) <= {target for page in PAGES for target, _ in links_on(page)}


def test_scene_examples_load():
    assert examples("toml")
    for example in examples("toml"):
        Path("example.toml").write_text(example, "utf-8")
        assert Scene.load("example.toml") != Scene()


def test_the_common_mistakes_are_rejected_and_their_corrections_load():
    rows = re.findall(r"\| `(\w+ = .*)` \| `(\w+ = .*)` \|", text_of([SCENE_REFERENCE]))
    assert rows
    for wrong, right in rows:
        Path("right.toml").write_text(f"[[links]]\n{right}", "utf-8")
        Path("wrong.toml").write_text(f"[[links]]\n{wrong}", "utf-8")
        Scene.load("right.toml")
        with pytest.raises(SceneError):
            Scene.load("wrong.toml")


@pytest.mark.parametrize("example", examples("python"), ids=lambda text: text.split("\n")[-2][:40])
def test_a_python_example_runs(example):
    shutil.copytree(DOCS, "docs", ignore=shutil.ignore_patterns("images"))  # as in a clone
    exec(example, {})


def commands_on(page):
    """Return the arguments of each line that runs glpend, except the outlines with [BRACKETS]."""
    lines = re.findall(r"^(?:glpend|scripts/run) (.*)", "".join(examples("sh", [page])), re.M)
    return [shlex.split(line, comments=True) or ["view"] for line in lines if " [" not in line]


# The last of a repeated flag counts, so these cut each run down to a moment and a thumbnail.
BRIEFLY = {
    "view": "--duration 0.02 --size 64x64",
    "term": "--duration 0.02",
    "render": "--duration 0.15 --size 64x64",
    "map": "--duration 1 --size 4x4",
    "poincare": "--skip 1 --points 9",
    "bifurcation": "--skip 1 --points 2",
    "lyapunov": "--duration 20",
    "info": "--duration 1",
}


@pytest.mark.parametrize("page", [*filter(commands_on, PAGES)], ids=name_of)
def test_the_commands_run_in_their_order(page, request):
    if any(words[0] == "view" for words in commands_on(page)):
        request.getfixturevalue("desktop")
    shutil.copytree(DOCS, "docs", ignore=shutil.ignore_patterns("images"))
    # The reader makes this file by copying the page's first scene.
    Path("mine.toml").write_text(examples("toml", [page, SCENE_REFERENCE])[0], "utf-8")
    for words in commands_on(page):
        words = words[: words.index(">")] if ">" in words else words
        if words[0] == "map" and "-o" not in words:  # the explorer ends only by a key
            words += ["-o", "explored.npz"]
        line = " ".join([*words, BRIEFLY.get(words[0], "")])
        line = re.sub(r"(--vary \S+:)\d+", r"\g<1>3", line)
        line = re.sub(r"(--hold )\S+", r"\g<1>0.05", line)
        if "--zoom-to" in line:
            line += " --size 16x16 --seconds 0.1"
        result = command(*line.split(), faults=[in_a_terminal] * (words[0] == "term"))
        assert result.returncode == 0, result
        assert "-o" not in words or Path(words[words.index("-o") + 1]).stat().st_size


def test_the_commands_in_tables_parse():
    tables = "".join(re.findall(r"^\|.*\n", text_of(PAGES), re.MULTILINE))
    for line in (lines := re.findall(r"`glpend ([^`]+)`", tables)):
        parse(line.split())
    assert len(lines) > 40


def test_the_docs_name_every_flag_and_no_other():
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text_of(PAGES)))
    actions = [action for each in build_parser()[1].values() for action in each._actions]
    flags = {flag for action in actions for flag in action.option_strings if flag[1] == "-"}
    assert flags - named <= {"--output", "--linearized"}  # other spellings
    assert named <= flags | {"--exclude-editable", "--plots", "--tables-only"}  # of other programs


def test_the_files_that_the_docs_name_exist():
    folders, text = (
        "glpend|tests|scripts|benchmarks|resources|shaders|docs|examples",
        text_of(PAGES),
    )
    names = re.findall(rf"(?<![\w/.])(?:{folders})/[\w/.-]*[\w/]", text)
    names += [f"scripts/{module}.py" for module in re.findall(r"-m scripts\.(\w+)", text)]
    missing = {name for name in names if not (ROOT / name).exists()}
    assert missing == {"resources/presets/moon.toml"}  # which the reader adds


def test_the_lab_tutorial_quotes_the_example_file_and_its_result():
    page, fit = DOCS / "tutorials" / "lab.md", example_fit()
    assert text_of([DOCS / "simulated-swing.csv"]).startswith(examples("text", [page])[0])
    assert f"**g = {fit.gravity:.3f} ± {fit.gravity_error:.3f} m/s²**" in text_of([page])
    assert f"2 δT / T is only {2 * fit.period_error / fit.period:.3%}" in text_of([page])


def test_a_figures_caption_names_only_the_losses_that_the_fit_supports():
    caption = " ".join(" ".join(x.get_text() for x in example_fit().figure().texts).split())
    assert "losses: quadratic 85%." in caption and example_fit().losses["dry"].value


def test_the_guide_to_films_quotes_the_example_films_result():
    page, fit = DOCS / "how-to" / "film-a-pendulum.md", example_fit(".mp4")
    assert f"**g = {fit.gravity:.3f} ± {fit.gravity_error:.3f} m/s²**" in text_of([page])


def test_the_lectures_readings_are_what_the_plots_give():
    text = " ".join(text_of([DOCS / "tutorials" / "lecture.md"]).split())

    def with_plots(preset):
        return ObservedRunner(Scene.load(preset).with_values({"view.panels": "all"}))

    def readings(preset, path, row, seconds):
        """Enter each value of one of the tables, and yield the plots and the stated reading."""
        runner, rows = with_plots(preset), re.findall(row, text)
        assert len(rows) > 2
        for value, expected in rows:
            is_angle = path.endswith("angle")
            runner.apply({path: float(value) * (math.pi / 180 if is_angle else 1)}, reset=is_angle)
            yield runner.snapshot_at(runner.time + seconds).plots, expected

    for plots, period in readings("simple", "links.1.angle", r"\| (\d+)° \| (\S+) s", 6):
        assert f"{plots.period.seconds:.3f}" == period
    for plots, amplitude in readings("resonance", "drive.frequency", r"(\S+) rad/s \| ±(\S+)°", 60):
        assert f"{math.degrees(plots.period.amplitude):.1f}" == amplitude
    for plots, spots in readings("period-doubling", "drive.amplitude", r"(\S+) N m \| (\d)", 150):
        assert distinct_section_angles(plots) == int(spots)
