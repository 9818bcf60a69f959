"""An order of points in which every prefix covers them all evenly.

It is farthest-point order (Gonzalez, 1985), found for many points at once. A radius shrinks in steps. At each, the
points that are still farther than that from all those taken are taken, the farthest first, in grid cells too far apart
to affect each other. Only a few points in each cell are looked at, so the time is close to linear.
"""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from .point_grid import PointGrid

BITS = 19
"""Points nearer than the whole's size over two to this power count as one place."""
FINER = 2
"""One candidate stands for each part of a cell that is halved this often."""
THRESHOLDS = (1.02, 0.9, 0.8, 0.5**0.5)
"""Shares of the radius. The last is the next radius."""


def even_order(
    points: Array, seed: int = 0, *, period: float | Sequence[float] = 0.0, first: Array | Sequence[int] = ()
) -> Array:
    """The indices of (count, 2 or 3) finite points, so that each prefix is spread evenly over all of them.

    Space wraps round after `period`, which may be given for each axis, with 0 where it does not. The distinct indices
    in `first` come first, as given, and the rest fill the gaps between them.
    """
    forced, random = np.asarray(first, np.intp), np.random.default_rng(seed)
    if len(forced) == len(points):
        return forced
    columns, periods = _in_unit_box(points, np.broadcast_to(np.asarray(period, np.float64), points.shape[1]))
    codes, gaps = _morton_codes(columns), np.zeros(len(points))
    gaps[forced] = np.inf
    by_code = np.argsort(codes, kind="stable")
    waiting, given, taken = by_code[gaps[by_code] == 0], by_code[gaps[by_code] > 0], forced[:0]
    for step in range(2 * BITS):
        shift = len(columns) * max(BITS - FINER - (step + 1) // 2, 0)
        candidates, standing = (_one_a_cell(each, codes, shift, random) for each in (waiting, given))
        taken = _take(columns, candidates, np.concatenate([standing, taken]), 0.5 ** (step / 2), periods, gaps)
        taken, waiting = taken[np.isfinite(gaps[taken])], waiting[gaps[waiting] == 0]
        if not len(waiting):
            break
    shuffled = random.permutation(len(points))
    order = shuffled[np.argsort(-gaps[shuffled], kind="stable")]
    order[: len(forced)] = forced
    return order


def ranks_of(order: Array) -> Array:
    """Each item's place in the order, between 0 and 1. Those below a share are that share of all, rounded."""
    ranks = np.empty(len(order))
    ranks[order] = (np.arange(len(order)) + 0.5) / len(order)
    return ranks


def _in_unit_box(points: Array, period: Array) -> tuple[Array, Array]:
    columns = np.array(points.T, np.float64, order="C")
    columns -= columns.min(axis=1, keepdims=True)
    columns[period > 0] %= period[period > 0, None]
    size = max(float(columns.max()), float(period.max())) * (1 + 1e-6) or 1.0
    return columns / size, period / size


def _morton_codes(columns: Array) -> Array:
    """Sorted by these, the points of any cell of any halving stand together."""
    axes, values = len(columns), np.arange(1 << 10, dtype=np.int64)
    spread = np.sum([(values >> bit & 1) << bit * axes for bit in range(10)], axis=0)
    cells = (columns * (1 << BITS)).astype(np.int64)
    return (1 << np.arange(axes)) @ (spread[cells & 1023] | spread[cells >> 10] << 10 * axes)


def _one_a_cell(indices: Array, codes: Array, shift: int, random: np.random.Generator) -> Array:
    starts = np.flatnonzero(np.diff(codes[indices] >> shift, prepend=-1))
    return indices[starts + (random.random(len(starts)) * np.diff(starts, append=len(indices))).astype(np.intp)]


def _take(columns: Array, candidates: Array, sites: Array, radius: float, period: Array, gaps: Array) -> Array:
    """Take candidates until none is far from a site, and note their squared gaps. Gives the sites that still matter."""
    grid = PointGrid(columns.take(candidates, axis=1), radius, period)
    squares, matters = np.full(len(candidates), 4 * radius**2), np.zeros(len(sites), bool)
    for site, place, square in grid.near(columns.take(sites, axis=1)):
        np.minimum.at(squares, place, square)
        matters[site] = True
    is_far = squares > (THRESHOLDS[-1] * radius) ** 2
    far, kept = candidates[grid.order[is_far]], [sites[matters]]
    if len(far):
        found = _farthest_first(PointGrid(columns.take(far, axis=1), radius, period), squares[is_far])
        gaps[far] = found
        kept.append(far[found > 0])
    return np.concatenate(kept)


def _farthest_first(grid: PointGrid, squares: Array) -> Array:
    """The squared gap that each point closed when it was taken, or 0. The points are in the grid's order already."""
    found, colors = np.zeros(len(squares)), grid.colors()
    by_color = [np.flatnonzero(colors == color) for color in range(1 << len(grid.points))]
    for threshold in THRESHOLDS:
        for places in by_color:
            if not len(far := places[squares[places] > (threshold * grid.reach) ** 2]):
                continue
            best = _best_of_cells(far, grid.cells, squares)
            found[best] = squares[best]
            for _, place, square in grid.near(grid.points.take(best, axis=1)):
                np.minimum.at(squares, place, square)
    return found


def _best_of_cells(places: Array, cells: Array, squares: Array) -> Array:
    ordered = places[np.lexsort((squares[places], cells[places]))]
    return ordered[np.diff(cells[ordered], append=-1) != 0]
