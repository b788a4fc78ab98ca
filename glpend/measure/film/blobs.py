"""Finds the blobs in each frame: the patches that differ from the background, as a bob does."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from glpend.measure.film.clips import Clip, Planes, exposed_like
from glpend.measure.film.homography import halved, similarity, transform, warp
from glpend.numerics import FloatArray

BLOB = np.dtype(
    [
        ("time", float),  # s; NaN if there is no blob in this slot
        ("position", complex),  # in the film's first frame, in reduced pixels
        ("radius", float),  # half of its width, which neither blur nor a rod's length changes
        ("reach", float),  # half of its length
        ("contrast", float),  # with the background, in grey levels, where it is greatest
        ("color", float, 3),  # Y, U and V
    ]
)
SLOTS = 8  # the most blobs that are kept from a frame
CHROMA_WEIGHTS = np.array([1, 2, 2], np.float32)[:, None, None]  # a shadow changes U and V little
_DARKENING_WEIGHT = 0.6
_MIN_CONTRAST, _NOISE_FACTOR = 4.0, 4.0
_GHOST_CLARITY = 0.25
_MISALIGNMENT = 0.3  # halved pixels, by which the edges in the background may seem to move
_MAX_RATE = 40  # frames a second; a faster film's are thinned


def find_blobs(clip: Clip, rate: float) -> Iterator[np.ndarray]:
    """Yield an array of `SLOTS` blobs for each frame, strongest first. `rate` is in real time."""
    background = halved(clip.background).astype(np.float32)
    edges = np.hypot(*np.gradient(CHROMA_WEIGHTS * background, axis=(1, 2)))
    tolerance = _MISALIGNMENT * ndimage.maximum_filter(_length(edges), 3)
    tolerance *= 0.5 if clip.to_frames is None else 1
    to_first = np.linalg.inv(clip.from_first) @ similarity(2)
    for index in range(0, len(clip.frames), max(round(rate / _MAX_RATE + 0.2), 1)):
        planes = halved(clip.frames[index])
        if clip.to_frames is not None:
            matrix = similarity(0.5) @ clip.to_frames[index] @ similarity(2)
            planes = warp(planes, matrix, tolerance.shape[::-1])
        image = exposed_like(planes, background)
        change = color_change(image, background)
        difference = (_length(change) - tolerance).clip(0)
        # The wider average joins up the parts of a large bob, and the narrower keeps a small one.
        contrast = (
            ndimage.uniform_filter(difference, 3) + ndimage.uniform_filter(difference, 9)
        ) / 2
        blobs = _strongest(image, change, contrast)
        blobs["time"] += clip.times[index]
        blobs["position"] = transform(to_first, blobs["position"])
        blobs["radius"] *= 2
        blobs["reach"] *= 2
        yield blobs


def color_change(colors: Planes, background: Planes) -> Planes:
    """Return a difference of colours, weighted to discount a darkening such as a shadow makes."""
    change = CHROMA_WEIGHTS * (colors - background)
    np.maximum(change[0], _DARKENING_WEIGHT * change[0], out=change[0])
    return change


def _length(vectors: Planes) -> Planes:
    return np.asarray(np.sqrt(np.square(vectors).sum(axis=0)))


def _strongest(image: Planes, change: Planes, contrast: FloatArray) -> np.ndarray:
    """Return the strongest blobs. Each is the region around a peak, down to half of its height.

    So a bob is told apart from a fainter shadow or string that touches it.
    """
    blobs = np.zeros(SLOTS, BLOB)
    blobs["time"] = np.nan
    floor = max(_MIN_CONTRAST, _NOISE_FACTOR * float(np.median(contrast[::5, ::5])))
    labels = ndimage.label(contrast > floor / 2)[0]
    regions, left = ndimage.find_objects(labels), contrast.copy()
    for slot in range(SLOTS):
        y, x = divmod(int(left.argmax()), left.shape[1])
        if (peak := left[y, x]) <= floor:
            break
        rows, columns = box = regions[labels[y, x] - 1]
        parts = ndimage.label(left[box] > peak / 2)[0]
        is_inside = parts == parts[y - rows.start, x - columns.start]
        ys, xs = np.nonzero(is_inside)
        weights = left[box][is_inside] - 0.4 * peak
        centroid = (xs + 1j * ys) @ weights / weights.sum()
        position = centroid + complex(columns.start + 0.5, rows.start + 0.5)
        pixels = slice(None), ys + rows.start, xs + columns.start
        color = _main_color(image[pixels], change[pixels])
        squares = (xs + 1j * ys - centroid) ** 2
        semi_axes = np.sqrt(
            2 * (np.abs(squares).mean() + abs(squares.mean()) * np.array([-1, 1])) + 1 / 3
        )
        clarity = _clarity(color, image, pixels[1:], peak)
        blobs[slot] = 0, position, *semi_axes, clarity * peak, color
        left[box][ndimage.maximum_filter(is_inside, 7)] = 0  # with its fringe
    return blobs[np.argsort(-blobs["contrast"], kind="stable")]


def _clarity(
    color: Planes, image: Planes, pixels: tuple[np.ndarray, ...], contrast: float
) -> float:
    """Return 1 for a blob that differs from its surroundings, and less for one that does not.

    Where the bob lingers, it gets into the background. The wall then shows as a blob, called a
    ghost, whenever the bob is elsewhere.
    """
    rows, columns = (slice(max(each.min() - 3, 0), each.max() + 4) for each in pixels)
    box = image[:, rows, columns]
    edges = np.hstack([box[:, 0], box[:, -1], box[:, :, 0], box[:, :, -1]])
    difference = color_change(color[:, None, None], np.median(edges, axis=1)[:, None, None])
    return min(max(2 * _length(difference).item() / contrast, _GHOST_CLARITY), 1)


def _main_color(colors: Planes, changes: Planes) -> Planes:
    """Return a blob's main colour, which is the median of the pixels that stand out."""
    strengths = changes.sum(axis=1) @ changes
    return np.asarray(np.median(colors[:, strengths >= 0.4 * strengths.max()], axis=1))
