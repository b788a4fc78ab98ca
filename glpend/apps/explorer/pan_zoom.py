"""Pans and zooms a pixel map whose two axes are settings of a pendulum, such as initial angles.

Each axis stays within the values that its setting allows.
"""

from glpend.analysis.maps.pixel_grid import PixelGrid
from glpend.scene.ranges import Range
from glpend.scene.scene import Scene
from glpend.scene.varied_settings import varied_setting_type

_MIN_SPACING = 2.0**-50  # the smallest relative spacing of pixels that double precision resolves

Fractions = tuple[float, float]  # a position in a map, from 0 to 1 along each axis


def panned(scene: Scene, grid: PixelGrid, pixels: tuple[int, int]) -> PixelGrid:
    """Pan a map whose two axes are pendulum settings, and return its grid with the new ranges.

    `pixels` is the (x, y) shift. It is in whole pixels, so the pixels still in view need no
    recomputing. An axis stops moving when it reaches its setting's least or greatest valid value.
    """

    def shifted(axis: Range, shift: int, count: int) -> Range:
        offset = shift * (axis.high - axis.low) / count
        return _within_limits(scene, axis.path, axis.low + offset, axis.high + offset)

    x, y = map(shifted, (grid.x, grid.y), pixels, grid.size)
    return grid._replace(x=x, y=y)


def zoomed(scene: Scene, grid: PixelGrid, about: Fractions, factor: float) -> PixelGrid:
    """Zoom a map whose two axes are pendulum settings, and return its grid with the new ranges.

    The width of each range is divided by `factor`. The point `about`, given as fractions of the
    axes, stays where it is. The zoom stops where double precision could no longer tell neighbouring
    pixels apart.
    """
    factor = min(factor, max(grid.relative_gap / _MIN_SPACING, 1.0))

    def narrowed(axis: Range, fraction: float) -> Range:
        width = axis.high - axis.low
        low = axis.low + fraction * (width - width / factor)
        return _within_limits(scene, axis.path, low, low + width / factor)

    x, y = map(narrowed, (grid.x, grid.y), about)
    return grid if factor == 1 else grid._replace(x=x, y=y)


def _within_limits(scene: Scene, path: str, low: float, high: float) -> Range:
    """Return the range from `low` to `high`, shifted to lie within a setting's valid values.

    `path` is the setting's dotted name, such as drive.amplitude. A range that already fits is
    unchanged, and one that is too wide to fit is clipped.
    """
    kind = varied_setting_type(scene, path)
    shift = max(kind.low - low, 0.0) + min(kind.high - high, 0.0)
    return Range(path, kind.nearest(low + shift), kind.nearest(high + shift))
