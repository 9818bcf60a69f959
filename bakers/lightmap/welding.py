"""Numbers that corners share where they are in one place, however the file has split its vertices."""

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.mesh import Mesh

OFF_BORDERS = 0.137
"""Keeps round numbers off the borders between two steps."""
NORMAL_STEPS, UV_STEPS = 8, 2.0**16


def corner_numbers(mesh: Mesh, *steps: Array) -> Array:
    """(triangles, 3). Corners also differ where any further values do, once rounded."""
    corners = mesh.positions[mesh.triangles].astype(np.float64)
    low = corners.min(axis=(0, 1))
    step = max(2e-5 * float((corners.max(axis=(0, 1)) - low).max()), 1e-6 * float(np.abs(corners).max()))
    rounded = (np.round(each + OFF_BORDERS).astype(np.int32) for each in ((corners - low) / step, *steps))
    return distinct_rows(np.concatenate([each.reshape(-1, each.shape[-1]) for each in rounded], axis=1))[1].reshape(
        -1, 3
    )


def by_owner(owners: Array) -> Array:
    """Steps that keep objects apart."""
    return np.broadcast_to(owners[:, None, None], (len(owners), 3, 1))


def smooth_numbers(mesh: Mesh) -> Array:
    """Those on either side of a hard edge differ."""
    return corner_numbers(mesh, mesh.corner_normals() * NORMAL_STEPS)
