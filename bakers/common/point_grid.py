"""Points sorted into cells, to find those near other points. Space may wrap round along any of its axes."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, blocks

SITES_AT_ONCE = 1 << 12


class PointGrid:
    """Points are columns, (axes, count), with no negative coordinate. An axis whose period is 0 does not wrap.

    A cell is at least `reach` wide. Two points in different cells of one `color` are at least that far apart.
    """

    def __init__(self, points: Array, reach: float, period: Array) -> None:
        self.reach, self.period = reach, period
        counts = np.maximum(period // (2 * reach) * 2, 1)
        self._widths = np.where(period > 0, np.maximum(period / counts, reach), reach)[:, None]
        self._strides = (1 << 62 // len(points)) ** np.arange(len(points), dtype=np.int64)
        keys = self._keys(points)
        self.order = np.argsort(keys, kind="stable")
        """Which of the given points stands at each place. All else is in this order."""
        self.cells, self.points = keys[self.order], points.take(self.order, axis=1)

    def colors(self) -> Array:
        return np.sum([(self.cells // stride & 1) << axis for axis, stride in enumerate(self._strides)], axis=0)

    def near(self, sites: Array) -> Iterator[tuple[Array, Array, Array]]:
        """In batches: sites, places in the grid, and their squared distances. Every pair within reach is among them."""
        sites, owners = self._with_images(sites)
        keys = self._keys(sites)
        order = np.argsort(keys, kind="stable")
        # Three cells along the first axis are one run of places.
        rows = np.array(list(itertools.product((-1, 0, 1), repeat=len(sites) - 1))) @ self._strides[1:]
        for block in blocks(len(order), SITES_AT_ONCE):
            middles = (rows[:, None] + keys[order[block]]).ravel()
            starts = np.searchsorted(self.cells, middles - 1)
            counts = np.searchsorted(self.cells, middles + 2) - starts
            places = np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)
            asking = np.repeat(np.tile(order[block], len(rows)), counts)
            squares = [np.square(own[places] - other[asking]) for own, other in zip(self.points, sites, strict=True)]
            yield owners[asking], places, functools.reduce(np.add, squares)

    def _keys(self, points: Array) -> Array:
        return self._strides @ (points / self._widths + 2).astype(np.int64)

    def _with_images(self, sites: Array) -> tuple[Array, Array]:
        """A site near a border that wraps is also beyond the opposite one."""
        found = sites, np.arange(sites.shape[1])
        for axis in np.flatnonzero(self.period):
            found = self._mirrored(*found, int(axis))
        return found

    def _mirrored(self, sites: Array, owners: Array, axis: int) -> tuple[Array, Array]:
        low = np.flatnonzero(sites[axis] < self.reach)
        high = np.flatnonzero(sites[axis] > self.period[axis] - self.reach)
        copied = np.concatenate([low, high])
        images = sites.take(copied, axis=1)
        images[axis] += np.repeat([self.period[axis], -self.period[axis]], [len(low), len(high)])
        return np.concatenate([sites, images], axis=1), np.concatenate([owners, owners[copied]])


def nearest_sites(points: Array, sites: Array, period: float, reach: float) -> tuple[Array, Array]:
    """For (count, axes) points: each one's nearest site, and how far that is. Most should have one within `reach`."""
    corner = np.minimum(points.min(axis=0), sites.min(axis=0))
    own, others = ((each - corner) % (period or np.inf) for each in (points, sites))
    labels, distances = np.full(len(points), -1), np.zeros(len(points))
    while len(left := np.flatnonzero(labels < 0)):
        labels[left], distances[left] = nearest_within(own.take(left, axis=0), others, reach, period)
        reach *= 2
    return labels, distances


def nearest_within(points: Array, sites: Array, reach: float, period: float = 0.0) -> tuple[Array, Array]:
    """The same with no negative coordinate, but -1 and the reach itself where no site is within that."""
    grid = PointGrid(points.T, reach, np.full(points.shape[1], period))
    labels, squares = np.full(len(points), -1), np.full(len(points), reach**2)
    for site, place, square in grid.near(np.ascontiguousarray(sites.T)):
        np.minimum.at(squares, place, square)
        wins = np.flatnonzero(square == squares[place])
        labels[place[wins]] = site[wins]
    back = np.empty_like(grid.order)
    back[grid.order] = np.arange(len(back))
    return labels[back], np.sqrt(squares[back])
