"""Gives a web page the colours, sizes and scales with which the window would draw its scene."""

from typing import Any

from glpend import limits
from glpend.draw import proportions
from glpend.draw.pendulum.sizes import part_sizes
from glpend.draw.plots import ticks
from glpend.draw.theme import Color, in_bytes, scene_palette
from glpend.run.snapshot import Snapshot
from glpend.scene.grid import has_grid
from glpend.scene.pendulums import pendulum_names
from glpend.scene.schema import Settings

# The settings of the picture that a page follows, apart from names and colours.
SHOWN = ["title", "view.hud", "view.dial", "view.readouts", "view.period_timer", "view.trail"]
SHOWN += ["view.panels", "view.span", "view.forces", "view.linearised", "view.track"]
LEFT_OUT = ["view.stage", "view.velocity", "view.acceleration", "view.zoom", "view.center"]
LEFT_OUT += ["view.follow", "view.look", "view.shutter", "ensemble.grid"]
_SINGLE_COLORS = ["background", "board", "panel", "bob", "rod", "force", "weight", "loss"]
_SINGLE_COLORS += ["text", "muted", "faint"]
_COPY_COLORS = 12  # more added pendulums repeat them


def names_and_colors(settings: Settings) -> dict[str, Any]:
    """Return the names of a scene's pendulums, and the type `Colors` of the page's script."""
    palette, members = scene_palette(settings), _member_fractions(settings)
    lists = {
        "links": palette.links,
        "rods": palette.rods,
        "members": map(palette.member_color, members),
        "copies": map(palette.copy_color, range(_COPY_COLORS)),
    }
    colors: dict[str, Any] = {name: _hex(getattr(palette, name)) for name in _SINGLE_COLORS}
    colors |= {name: list(map(_hex, each)) for name, each in lists.items()}
    colors |= {"forces": {name: _hex(color) for name, color in palette.forces.items()}}
    return {"names": pendulum_names(settings), "colors": colors | {"theme": palette.theme}}


def look_of(snapshot: Snapshot) -> dict[str, Any]:
    """Return the sizes of a scene's parts and the scales of its plots, given its first moment."""
    start, plots, sizes = snapshot.start, snapshot.plots, part_sizes(snapshot)
    assert plots
    return {
        "proportions": {name: x for name, x in vars(proportions).items() if name.isupper()},
        "sizes": vars(sizes) | {"diagram_scale": part_sizes(snapshot, free_body=True).force_scale},
        "extents": vars(snapshot.extents) | {"amplitudes": snapshot.framed_amplitudes},
        "plots": {
            "span": plots.span,
            "naturalFrequency": plots.natural_frequency,
            "minAmplitude": plots.min_amplitude,
            "inertia": plots.inertia,
            "angleLimits": ticks.ANGLE_LIMITS,
            "mantissas": ticks.MANTISSAS,
        },
        "speed": start.view.speed,
        "members": [fraction * start.ensemble.spread for fraction in _member_fractions(start)],
    }


def _member_fractions(settings: Settings) -> list[float]:
    """Pick some of an ensemble's members after the first, each as a fraction of its spread."""
    last = 0 if has_grid(settings) else settings.ensemble.count - 1
    shown = min(last, limits.PAGE_MEMBERS - 1)
    return [round(last * number / shown) / last for number in range(1, shown + 1)]


def _hex(color: Color) -> str:
    return f"#{bytes(in_bytes(color)).hex()}"
