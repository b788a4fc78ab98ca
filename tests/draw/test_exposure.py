"""Motion blur, the cinema look and the moving camera, judged from decoded frames."""

import math

import numpy as np
import pytest

from glpend import Scene, SceneError, render, simulate
from tests.support import GREEN, PURE_COLORS, decode, points, read_png

SIZE = (320, 320)
# With no gravity, the bob goes round at a steady speed.
WHIRL = Scene().with_values({**PURE_COLORS, "gravity": 0, "links.1.velocity": 12})
CINEMA = {"view.look": "cinema", "view.hud": False, "view.background": "#000000"}


def still(scene, time=0.0, size=SIZE, **options):
    render(scene, "still.png", duration=time, size=size, **options)
    return read_png("still.png").astype(float)


def angles_and_radii(pixels):
    x, y = (pixels - 160).T
    return np.arctan2(x, y), np.hypot(x, y)


@pytest.mark.parametrize(("shutter", "fps", "speed"), [(1, 10, 1), (0.5, 10, 1), (0.5, 5, 0.5)])
def test_a_blurred_bobs_streak_has_the_true_length(shutter, fps, speed):
    scene = WHIRL.with_values(
        {"view.shutter": shutter, "view.speed": speed, "view.rod_color": "#000000"}
    )
    render(scene, "blur.mov", duration=0.2, fps=fps, size=SIZE)
    frame, sharp = decode("blur.mov")[1][..., GREEN].astype(float), still(scene)[..., GREEN]
    angles, radii = angles_and_radii(np.indices(SIZE)[::-1].reshape(2, -1).T + 0.5)

    def moments(light):
        weights = np.where(light > 4, light, 0).ravel()
        mean = np.average(angles, weights=weights)
        return (
            mean,
            np.average((angles - mean) ** 2, weights=weights),
            weights @ radii / weights.sum(),
        )

    (middle, spread, radius), (_, own_spread, true_radius) = moments(frame), moments(sharp)
    start, sweep = 12 * speed / fps, 12 * shutter * speed / fps
    assert math.sqrt(12 * (spread - own_spread)) == pytest.approx(sweep, rel=0.02)
    assert middle == pytest.approx(start + sweep / 2, abs=0.01)
    assert radius == pytest.approx(true_radius, abs=0.3)  # it follows the arc, and not its chord
    assert frame.sum() == pytest.approx(sharp.sum(), rel=0.05)


def test_the_shutter_changes_neither_the_motion_nor_the_text_nor_a_held_frame():
    scene = Scene.load("double").with_values({"duration": 2})
    for shutter in (0, 1):
        blurred = scene.with_values({"view.shutter": shutter})
        render(blurred, f"{shutter}-%d.png", fps=2, hold=0.5, size=(640, 360))
    sharp, blurred = (read_png(f"{shutter}-3.png") for shutter in (0, 1))
    assert np.array_equal(sharp[:70, :150], blurred[:70, :150]) and sharp[:70, :150].max() > 200
    assert not np.array_equal(sharp, blurred)
    assert np.array_equal(read_png("0-4.png"), read_png("1-4.png"))


@pytest.mark.parametrize(
    ("preset", "values"),
    [
        ("light-painting", {"view.shutter": 0, "view.speed": 24}),
        ("ribbons", {"view.speed": 8}),
        (
            "fractal",
            {"view.speed": 6, "ensemble.grid": [40, 40], "view.center": [0, 0], "view.zoom": 9},
        ),
    ],
)
def test_a_moment_looks_the_same_at_30_and_60_fps(preset, values):
    scene = Scene.load(preset).with_values(values)
    for fps in (30, 60):
        render(scene, f"{fps}.mov", duration=scene.view.speed / 2, fps=fps, size=(256, 200))
    slow, fast = np.array(decode("30.mov")), np.array(decode("60.mov"))
    assert len(slow) == 15 and np.array_equal(slow, fast[::2]) and slow[-1].max() > 200


def test_light_adds_up_and_blooms_in_fine_steps_over_an_exact_background():
    scene = Scene().with_values({**CINEMA, "view.background": "#11151b", "view.framing": "reach"})
    picture = still(scene, size=(1280, 720))
    assert (picture[:100] == (0x11, 0x15, 0x1B)).all()
    row = int(np.median(np.nonzero(picture[..., 0] > 245)[0]))
    edge = np.nonzero(picture[row, :, 0] > 245)[0].max()
    halo = picture[row - 2 : row + 2, edge + 4 : edge + 204, 0]
    assert halo[0, 0] > 80 and (halo[:, -1] == 0x11).all()
    # Dithering gives the faint part of the halo levels between those of a byte.
    means = halo.reshape(4, -1, 4).mean(axis=(0, 2))
    assert (np.diff(means) <= 0).all() and np.abs(np.diff(means[means < 30])).max() < 4
    assert (np.diff(halo) > 0).any()

    values = {**CINEMA, "gravity": 0, "links.1.velocity": math.tau, "view.trail": 60}
    whirl = Scene().with_values(values | {"view.palette": "Greys_r"})
    once, thrice = (still(whirl, turns)[:160].sum() for turns in (1, 3))
    assert thrice > 1.3 * once


def test_a_trail_runs_through_the_palette_and_fades():
    values = {"gravity": 0, "links.1.velocity": 1, "view.trail": 6, "view.palette": "BWR"}
    picture = still(Scene().with_values(CINEMA | values | {"view.framing": "reach"}), 6)
    angles, radii = angles_and_radii(np.indices(SIZE)[::-1].reshape(2, -1).T + 0.5)

    def color_at(angle):
        near = np.abs(np.exp(1j * angles) - np.exp(1j * angle)) < 0.03
        return picture.reshape(-1, 3)[near & (radii > 60)].max(axis=0)

    tail, old, new = map(color_at, (0.5, 1.3, 5.3))
    assert new[0] > 2 * new[2] and old[2] > 1.3 * old[0] and 0 < tail.max() < old.max() < new.max()


@pytest.mark.parametrize("look", ["plain", "cinema"])
@pytest.mark.parametrize("count", [30, 3000, 200_000])
def test_an_ensemble_keeps_its_colour_and_form_when_it_has_spread(look, count):
    values = {
        "view.look": look,
        "ensemble.count": count,
        "ensemble.spread": 2,
        "solver.step": 0.004,
    }
    picture = still(Scene.load("butterfly").with_values(CINEMA | values), 8)
    lit = picture[picture.max(axis=2) > 40]
    saturation = np.ptp(lit, axis=1) / lit.max(axis=1)
    assert len(lit) > 3000 and np.median(saturation) > 0.38  # a mean of colours has under 0.2
    assert min((lit.argmax(axis=1) == channel).mean() for channel in (0, 2)) > 0.1
    assert np.percentile(lit.max(axis=1), 95) > 2 * np.percentile(lit.max(axis=1), 10)


def test_a_few_members_leave_trails_until_a_reset():
    values = {"gravity": 0, "links.1.velocity": 1, "ensemble.count": 2, "ensemble.spread": math.pi}
    scene = Scene().with_values(CINEMA | values | {"view.framing": "reach", "view.trail": 4})
    # The second member starts at the top, and moves to the left.
    assert still(scene, 1.5)[:130, :130].max() > 100
    reset = scene.with_values({"events": [{"time": 1.5, "reset": True}]})
    assert still(reset, 1.5)[:130, :110].max() < 20


@pytest.mark.parametrize("look", ["plain", "cinema"])
def test_a_transparent_picture_over_black_is_the_opaque_one(look):
    scene = WHIRL.with_values({"view.look": look, "view.shutter": 1, "duration": 0.2})
    render(scene, "clear%d.png", fps=10, size=SIZE, transparent=True)
    render(scene, "solid%d.png", fps=10, size=SIZE)
    clear = read_png("clear1.png").astype(float)
    assert np.abs(clear[..., :3] * clear[..., 3:] / 255 - read_png("solid1.png")).max() <= 2
    assert not clear[:8, :8, 3].any()


def bob_at(scene, time):
    return points(still(scene, time), GREEN).mean(axis=0)


@pytest.mark.parametrize("framing", ["auto", "motion"])
def test_the_camera_eases_onto_a_link_and_then_follows_it(framing):
    values = {"links.1.angle": 1, "view.framing": framing}
    fixed = Scene().with_values(PURE_COLORS | values)
    scene = fixed.with_values({"events": [{"time": 1, "over": 2, "set": {"view.follow": 1}}]})
    unmoved = fixed.with_values({"view.framing": "reach" if framing == "auto" else framing})
    for time, left in ((1, 1), (1.5, 27 / 32), (2, 0.5), (3, 0), (3.7, 0)):
        assert bob_at(scene, time) - 160 == pytest.approx(
            left * (bob_at(unmoved, time) - 160), abs=0.4
        )


def test_a_smooth_zoom_grows_by_equal_factors_about_a_fixed_point():
    # The bob hangs at (0, −1), and the camera ends a quarter as far from it.
    change = {"view.zoom": 4, "view.center": [0, -0.75]}
    events = [{"time": 0, "over": 4, "ease": "smooth", "set": change}]
    scene = Scene().with_values(PURE_COLORS | {"events": events})
    bobs = [points(still(scene, time), GREEN) for time in (0, 1, 2, 4)]
    assert np.ptp([bob.mean(axis=0) for bob in bobs], axis=0).max() < 0.5
    zooms = [math.sqrt(len(bob) / len(bobs[0])) for bob in bobs]
    assert zooms == pytest.approx([1, 4 ** (5 / 32), 2, 4], rel=0.03)
    assert not simulate(scene, duration=4).angles.any()
    scene.save("eased.toml")
    assert Scene.load("eased.toml") == scene


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"view.follow": 2}, "view.follow"),
        ({"view.palette": "nope"}, "matplotlib colour map"),
        ({"view.shutter": 1.5}, "between 0 and 1"),
        ({"events": [{"time": 1, "set": {"view.follow": 2}}]}, "view.follow"),
        ({"events": [{"time": 1, "ease": "smooth", "set": {"view.zoom": 2}}]}, "has no ramp"),
        (
            {"events": [{"time": 1, "over": 1, "ease": "smooth", "set": {"gravity": 2}}]},
            "must be linear",
        ),
    ],
)
def test_bad_settings_are_refused(values, words):
    with pytest.raises(SceneError, match=words):
        Scene().with_values(values)
