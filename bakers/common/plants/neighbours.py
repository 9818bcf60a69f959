"""Points and surfaces that are near each other."""

import itertools
from operator import itemgetter

import numpy as np
from mathutils.kdtree import KDTree

from ....core.arrays import Array
from ..parts import at_triangles
from ..surface_trees import as_tuples

MOST_CELLS = 256


def _tree(points: Array) -> KDTree:
    tree = KDTree(len(points))
    for index, point in enumerate(as_tuples(points)):
        tree.insert(point, index)
    tree.balance()
    return tree


def nearest_of(centers: Array, points: Array) -> Array:
    """The index of the point that is nearest to each centre."""
    return np.array([hit[1] for hit in map(_tree(points).find, as_tuples(centers))], np.intp)


def several_nearest(centers: Array, points: Array, count: int) -> Array:
    """(centres, count): indices of the nearest points. There must be as many."""
    tree = _tree(points)
    hits = itertools.chain.from_iterable(map(tree.find_n, as_tuples(centers), itertools.repeat(count)))
    return np.fromiter(map(itemgetter(1), hits), np.intp).reshape(-1, count)


def pairs_within(centers: Array, radii: Array, points: Array) -> tuple[Array, Array, Array]:
    """Each centre's index with that of every point within its radius, and their distance."""
    found = map(_tree(points).find_range, as_tuples(centers), radii.tolist())
    pairs = np.array([(index, *hit[1:]) for index, hits in enumerate(found) for hit in hits]).reshape(-1, 3)
    return pairs[:, 0].astype(np.intp), pairs[:, 1].astype(np.intp), pairs[:, 2]


def may_be_near(points: Array, triangles: Array, centers: Array, reach: float) -> Array:
    """True for every triangle within reach of a centre, and for some more. A table of sums counts those in its box."""
    corner, sizes = centers.min(axis=0), np.ptp(centers, axis=0)
    cell = max(reach / 2, float(sizes.max()) / MOST_CELLS)
    ends = (sizes / cell).astype(np.intp) + 1
    table = np.zeros(ends + 1, np.int32)
    np.add.at(table, tuple(((centers - corner) / cell).astype(np.intp).T + 1), 1)
    table = table.cumsum(0, np.int32).cumsum(1, np.int32).cumsum(2, np.int32)

    def is_near(corners: Array) -> Array:
        cells = np.ascontiguousarray(((corners - corner) / cell).transpose(1, 2, 0))
        box = np.array([cells.min(axis=0) - reach / cell, cells.max(axis=0) + reach / cell + 1])
        x, y, z = box.clip(0, ends[:, None]).astype(np.intp).transpose(1, 0, 2)
        return np.diff(np.diff(np.diff(table[x[:, None, None], y[:, None], z], axis=0), axis=1), axis=2).ravel() > 0

    return at_triangles(is_near, points, triangles)
