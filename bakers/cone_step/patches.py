"""The texels that want a cone, in square patches. Far from them, one wide cone stands for a whole patch.

A tile is 4x4 patches, and arrays are (row, column, tile).
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from .rounding import SLACK

TILE = 4
"""In patches."""


class Ground(NamedTuple):
    """Bounds on the heights in each patch."""

    lowest: Array
    highest: Array
    floor: Array
    """A plane that no texel lies below: its height at the patch's centre."""
    per_row: Array
    per_column: Array


def ground(heights: Array, side: int) -> Array:
    """The fields of `Ground`, stacked. A patch of one texel needs only the first."""
    if side == 1:
        return tiled(heights, TILE)[None]
    texels = tiled(heights, side)
    place = (np.arange(side, dtype=np.float32) - (side - 1) / 2)[:, None]
    per_row = (texels[-1] - texels[0]).mean(axis=0) / (side - 1)
    per_column = (texels[:, -1] - texels[:, 0]).mean(axis=0) / (side - 1)
    lowest, highest = texels.min(axis=(0, 1)), texels.max(axis=(0, 1))
    floor = (texels - (per_row * place)[:, None] - per_column * place).min(axis=(0, 1)) - highest * SLACK
    fields = Ground(lowest, highest, floor, per_row, per_column)
    return np.stack([tiled(each.reshape(len(heights) // side, -1), TILE) for each in fields])


def least_in_patches(values: Array, side: int) -> Array:
    return tiled(tiled(values, side).min(axis=(0, 1)).reshape(len(values) // side, -1), TILE)


def tiled(values: Array, side: int) -> Array:
    """From an image to (row, column, square)."""
    return values.reshape(len(values) // side, side, -1, side).transpose(1, 3, 0, 2).copy().reshape(side, side, -1)


def untiled(values: Array, side: int, shape: tuple[int, ...]) -> Array:
    """From patches to an image of their texels."""
    tiles = values.reshape(TILE, TILE, shape[0] // (TILE * side), -1)
    patches = tiles.transpose(2, 0, 3, 1).reshape(shape[0] // side, -1)
    return patches.repeat(side, axis=1).repeat(side, axis=0) if side > 1 else patches
