"""Points that are near each other."""

import numpy as np
from mathutils.kdtree import KDTree

from ....core.arrays import Array


def _tree(points: Array) -> KDTree:
    tree = KDTree(len(points))
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    return tree


def nearest_of(centers: Array, points: Array) -> Array:
    """The index of the point that is nearest to each centre."""
    return np.array([hit[1] for hit in map(_tree(points).find, centers.tolist())], np.intp)


def several_nearest(centers: Array, points: Array, count: int) -> Array:
    """(centres, count): indices of the nearest points. There must be as many."""
    tree = _tree(points)
    return np.array([[hit[1] for hit in tree.find_n(center, count)] for center in centers.tolist()], np.intp)


def pairs_within(centers: Array, radii: Array, points: Array) -> tuple[Array, Array, Array]:
    """Each centre's index with that of every point within its radius, and their distance."""
    found = map(_tree(points).find_range, centers.tolist(), radii.tolist())
    pairs = np.array([(index, *hit[1:]) for index, hits in enumerate(found) for hit in hits]).reshape(-1, 3)
    return pairs[:, 0].astype(np.intp), pairs[:, 1].astype(np.intp), pairs[:, 2]
