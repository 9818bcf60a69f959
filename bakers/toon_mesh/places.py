"""Where a mesh's corners meet, whatever seams and hard edges split them."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.mesh import Mesh

WELD = 2.0**-17
"""As a share of the mesh's size. Objects that were cut from one mesh, and then moved, agree no better."""


class Places(NamedTuple):
    points: Array
    triangles: Array
    """The mesh's, on those points."""


def places_of(mesh: Mesh) -> Places:
    """Vertices that different bones hold are different places, since a pose parts them."""
    low = mesh.positions.min(axis=0)
    cells = (mesh.positions - low) / ((mesh.positions.max(axis=0) - low).max() * WELD)
    bones = np.zeros(len(cells), np.int32)
    if mesh.skin and mesh.skin.names:
        is_heaviest = mesh.skin.weights >= mesh.skin.weights.max(axis=1, keepdims=True) - 0.01
        bones = np.where(is_heaviest, mesh.skin.joints, len(mesh.skin.names)).min(axis=1)
    # Two that lie either side of a cell's wall share a cell of another grid.
    kept, labels = np.arange(len(cells)), np.arange(len(cells))
    for shift in (0.31, 0.64, 0.98):
        first, same = distinct_rows(np.column_stack([cells[kept] + shift, bones[kept]]).astype(np.int32))
        kept, labels = kept[first], same[labels]
    return Places(mesh.positions[kept], labels[mesh.triangles])
