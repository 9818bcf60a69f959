"""A terrain's heights by rays from above. Checks use them, since they share nothing with the rasteriser."""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Array
from .surface_trees import loose_tree

CELLS = 1024
"""Along a side of the grid that tells which triangles lie near some points."""


class Sounder:
    """A tree of millions of triangles takes seconds and gigabytes, so each call makes one of those that it can hit."""

    def __init__(self, triangles: Iterable[Array]) -> None:
        self.corners = np.concatenate(list(triangles))
        first, second, third = self.corners[..., :2].swapaxes(0, 1)
        low, high = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
        self.start: Array = np.array([each.min() for each in low.T])
        self.cell = max(float((high - self.start).max()), 1e-9) / CELLS
        self.first_cells, self.end_cells = self._cells(low), self._cells(high) + 1

    def heights(self, points: Array) -> Array:
        """Of the highest surface at each point's X and Y. NaN where there is none."""
        corners = self.corners[self._may_cover(points)].reshape(-1, 3)
        if not len(corners):
            return np.full(len(points), np.nan)
        middle: Array = corners.mean(axis=0)  # The tree holds single floats.
        tree = loose_tree(corners - middle)
        top = float(corners[:, 2].max() - middle[2]) + 1
        hits = (tree.ray_cast((x, y, top), (0, 0, -1))[0] for x, y in (points[:, :2] - middle[:2]).tolist())
        return np.array([np.nan if hit is None else hit.z for hit in hits]) + middle[2]

    def _cells(self, points: Array) -> Array:
        """(2, points)."""
        return np.clip((points[:, :2] - self.start).T / self.cell, 0, CELLS - 1).astype(np.int32, order="C")

    def _may_cover(self, points: Array) -> Array:
        """Whether any point lies in each triangle's cells, by a table of sums."""
        marks = np.zeros((CELLS + 1, CELLS + 1), np.int32)
        marks[tuple(self._cells(points) + 1)] = 1
        sums: Array = marks.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
        (west, south), (east, north) = self.first_cells, self.end_cells
        return sums[east, north] - sums[west, north] > sums[east, south] - sums[west, south]
