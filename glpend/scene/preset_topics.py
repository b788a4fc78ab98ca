"""Gives the presets' titles, and groups them by topic in the order of a course."""

from functools import cache

from glpend.scene.toml_reader import presets, read_toml

_TOPICS = {
    "What sets the period": "simple compare-length compare-mass compare-amplitude greenwood wave",
    "Damping and resonance": "damping resonance barton",
    "Coupled oscillations": "coupled mode-slow mode-fast",
    "From order to chaos": "forced period-doubling sweep taylor baker-gollub hubbard cloud",
    "Double pendulums and chains": "double rods butterfly triple chain console",
    "A moving support": "cart cart-double kapitza",
    "For video": "light-painting ribbons fractal",
}


def presets_by_topic() -> dict[str, list[str]]:
    """Return the names of the presets under each topic. Any that has none is under "Other"."""
    topics = {topic: names.split() for topic, names in _TOPICS.items()}
    others = [name for name in presets() if not any(name in names for names in topics.values())]
    return topics | ({"Other": others} if others else {})


@cache
def preset_title(name: str) -> str:
    """Return the title of a preset, or its name if it has none."""
    return str(read_toml(name).get("title", name))


def preset_with_title(title: str) -> str | None:
    """Return the name of the preset that has this title, or None."""
    return next((name for name in presets() if preset_title(name) == title), None)
