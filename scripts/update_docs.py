"""Remakes the parts of the docs that come from the code: their tables and their pictures.

Usage: .venv/bin/python -m scripts.update_docs
"""

import re
from contextlib import chdir
from functools import cache
from pathlib import Path

from PIL import Image

import glpend
from glpend.apps.keys import BINDINGS, EXPLORER_KEYS
from glpend.cli.main import main
from glpend.results import Fit
from glpend.scene.paths import settings_by_path
from glpend.scene.units import UNITS
from glpend.scene.writing import literal
from scripts import gallery

DOCS = Path(__file__).resolve().parent.parent / "docs"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


@cache
def example_fit() -> Fit:
    return glpend.fit(DOCS / "simulated-swing.csv", length="85cm", length_error="2mm")


def tables() -> dict[str, str]:
    settings = [
        [f"`{path}`", f"`{literal(setting.default)}`", setting.meaning, setting.kind.allowed]
        for path, setting in settings_by_path(1).items()
    ]
    units = [[si, ", ".join(list(others)[1:])] for si, others in UNITS.items() if si]
    keys = [[f"`{b.label}`", b.meaning + " (window only)" * b.window_only] for b in BINDINGS]
    return {
        "settings": table(["Path", "Default", "Meaning", "Allowed"], settings),
        "units": table(["SI unit", "Also"], units),
        "keys": table(["Key", "Does"], keys),
        "fit": f"```text\n{example_fit()}\n```\n",
        "explorer": table(["Key", "Does"], [[f"`{b.label}`", b.meaning] for b in EXPLORER_KEYS]),
        "gallery": table(["Picture", "Command", "What to watch for"], gallery.rows()),
    }


def updated(page: str) -> str:
    """`page` with each table renewed between its <!-- name --> and <!-- end --> marks."""
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda match: match[1] + tables()[match[2]] + match[3], page)


def draw_studies(folder: Path) -> None:
    """By the commands at the top of their page."""
    folder.mkdir(exist_ok=True)
    with chdir(folder):
        for line in re.findall(r"^glpend (.*\.png)$", (DOCS / "chaos.md").read_text("utf-8"), re.M):
            main(line.split())
    for path in folder.iterdir():
        shrink(path)


def shrink(figure: Path) -> None:
    picture = Image.open(figure).convert("RGB").reduce(2)
    picture.quantize(128, dither=Image.Dither.NONE).save(figure, optimize=True)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(updated(path.read_text("utf-8")), "utf-8")
    bench = glpend.Scene.load("forced").with_values({"view.panels": "all"})
    glpend.render(bench, DOCS / "forced.png", duration=1499.2)
    forces = glpend.Scene.load("forced").with_values({"view.panels": "energy", "view.forces": True})
    glpend.render(forces, DOCS / "forces.png", duration=9.45)
    glpend.render("butterfly", DOCS / "butterfly.png", duration=6)
    equal_bobs = glpend.Scene(title="Two equal bobs, let go from rest")
    glpend.flip_map(equal_bobs.with_values({"links": [{}, {}]}), size=(720, 720), duration=20).save(
        DOCS / "flip.png"
    )
    gallery.draw_pictures(DOCS / "gallery")
    draw_studies(DOCS / "chaos")
    example_fit().save(DOCS / "fit.png")
    shrink(DOCS / "fit.png")
