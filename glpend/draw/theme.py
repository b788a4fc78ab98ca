"""The colours of the dark and light themes, shared by the window, video, terminal and figures.

The colours that carry a meaning are from Okabe and Ito's palette for colour-blind viewers.
"""

import colorsys
import math
from dataclasses import dataclass, replace
from functools import lru_cache

from glpend.scene.grid import member_count
from glpend.scene.pendulums import pendulums_of
from glpend.scene.schema import Settings, View

Color = tuple[float, float, float]  # red, green and blue, each from 0 to 1

# The backgrounds survive video's colour conversion exactly, so clips and stills match on a slide.
_THEMES = {
    "dark": {"background": "#11151b", "bob": "#56b4e9", "rod": "#c3cad5", "force": "#e69f00"},
    "light": {"background": "#fafafa", "bob": "#0072b2", "rod": "#3c4450", "force": "#d55e00"},
}

# These colour the other forces, and the first few added pendulums. The yellow is darker on white.
_ACCENTS = {"dark": ("#cc79a7", "#009e73", "#f0e442"), "light": ("#cc79a7", "#009e73", "#9c8e00")}
# The automatic palettes: of the cinema look, and of a grid, whose middle is for hanging down.
_CINEMA = ("#1f6bff", "#7a4dff", "#e33fd0", "#ff5d5d", "#ff9226", "#ffc470")
_WHEEL: tuple[str, ...] = (
    "#fff3d6",
    "#ffb02e",
    "#ff5d5d",
    "#d23bd0",
    "#6a4dff",
    "#1f7bff",
    "#14c4f0",
    "#7df5d8",
)
_WHEEL += _WHEEL[:1]
NET_FORCE = "ma"  # the name that is shown for the sum of the forces on a link
GOLDEN_ANGLE = 0.381966  # in turns; successive steps of this size never land near one another


@dataclass(frozen=True)
class Palette:
    """The colour of each part of a picture."""

    background: Color
    bob: Color
    rod: Color
    force: Color
    weight: Color  # also potential energy
    loss: Color  # drag, damping and heat
    tension: Color
    text: Color
    muted: Color  # labels and hints
    faint: Color  # guides and panel edges
    theme: str  # "dark" or "light", whichever suits the background
    stops: tuple[Color, ...] = ()  # of the gradient, unless it is the plain look's own
    has_palette: bool = False  # whether the user chose them
    links: tuple[Color, ...] = ()  # the colour of each link of a scene
    rods: tuple[Color, ...] = ()  # that of each link's rod
    pendulums: tuple[Color, ...] = ()  # that of each pendulum, which is its last link's

    @property
    def board(self) -> Color:
        """The tint of the area behind the plots."""
        return mix(self.background, self.text, 0.035)

    @property
    def panel(self) -> Color:
        """The tint of the area behind the window's toolbar and panels."""
        return mix(self.background, self.text, 0.075)

    @property
    def measured(self) -> Color:
        """The colour in which motion that was measured in a lab is drawn beside the simulation."""
        return self.tension

    @property
    def gradient(self) -> tuple[Color, ...]:
        """The stops of the colour gradient from an ensemble's first pendulum to its last."""
        return self.stops or (self.bob, self.loss, self.tension)

    @property
    def wheel(self) -> tuple[Color, ...]:
        """The stops of a gradient that ends as it begins, for an angle from −π to π."""
        stops = self.stops if self.has_palette else tuple(map(parse_color, _WHEEL))
        return stops if math.dist(stops[0], stops[-1]) < 0.1 else stops[:0:-1] + stops

    @property
    def forces(self) -> dict[str, Color]:
        """The colour of each force in the free-body diagram, by name, in the legend's order."""
        return {
            "weight": self.weight,
            "rod": self.tension,
            "drag": self.loss,
            "damping": mix(self.loss, self.text, 0.4),
            "drive": self.force,
            "motor": mix(self.force, self.text, 0.45),
            "spring": self.bob,
            NET_FORCE: self.muted,
            "hand": self.text,  # it comes and goes, so it is where it moves no other column
        }

    def member_color(self, fraction: float) -> Color:
        """Return the colour at a fraction of the way along the `gradient`, from 0 to 1."""
        place = fraction * (len(stops := self.gradient) - 1)
        index = min(int(place), len(stops) - 2)
        return mix(stops[index], stops[index + 1], place - index)

    def copy_color(self, index: int) -> Color:
        """Return a colour for a pendulum that the user has added beside the main one.

        `index` counts the added pendulums from 0. Their colours avoid the hues of the scene's own
        pendulums and of the driving force's arrow.
        """
        index += max(len(self.pendulums) - 1, 0)
        if index < len(_ACCENTS[self.theme]):
            return parse_color(_ACCENTS[self.theme][index])
        hue = 0.2 + 0.68 * ((0.6 + index * GOLDEN_ANGLE) % 1)
        hue += 0.12 * (hue > 0.5)
        lightness = (0.42 if self.theme == "light" else 0.68) + 0.08 * (index % 3 - 1)
        return colorsys.hls_to_rgb(hue, lightness, 0.66)


@lru_cache(maxsize=4)
def palette_of(view: View) -> Palette:
    """Choose all the colours of a picture from a scene's view settings."""
    background = parse_color(view.background or _THEMES[view.theme]["background"])
    # The background's luminance picks the theme, so that all stays legible on a custom background.
    red, green, blue = background
    name = "light" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.5 else "dark"
    theme, text = _THEMES[name], parse_color("#171b22" if name == "light" else "#eef1f6")
    loss, weight, tension = map(parse_color, _ACCENTS[name])
    return Palette(
        background=background,
        bob=parse_color(view.bob_color or theme["bob"]),
        rod=parse_color(view.rod_color or theme["rod"]),
        force=parse_color(view.force_color or theme["force"]),
        weight=weight,
        loss=loss,
        tension=tension,
        text=text,
        muted=mix(background, text, 0.66),
        faint=mix(background, text, 0.3),
        theme=name,
        stops=_stops(view.palette, view.look),
        has_palette=view.palette is not None,
    )


@lru_cache(maxsize=4)
def _stops(palette: str | None, look: str) -> tuple[Color, ...]:
    """Return evenly spaced colours along a matplotlib colour map, or those of a look's own."""
    if palette is None:
        return tuple(map(parse_color, _CINEMA)) if look == "cinema" else ()
    from matplotlib import colormaps  # which is slow to import

    return tuple(
        (r, g, b) for r, g, b, _ in colormaps[palette]([x / 32 for x in range(33)]).tolist()
    )


def scene_palette(settings: Settings, colors: Palette | None = None) -> Palette:
    """Add the colours of a scene's links to a palette, which is by default that of its view.

    A few pendulums get contrasting colours, and many get a gradient. A link that has a colour of
    its own passes it on to the links below.
    """
    colors, pendulums = colors or palette_of(settings.view), pendulums_of(settings.links)
    contrasting, links = [colors.bob, *map(parse_color, _ACCENTS[colors.theme])], []
    is_lit = settings.view.look == "cinema" and not settings.view.bob_color
    for number, pendulum in enumerate(pendulums):
        if len(pendulums) == 1 and is_lit:  # it continues its trail, or starts its ensemble
            color = colors.gradient[0 if member_count(settings) > 1 else -1]
        elif len(pendulums) <= len(contrasting):
            color = contrasting[number]
        else:
            color = colors.member_color(number / (len(pendulums) - 1))
        for index in pendulum:
            own = settings.links[index].color
            links.append(color := parse_color(own) if own else color)
    # Among many pendulums, rods that are all alike would hide which bob is which.
    is_crowded = len(pendulums) > len(contrasting) and not settings.view.rod_color
    return replace(
        colors,
        rods=tuple(mix(colors.background, x, 0.55) if is_crowded else colors.rod for x in links),
        bob=links[-1] if len(pendulums) == 1 else colors.bob,
        links=tuple(links),
        pendulums=tuple(links[pendulum[-1]] for pendulum in pendulums),
    )


@lru_cache(maxsize=256)
def mix(first: Color, second: Color, fraction: float) -> Color:
    """Interpolate linearly between two colours: a fraction of 0 gives the first, 1 the second."""
    red, green, blue = (a + (b - a) * fraction for a, b in zip(first, second, strict=True))
    return red, green, blue


def in_bytes(color: Color) -> tuple[int, ...]:
    """Convert a colour's components from the range 0 to 1 to integers from 0 to 255."""
    return tuple(round(255 * part) for part in color)


def parse_color(color: str) -> Color:
    """Convert a colour written as "#rrggbb" to red, green and blue from 0 to 1."""
    red, green, blue = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return red, green, blue
