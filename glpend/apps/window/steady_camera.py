"""Keeps the window's camera from jumping, and from moving under the mouse during a drag."""

import math

from glpend.draw.pendulum.camera import Camera

_RATE = 10.0  # 1/s of real time
_CLOSE_ENOUGH = 0.3  # pixels, for a point up to 1000 pixels from the pivot


class SteadyCamera:
    """Eases towards the camera that a video would use, and ends exactly on it."""

    def __init__(self) -> None:
        self._camera: Camera | None = None

    def forget(self) -> None:
        """Take the next camera at once, as for a new scene or a new size of window."""
        self._camera = None

    def follow(self, wanted: Camera, seconds: float) -> Camera:
        """Return the camera to use now, after moving towards `wanted` for so many real seconds."""
        old, left = self._camera or wanted, math.exp(-_RATE * seconds)
        ratio = old.scale / wanted.scale
        if max(math.dist(old.origin, wanted.origin), 1000 * abs(ratio - 1)) > _CLOSE_ENOUGH:
            x, y = (b + (a - b) * left for a, b in zip(old.origin, wanted.origin, strict=True))
            wanted = Camera((x, y), wanted.scale * (1 + (ratio - 1) * left))
        self._camera = wanted
        return wanted
