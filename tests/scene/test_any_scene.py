"""Properties that hold for any scene, and for anything that is given as one."""

import tomllib
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from glpend import Scene, SceneError
from glpend.scene import value_types
from glpend.scene.json_schema import json_schema
from glpend.scene.paths import settings_by_path
from glpend.scene.schema import SettingRole
from glpend.scene.toml_reader import presets

SETTINGS = settings_by_path(2, 1)
EDITOR = Draft7Validator(json_schema())


def valid(kind):
    match kind:
        case value_types.Number():
            return st.floats(kind.low, kind.high)
        case value_types.OrAuto():
            return st.none() | valid(kind.kind)
        case value_types.Pair():
            return st.tuples(valid(kind.item), valid(kind.item))
        case value_types.Choice():
            return st.sampled_from(kind.options)
        case value_types.Choices():
            return st.lists(st.sampled_from(kind.options))
        case value_types.Integer():
            return st.integers(kind.number.low, 2)  # the scenes here have two links
        case value_types.Boolean():
            return st.booleans()
        case value_types.Colormap():
            return st.sampled_from(["plasma", "Twilight", "rdbu_r"])
        case value_types.Color():
            return st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}")
    return st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=kind.max_length)


def valid_values(*excluded_roles):
    kept = {path: valid(s.kind) for path, s in SETTINGS.items() if s.role not in excluded_roles}
    for path in kept:  # a mass or a centre can be 0, excluded_roles only in a link that has inertia
        if path.startswith("links.") and path.endswith((".mass", ".center")):
            kept[path] = st.floats(0.01, 1000)
    if "springs.1.between" in kept:
        kept["springs.1.between"] = st.permutations([1, 2])
    kept.pop("ensemble.grid", None)  # which needs two valid ranges
    if "pivot.x" in kept:
        kept["pivot.x"] = st.floats(-5e-4, 5e-4)  # on any track
    return st.fixed_dictionaries({}, optional=kept)


EVENT = st.fixed_dictionaries(
    {"time": st.floats(0, 100), "set": valid_values(SettingRole.FIXED)},
    optional={"reset": st.booleans(), "add": st.booleans(), "live": st.booleans()},
) | st.fixed_dictionaries(
    {
        "time": st.floats(0, 100),
        "over": st.floats(0, 100),
        "set": valid_values(SettingRole.FIXED, SettingRole.STATE),
    }
)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(valid_values(), st.lists(EVENT, max_size=2))
def test_any_scene_saves_and_loads_equal(values, events):
    scene = Scene().with_values({"links": [{}, {}], "springs": [{}], "events": events, **values})
    scene.save("saved.toml")
    assert Scene.load("saved.toml") == scene
    document = tomllib.loads(Path("saved.toml").read_text("utf-8"))
    assert document["title"] == values.get("title", "")
    EDITOR.validate(document)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["time", "set", "length", "x"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(
    st.sampled_from([*SETTINGS, "links", "springs", "events", "drive", ""]) | st.text(max_size=8),
    ANYTHING,
)
def test_any_value_is_taken_or_refused(path, value):
    try:
        scene = Scene().with_values({path: value})
    except SceneError as error:
        assert "\n" not in str(error)
    else:
        assert scene.with_values({}) == scene


SCRAPS = st.binary(max_size=2) | st.sampled_from(
    [
        scrap.encode()
        for scrap in (
            *"[]{}=.,#'\"\\\n\r\ufeff“π",
            *('"""', "nan", "e999", "0x" + "f" * 5000, "1979-05-27", "\\u0000", "\n[[links]]"),
            *("\n[[events]]\ntime = 1\n", "\nset.links.2 = {}", "\nover = 1", "\nlinks = 1"),
        )
    ]
)


@settings(max_examples=300)
@given(
    st.sampled_from(list(presets().values())),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), SCRAPS), min_size=1, max_size=3),
)
def test_a_damaged_file_gives_a_scene_or_one_line(preset, damage):
    data = preset.read_bytes()
    for from_the_end, lost, scrap in damage:  # the settings follow the comments
        index = max(len(data) - from_the_end, 0)
        data = data[:index] + scrap + data[index + lost :]
    Path("damaged.toml").write_bytes(data)
    try:
        scene = Scene.load("damaged.toml")
    except SceneError as error:
        assert len(str(error).splitlines()) == 1
    else:
        scene.save("saved.toml")
        assert Scene.load("saved.toml") == scene


@given(st.text("[]{}.#'\"\\ a", min_size=20, max_size=100))
def test_brackets_and_dots_in_a_title_or_a_comment_are_not_nesting(title):
    Scene(title=title).save("saved.toml")
    Path("noted.toml").write_text(f"# {title}\n{Path('saved.toml').read_text()}")
    assert Scene.load("noted.toml").title == title
