"""Ambient occlusion from depth maps all round a model."""

import numpy as np

from .arrays import Array, blocks
from .views import Views

LIFT = 1.2
"""How far a point is lifted along its normal, in the maps' pixels, so that its own surface does not shade it."""


def openness(views: Views, depths: Array, points: Array, normals: Array) -> Array:
    """The share of each point's hemisphere that is open, weighted by the cosine. The sphere must fill the views."""
    count, side, _ = views.shape
    right, up, toward = views.axes.astype(np.float32).transpose(1, 2, 0)
    center, depths = views.sphere.center.astype(np.float32), depths / np.float32(views.pixel)
    result = np.empty(len(points), np.float32)
    first_pixels = np.arange(count, dtype=np.int32) * side**2
    for block in blocks(len(points), 1024):
        lifted = (points[block] - center) / views.pixel + normals[block] * LIFT
        columns = np.clip((side / 2 + lifted @ right).astype(np.int32), 0, side - 1)
        rows = np.clip((side / 2 - lifted @ up).astype(np.int32), 0, side - 1)
        is_open = lifted @ toward >= depths.take(first_pixels + rows * side + columns)
        cosines = np.maximum(normals[block] @ toward, 0)
        result[block] = np.einsum("ij,ij->i", cosines, is_open) / np.maximum(cosines.sum(axis=1), 1e-9)
    return result
