"""Locates the pivot by fitting a circle to the bob's x and y, despite mistracked points."""

import math
from typing import NamedTuple

import numpy as np

from glpend.measure.robust_stats import mad_sigma, winsorised
from glpend.numerics import FloatArray, PlanePoints

_TRIAL_CIRCLES, _MAX_POINTS = 60, 20_000
_OUTLIER_SIGMAS = 5  # standard deviations off the circle
_MAX_RADIUS_ERROR = 0.15  # relative


class Circle(NamedTuple):
    """A circle fitted to the bob's positions, in the file's unit of length."""

    center: complex
    radius: float
    error: float  # the standard error of the centre or the radius, relative to the radius
    scatter: float  # the standard deviation of the points' distance from the circle
    down: complex  # the unit vector from the centre towards the middle of the arc
    tilt_error: float  # the relative error in the angles from as much tilt as the shape allows

    def angles(self, points: PlanePoints) -> FloatArray:
        """Return each point's angle in rad about the circle's centre, from the middle of the arc.

        The angle increases with x, whether y points up or down. It is NaN for a point that is far
        off the circle.
        """
        rotated = (points - self.center) / self.down
        tolerance = 2 * _OUTLIER_SIGMAS * self.scatter + 0.03 * self.radius
        is_on = np.abs(np.abs(rotated) - self.radius) <= tolerance
        return np.where(is_on, np.angle(rotated) * (-1 if self.down.imag > 0 else 1), np.nan)


def project_on_main_axis(points: PlanePoints, turn: complex = 1) -> FloatArray:
    """Return each point's coordinate along the line of best fit, or across it if `turn` is 1j."""
    clipped = winsorised(points.real) + 1j * winsorised(points.imag)
    direction = turn * np.sqrt(np.mean((clipped - clipped.mean()) ** 2))
    return np.asarray(points * np.exp(-1j * np.angle(direction))).real


def fit_circle(points: PlanePoints) -> Circle | None:
    """Fit a circle to points despite outliers, or return None if they show no clear radius."""
    points = points[:: len(points) // _MAX_POINTS + 1]
    with np.errstate(all="ignore"):
        center, radius = _robust_circle(points)
        for _ in range(4):
            residuals = np.abs(points - center) - radius
            tolerance = _OUTLIER_SIGMAS * mad_sigma(residuals) + 1e-3 * radius
            inliers = points[np.abs(residuals) <= tolerance]
            if len(np.unique(inliers)) < 10 or not np.ptp(inliers.real) * np.ptp(inliers.imag):
                return None
            center, radius = _taubin_circle(inliers)
    if not math.isfinite(radius):
        return None
    radials = (inliers - center) / np.abs(inliers - center)
    residuals = np.abs(inliers - center) - radius
    scatter = float(np.std(residuals))
    # Errors may be correlated in time, or along the arc through whole pixels or lens distortion.
    correlation = max(map(_autocorrelation, (residuals, residuals[np.argsort(np.angle(radials))])))
    noise = scatter / radius * math.sqrt((1 + correlation) / (1 - correlation))
    design = np.column_stack([np.ones(len(inliers)), np.c_[radials, radials**2].view(float)])
    error = noise * float(np.linalg.norm(np.linalg.pinv(design[:, :3], 1e-14), axis=1).max())
    # A tilted circle is an ellipse, whose second harmonic goes as the square of the tilt.
    harmonic = np.linalg.pinv(design, 1e-14)[3:]
    flattening = np.linalg.norm(harmonic @ residuals) / radius + noise * np.linalg.norm(harmonic)
    # The top is the middle of the widest gap. The points' mean may lie upward in a wide swing.
    bearings = np.sort(np.angle(radials))
    gaps = np.diff(bearings, append=bearings[0] + math.tau)
    top = bearings[gaps.argmax()] + gaps.max() / 2
    sagitta = radius * (1 - math.cos(math.pi - gaps.max() / 2))
    if error > _MAX_RADIUS_ERROR or scatter > min(0.05 * radius, 2 * sagitta):
        return None
    return Circle(center, radius, error, scatter, -complex(np.exp(1j * top)), flattening**0.5)


def _autocorrelation(residuals: FloatArray) -> float:
    """Return the correlation between neighbouring residuals, clipped to between 0 and 0.98."""
    return float(np.clip(residuals[1:] @ residuals[:-1] / (residuals @ residuals or 1), 0, 0.98))


def _robust_circle(points: PlanePoints) -> tuple[complex, float]:
    """Try circles through points at the arc's ends and middle, as in least median of squares."""
    ordered = points[np.argsort(project_on_main_axis(points))]
    quantiles = np.random.default_rng(0).uniform([0, 0.4, 0.8], [0.2, 0.6, 1], (_TRIAL_CIRCLES, 3))
    a, b, c = ordered[(quantiles.T * len(points)).astype(int)]
    ratio = (c - a) / (b - a)
    centers = a + (b - a) * (ratio - np.abs(ratio) ** 2) / (2j * ratio.imag)
    radii = np.abs(a - centers)
    residuals = np.abs(np.abs(ordered[:: len(points) // 500 + 1, None] - centers) - radii)
    best = np.nan_to_num(np.percentile(residuals, 70, axis=0), nan=np.inf).argmin()
    return complex(centers[best]), float(radii[best])


def _taubin_circle(points: PlanePoints) -> tuple[complex, float]:
    """Fit a circle by Taubin's (1991) method, which does not shrink a short, noisy arc's radius."""
    mean = points.mean()
    squares = np.abs(points - mean) ** 2
    size = 2 * np.sqrt(squares.mean())
    design = [(squares - squares.mean()) / size, (points - mean).real, (points - mean).imag]
    curvature, x, y = np.linalg.svd(np.array(design).T, full_matrices=False)[2][-1]
    center = mean - np.complex128(x, y) * size / (2 * curvature)
    return complex(center), float(np.abs(points - center).mean())
