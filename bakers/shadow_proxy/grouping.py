"""Joins a plant's triangles into groups that each lie near one plane, the cheapest pairs first.

The planes are a billboard cloud (Décoret and others, 2003), found from the bottom up. Lengths are in pixels.
"""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_min, group_sums
from ..common.plants.neighbours import several_nearest

NEIGHBOURS = 16
EDGE_ON = 0.15
"""What it costs that a sun sees a plane edge-on, as a distance from it. It keeps a twig's two planes crossed."""
AREA_COST = 0.15
"""A plate's area must be drawn, and takes texels from the others."""
EAGER = 0.4
"""The share of the groups, by their best pair's cost, that may join in one round."""


def moments(labels: Array, points: Array, to_sun: Array, weight: float) -> Array:
    """For each label, the sums of 1, of the points, and of two outer products. Those of joined groups add up."""
    squares = (np.einsum("ni,nj->nij", each, each).reshape(-1, 9) for each in (points, to_sun))
    return weight * group_sums(labels, np.column_stack([np.ones(len(points)), points, *squares]), labels.max() + 1)


def shapes(sums: Array) -> tuple[Array, Array, Array]:
    """Each group's centre, its covariance, and the matrix whose least eigenvector is its plane's normal."""
    means = sums / sums[:, :1]
    centers = means[:, 1:4]
    spreads = means[:, 4:13].reshape(-1, 3, 3) - centers[:, :, None] * centers[:, None]
    return centers, spreads, spreads + EDGE_ON**2 * (np.eye(3) - means[:, 13:].reshape(-1, 3, 3))


def grouped(sums: Array, count: int) -> Array:
    """A label for each row of `moments`, with at most `count` labels."""
    labels = np.arange(len(sums))
    while len(sums) > count:
        sums, labels = _joined(sums, labels, count)
    return labels


def _costs(sums: Array) -> Array:
    _, spreads, misfits = shapes(sums)
    distances = np.sqrt(abs(np.linalg.eigvalsh(misfits)[:, 0]))
    traces = np.einsum("kii->k", spreads)
    # The products of pairs of eigenvalues, which is the area squared. A sliver still has a length.
    areas = np.sqrt(abs((traces**2 - np.einsum("kij,kij->k", spreads, spreads)) / 2 + 0.1 * traces))
    return sums[:, 0] * distances + AREA_COST * areas


def _joined(sums: Array, labels: Array, wanted: int) -> tuple[Array, Array]:
    """One round, in which two groups join if each is the other's best."""
    count, centers = len(sums), sums[:, 1:4] / sums[:, :1]
    near = several_nearest(centers, centers, count if count <= 200 else NEIGHBOURS)
    own = np.arange(count)[:, None]
    first, second = np.divmod(np.unique((np.minimum(own, near) * count + np.maximum(own, near))[own != near]), count)
    costs = _costs(sums)
    order = np.argsort(_costs(sums[first] + sums[second]) - costs[first] - costs[second], kind="stable")
    first, second, ranks = first[order], second[order], np.arange(len(order))
    best = group_min(np.append(first, second), np.tile(ranks, 2), count)
    mutual = np.flatnonzero((best[first] == ranks) & (best[second] == ranks) & (ranks <= np.quantile(best, EAGER)))
    # The last joins are the dearest, so they are made a few at a time.
    mutual = mutual[: np.clip((count - wanted) // 2 + wanted // 50, 1, count - wanted)]
    into = np.arange(count)
    into[second[mutual]] = first[mutual]
    into = np.unique(into, return_inverse=True)[1]
    return group_sums(into, sums, count - len(mutual)), into[labels]
