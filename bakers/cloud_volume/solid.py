"""How deep each voxel lies in any heap of triangles. The way that they face plays no part, nor do inner faces."""

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.groups import connected, group_means
from ...core.mesh import Mesh
from ...core.occupancy import unit_spaced
from ...core.voxels import distances_within, smoothed
from ..common.parts import edge_ends, welded

THINNEST = 0.022
"""Half the thickness that a sheet or a rod is given, as a share of the longest side."""


def depths(triangles: Array, shape: tuple[int, ...], reach: int) -> Array:
    """In voxels, as the triangles are, and negative outside. Past `reach` it grows no more."""
    lids, is_open = _lids(triangles)
    leaky = _touched(triangles[is_open], shape) | _touched(lids, shape)
    surface = leaky | _touched(triangles[~is_open], shape)
    # Loose walls that only overlap have no common rim for a lid to close, so they may lack one side.
    solid = (_walls_round(surface) == 6) | (_walls_round(leaky) >= 5)
    # The surface runs through the outermost voxels, on average through their middles.
    inside, outside = distances_within(~solid, reach), distances_within(solid, reach)
    signed: Array = smoothed(inside - outside - solid)
    radius = max(THINNEST * max(shape), 1.2)
    thin: Array = solid & (distances_within(inside > radius + 0.5, reach) > 1.5 * radius + 1.5)
    if not thin.any():
        return signed
    thickened: Array = smoothed(radius + 0.5 - distances_within(thin, reach))
    return np.maximum(signed, thickened)


def _lids(triangles: Array) -> tuple[Array, Array]:
    """A fan over each hole, and which triangles belong to a part with holes."""
    points = triangles.reshape(-1, 3)
    corners = welded(Mesh(points, np.arange(len(points)).reshape(-1, 3)), np.zeros(len(triangles), np.int32))
    single, _ = distinct_rows(np.sort(corners, axis=1).astype(np.int32))  # Doubled faces would hide their rims.
    edges = edge_ends(corners[single])
    first, same = distinct_rows(edges)
    rim = edges[first[np.bincount(same) == 1]]
    rim = rim[rim[:, 0] != rim[:, 1]]
    if not len(rim):
        return triangles[:0], np.zeros(len(triangles), bool)
    holes, ends = connected(len(points), *rim.T)[rim[:, 0]], points[rim]
    lengths = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
    middles = group_means(holes, ends.mean(axis=1), lengths, int(holes.max()) + 1)
    parts = connected(len(points), *edges[first].T)
    return np.concatenate([ends, middles[holes, None]], axis=1), np.isin(parts[corners[:, 0]], parts[rim[:, 0]])


def _touched(triangles: Array, shape: tuple[int, ...]) -> Array:
    touched = np.zeros(shape, bool)
    for points in unit_spaced((triangles * 2).astype(np.float32)):  # Half a voxel apart, so that none is skipped.
        touched[tuple((points * 0.5).astype(np.intp).T)] = True
    return touched


def _walls_round(surface: Array) -> Array:
    """In how many of the six directions each voxel meets the surface."""
    ahead = (np.logical_or.accumulate(surface, axis) for axis in range(3))
    behind = (np.flip(np.logical_or.accumulate(np.flip(surface, axis), axis), axis) for axis in range(3))
    return np.sum([*ahead, *behind], axis=0, dtype=np.uint8)
