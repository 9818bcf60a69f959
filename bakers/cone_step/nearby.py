"""Tries every obstacle near each texel of a block. So close, that is quicker than any search."""

import math
from collections import defaultdict

import numpy as np

from ...core.arrays import Array
from .rounding import SLACK, widen
from .terrain import QUADRANTS, Terrain


def steepest_nearby(terrain: Terrain, rows: slice, columns: slice) -> Array:
    """In doubles."""
    above, beside = (math.ceil(terrain.near / each) for each in terrain.spacing)
    block, window = terrain.heights[rows, columns], _window(terrain, (rows, columns), (above, beside))
    # Rows are laid end to end, so that every shift is one contiguous slice.
    stride = window.shape[2]
    length = len(block) * stride - 2 * beside
    quadrants = window.reshape(len(QUADRANTS), -1).view(f"u{window.itemsize}")
    heights = np.pad(block, ((0, 0), (0, 2 * beside))).ravel()[:length].astype(np.float64)
    steepest, slope = np.zeros(len(block) * stride), np.empty(length)
    for distance, steps in _rings(terrain, above, beside).items():
        highest = np.zeros(length, quadrants.dtype)
        for quadrant, (down, across) in zip(quadrants, QUADRANTS, strict=True):
            for row, column in steps:
                start = (above + row * down) * stride + beside + column * across
                np.maximum(highest, quadrant[start : start + length], out=highest)
        widen(highest.view(window.dtype), slope)
        slope -= heights
        slope *= 1 / distance
        np.maximum(steepest[:length], slope, out=steepest[:length])
    return steepest.reshape(-1, stride)[:, : block.shape[1]]


def _window(terrain: Terrain, block: tuple[slice, slice], rims: tuple[int, int]) -> Array:
    """The obstacles of a block, and of so many rows and columns round it."""
    wanted = [
        np.arange(span.start - rim, span.stop + rim) + terrain.margin for span, rim in zip(block, rims, strict=True)
    ]
    rows, columns = (each % side for each, side in zip(wanted, terrain.obstacles.shape[1:], strict=True))
    first = columns.min()
    window = terrain.obstacles[:, :, first : columns.max() + 1][:, rows].take(columns - first, axis=2)
    if not terrain.wrap:
        window[:, rows != wanted[0]] = window[:, :, columns != wanted[1]] = 0
    return window


def _rings(terrain: Terrain, rows: int, columns: int) -> dict[float, list[tuple[int, int]]]:
    """The steps into one quadrant that stay near, by their length."""
    rings, (down, across) = defaultdict(list), terrain.spacing
    for row, column in np.ndindex(rows + 1, columns + 1):
        # The search measures in floats, so what lies on the very rim is tried by both.
        if 0 < (length := ((row * down) ** 2 + (column * across) ** 2) ** 0.5) < terrain.near * (1 + SLACK):
            rings[length].append((row, column))
    return rings
