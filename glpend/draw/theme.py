"""The colours. Those with a meaning are Okabe and Ito's, safe for colour-blind viewers."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache

from glpend.scene.schema import View

Color = tuple[float, float, float]

# The backgrounds survive video's colour conversion exactly, so clips and stills match on a slide.
_THEMES = {
    "dark": {"background": "#11151b", "bob": "#56b4e9", "rod": "#c3cad5", "force": "#e69f00"},
    "light": {"background": "#fafafa", "bob": "#0072b2", "rod": "#3c4450", "force": "#d55e00"},
}

# For the other forces, and the first few added pendulums. The yellow is darker on white.
_OTHERS = {"dark": ("#cc79a7", "#009e73", "#f0e442"), "light": ("#cc79a7", "#009e73", "#9c8e00")}
_GOLDEN = 0.381966  # steps of this share of a range never land near one another


@dataclass(frozen=True)
class Palette:
    background: Color
    bob: Color
    rod: Color
    force: Color
    weight: Color  # and potential energy
    loss: Color  # drag, damping and heat
    tension: Color
    text: Color
    muted: Color  # labels and hints
    faint: Color  # guides and panel edges
    theme: str  # the one that suits the background

    @property
    def board(self) -> Color:
        """Behind the plots and the controls."""
        return mix(self.background, self.text, 0.035)

    @property
    def measured(self) -> Color:
        """A lab file's ghost."""
        return self.tension

    @property
    def gradient(self) -> tuple[Color, Color, Color]:
        """From an ensemble's first member to its last."""
        return self.bob, self.loss, self.tension

    def of_copy(self, index: int) -> Color:
        """An added pendulum's own colour. The hues leave out the force's and the first bob's."""
        if index < len(_OTHERS[self.theme]):
            return parse(_OTHERS[self.theme][index])
        hue = 0.2 + 0.68 * ((0.6 + index * _GOLDEN) % 1)
        hue += 0.12 * (hue > 0.5)
        lightness = (0.42 if self.theme == "light" else 0.68) + 0.08 * (index % 3 - 1)
        return colorsys.hls_to_rgb(hue, lightness, 0.66)


@lru_cache(maxsize=4)
def palette_of(view: View) -> Palette:
    background = parse(view.background or _THEMES[view.theme]["background"])
    # The rest follows the background itself, to stay legible on one that the user chose.
    red, green, blue = background
    bright = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.5
    name = "light" if bright else "dark"
    theme = _THEMES[name]
    text = parse("#171b22" if bright else "#eef1f6")
    loss, weight, tension = map(parse, _OTHERS[name])
    return Palette(
        background=background,
        bob=parse(view.bob_color or theme["bob"]),
        rod=parse(view.rod_color or theme["rod"]),
        force=parse(view.force_color or theme["force"]),
        weight=weight,
        loss=loss,
        tension=tension,
        text=text,
        muted=mix(background, text, 0.66),
        faint=mix(background, text, 0.3),
        theme=name,
    )


def mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def in_bytes(color: Color) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in color)


def parse(color: str) -> Color:
    red, green, blue = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return red, green, blue
