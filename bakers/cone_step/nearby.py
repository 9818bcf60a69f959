"""Tries every obstacle near each texel of a block. So close, that is quicker than any search."""

from collections import defaultdict

import numpy as np

from ...core.arrays import Array
from .terrain import QUADRANTS, Terrain

NEAR = 16
"""In texels. What is nearer than this is tried."""


def steepest_nearby(terrain: Terrain, rows: slice, columns: slice) -> Array:
    """In doubles."""
    block, window = terrain.heights[rows, columns], _window(terrain, rows, columns)
    # Rows are laid end to end, so that every shift is one contiguous slice.
    stride = window.shape[2]
    length = len(block) * stride - 2 * NEAR
    quadrants = window.reshape(len(QUADRANTS), -1).view(f"u{window.itemsize}")
    heights = np.pad(block, ((0, 0), (0, 2 * NEAR))).ravel()[:length].astype(np.float64)
    steepest, slope = np.zeros(len(block) * stride), np.empty(length)
    for distance, steps in _rings(terrain.spacing).items():
        highest = np.zeros(length, quadrants.dtype)
        for quadrant, (down, across) in zip(quadrants, QUADRANTS, strict=True):
            for row, column in steps:
                start = (NEAR + row * down) * stride + NEAR + column * across
                np.maximum(highest, quadrant[start : start + length], out=highest)
        slope[:] = highest.view(window.dtype)
        slope -= heights
        slope *= 1 / distance
        np.maximum(steepest[:length], slope, out=steepest[:length])
    return steepest.reshape(-1, stride)[:, : block.shape[1]]


def _window(terrain: Terrain, *block: slice) -> Array:
    """The obstacles of a block, and of NEAR texels all round it."""
    wanted = [np.arange(span.start - NEAR, span.stop + NEAR) + terrain.margin for span in block]
    rows, columns = (each % side for each, side in zip(wanted, terrain.obstacles.shape[1:], strict=True))
    first = columns.min()
    window = terrain.obstacles[:, :, first : columns.max() + 1][:, rows].take(columns - first, axis=2)
    if not terrain.wrap:
        window[:, rows != wanted[0]] = window[:, :, columns != wanted[1]] = 0
    return window


def _rings(spacing: tuple[float, float]) -> dict[float, list[tuple[int, int]]]:
    """The steps of fewer than NEAR texels into one quadrant, by their length."""
    rings = defaultdict(list)
    for row, column in np.ndindex(NEAR, NEAR):
        if 0 < row**2 + column**2 < NEAR**2:
            rings[((row * spacing[0]) ** 2 + (column * spacing[1]) ** 2) ** 0.5].append((row, column))
    return rings
