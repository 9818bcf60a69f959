"""Faces that a mesh has twice, facing the same way. They share their texels, so both look alike where they flicker."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.mesh import Mesh
from .welding import corner_numbers


class Singles(NamedTuple):
    mesh: Mesh
    """With only the first of each set of doubles."""
    kept: Array
    """Those triangles of the whole mesh."""
    corners: Array
    """(all triangles, 3): the corner of `mesh` that stands for each."""

    def spread(self, values: Array) -> Array:
        """From the corners of `mesh` to those of the whole."""
        return values.reshape(-1, values.shape[2])[self.corners]


def singles_of(mesh: Mesh, *told_apart_by: Array) -> Singles:
    """Triangles that differ in any of those values at their corners are no doubles."""
    numbers = corner_numbers(mesh, *told_apart_by)
    starts = numbers.argmin(axis=1)[:, None]
    kept, which = distinct_rows(np.take_along_axis(numbers, (starts + np.arange(3)) % 3, axis=1).astype(np.int32))
    corners = 3 * which[:, None] + (np.arange(3) - starts + starts[kept[which]]) % 3
    single = mesh if len(kept) == len(numbers) else mesh.picked(kept)
    return Singles(single, kept, corners)
