"""The face's triangles in a map."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.distance import edge_texels, nearest_texels
from ...core.padding import grown
from ...core.raster import covered_texels
from ..common.fitting.texels import barycentric

TEXELS_AT_ONCE, TRIANGLES_AT_ONCE = 1 << 16, 256
RIM = 2
"""So many texels round an island carry its triangles on, so that no seam shows."""


class Texels:
    """Where triangles overlap, the one of the highest rank has the texel."""

    def __init__(self, uvs: Array, ranks: Array, rows: int, columns: int) -> None:
        self.uvs, self.shape = uvs.astype(np.float64), (rows, columns)
        order, top = np.argsort(ranks, kind="stable"), np.full(rows * columns, -1, np.int32)
        for some in blocks(len(order), TRIANGLES_AT_ONCE):  # Stacked triangles would not fit in memory at once.
            place, row, column = covered_texels(self.uvs[order[some]], rows, columns)
            np.maximum.at(top, row * columns + column, (place + some.start).astype(np.int32))
        self.is_covered = (top >= 0).reshape(self.shape)
        self.nearest = _nearest(self.is_covered)
        """For each texel, the flat index of the nearest that is covered."""
        self.triangle = order[top[self.nearest]]

    def between(self, corners: Array, texels: Array) -> Array:
        """Values at the triangles' corners, at these flat indices."""
        (row, column), triangle = np.divmod(texels, self.shape[1]), self.triangle[texels]
        centers = np.stack([(column + 0.5) / self.shape[1], 1 - (row + 0.5) / self.shape[0]], axis=1)
        off_middle = barycentric(self.uvs, triangle, centers) - 1 / 3
        # A sliver that was carried on would reach far off.
        shares = 1 / 3 + off_middle / np.maximum(abs(off_middle).max(axis=1, keepdims=True) / 1.5, 1)
        return np.einsum("ni,nij->nj", shares.astype(np.float32), corners.astype(np.float32).take(triangle, axis=0))

    def painted(self, corners: Array, paint: Callable[[Array], Array]) -> Array:
        """(rows, columns, channels), from a function of what the corners hold. The empty texels take the nearest."""
        own = np.flatnonzero(grown(self.is_covered, RIM))
        parts = in_threads(lambda some: paint(self.between(corners, own[some])), blocks(len(own), TEXELS_AT_ONCE))
        values, places = np.concatenate(parts), np.zeros(self.nearest.shape, np.int32)
        places[own] = np.arange(len(own))
        filled = places[self.nearest]
        filled[own] = places[own]
        return values.take(filled, axis=0).reshape(*self.shape, -1)

    def index_of(self, uvs: Array) -> Array:
        """The texel at each. Beyond the map, that at its edge."""
        rows, columns = self.shape
        row, column = ((1 - uvs[..., 1]) * rows).clip(0, rows - 1), (uvs[..., 0] * columns).clip(0, columns - 1)
        return row.astype(int) * columns + column.astype(int)


def _nearest(is_covered: Array) -> Array:
    own = np.arange(is_covered.size, dtype=np.int32)
    if is_covered.all() or not is_covered.any():
        return own
    rows, columns = nearest_texels(edge_texels(is_covered))
    return np.where(is_covered.ravel(), own, (rows * np.int32(is_covered.shape[1]) + columns).ravel())
