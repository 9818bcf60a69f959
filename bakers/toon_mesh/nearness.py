"""Which points of a character lie near which, within one loose part."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, distinct_rows, eased
from ..common.point_grid import PointGrid

FINEST = 1e-4
"""A smaller reach, as a share of the points' extent, would give more cells than a grid can number."""


def one_a_cell(points: Array, parts: Array, cell: float) -> Array:
    """The indices of a thinned set."""
    cells = (points - points.min(axis=0)) / max(cell, FINEST * np.ptp(points, axis=0).max(), 1e-12)
    return distinct_rows(np.column_stack([cells, parts]).astype(np.int32))[0]


def pairs_within(
    reach: float, sites: Array, site_parts: Array, points: Array, point_parts: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """In batches: a site, a point of the same part, and their distance."""
    both = np.concatenate([sites, points])
    corner, cell = both.min(axis=0), max(reach, FINEST * np.ptp(both, axis=0).max())
    apart = np.array([np.ptp(both[:, 0]) + 3 * cell, 0, 0])  # Parts lie side by side, so that none sees another.
    grid = PointGrid((points - corner + point_parts[:, None] * apart).T, cell, np.zeros(3))
    for site, place, square in grid.near((sites - corner + site_parts[:, None] * apart).T):
        kept = np.flatnonzero(square < reach**2)
        yield site[kept], grid.order[place[kept]], np.sqrt(square[kept])


def fading(reach: float, sites: Array, site_parts: Array, points: Array, point_parts: Array) -> Array:
    """For each point: 0 at a site of its part, rising smoothly to 1 at the reach."""
    shares = np.ones(len(points))
    if len(sites) and len(points) and reach > 0:
        few = one_a_cell(sites, site_parts, reach / 5)
        for _, point, distance in pairs_within(reach, sites[few], site_parts[few], points, point_parts):
            np.minimum.at(shares, point, distance / reach)
    return eased(shares)
