"""Blender's trees of triangles, for rays and for nearest points. They hold single floats, so stay near the origin."""

import itertools

import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Array


def surface_tree(points: Array, triangles: Array) -> BVHTree:
    """Its faces are numbered as the triangles are."""
    return BVHTree.FromPolygons(as_tuples(points), as_tuples(triangles), all_triangles=True)


def part_tree(points: Array, triangles: Array) -> BVHTree:
    """The same for some of a large mesh's triangles. The points that they do not use cost nothing."""
    used, corners = np.unique(triangles, return_inverse=True)
    return surface_tree(points[used], corners)


def loose_tree(corners: Array) -> BVHTree:
    """Of triangles that are given by their corners, three after three."""
    return surface_tree(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def as_tuples(values: Array) -> list[tuple]:
    """Rows of three, which mathutils reads faster than arrays, and the garbage collector soon ignores."""
    items = iter(values.ravel().tolist())
    return list(zip(*itertools.repeat(items, 3), strict=True))
