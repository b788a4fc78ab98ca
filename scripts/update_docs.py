"""Remakes the parts of the manual that come from the code: its tables and its pictures.

Usage: .venv/bin/python -m scripts.update_docs [--tables-only]

The picture of the window needs a display.
"""

import argparse
import re
import shutil
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from PIL import Image

import glpend
from glpend import limits
from glpend.apps.live.keys import BINDINGS, EXPLORER_KEYS
from glpend.apps.window.window import Window
from glpend.cli.main import main
from glpend.results import Fit
from glpend.run.output.columns import row_size
from glpend.scene.paths import settings_by_path
from glpend.scene.toml_writer import literal
from glpend.scene.units import UNITS
from scripts import gallery

DOCS = Path(__file__).resolve().parent.parent / "docs"
IMAGES = DOCS / "images"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


@cache
def example_fit(suffix: str = ".csv") -> Fit:
    return glpend.fit(DOCS / f"simulated-swing{suffix}", length="85cm", length_error="2mm")


def limit_rows() -> list[list[str]]:
    """Return a table row for each limit that causes an error."""

    def span(ends: tuple[int, int]) -> str:
        return "{:,} to {:,}".format(*ends)

    rows = {
        "Size of a scene file": f"{limits.SCENE_BYTES // 10**6} MB",
        "Depth of nested brackets, or parts of a dotted key, in a scene file": f"{limits.NESTING}",
        "Links in a scene, over all its pendulums": f"{limits.LINKS}",
        "Springs in a scene": f"{limits.SPRINGS}",
        "Events in a scene": f"{limits.EVENTS:,}. A recording ends at this limit, which takes "
        f"{limits.EVENTS // 3600} minutes of holding a key or dragging. "
        "A `Simulation` runs on past it.",
        "Calls of a controller in a run": f"{limits.CONTROL_CALLS:,}",
        "Pendulums on screen when you add copies with G": f"{limits.PENDULUMS}, "
        "including the original",
        "Exports that the window writes at one time": f"{limits.EXPORTS}",
        "Time steps in a run": f"{limits.STEPS:,}. This is checked again whenever an event "
        "changes the step. Each part of a divided step counts too.",
        "Parts into which one step is divided": f"{limits.STEP_PARTS:,}. "
        "This is checked during the run.",
        "Numbers in a table": f"{limits.TABLE_NUMBERS:,}, not counting x and y. That is "
        f"{limits.TABLE_NUMBERS // row_size(1):,} rows for one link",
        "Frames in a video": f"{limits.FRAMES:,}, including those added by `--hold`",
        "Frame rate": f"{span(limits.FPS)} frames a second",
        "Length of `--hold`": f"{limits.HOLD_SECONDS:,} s",
        "Plays of a GIF, in `--plays`": f"{limits.GIF_PLAYS:,}",
        "Length of a zoom into a map": f"{limits.ZOOM_SECONDS:,} s",
        "Magnification of a zoom into a map": "As far as double precision can tell the pixels "
        "apart. The error gives the limit for your map.",
        "Columns or rows of a grid": f"{limits.GRID_SIDE:,}. Its cells are the ensemble's members.",
        "Width or height of a picture": f"{span(limits.PICTURE_SIDE)} pixels",
        "Width or height of a video": f"{limits.VIDEO_SIDE:,} pixels. Both must be even, "
        "except in a GIF.",
        "Size of a web page": f"{limits.PAGE_BYTES // 1000} kB. That holds a chain of 16 links, or "
        "a recording with a minute of dragging. This is checked before the file is written.",
        "Sliders in a web page": f"{limits.PAGE_SLIDERS}",
        "Width or height of a map": f"{span(limits.MAP_SIDE)} pixels",
        "Attractors in a basin map": f"{limits.ATTRACTORS:,}. This is checked as they are found.",
        "Members of an ensemble, or pendulums in `evolve`": f"{limits.MEMBERS:,}, with "
        f"{limits.MEMBER_LINKS:,} links in total",
        "Points in a Poincaré section": f"{limits.POINTS:,} kept, and as many skipped",
        "Time steps in one period of a Poincaré section": f"{limits.PERIOD_STEPS:,}",
        "Values in `--vary`": span(limits.SWEEP_VALUES),
        "Numbers in a bifurcation diagram": f"{limits.SECTION_NUMBERS:,}, not counting x and y",
        "Size of a lab file": f"{limits.LAB_BYTES // 10**6} MB, both before and after unpacking",
        "Contents of a lab file": f"{limits.LAB_ROWS:,} lines, "
        f"{limits.LAB_COLUMNS} columns of numbers and {limits.LAB_SHEETS} sheets",
        "Length of a film": f"{limits.FILM_SECONDS // 60} minutes, and "
        f"{limits.FILM_FRAMES:,} frames",
        "Width or height of a film": f"{limits.FILM_SIDE:,} pixels",
        "Oscillations in a fit": f"{span(limits.FIT_PERIODS)}. This is checked after reading.",
        "A series of lengths": f"{limits.SERIES_FILES} files, or a table of "
        f"{limits.SERIES_ROWS:,} rows",
    }
    return list(map(list, rows.items()))


def cap_rows() -> list[list[str]]:
    """Return a table row for each limit past which glpend keeps less, with no error."""
    rows = {
        "Plots": f"A plot keeps {limits.PLOT_SAMPLES:,} samples of the time that it covers. The "
        f"Poincaré section keeps its newest {limits.SECTION_POINTS:,} points.",
        "Trail": f"A trail keeps {limits.TRAIL_POINTS:,} points, so the trail of a very fast "
        "pendulum is shorter.",
        "Trails of an ensemble": "In the cinema look, every member leaves a trail if there are at "
        f"most {limits.TRAILED_MEMBERS}. Otherwise only the first does.",
        "Motion blur": f"A frame is made from at most {limits.SHUTTER_SAMPLES} moments, so a very "
        "long streak shows steps.",
        "Timeline": f"The window can go back {limits.REWIND_SECONDS // 3600} hours of simulated "
        f"time, or over {limits.CHECKPOINTS:,} checkpoints if that is less.",
        "Web page": f"A page shows {limits.PAGE_MEMBERS} members of an ensemble. It keeps up to "
        f"{limits.PAGE_ROWS:,} of the newest rows of its motion, and "
        f"{limits.PAGE_NUMBERS:,} numbers.",
        "Small pictures": "Text and plots are left out of a picture that is less than "
        f"{limits.TEXT_SIDE} pixels wide or high.",
        "Fit": f"A fit uses at most {limits.FIT_ROWS:,} rows, spread evenly through the data. "
        f"That of a double pendulum uses the first {limits.DOUBLE_FIT_ROWS:,}, after thinning.",
        "Refinement": f"A result that fails its check has its automatic step halved at most "
        f"{limits.STUDY_HALVINGS} times, and a pixel of a map at most "
        f"{limits.PIXEL_HALVINGS} times.",
        "Notebooks": f"A figure shows the first {limits.FIGURE_ROWS:,} rows. A file over "
        f"{limits.INLINE_BYTES // 10**6} MB is linked, and not embedded.",
    }
    return list(map(list, rows.items()))


@cache
def tables() -> dict[str, str]:
    """Return the Markdown of each generated block, by the name that marks it in a page."""
    settings = [
        [f"`{path}`", f"`{literal(setting.default)}`", setting.meaning, setting.kind.allowed]
        for path, setting in settings_by_path(1, 1).items()
    ]
    units = [[si, ", ".join(list(others)[1:])] for si, others in UNITS.items() if si]
    keys = [[f"`{b.label}`", b.meaning + " (window only)" * b.window_only] for b in BINDINGS]
    return {
        "settings": table(["Path", "Default", "Meaning", "Allowed values"], settings),
        "units": table(["SI unit", "Other units that you can use"], units),
        "limits": table(["Quantity", "Limit"], limit_rows()),
        "caps": table(["Feature", "Limit"], cap_rows()),
        "keys": table(["Key", "Action"], keys),
        "fit": f"```text\n{example_fit()}\n```\n",
        "explorer": table(["Key", "Action"], [[f"`{b.label}`", b.meaning] for b in EXPLORER_KEYS]),
        "gallery": table(["Picture", "Command", "What to watch for"], gallery.rows()),
    }


def updated(page: str) -> str:
    """Return a page's text with each block between <!-- name --> and <!-- end --> regenerated."""
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda match: match[1] + tables()[match[2]] + match[3], page)


def draw_studies(folder: Path) -> None:
    """Draw the figures of the guide to chaos, by running the commands that the guide gives."""
    guide = (DOCS / "how-to" / "study-chaos.md").read_text("utf-8")
    folder.mkdir(exist_ok=True)
    with chdir(folder):
        for line in re.findall(r"^glpend (.*\.png)$", guide, re.MULTILINE):
            main(line.split())
    for path in folder.iterdir():
        shrink(path)


def shrink(figure: Path) -> None:
    """Halve a picture's width and height and reduce it to 128 colours, in place."""
    picture = Image.open(figure).convert("RGB").reduce(2)
    picture.quantize(128, dither=Image.Dither.NONE).save(figure, optimize=True)


def draw_window(path: Path) -> None:
    """Photograph the window after a click on a bifurcation diagram. This needs a display."""
    update = Window._update

    def updating(window: Window) -> None:
        update(window)
        study = window._interface.study
        if not study.plan:
            study.open("bifurcation")
        elif study.result and study.picture and not study._finding:
            study._play(study.result, study.picture, (10.53, 4.3))
        elif study._finding and window._frame.snapshot.cycle_length:
            Image.fromarray(window._renderer.canvas.read()[..., :3]).save(path, optimize=True)
            window._recorder.controls.is_quitting = True

    with mock.patch.object(Window, "_update", updating):
        glpend.show("period-doubling")


def draw_page(path: Path) -> None:
    """Photograph a web page after three readings of the period. This needs Chromium."""
    from playwright.sync_api import sync_playwright

    scene = glpend.Scene.load("simple").with_values({"links.1.angle": "30 deg"})
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 760}, reduced_motion="reduce")
        page.goto(glpend.render(scene, Path(folder, "page.html")).path.as_uri())
        for length in ("0.5", "1", "2"):
            page.get_by_role("slider", name="Length").fill(length)
            page.evaluate("for (let n = 0; n < 190; n++) document.getElementById('step').click()")
            page.click("#add-result")
        page.wait_for_selector("#notice:empty", state="attached")
        page.screenshot(path=path)


def draw_pictures() -> None:
    draw_page(IMAGES / "page.png")
    plots = glpend.Scene.load("forced").with_values({"view.panels": "all"})
    glpend.render(plots, IMAGES / "forced.png", duration=1499.2)
    forces = glpend.Scene.load("forced").with_values({"view.panels": "energy", "view.forces": True})
    glpend.render(forces, IMAGES / "forces.png", duration=9.45)
    draw_window(IMAGES / "window.png")
    glpend.render("butterfly", IMAGES / "butterfly.png", duration=6)
    glpend.render("light-painting", IMAGES / "light-painting.png", duration=8.5)
    glpend.render("fractal", IMAGES / "fractal.png", size=(960, 540))
    glpend.render("coupled", IMAGES / "coupled.png", duration=26.5)
    equal_bobs = glpend.Scene(title="Two equal bobs, let go from rest")
    glpend.flip_map(equal_bobs.with_values({"links": [{}, {}]}), size=(720, 720), duration=20).save(
        IMAGES / "flip.png"
    )
    gallery.draw_pictures(DOCS.parent / "resources" / "gallery")
    draw_studies(IMAGES / "chaos")
    example_fit().save(IMAGES / "fit.png")
    shrink(IMAGES / "fit.png")
    example_fit(".mp4").save(film := IMAGES / "film.png")
    Image.open(film).convert("RGB").reduce(2).save(film, optimize=True)  # a palette loses the bob


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Remake the manual's tables and pictures.")
    parser.add_argument("--tables-only", action="store_true", help="leave the pictures as they are")
    options = parser.parse_args()
    for path in DOCS.rglob("*.md"):
        path.write_text(updated(path.read_text("utf-8")), "utf-8")
    if not options.tables_only:
        draw_pictures()
