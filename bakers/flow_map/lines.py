"""Straight pieces of line over a grid."""

import numpy as np

from ...core.arrays import Array
from ...core.height_grid import Area
from ...core.raster import runs


def steps_along(counts: Array) -> tuple[Array, Array]:
    """Cut each piece into so many parts. Gives each part's piece, and the shares at which it starts and ends."""
    which, step = runs(np.zeros_like(counts), counts)
    return which, (step[:, None] + np.arange(2)) / counts[which, None]


def points_along(ends: Array, area: Area) -> tuple[Array, Array]:
    """Points of the pieces within the area, at most half a texel apart, after the index of each one's piece."""
    start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
    level = np.where(abs(way[:, :2]) < 1e-12, 1e-12, way[:, :2])
    crossings = np.sort([(side - start[:, :2]) / level for side in (area.corner, area.corner + area.extent)], axis=0)
    first, last = crossings[0].max(axis=1).clip(0, 1), crossings[1].min(axis=1).clip(0, 1)
    lengths = np.linalg.norm(way[:, :2], axis=1) * np.maximum(last - first, 0)
    which, shares = steps_along(np.ceil(2 * lengths / area.texel).astype(np.intp))
    return which, start[which] + way[which] * (first[which] + (last - first)[which] * shares.mean(axis=1))[:, None]


def texels_under(points: Array, area: Area) -> tuple[Array, Array]:
    rows, columns = (np.rint(each).astype(np.intp) for each in area.cells(points[:, 0], points[:, 1]))
    return rows.clip(0, area.rows - 1), columns.clip(0, area.columns - 1)
