"""Joins a plant's triangles into groups that each lie near one plane, the cheapest pairs first.

The planes are a billboard cloud (Décoret and others, 2003), found from the bottom up. Lengths are in pixels.
"""

import numpy as np

from ...core.arrays import Array, blocks
from ...core.groups import group_min, group_sums
from ..common.plants.neighbours import several_nearest

NEIGHBOURS, MANY = 16, 12_000
"""How many groups each may join, or half that among more than so many."""
PAIRS_AT_ONCE = 1 << 12
EDGE_ON = 0.15
"""What it costs that a sun sees a plane edge-on, as a distance from it. It keeps a twig's two planes crossed."""
AREA_COST = 0.15
"""A plate's area must be drawn, and takes texels from the others."""
EAGER = 0.4
"""The share of the groups, by their best pair's cost, that may join in one round."""
ROWS, COLUMNS, PLACES = [0, 1, 2, 0, 1, 2], [0, 1, 2, 1, 2, 0], np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2]])
"""A symmetric matrix is kept as six entries, and these lead from one form to the other."""
IDENTITY = np.eye(3)[ROWS, COLUMNS][:, None]


def moments(labels: Array, points: Array, to_sun: Array, weight: float) -> Array:
    """For each label, the sums of 1, of the points, and of two outer products. Those of joined groups add up."""
    squares = (each[:, ROWS] * each[:, COLUMNS] for each in (points, to_sun))
    return weight * group_sums(labels, np.column_stack([np.ones(len(points)), points, *squares]), labels.max() + 1)


def shapes(sums: Array) -> tuple[Array, Array, Array]:
    """Each group's centre, its covariance, and the matrix whose least eigenvector is its plane's normal."""
    spreads, misfits = _matrices(sums.T)
    return sums[:, 1:4] / sums[:, :1], spreads.T[:, PLACES], misfits.T[:, PLACES]


def grouped(sums: Array, count: int) -> Array:
    """A label for each row of `moments`, with at most `count` labels."""
    labels, pairs, searched = np.arange(len(sums)), np.zeros((2, 0), np.intp), np.inf
    while len(sums) > count:
        # The search is the slowest step. Among many groups, a joined one has its halves' neighbours for some rounds.
        if len(sums) <= max(MANY, searched / 3) or not pairs.size:
            pairs, searched = _neighbours(sums), len(sums)
        into = _joins(sums, pairs, count)
        sums, labels, pairs = group_sums(into, sums, int(into.max()) + 1), into[labels], _distinct(*into[pairs])
    return labels


def _neighbours(sums: Array) -> Array:
    count, centers = len(sums), sums[:, 1:4] / sums[:, :1]
    near = several_nearest(centers, centers, count if count <= 200 else NEIGHBOURS // (2 if count > MANY else 1))
    return _distinct(np.repeat(np.arange(count), near.shape[1]), near.ravel())


def _distinct(first: Array, second: Array) -> Array:
    """(2, pairs), each pair once and in order."""
    keys = np.sort((np.minimum(first, second, dtype=np.int64) << 32 | np.maximum(first, second))[first != second])
    return np.array(np.divmod(keys[np.diff(keys, prepend=-1) > 0], 1 << 32))


def _joins(sums: Array, pairs: Array, wanted: int) -> Array:
    """Each group's new label after one round, in which two groups join if each is the other's best."""
    count, columns = len(sums), np.ascontiguousarray(sums.T)
    costs = _costs(columns)

    def added_cost(some: slice) -> Array:
        one, other = pairs[:, some]
        return _costs(columns.take(one, axis=1) + columns.take(other, axis=1)) - costs[one] - costs[other]

    order = np.argsort(np.concatenate(list(map(added_cost, blocks(pairs.shape[1], PAIRS_AT_ONCE)))), kind="stable")
    (first, second), ranks = pairs.take(order, axis=1), np.arange(len(order))
    best = np.minimum(group_min(first, ranks, count), group_min(second, ranks, count))
    eager = np.quantile(best[np.isfinite(best)], EAGER)
    mutual = np.flatnonzero((best[first] == ranks) & (best[second] == ranks) & (ranks <= eager))
    # The last joins are the dearest, so they are made a few at a time.
    mutual = mutual[: np.clip((count - wanted) // 2 + wanted // 50, 1, count - wanted)]
    into = np.arange(count)
    into[second[mutual]] = first[mutual]
    return (np.cumsum(into == np.arange(count)) - 1)[into]


def _costs(columns: Array) -> Array:
    """Of groups whose moments are columns."""
    spreads, misfits = _matrices(columns)
    traces = spreads[:3].sum(axis=0)
    # The products of pairs of eigenvalues, which is the area squared. A sliver still has a length.
    areas = np.sqrt(abs((traces**2 - _squared_norms(spreads)) / 2 + 0.1 * traces))
    return columns[0] * np.sqrt(abs(_least_eigenvalues(misfits))) + AREA_COST * areas


def _matrices(columns: Array) -> tuple[Array, Array]:
    """The two of `shapes`, as rows of their six entries."""
    means = columns[1:] / columns[0]
    spreads = means[3:9] - means[ROWS] * means[COLUMNS]
    return spreads, spreads + EDGE_ON**2 * (IDENTITY - means[9:])


def _squared_norms(entries: Array) -> Array:
    return (2 - IDENTITY[:, 0]) @ (entries * entries)


def _least_eigenvalues(entries: Array) -> Array:
    """By the cubic's trigonometric solution (Smith, 1961), which is ten times as fast as LAPACK for 3x3."""
    mean = entries[:3].mean(axis=0)
    xx, yy, zz, xy, yz, zx = centered = entries - IDENTITY * mean
    size = np.sqrt(_squared_norms(centered) / 6) + 1e-30
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * zx) + zx * (xy * yz - yy * zx)
    return mean + 2 * size * np.cos((np.arccos((determinant / (2 * size * size * size)).clip(-1, 1)) + 2 * np.pi) / 3)
