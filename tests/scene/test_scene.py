import codecs
import dataclasses
import pickle
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glpend import Scene, SceneError, limits
from glpend.scene import kinds
from glpend.scene.paths import settings_by_path
from glpend.scene.schema import Role

SETTINGS = settings_by_path(2)


def load(content):
    Path("swing.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Scene.load("swing.toml")


def test_an_empty_file_has_the_defaults():
    scene = load("")
    assert scene == Scene()
    assert (scene.duration, scene.gravity, len(scene.links)) == (10, 9.81, 1)


def test_with_values_copies_and_reads_units():
    scene = Scene.load("forced")
    changed = scene.with_values({"links.1.length": "25 cm", "gravity": np.float32(2)})
    assert (changed.links[0].length, changed.gravity, changed.drive) == (0.25, 2, scene.drive)
    assert scene.links[0].length == 1
    assert pickle.loads(pickle.dumps(changed)) == changed
    with pytest.raises(dataclasses.FrozenInstanceError):
        scene.gravity = 1


def test_numpy_values_are_taken():
    view = Scene().with_values({"view.center": np.arange(2), "view.hud": np.False_}).view
    assert (view.center, view.hud) == ((0, 1), False)


def test_no_way_of_making_a_scene_skips_the_checks():
    with pytest.raises(SceneError, match="gravity"):
        Scene(gravity=-1)
    with pytest.raises(SceneError, match="gravity"):
        dataclasses.replace(Scene(), gravity=-1)
    two = Scene(links=[{}, {}], events=[{"time": 1, "set": {"links.2.angle": 1}}])
    with pytest.raises(SceneError, match="has 1 link"):
        two.with_values({"links": [{}]})


def test_event_paths_need_no_quotes():
    quoted = load('[[events]]\ntime = 1\nset = { "links.1.angle" = 2 }')
    assert quoted.events[0].changes == (("links.1.angle", 2.0),)
    assert load("[[events]]\ntime = 1\nset = { links.1.angle = 2 }") == quoted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_files_as_editors_save_them(encoding, newline):
    scene = load(f'title = "Größe"{newline}gravity = 2{newline}'.encode(encoding))
    assert (scene.title, scene.gravity) == ("Größe", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[links]]\nlenght = 1", "links.1.lenght is not a setting. Did you mean links.1.length?"),
        ("[drvie]\nphase = 1", "Did you mean drive.phase?"),
        ("Gravity = 1", "Did you mean gravity?"),
        ("[drive]\ngravity = 1", "above the first table"),
        ("[[links]]\nlength = 0", "links.1.length is 0; it must be between 0.001 and 1000 m."),
        ("gravity = nan", "gravity is nan; it must be a number"),
        ("gravity = inf", "gravity is inf"),
        ("gravity = true", "gravity is true; it must be a number"),
        ("gravity = 1" + "0" * 400, "over 30 digits"),
        ("[view]\nhud = 1", "true or false"),
        ('[view]\ntheme = "blue"', '"dark" or "light"'),
        ('[view]\nbackground = "red"', "#rrggbb"),
        ("[view]\ncenter = [1]", "[x, y]"),
        ('title = "a\\u001b[2J"', "a\\x1b[2J"),
        ("[links]\nlength = 1", "[[links]]"),
        ("[[drive]]\nphase = 1", "[drive]"),
        ("[[links]]\n" * 33, "1 to 32"),
        ("[[links]]\nmass = 0", "links.1 has neither mass nor inertia"),
        ("[[links]]\n[[links]]\ncenter = 0", "Raise links.2.center or links.2.inertia"),
        ("[[links]]\nmass = 1e-300", "under 1e-13 kg m²"),
        ("[[events]]\ntime = 1\nset = { links.1.mass = 0 }", "after events.1, links.1 has neither"),
        ("[[events]]\ntime = 1\nadd = true\n" * 64, "65 pendulums at once, and the limit is 64"),
        ("[[events]]\ntime = 1\nadd = 3", "events.1.add is 3; it must be true or false"),
        ("[pivot]\nfriction = -1", "between 0 and"),
        ("format = 2\nunheard_of = 1", "newer than this glpend reads"),
        ("\n\ngravity =", "line 3"),
        ('\ntitle = "open', "line 2"),
        ("gravity = 9,81", "point"),
        ("title = “swing”", "straight quotes"),
        ("[[links]]\nangle = 30 deg", "in quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[[events]]\nreset = true", "events.1 has no time"),
        ("[[events]]\ntime = -1", "events.1.time is -1"),
        ("[[events]]\ntime = 1\nrest = true", "Did you mean events.1.reset?"),
        ("[[events]]\ntime = 1\nset = { duration = 1 }", "cannot change during a run"),
        ("[[events]]\ntime = 1\nset = { view.speed = 2 }", "cannot change during a run"),
        ("[[events]]\ntime = 1\nset = { links.2.mass = 2 }", "the scene has 1 link"),
        (b"title = '\xf6'", "UTF-8"),
        (codecs.BOM_UTF32_LE + b"a\0\0\0", "UTF-8"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_files_get_one_line_with_the_cause(content, message):
    with pytest.raises(SceneError) as refusal:
        load(content)
    text = str(refusal.value)
    assert text.startswith("swing.toml: ") and message in text and "\n" not in text


def test_sizes_are_limited():
    with pytest.raises(SceneError, match="32 MB"):
        load(b"#" * (limits.SCENE_BYTES + 1))
    with pytest.raises(SceneError, match="100,000"):
        Scene(events=[{"time": 0}] * (limits.EVENTS + 1))


def valid(kind):
    match kind:
        case kinds.Number():
            return st.floats(kind.low, kind.high)
        case kinds.Automatic():
            return st.none() | valid(kind.kind)
        case kinds.Point():
            return st.tuples(valid(kind.coordinate), valid(kind.coordinate))
        case kinds.Choice():
            return st.sampled_from(kind.options)
        case kinds.Choices():
            return st.lists(st.sampled_from(kind.options))
        case kinds.Whole():
            return st.integers(kind.low, 2)  # the scenes here have two links
        case kinds.Switch():
            return st.booleans()
        case kinds.Color():
            return st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}")
    return st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=kind.longest)


def valid_values(*but):
    kept = {path: valid(s.kind) for path, s in SETTINGS.items() if s.role not in but}
    for path in kept:
        if path.startswith("links.") and path.endswith(
            (".mass", ".center")
        ):  # both can be 0, but not with no inertia
            kept[path] = st.floats(0.01, 1000)
    if "pivot.x" in kept:
        kept["pivot.x"] = st.floats(-5e-4, 5e-4)  # on any track
    return st.fixed_dictionaries({}, optional=kept)


EVENT = st.fixed_dictionaries(
    {"time": st.floats(0, 100), "set": valid_values(Role.FIXED)},
    optional={"reset": st.booleans(), "add": st.booleans(), "live": st.booleans()},
) | st.fixed_dictionaries(
    {
        "time": st.floats(0, 100),
        "over": st.floats(0, 100),
        "set": valid_values(Role.FIXED, Role.STATE),
    }
)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(valid_values(), st.lists(EVENT, max_size=2))
def test_any_scene_saves_and_loads_equal(values, events):
    scene = Scene().with_values({"links": [{}, {}], "events": events, **values})
    scene.save("saved.toml")
    assert Scene.load("saved.toml") == scene
    assert tomllib.loads(Path("saved.toml").read_text("utf-8"))["title"] == values.get("title", "")


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["time", "set", "length", "x"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.sampled_from([*SETTINGS, "links", "events", "drive", ""]) | st.text(max_size=8), ANYTHING)
def test_any_value_is_taken_or_refused(path, value):
    try:
        scene = Scene().with_values({path: value})
    except SceneError as error:
        assert "\n" not in str(error)
    else:
        assert scene.with_values({}) == scene
