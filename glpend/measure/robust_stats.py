"""Statistics of a series of numbers, most of them insensitive to outliers."""

import math

import numpy as np
from numpy.typing import NDArray

from glpend.numerics import FloatArray


def quantile(values: FloatArray, fraction: float) -> float:
    """Return a quantile of the values by linear interpolation, or NaN if there are none.

    NumPy's own function takes ten times as long on a short series, and a fit makes hundreds of
    calls.
    """
    if not len(values):
        return math.nan
    position = fraction * (len(values) - 1)
    partitioned = np.partition(values, below := math.floor(position))
    above = partitioned[min(below + 1, len(values) - 1) :].min()  # NaNs sort last, and propagate
    return float(partitioned[below] + (position - below) * (above - partitioned[below]))


def median(values: FloatArray) -> float:
    return quantile(values, 0.5)


def mad_sigma(values: FloatArray) -> float:
    """Estimate the standard deviation about 0 from the median absolute value, ignoring outliers."""
    return 1.4826 * median(np.abs(values))


def winsorised(values: FloatArray) -> FloatArray:
    """Clip outliers to the 4th to 96th percentile, widened by half at each end."""
    low, high = quantile(values, 0.04), quantile(values, 0.96)
    return values if low == high else values.clip(1.5 * low - 0.5 * high, 1.5 * high - 0.5 * low)


def main_cluster(values: FloatArray) -> NDArray[np.bool_]:
    """Return a mask without any minority that lies beyond a gap wider than the others' range."""
    if len(distinct := np.unique(values)) < 8:
        return np.ones(len(values), bool)
    gap = int(np.diff(distinct).argmax())
    is_main = (values > distinct[gap]) == (median(values) > distinct[gap])
    return np.asarray(is_main | (distinct[gap + 1] - distinct[gap] < np.ptp(values[is_main])))


def principal_axes(values: FloatArray) -> FloatArray:
    """Return the principal axes of vectors of shape (axes, rows), by increasing variance."""
    axes = np.linalg.eigh(np.atleast_2d(np.cov([winsorised(each) for each in values])))[1].T
    return np.array([axis * np.sign(max(axis, key=abs)) for axis in axes])


def weighted_line_fit(
    x: FloatArray, y: FloatArray, weights: FloatArray | None = None
) -> tuple[float, float]:
    """Fit a straight line by weighted least squares, and return its intercept and slope."""
    normalized = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    mean_x, mean_y = normalized @ x, normalized @ y
    leverage = normalized * (x - mean_x)
    slope = leverage @ (y - mean_y) / (leverage @ (x - mean_x))
    return float(mean_y - slope * mean_x), float(slope)


def column_norms(matrix: FloatArray) -> FloatArray:
    """Return the norm of each column of a matrix, with 1 for a zero column, as a safe divisor."""
    norms = np.linalg.norm(matrix, axis=0)
    return np.where(norms > 1e-100, norms, 1.0)
