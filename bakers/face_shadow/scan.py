"""The head's outermost skin, by rays towards its centre. What lies within, as a mouth does, plays no part."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, normalized
from ...core.mesh import area_vectors
from ..common.surface_trees import loose_tree

ROWS, COLUMNS = 60, 120
HEIGHTS = 90 - (np.arange(ROWS) + 0.5) * 180 / ROWS
BEARINGS = (np.arange(COLUMNS) + 0.5) * 360 / COLUMNS - 180
"""In degrees. Bearings count from the front towards the character's left."""
IS_FRONT = (abs(HEIGHTS)[:, None] < 60) & (abs(BEARINGS) < 105)


@dataclass(frozen=True)
class Scan:
    """Each is (ROWS, COLUMNS), and then any components, in the head's frame."""

    triangle: Array
    """Among the face's, or -1."""
    shares: Array
    points: Array
    normals: Array
    """Outwards, however the faces are wound. Zero where nothing is."""

    @property
    def is_front(self) -> Array:
        return IS_FRONT & (self.triangle >= 0)

    def between(self, corners: Array) -> Array:
        """Values at the face's corners, interpolated."""
        return np.einsum("rci,rcij->rcj", self.shares, corners[self.triangle])


def scan_of(corners: Array) -> Scan:
    height, bearing = np.broadcast_arrays(np.radians(HEIGHTS)[:, None], np.radians(BEARINGS))
    ways = np.stack([np.cos(height) * np.sin(bearing), np.cos(height) * np.cos(bearing), np.sin(height)], axis=-1)
    reach, flat = 2 * float(abs(corners).max()), ways.reshape(-1, 3)
    tree = loose_tree(corners)
    hits = [tree.ray_cast(*ray, reach)[2:] for ray in zip((flat * reach).tolist(), (-flat).tolist(), strict=True)]
    found = np.array([(-1, reach) if index is None else (index, far) for index, far in hits]).reshape(ROWS, COLUMNS, 2)
    triangle, points = found[..., 0].astype(int), ways * (reach - found[..., 1:])
    normals, apart = normalized(area_vectors(corners))[triangle], corners[triangle] - points[:, :, None]
    parts = abs(np.einsum("rcij,rcj->rci", np.cross(apart[:, :, [1, 2, 0]], apart[:, :, [2, 0, 1]]), normals))
    outward = np.sign((normals * ways).sum(axis=-1)) * (triangle >= 0)
    return Scan(triangle, parts / (parts.sum(axis=-1, keepdims=True) + 1e-30), points, normals * outward[..., None])


def bearings_of(points: Array) -> tuple[Array, Array]:
    """Each point's bearing and height, in degrees."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(x, y)), np.degrees(np.arctan2(z, np.hypot(x, y)))
