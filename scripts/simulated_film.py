"""Writes docs/simulated-swing.mp4: a film of a bob on 0.850 m of string, at g = 9.81.

Usage: python -m scripts.simulated_film
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glpend.assets import asset
from tests.measure.film.films import Pendulum, Shot, encode

PATH = Path(__file__).resolve().parent.parent / "docs" / "simulated-swing.mp4"
SHOT = Shot(
    pendulums=(Pendulum(length=0.85, amplitude=15, release=1.5, radius=0.025),),
    seconds=20,
    size=(640, 480),
    wall="mottled",
    wall_color=(205, 198, 185),
    shadow=0.2,
    noise=1,
    view=1.75,
    aim=0.47,
    tilt=(0, -3, 1),
)
LABEL = "Simulated film: a bob on 85 cm of string"


def labelled(pixels):
    picture = Image.fromarray(pixels)
    font = ImageFont.truetype(asset("resources", "fonts", "DejaVuSans.ttf"), 20)
    ImageDraw.Draw(picture).text((12, 8), LABEL, "black", font)
    return np.asarray(picture)


if __name__ == "__main__":
    times = np.arange(SHOT.seconds * SHOT.fps) / SHOT.fps
    pictures = (labelled(SHOT.frame(time)) for time in times)
    encode(PATH, pictures, SHOT.fps, tags={"title": LABEL}, preset="slow", crf="28")
