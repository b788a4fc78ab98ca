"""The plots and the free-body diagram, as pixels and text."""

import itertools
import math
from contextlib import closing
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glpend import Scene
from glpend.draw.gl.imgui_backend import Gui
from glpend.draw.layout import arrange
from glpend.draw.plots.panels import PLOTS
from glpend.draw.plots.plot_area import PlotArea
from glpend.draw.plots.ticks import covering_axis
from glpend.draw.renderer import Renderer
from glpend.draw.theme import in_bytes, palette_of
from glpend.run.observers.measured_motion import MeasuredMotion
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.schema import PANELS
from tests.support import GREEN, PURE_COLORS, points


@cache
def snapshot_of(scene, time):
    return ObservedRunner(scene).snapshot_at(time)


@pytest.fixture
def draw(gl, monkeypatch):
    texts, original = [], Gui.text

    def text(gui, words, size, anchor, color, align=0, wrap=0, halo=None, opacity=1):
        width, height = gui.measure(words, size, wrap)
        left, top = anchor[0] - align * width, anchor[1]
        texts.append((words, left, top, left + width, top + height))
        original(gui, words, size, anchor, color, align, wrap, halo, opacity)

    monkeypatch.setattr(Gui, "text", text)
    with closing(Renderer(gl, (16, 16))) as renderer:

        def picture(preset, values, time, size=(1280, 720)):
            """Return an RGB frame, and each text in it with its left, top, right and bottom."""
            texts.clear()
            renderer.resize(size)
            snapshot = snapshot_of(Scene.load(preset).with_values(values), time)
            pixels = renderer.picture(snapshot)[..., :3]
            assert gl.error == "GL_NO_ERROR"
            return pixels, list(texts)

        yield picture


def middle_of(texts, words):
    _, left, top, right, bottom = next(text for text in texts if text[0] == words)
    return (left + right) / 2, (top + bottom) / 2


def test_the_curve_is_where_the_axes_say_and_has_no_false_line(draw):
    coasting = {"gravity": 0, "links.1.angle": 0, "links.1.velocity": 1, "view.span": 10}
    pixels, texts = draw("simple", PURE_COLORS | coasting | {"view.panels": ["angle"]}, 10)
    x, y = points(pixels, GREEN).T
    x, y = x[x > 750], y[x > 750]
    at_2, at_8 = (middle_of(texts, label)[0] for label in ("2", "8"))
    at_90, at_minus_90 = (middle_of(texts, label)[1] for label in ("90", "−90"))
    time, degrees = (
        2 + 6 * (x - at_2) / (at_8 - at_2),
        90 - 180 * (y - at_90) / (at_minus_90 - at_90),
    )
    assert np.abs((degrees - np.degrees(time) + 180) % 360 - 180).max() < 7
    assert degrees.max() > 178 and degrees.min() < -178


def test_a_measured_curve_wraps_as_the_models_does(gl):
    values = PURE_COLORS | {"gravity": 0, "links.1.angle": "-150 deg", "view.panels": ["angle"]}
    scene = Scene().with_values(values | {"view.span": 10})
    motion = MeasuredMotion(1.0, np.radians([-170] * 4 + [math.nan] + [-170] * 7))
    with closing(Renderer(gl, (1280, 720))) as renderer:
        pixels = renderer.picture(ObservedRunner(scene, measured=motion).snapshot_at(10))
    plot, colors = pixels[150:, 820:, :3].astype(int), palette_of(scene.view)
    (model, _), (measured, across) = (
        np.nonzero(np.abs(plot - in_bytes(color)).max(axis=2) < 60)
        for color in (colors.bob, colors.measured)
    )
    # The axis runs from 140° to 220°, and the model's 210° is a quarter of it above 190°.
    box = PlotArea(None, None, arrange((1280, 720), 1).plots[0], 23, colors).data_box
    assert np.median(measured) - np.median(model) == pytest.approx(box.height / 4, abs=2)
    assert np.diff(np.unique(across)).max() == pytest.approx(box.width / 5, abs=6)  # the gap


def test_every_panel_has_a_plot_and_there_is_room_for_more():
    assert tuple(PLOTS) == PANELS
    for size, count in itertools.product([(1280, 720), (1080, 1920), (800, 800)], range(1, 7)):
        layout, covered = arrange(size, count), np.zeros(size, np.uint8)
        for box in (layout.stage, *layout.plots):
            assert min(box.width, box.height) > 150
            covered[box.left : box.right, box.top : box.bottom] += 1
        assert len(layout.plots) == count and covered.max() == 1


@pytest.mark.parametrize("size", [(640, 360), (1280, 720), (1080, 1920), (800, 800), (3840, 2160)])
def test_no_text_overlaps_or_leaves_the_frame(draw, size):
    for count in (1, 2, 3, 4):
        panels = ["energy", "angle", "phase", "poincare"][:count]
        _, texts = draw("forced", {"view.panels": panels, "view.forces": True}, 12, size)
        assert {"Energy", "weight", "time"} <= {text[0] for text in texts}
        boxes = np.array([text[1:] for text in texts])
        assert (boxes >= 0).all() and (boxes[:, 2:] <= size).all()
        ends = np.minimum(boxes[:, None, 2:], boxes[:, 2:])
        overlap = ends - np.maximum(boxes[:, None, :2], boxes[:, :2])
        pairs = np.argwhere(np.triu((overlap > 1).all(axis=2), 1))
        assert [(texts[a][0], texts[b][0]) for a, b in pairs] == []


def test_axes_have_units_and_the_period_is_read_out(draw):
    words = [text[0] for text in draw("simple", {"view.panels": "all"}, 5)[1]]
    assert {"time (s)", "angle (°)", "(rad/s)", "(J)", "2.153 s", "±60.0°", "4.905 J"} <= set(words)


def test_the_energy_bars_give_each_energy_and_no_plot_has_a_second_scale(draw):
    values = {"links.1.damping": 0.5, "view.panels": ["energy-bars"]}
    texts = draw("simple", values, 1)[1]
    joules = {
        name: float(next(x[0] for x in texts if x[0].endswith(" J") and x[1] < middle < x[3])[:-2])
        for name in ("kinetic", "potential", "total", "heat", "work")
        for middle, _ in [middle_of([x for x in texts if x[0] == name], name)]
    }
    assert joules["kinetic"] + joules["potential"] == pytest.approx(joules["total"], abs=0.011)
    assert (
        joules["total"] + joules["heat"] == pytest.approx(4.905, abs=0.011) and joules["heat"] > 1
    )
    assert [x[0] for x in draw("forced", {"view.panels": ["energy"]}, 30)[1]].count("(J)") == 1


def test_a_zoomed_pendulum_stays_off_the_plots(draw):
    near, far = (draw("forced", {"view.panels": "all", "view.zoom": z}, 0.6)[0] for z in (4, 1))
    edge = arrange((1280, 720), 4).stage.right
    assert (near[:, edge:] == far[:, edge:]).all() and (near[:, edge - 1] != far[:, edge - 1]).any()


@pytest.mark.parametrize(
    "values",
    [
        {"gravity": 0, "drive.amplitude": 0},
        {"links.1.mass": 0, "links.1.inertia": 1},
        {"links.1.mass": 1e-6, "links.1.length": 1e-3, "links.1.damping": 0, "drive.amplitude": 0},
        {"links.1.mass": 1e6, "links.1.length": 1000, "links.1.angle": 1e6},
        {"view.span": 1e-3, "view.force_scale": 1e15},
        {"links": [{"angle": 1}] * 32, "view.span": 1e4},
    ],
)
def test_odd_scenes_draw(draw, values):
    view = {"view.panels": "all", "view.forces": True}
    for size in [(16, 16), (900, 199), (200, 200), (900, 200)]:
        pixels, texts = draw("forced", values | view, 0.02, size)
        stage = arrange(size, len(PANELS)).stage
        assert pixels[: stage.bottom, : stage.right].std(axis=(0, 1)).max() > 0
        assert any(text[0] == "Energy" for text in texts) == (min(size) >= 200)


@given(st.floats(-1e12, 1e12), st.floats(1e-12, 1e12))
def test_an_axis_covers_its_values_with_labels_that_are_true(low, size):
    axis = covering_axis(low, low + size, "J")
    assert axis.low - 0.02 * axis.tick <= low and low + size <= axis.high + 0.02 * axis.tick
    labels, unit = axis.labels()
    factor = 1000.0 ** ("pnµm kMGT".index(unit[:-1] or " ") - 4)
    read = [float(label.replace("−", "-")) * factor for label in labels]
    assert len(read) == 5 and read == pytest.approx(axis.ticks(), abs=1e-6 * axis.tick)


def test_the_diagrams_arrows_share_one_scale(draw):
    pose = {"links.1.angle": 0, "links.1.velocity": 2, "drive.amplitude": 6, "view.forces": True}
    values = PURE_COLORS | pose | {"view.force_color": "auto", "view.bob_color": "#ff00ff"}
    pixels, _ = draw("forced", values, 0, (2000, 2000))
    colors = palette_of(Scene().with_values(values).view)

    y, x = np.nonzero(pixels[..., 0] | pixels[..., 1] | pixels[..., 2])

    def pixels_of(color):
        return (x - 1j * y)[np.abs(pixels[y, x].astype(int) - in_bytes(color)).max(axis=1) < 30]

    bob = pixels_of(colors.bob)
    rim = math.sqrt(len(bob) / math.pi)
    scales = []
    for color, force in [
        (colors.weight, -9.81j),
        (colors.tension, 13.81j),
        (colors.force, 6),
        (colors.loss, -3),
    ]:
        along = (pixels_of(color) - bob.mean()) / (force / abs(force))
        along = along[(along.real > 0) & (np.abs(along.imag) < 2)]
        scales.append((along.real.max() + 2 - rim) / abs(force))
    assert scales == pytest.approx([scales[0]] * 4, rel=0.03)


@pytest.mark.parametrize(("link_count", "rows"), [(3, ["link 1", "link 2", "link 3"]), (4, [])])
def test_the_legend_gives_the_forces_of_up_to_three_links(draw, link_count, rows):
    values = {"links": [{"angle": 1}] * link_count, "view.forces": True}
    words = [text[0] for text in draw("simple", values, 0, (640, 360))[1]]
    assert [word for word in words if word.startswith("link")] == rows
    assert words.count("weight") == 1 and words.count("9.8 N") == len(rows)


def test_a_title_appears_as_typed(draw):
    title, widths = "100% {x} ##a $b$ Größe", []
    for end in (end for end in range(1, len(title) + 1) if title[end - 1] != " "):
        values = {"title": title[:end], "view.background": "#000000"}
        widths.append(
            np.flatnonzero(draw("simple", values, 0)[0][30:68, :500].any(axis=(0, 2))).max()
        )
    assert (np.diff(widths) > 5).all()  # each character makes the title wider
