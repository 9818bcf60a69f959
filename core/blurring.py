"""Blurs maps that do not tile."""

import numpy as np

from .arrays import Array
from .height_grid import resampled
from .noise import blurred_tile


def blurred(values: Array, deviation: float, is_exact: bool = False) -> Array:
    """By a Gaussian, with the edges going on as they are. The deviation is in texels.

    A wide one is made at a lower resolution, which shows as facets in its slopes, unless it `is_exact`.
    """
    step = 1 if is_exact else max(int(deviation / 2), 1)
    coarse, rim = block_means(values, step), int(3 * deviation / step) + 2
    wide = np.pad(coarse, [(rim, rim + -(side + 2 * rim) % 32) for side in coarse.shape], mode="edge")
    smooth = blurred_tile(wide, deviation / step)
    if step == 1:
        return smooth[rim : rim + values.shape[0], rim : rim + values.shape[1]]
    rows, columns = ((np.arange(side) + 0.5) / step - 0.5 + rim for side in values.shape)
    return resampled(smooth, rows, columns)


def block_means(values: Array, step: int) -> Array:
    """Over squares of this many texels a side. The edges go on to fill the last ones."""
    whole = np.pad(values, [(0, -side % step) for side in values.shape], mode="edge")
    return whole.reshape(len(whole) // step, step, -1, step).mean(axis=(1, 3)) if step > 1 else values
