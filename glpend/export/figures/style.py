"""The matplotlib style that all of glpend's figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgba

from glpend.draw.theme import Palette, palette_of
from glpend.scene.schema import View


def report_palette(dark: bool = False) -> Palette:
    """Return the colours of a figure for a report, which is on white unless it is `dark`."""
    light = replace(palette_of(View(theme="light")), background=(1.0, 1.0, 1.0))
    return palette_of(View()) if dark else light


def palette_for(plot: Axes) -> Palette:
    """Return the colours that suit the background of a user's own axes."""
    red, green, blue, alpha = to_rgba(plot.get_facecolor())
    return palette_of(View(background=to_hex((red, green, blue) if alpha else "white")))


@contextmanager
def figure_style(colors: Palette) -> Iterator[None]:
    """Apply glpend's figure style within a block, whatever the user's matplotlib settings are."""
    settings = {
        "text.parse_math": False,  # a title's dollar signs are just text
        "pdf.fonttype": 42,  # TrueType, which publishers accept
        "font.size": 10.5,
        "axes.formatter.offset_threshold": 5,
        "axes.formatter.limits": (-3, 6),
        "legend.frameon": False,
        "legend.fontsize": 9.5,
        "lines.linewidth": 1.4,
        "agg.path.chunksize": 5000,  # a long run's curve would otherwise overflow the rasteriser
        **dict.fromkeys(("xtick.top", "ytick.right"), True),
        **dict.fromkeys(("xtick.direction", "ytick.direction"), "in"),
        **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 5),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), colors.background),
        **dict.fromkeys(("text.color", "axes.labelcolor"), colors.text),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), colors.muted),
    }
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the font may lack a character in a title
        yield
