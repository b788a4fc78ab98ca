"""Making, loading and changing a scene, and the messages for a bad one."""

import dataclasses
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

from glpend import Scene, SceneError, limits
from glpend.scene.paths import settings_by_path


def load(content):
    Path("swing.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Scene.load("swing.toml")


def test_an_empty_file_has_the_defaults():
    scene = load("")
    assert scene == Scene()
    assert (scene.duration, scene.gravity, len(scene.links)) == (10, 9.81, 1)


def test_each_meaning_fits_a_tooltip_and_a_row_of_the_manuals_table():
    meanings = [setting.meaning for setting in settings_by_path(1).values()]
    assert len(set(meanings)) == len(meanings) > 40
    for meaning in meanings:  # the JSON Schema adds the full stop
        assert meaning[0].isupper() and len(meaning) <= 100 and not meaning.endswith(".")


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_files_as_editors_save_them(encoding, newline):
    scene = load(f'title = "Größe"{newline}gravity = 2{newline}'.encode(encoding))
    assert (scene.title, scene.gravity) == ("Größe", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[links]]\nlenght = 1", "links.1.lenght is not a setting. Did you mean links.1.length?"),
        ("[drvie]\nphase = 1", "Did you mean drive.phase?"),
        ("Gravity = 1", "Gravity must be in lower case. Write gravity."),
        ("FORMAT = 1", "FORMAT must be in lower case"),
        ("[Drive]\nphase = 1", "Drive must be in lower case"),
        ("[[Links]]\nmass = 1", "Links must be in lower case"),
        ("[[links]]\nMass = 1", "links.1.Mass must be in lower case"),
        ("[[events]]\nTime = 1", "events.1.Time must be in lower case"),
        ("[[events]]\ntime = 1\nset = { Drive.Phase = 1 }", "Write drive.phase."),
        ("[view]\nhud = False", "true and false in lower case"),
        ("[drive]\ngravity = 1", "above the first"),
        # From Python 3.15, TOML allows an inline table over several lines.
        *[("[[events]]\ntime = 1\nset = {\ngravity = 1 }", "on one line")]
        * (sys.version_info < (3, 15)),
        ("drive.amplitude = 1\n[drive]", "under one heading"),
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
        ("[hand]\nlink = 2", "hand.link is 2, and the last link is number 1"),
        ("[[events]]\ntime = 1\nset = { hand.link = 2 }", "after events.1, hand.link is 2"),
        ("[hand]\nlink = 0.5", "it must be a whole number from 0 to 32"),
        ("[pivot]\nx = 3", "the track ends 2 m from its middle"),
        ("[[events]]\ntime = 1\nset = { pivot.x = 3 }", "after events.1, pivot.x is 3 m"),
        ("[[events]]\ntime = 1\nover = 1\nset = { pivot.x = 1 }", "it cannot be ramped"),
        ("[pivot]\nfriction = -1", "between 0 and"),
        ("format = 2\nunheard_of = 1", "newer than this glpend reads"),
        ("\n\ngravity =", "line 3"),
        ('\ntitle = "open', "line 2"),
        ("gravity = 9,81", "point"),
        ('gravity = "9,81"', "point"),
        ("[[events]]\ntime = 1\nset = { drag = 0,5 }", "not a comma"),
        ("title = “swing”", "straight quotes"),
        ("title = «swing»", "straight quotes"),
        ('title = "swing”', "straight quotes"),
        ("[view]\ntheme = '‘light’'", "curly quotes"),
        ("[[links]]\nangle = 30 deg", "in quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "[[]," * 9 + "]" * 9, "nested too deeply"),
        ("a = " + "[" * 8 + "]" * 8, "a is not a setting"),
        ("a" + ' . "b"' * 8 + " = 1", "nested too deeply"),
        ("gravity = " + "1" * 5000, "thousands of digits"),
        ("[[events]]\nreset = true", "events.1 has no time"),
        ("[[events]]\ntime = -1", "events.1.time is -1"),
        ("[[events]]\ntime = 1\nrest = true", "Did you mean events.1.reset?"),
        ("[[events]]\ntime = 1\nset = { duration = 1 }", "cannot change during a run"),
        ("[[events]]\ntime = 1\nset = { view.speed = 2 }", "cannot change during a run"),
        ("[[events]]\ntime = 1\nset = { links.2.mass = 2 }", "the scene has 1 link"),
        (b"title = '\xf6'", "UTF-8"),
        (b"title = 'a\0'", "UTF-8"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_files_get_one_line_with_the_cause(content, message):
    with pytest.raises(SceneError) as error:
        load(content)
    text = str(error.value)
    assert text.startswith("swing.toml: ") and message in text and "\n" not in text


def test_sizes_are_limited():
    with pytest.raises(SceneError, match="32 MB"):
        load(b"#" * (limits.SCENE_BYTES + 1))
    with pytest.raises(SceneError, match="100,000"):
        Scene(events=[{"time": 0}] * (limits.EVENTS + 1))
