"""Which triangle each texel of the maps stands for, and which point of it."""

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.mesh import Mesh
from ...core.raster import covered_texels
from ...core.tangents import uv_areas
from ..common.fitting.texels import Points, barycentric

MOST_LAYERS = 24
"""Of overlapping UVs that are drawn. Any more add nothing."""


def owners_of(uv: Array, size: int) -> Array:
    """The triangle at each texel, flat, or -1. One too small for any takes the texel under its middle, if free.

    Where several overlap, the smallest wins: a lock that passes close by the head's middle is stretched over the rest.
    """
    owners = np.full(size * size, -1, np.int32)
    owners[texels_at(uv.mean(axis=1), size)] = np.arange(len(uv))
    for batch in _batches(uv, size):
        triangle, row, column = covered_texels(uv[batch], size, size)
        owners[row * size + column] = batch[triangle]
    return owners


def _batches(uv: Array, size: int) -> list[Array]:
    """The triangles to draw, from the largest. Each batch covers about a million texels."""
    distinct: Array = distinct_rows(uv.astype(np.float32).reshape(len(uv), -1))[0]
    areas: Array = np.abs(uv_areas(uv[distinct]))
    step = int(float(areas.sum()) / MOST_LAYERS) + 1
    order: Array = np.argsort(-areas[::step], kind="stable")
    millions: Array = np.cumsum(areas[::step][order]) * (size / 1024) ** 2
    return np.split(distinct[::step][order], np.flatnonzero(np.diff(millions.astype(int))) + 1)


def texels_at(uv: Array, size: int) -> Array:
    """The flat index of the texel under each."""
    column, row = _cells(uv[:, 0], size), _cells(1 - uv[:, 1].astype(np.float64), size)
    return row * size + column


def _cells(shares: Array, size: int) -> Array:
    return np.floor(shares.astype(np.float64) * size).astype(np.intp).clip(0, size - 1)


def points_at(mesh: Mesh, uv: Array, triangles: Array, texels: Array, size: int) -> Points:
    """Each texel's centre on its triangle, or the triangle's middle where that misses it."""
    shares = barycentric(uv.astype(np.float64), triangles, _centres(texels, size))
    shares[_misses(shares)] = 1 / 3
    return Points(mesh, triangles, _inset(shares))


def _centres(texels: Array, size: int) -> Array:
    row: Array = texels // size
    column: Array = texels % size
    return np.stack([column + 0.5, size - 0.5 - row], axis=1) / size


def _misses(shares: Array) -> Array:
    """A triangle with no area gives its first corner."""
    first, second, third = shares.T
    return np.logical_or(np.minimum(np.minimum(first, second), third) < -1e-3, first == 1)


def _inset(shares: Array) -> Array:
    """A ray can slip through an edge."""
    return (shares * 0.997 + 0.001).astype(np.float32)
