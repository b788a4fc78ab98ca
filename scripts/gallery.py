"""Makes the presets' pictures for the window and the manual, and the manual's table of them."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import glpend
from glpend.assets import asset
from glpend.draw.hud.readouts import Overlay
from glpend.draw.terminal.braille_canvas import BrailleCanvas
from glpend.draw.terminal.renderer import draw_in_terminal
from glpend.draw.theme import in_bytes, mix, palette_of
from glpend.run.observers.observed_runner import ObservedRunner
from glpend.scene.toml_reader import preset_summary, presets

SIZE = (480, 270)
IN_THE_TERMINAL = {"console"}

_PUSH = [{"time": 0.5, "set": {"pivot.push": 5}}]
# For each preset, the time of its picture in seconds, and events that stand for key presses.
_SHOTS = {
    "baker-gollub": (33.0, []),
    "barton": (30.1, []),
    "butterfly": (5.6, []),
    "cart": (1.2, _PUSH),
    "cart-double": (2.2, _PUSH),
    "chain": (1.3, []),
    "cloud": (6.2, []),
    "compare-amplitude": (8.2, []),
    "compare-length": (4.3, []),
    "compare-mass": (6.3, []),
    "console": (4.4, []),
    "coupled": (26.5, []),
    "damping": (5.1, []),
    "double": (4.6, [{"time": 0, "add": True}] * 2),
    "forced": (7.5, []),
    "fractal": (4.0, []),
    "greenwood": (2.3, []),
    "hubbard": (13.5, []),
    "light-painting": (9.0, []),
    "mode-fast": (2.17, []),
    "mode-slow": (2.62, []),
    "period-doubling": (30.0, []),
    "resonance": (20.0, []),
    "ribbons": (4.5, []),
    "rods": (2.2, []),
    "sweep": (285.0, []),
    "taylor": (5.1, []),
    "triple": (2.2, []),
    "wave": (27.9, []),
}


def rows() -> list[list[str]]:
    """Return the picture, the command and the summary of each preset, as Markdown cells."""
    return [
        [
            f"![The preset {name}](../../resources/gallery/{name}.png)",
            f"`glpend {'term' if name in IN_THE_TERMINAL else 'view'} {name}`",
            preset_summary(file),
        ]
        for name, file in presets().items()
    ]


def draw_pictures(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in presets():
        time, events = _SHOTS.get(name, (2.0, []))
        scene = glpend.Scene.load(name)
        scene = scene.with_values({"duration": time, "events": [*scene.events, *events]})
        scene = scene.with_values({"view.hud": name in IN_THE_TERMINAL})  # it would be too small
        path = folder / f"{name}.png"
        if name in IN_THE_TERMINAL:
            _terminal_picture(scene).save(path)
        else:
            glpend.render(scene, path, size=SIZE)
        picture = Image.open(path).convert("RGB")
        if scene.view.look == "plain":  # a glow would turn into bands
            picture = picture.quantize(128, dither=Image.Dither.NONE)
        picture.save(path, optimize=True)


def _terminal_picture(scene: glpend.Scene) -> Image.Image:
    """Draw the characters that `glpend term` shows at the end of a scene, as a terminal would."""
    cells, width = BrailleCanvas(80, 23, 2.0, ascii_only=False), 24
    draw_in_terminal(cells, ObservedRunner(scene).snapshot_at(scene.duration), Overlay(1))
    colors = palette_of(scene.view)
    font = ImageFont.truetype(asset("resources", "fonts", "DejaVuSans.ttf"), 1.65 * width)

    image = Image.new("RGB", (4 * SIZE[0], 4 * SIZE[1]), in_bytes(colors.background))
    for (row, column), (text, ink) in cells.filled.items():
        color = mix(colors.background, ink.color or colors.text, 0.5 if ink.dim else 1)
        middle = ((column + 0.5) * width, (2 * row + 2) * width)
        ImageDraw.Draw(image).text(middle, text, in_bytes(color), font, anchor="mm")
    return image.reduce(4)
