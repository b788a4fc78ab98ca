"""Draws a pendulum's links: a rod and a bob for a point mass, and a bar for a rigid body."""

from collections.abc import Sequence

from pyglm import glm

from glpend.draw.gl.meshes import DOWN, ORIGIN, Shapes, moved
from glpend.draw.pendulum.camera import FrameLayout
from glpend.draw.proportions import BAR_EDGE, DASH, GHOST_LINE, ROD_WIDTH
from glpend.draw.theme import Color, mix
from glpend.run.snapshot import Pose
from glpend.scene.schema import center_of, extent_of, is_rigid

_Transforms = Sequence[glm.mat4]


def link_transforms(pose: Pose) -> _Transforms:
    """Return a matrix for each of a pendulum's links, which places shapes on that link.

    Each matrix moves the origin to the joint that its link hangs from, and points x along the link.
    """
    pairs = zip(pose.tops, pose.angles, strict=True)
    return [moved(ORIGIN, *joint, angle + DOWN) for joint, angle in pairs]


def draw_rods(
    shapes: Shapes,
    frame: FrameLayout,
    transforms: _Transforms,
    bar_colors: Sequence[Color],
    rod_colors: Sequence[Color],
) -> None:
    """Draw a pendulum's links without their bobs: a thin rod, or a thick bar for a rigid body.

    A cross marks each bar's centre of mass.
    """
    links, sizes, background = frame.snapshot.settings.links, frame.sizes, frame.colors.background
    parts = zip(transforms, links, sizes.radii, bar_colors, rod_colors, strict=True)
    for top, link, radius, bar_color, rod_color in parts:
        if not is_rigid(link):
            shapes.bar.draw(top, link.length, ROD_WIDTH * sizes.detail, rod_color)
            continue
        radius, extent = max(radius, ROD_WIDTH * sizes.detail), extent_of(link)
        # An edge in the background's colour separates the bar from any that it lies over.
        shapes.capsule(top, extent, radius + BAR_EDGE * sizes.detail, background)
        shapes.capsule(top, extent, radius, bar_color)
        shapes.disc.draw(top, 0.35 * radius, 0.35 * radius, background)
        if link.mass:
            cross_color, center = mix(bar_color, background, 0.6), moved(top, center_of(link))
            for angle in (0, DOWN):
                arm = moved(moved(center, 0, angle=angle), -0.65 * radius)
                shapes.bar.draw(arm, 1.3 * radius, 0.22 * radius, cross_color)


def draw_bobs(
    shapes: Shapes, frame: FrameLayout, transforms: _Transforms, colors: Sequence[Color]
) -> None:
    """Draw a disc at the end of each link that is a point mass on a massless rod."""
    links, sizes = frame.snapshot.settings.links, frame.sizes
    for top, link, radius, color in zip(transforms, links, sizes.radii, colors, strict=True):
        if not is_rigid(link):
            radius = max(radius, ROD_WIDTH / 2 * sizes.detail)  # never thinner than its rod
            shapes.disc.draw(moved(top, link.length), radius, radius, color)


def draw_ghost(shapes: Shapes, frame: FrameLayout, transforms: _Transforms, color: Color) -> None:
    """Draw a pendulum in outline, with dashes for its rods and rings for its bobs.

    The rings are a little wider than bobs, so they stay visible when the outline lies over a solid
    pendulum. `transforms` has a matrix that places each link, and links without one are not drawn.
    """
    links, sizes = frame.snapshot.settings.links, frame.sizes
    line = GHOST_LINE * sizes.detail
    start = at_pivot = 0.5 * sizes.detail
    for top, link, radius in zip(transforms, links, sizes.radii, strict=False):
        outer, start = radius + 2 * line, at_pivot if link.anchor else start
        room = link.length - outer - start
        count = max(round(room / (DASH * sizes.length)), 1) if room > 0 else 0
        for dash in range(count):
            pitch = room / (count - 0.4)
            shapes.bar.draw(moved(top, start + dash * pitch), 0.6 * pitch, line, color)
        shapes.ring(moved(top, link.length), outer, line, color)
        start = outer
