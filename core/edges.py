"""How triangles adjoin. Edge 3t + i runs from corner i of triangle t, and shares its number with that corner."""

import numpy as np

from .arrays import Array
from .groups import connected


def twins_of(triangles: Array) -> Array:
    """For each edge, the one that runs back along it. It is -1 unless just two faces meet there."""
    starts, ends = triangles.ravel().astype(np.int64), triangles[:, [1, 2, 0]].ravel().astype(np.int64)
    keys, back = starts << 32 | ends, ends << 32 | starts
    order = np.argsort(keys)
    first, last = (np.searchsorted(keys[order], back, side) for side in ("left", "right"))
    twins = np.where(last - first == 1, order[first % len(order)], -1)
    return np.where((twins >= 0) & (twins[twins] == np.arange(len(twins))), twins, -1)


def following(edges: Array) -> Array:
    """The next edge, or corner, of the same triangle."""
    return edges + np.where(edges % 3 == 2, -2, 1)


def fans(twins: Array, is_joined: Array) -> Array:
    """A label from 0 for each corner, shared round a vertex as far as the edges are joined."""
    joined = np.flatnonzero(is_joined & (twins >= 0))
    return connected(len(twins), joined, following(twins[joined]))


def patches(twins: Array, is_joined: Array) -> Array:
    """A label from 0 for each triangle, shared across the joined edges."""
    joined = np.flatnonzero(is_joined & (twins >= 0))
    return connected(len(twins) // 3, joined // 3, twins[joined] // 3)
