"""The colours. The bob's and the force's are Okabe and Ito's, safe for colour-blind viewers."""

from dataclasses import dataclass

from glpend.scene.schema import View

Color = tuple[float, float, float]

# The backgrounds survive video's colour conversion exactly, so clips and stills match on a slide.
_THEMES = {
    "dark": {"background": "#11151b", "bob": "#56b4e9", "rod": "#c3cad5", "force": "#e69f00"},
    "light": {"background": "#fafafa", "bob": "#0072b2", "rod": "#3c4450", "force": "#d55e00"},
}


@dataclass(frozen=True)
class Palette:
    background: Color
    bob: Color
    rod: Color
    force: Color
    text: Color
    muted: Color  # labels and hints
    faint: Color  # guides and panel edges


def palette_of(view: View) -> Palette:
    background = _parse(view.background or _THEMES[view.theme]["background"])
    # The rest follows the background itself, to stay legible on one that the user chose.
    red, green, blue = background
    bright = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.5
    theme = _THEMES["light" if bright else "dark"]
    text = _parse("#171b22" if bright else "#eef1f6")
    return Palette(
        background=background,
        bob=_parse(view.bob_color or theme["bob"]),
        rod=_parse(view.rod_color or theme["rod"]),
        force=_parse(view.force_color or theme["force"]),
        text=text,
        muted=mix(background, text, 0.66),
        faint=mix(background, text, 0.3),
    )


def mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def _parse(color: str) -> Color:
    red, green, blue = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return red, green, blue
