"""Grids of voxels: distances in them, and their closed surface (Gibson, "Constrained Elastic Surface Nets", 1998)."""

from collections.abc import Callable
from functools import reduce
from itertools import product

import numpy as np

from .arrays import Array
from .groups import group_means
from .padding import doubled_rows


def voxel_surface(solid: Array) -> tuple[Array, Array]:
    """Lattice points, where voxel i spans i to i + 1, and an outward quad for each open face. It is manifold."""
    wide = without_pinches(np.pad(solid, 1))
    quads = []
    for axis in range(3):
        steps = np.diff(wide.astype(np.int8), axis=axis)
        places = np.argwhere(steps)
        across, up = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        corners = places[:, None] - np.array([across + up, up, 0 * up, across])
        quads.append(np.where((steps[tuple(places.T)] < 0)[:, None, None], corners, corners[:, ::-1]))
    keys = np.ravel_multi_index(tuple(np.concatenate(quads).reshape(-1, 3).T), wide.shape)
    used, index = np.unique(keys, return_inverse=True)
    return np.stack(np.unravel_index(used, wide.shape), axis=1), index.reshape(-1, 4)


def relaxed(points: Array, quads: Array) -> Array:
    """Each point in the middle of its quads, which smooths the steps."""
    middles = np.repeat(points[quads].mean(axis=1), 4, axis=0)
    return group_means(quads.ravel(), middles, np.ones(quads.size), len(points))


def without_pinches(solid: Array) -> Array:
    """Fills, in place, the blocks where voxels or gaps touch only along an edge or at a corner."""
    corners = list(product((slice(-1), slice(1, None)), repeat=3))
    while True:
        block, before = [solid[corner] for corner in corners], np.count_nonzero(solid)
        count = np.sum(block, axis=0, dtype=np.int8)
        is_pair, is_gap_pair = count == 2, count == 6
        for first, last in zip(block[:4], block[:3:-1], strict=True):
            is_pinched = (first & last & is_pair) | (~first & ~last & is_gap_pair)
            for each in block:
                each[is_pinched] = True
        for a, b, c, d in ((0, 1, 2, 3), (0, 1, 4, 5), (0, 2, 4, 6)):
            is_pinched = (block[a] == block[d]) & (block[b] == block[c]) & (block[a] != block[b])
            for each in (a, b, c, d):
                block[each] |= is_pinched
        if np.count_nonzero(solid) == before:
            return solid


def dilated(solid: Array, steps: int) -> Array:
    """Grown by a cube."""
    for axis in np.repeat(range(3), steps):
        before, solid = np.moveaxis(solid, axis, 0), solid.copy()
        after = np.moveaxis(solid, axis, 0)
        after[1:] |= before[:-1]
        after[:-1] |= before[1:]
    return solid


def closed(solid: Array, radius: int) -> Array:
    """With the gaps filled that are no wider than twice the radius, which is at least 1."""
    return ~dilated(~dilated(np.pad(solid, radius), radius), radius)[(slice(radius, -radius),) * 3]


def distances_within(mask: Array, reach: int) -> Array:
    """From each voxel's centre to that of the nearest in the mask. It is exact, but stops at `reach`."""

    def along_rows(strided: Array) -> Array:
        before = np.ascontiguousarray(strided)
        squares = before.copy()
        for step in range(1, min(reach, len(squares))):
            _meet(np.minimum, squares, before + np.uint16(step**2), step)
        return squares

    squares = _along_each_axis(along_rows, np.where(mask, np.uint16(0), np.uint16(reach**2)))
    return np.sqrt(squares, dtype=np.float32)


def highest_within(values: Array, reach: int) -> Array:
    """The largest value in the cube about each voxel."""

    def along_rows(before: Array) -> Array:
        highest = before.copy()
        for step in range(1, min(reach + 1, len(highest))):
            _meet(np.maximum, highest, before, step)
        return highest

    return _along_each_axis(along_rows, values)


def smoothed(values: Array, rounds: int = 1) -> Array:
    """By weights of 1, 2 and 1 along each axis, which add a variance of half a voxel. Outer voxels repeat."""
    return smoothed(_along_each_axis(_smoothed_rows, values), rounds - 1) if rounds else values


def _along_each_axis(change: Callable[[Array], Array], values: Array) -> Array:
    """`change` works along the first."""
    return reduce(lambda done, _: change(np.moveaxis(done, -1, 0)), range(3), values)


def _meet(pick: np.ufunc, found: Array, others: Array, step: int) -> None:
    """In place, with the rows that are some steps away on either side."""
    pick(found[step:], others[:-step], out=found[step:])
    pick(found[:-step], others[step:], out=found[:-step])


def _smoothed_rows(values: Array) -> Array:
    wide = np.concatenate([values[:1], values, values[-1:]])
    return (wide[:-2] + wide[2:]) * np.float32(0.25) + values * np.float32(0.5)


def twice_as_fine(values: Array) -> Array:
    """Linearly, over the same box."""
    return _along_each_axis(doubled_rows, values)


def half_as_fine(values: Array) -> Array:
    """The means of blocks of eight."""
    slabs = values[::2] + values[1::2]
    rods = slabs[:, ::2] + slabs[:, 1::2]
    return (rods[..., ::2] + rods[..., 1::2]) * np.float32(1 / 8)
