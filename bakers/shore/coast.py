"""The way from every texel to the nearest coast, to a fraction of a texel. Vectors are complex: column + i row."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.distance import nearest_texels
from ...core.groups import group_sums

JUMPS = (8, 4, 2, 1)
HALF_PIECE = 0.7
"""Half the length of the straight piece of coast that one texel stands for."""
SQUARE_ON = 1.3
"""Within this of a piece's middle, the way to it is its normal. Pieces leave gaps, which would bend the ways."""


@dataclass(frozen=True)
class Coast:
    distances: Array
    """In texels, and negative on land."""
    ways: Array
    """Of unit length, towards the coast from either side."""
    length: float
    """In texels."""


def coast_of(depths: Array) -> Coast:
    texels, points, landward, crossings = _pieces(depths)
    numbers = np.full(depths.shape, -1, np.int32)
    numbers.flat[texels] = np.arange(len(texels))
    rows, columns = np.indices(depths.shape, np.float32)
    places = np.asarray(columns + 1j * rows, np.complex64)
    nearest = _bettered(numbers[nearest_texels(numbers >= 0)], points, places)
    normals, sides = landward[nearest], np.where(depths > 0, np.float32(1), np.float32(-1))
    local = (points[nearest] - places) * normals.conj()
    distances = abs(local - 1j * local.imag.clip(-HALF_PIECE, HALF_PIECE))
    offsets = local - 1j * local.imag.clip(-SQUARE_ON, SQUARE_ON)
    ways = np.where(abs(offsets) > 0.5, offsets / np.maximum(abs(offsets), 0.5), sides) * normals
    return Coast(distances * sides, ways, float((crossings / (abs(landward.real) + abs(landward.imag))).sum()))


def _pieces(depths: Array) -> tuple[Array, Array, Array, Array]:
    """The land's outer texels, where the depth passes 0 beside each, the way inland, and on how many sides it does."""
    width, is_sea, flat = depths.shape[1], depths > 0, depths.ravel()
    found = []
    for way, step, differs in ((1, 1, is_sea[:, 1:] != is_sea[:, :-1]), (1j, width, is_sea[1:] != is_sea[:-1])):
        rows, columns = np.nonzero(differs)
        first = rows * width + columns
        points = columns + 1j * rows + way * flat[first] / (flat[first] - flat[first + step])
        found.append((first + step * (flat[first] > 0), points, way * np.where(flat[first] > 0, 1 + 0j, -1)))
    owners, points, steps = map(np.concatenate, zip(*found, strict=True))
    texels, labels, counts = np.unique(owners, return_inverse=True, return_counts=True)
    sums = group_sums(labels, np.column_stack([points.real, points.imag, steps.real, steps.imag]), len(texels))
    down, across = np.gradient(depths)
    # On a ridge of one texel, the slope says nothing.
    landward = -(across.flat[texels] + 1j * down.flat[texels]) + 1e-7 * (sums[:, 2:] @ (1, 1j)) + 1e-12
    middles = sums[:, :2] @ (1, 1j) / counts
    return texels, middles.astype(np.complex64), (landward / abs(landward)).astype(np.complex64), counts


def _bettered(nearest: Array, points: Array, places: Array) -> Array:
    """The nearest texel need not hold the nearest point, but some neighbour's does. Changes `nearest`."""
    best, every = abs(points.take(nearest) - places), slice(None)
    for jump in JUMPS:
        low, high = slice(None, -jump), slice(jump, None)
        for first, second in ((low, high), (high, low)):
            for here, there in (((first, every), (second, every)), ((every, first), (every, second))):
                _take_nearer(nearest[here], best[here], nearest[there].copy(), points, places[here])
    return nearest


def _take_nearer(nearest: Array, best: Array, offered: Array, points: Array, places: Array) -> None:
    distances = abs(points.take(offered) - places)
    np.copyto(nearest, offered, where=distances < best)
    np.minimum(best, distances, out=best)
