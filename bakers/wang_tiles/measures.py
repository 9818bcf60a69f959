"""How much a lattice and seams show in a set of tiles, which are given as (count, size, size, channels)."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.padding import summed_by_fours
from ...core.texture import to_floats
from ..common.wang_layout import WangLayout


def lattice_correlation(tiles: Array, tiling: Array) -> float:
    """Of a wrapping tiling's brightness with itself one tile away, as the mean of both axes. Plain tiling gives 1."""
    lit = to_floats(tiles[..., : 3 if tiles.shape[3] > 2 else 1])
    flat = np.einsum("tijc->tij", lit).reshape(len(tiles), -1)
    flat -= np.float32(flat.mean(axis=1, dtype=np.float64)[tiling].mean())
    products = np.einsum("ai,bi->ab", flat, flat) / flat.shape[1]
    shifted = np.mean([products[tiling, np.roll(tiling, 1, axis)] for axis in (0, 1)])
    return float(shifted / max(products[tiling, tiling].mean(), 1e-10))


def border_steps(tiles: Array, layout: WangLayout, axis: int) -> tuple[Array, Array]:
    """Every legal pair of tiles, as (pairs, 2), and the mean step from the first to the second, down or across."""
    pairs = layout.neighbours(axis, 1 - axis)
    first, last = (to_floats(tiles.take(line, axis=1 + axis)) for line in (0, -1))
    steps = [abs(first[legal] - last[tile]).mean(axis=(1, 2)) for tile, legal in enumerate(pairs)]
    return np.argwhere(pairs), np.concatenate(steps)


def inner_steps(tiles: Array, axis: int) -> Array:
    """(Count, size - 1): the mean step between each two lines within each tile."""
    steps = (abs(np.diff(to_floats(tile), axis=axis)) for tile in tiles)
    sums = [each.sum(axis=0).sum(axis=1) if axis else each.reshape(len(each), -1).sum(axis=1) for each in steps]
    return np.array(sums) / tiles[0, 0].size


def mips(tiles: Array, smallest: int) -> Iterator[Array]:
    """Each level from 0, for as long as a tile ends on a texel's edge and has this many texels a side."""
    yield tiles
    while tiles.shape[1] % 2 == 0 and tiles.shape[1] >= 2 * smallest:
        tiles = np.array([summed_by_fours(to_floats(tile)) / 4 for tile in tiles])
        yield tiles
