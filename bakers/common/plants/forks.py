"""Splits a stem whose branches are welded into one skin.

Sweep the distance from the base along the surface, from the far end back. Each tip starts a region, and regions meet
at forks. A region that is long for its girth is a branch; at each fork, the heavier one goes on as the parent.
"""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, distinct_rows
from ....core.groups import followed, group_argmax, group_max, group_min
from ..parts import Parts, edge_ends
from .shapes import Shapes

SHORTEST = 0.04
"""A branch is at least this share of its stem's length,"""
STUBBIEST = 2.5
"""and this many of its own radii long."""
ROOTS = 0.12
"""What ends below this share of a standing stem's height is a root of it, and does not sway."""


@dataclass(frozen=True)
class Forks:
    labels: Array
    """Each triangle's part. A split stem's first part keeps its number, and its branches get new ones."""
    parents: Array
    """Of the new parts."""


def split_at_forks(parts: Parts, shapes: Shapes, chosen: Array, bases: Array, is_root: Array) -> Forks:
    unsplit, is_chosen = Forks(parts.of_triangle, np.zeros(0, int)), chosen[parts.of_triangle]
    if not is_chosen.any():
        return unsplit
    ends = edge_ends(parts.triangles[is_chosen])
    edges = ends[distinct_rows(ends)[0]].astype(np.intp)
    distances = _distances(parts, edges, bases, chosen)
    # No two alike, so that every vertex is above or below its neighbour.
    heights = np.argsort(np.argsort(distances, kind="stable"))
    sweep = _Sweep(parts, edges, distances, heights)
    lengths = group_max(parts.of_point, distances, parts.count)
    soil = np.where(is_root, shapes.lowest + ROOTS * shapes.rises, -np.inf)
    is_aloft = parts.points[:, 2] > soil[parts.of_point]
    tips = sweep.tips
    is_branch = (
        (sweep.spans > SHORTEST * lengths[parts.of_point[tips]]) & is_aloft[tips] & (sweep.into != np.arange(len(tips)))
    )
    if not is_branch.any():
        return unsplit
    shares = np.bincount(parts.triangles.ravel(), np.repeat(parts.areas / 3, 3), len(heights))
    areas = np.bincount(sweep.regions(is_branch), shares, len(tips))
    is_branch &= 2 * np.pi * sweep.spans**2 > STUBBIEST * areas
    limbs, parents = _limbs(sweep, is_branch, shares, parts.of_point, parts.count)
    # A triangle at a fork goes with its farthest corner.
    farthest = np.take_along_axis(parts.triangles, heights[parts.triangles].argmax(axis=1)[:, None], axis=1)[:, 0]
    return Forks(np.where(is_chosen, limbs[farthest], parts.of_triangle), parents)


def _distances(parts: Parts, edges: Array, bases: Array, chosen: Array) -> Array:
    """Along edges, from the ring nearest each base. A wave of improvements runs over all stems at once."""
    straight = np.linalg.norm(parts.points - bases[parts.of_point], axis=1)
    is_start = straight <= 1.5 * group_min(parts.of_point, straight, parts.count)[parts.of_point]
    distances = np.where(chosen[parts.of_point], np.where(is_start, straight, np.inf), 0.0)
    starts, stops = np.concatenate([edges, edges[:, ::-1]]).T
    order = np.argsort(starts, kind="stable")
    starts, stops = starts[order], stops[order]
    lengths = np.linalg.norm(parts.points[starts] - parts.points[stops], axis=1)
    firsts = np.searchsorted(starts, np.arange(len(distances) + 1))

    def spread(wave: Array) -> Array:
        counts = firsts[wave + 1] - firsts[wave]
        leaving = np.repeat(firsts[wave + 1] - np.cumsum(counts), counts) + np.arange(counts.sum())
        offered, reached = distances[starts[leaving]] + lengths[leaving], stops[leaving]
        # Gains of a hair would send wave after wave over a dense mesh.
        is_better = offered < distances[reached] - 0.05 * lengths[leaving]
        np.minimum.at(distances, reached[is_better], offered[is_better])
        return np.unique(reached[is_better])

    wave = np.flatnonzero(is_start)
    while len(wave):
        wave = spread(wave)
    return distances


class _Sweep:
    """The merge tree of the distance: where each tip's region runs into that of a farther tip."""

    def __init__(self, parts: Parts, edges: Array, distances: Array, heights: Array) -> None:
        self.heights = heights
        lower, upper = np.where((heights[edges[:, :1]] < heights[edges[:, 1:]]), edges, edges[:, ::-1]).T
        onward = np.arange(len(heights))
        onward[lower] = upper
        summits = followed(onward)
        self.tips, self.basins = np.unique(summits, return_inverse=True)
        is_pass = self.basins[lower] != self.basins[upper]
        lower, pairs = lower[is_pass], np.sort(np.stack([self.basins[lower], self.basins[upper]], axis=1)[is_pass])
        self.into, self.forks = np.arange(len(self.tips)), np.full(len(self.tips), -1)
        if len(pairs):
            kept, labels = distinct_rows(pairs.astype(np.int32))
            highest = group_argmax(labels, heights[lower], len(kept))
            highest = highest[np.argsort(-heights[lower[highest]], kind="stable")]
            self._merge(pairs[highest], lower[highest])
        self.levels = np.where(self.forks >= 0, heights[self.forks], -1)
        self.spans = distances[self.tips] - np.where(self.forks >= 0, distances[self.forks], 0)

    def _merge(self, pairs: Array, passes: Array) -> None:
        leaders, tip_heights = list(range(len(self.tips))), self.heights[self.tips].tolist()

        def leader(basin: int) -> int:
            while leaders[basin] != basin:
                leaders[basin] = basin = leaders[leaders[basin]]
            return basin

        for pair, vertex in zip(pairs.tolist(), passes.tolist(), strict=True):
            nearer, farther = sorted(map(leader, pair), key=tip_heights.__getitem__)
            if nearer != farther:
                leaders[nearer] = self.into[nearer] = farther
                self.forks[nearer] = vertex

    def regions(self, is_branch: Array, basins: Array | None = None, heights: Array | None = None) -> Array:
        """The tip whose region holds each vertex, or each given basin at a height, if only these tips count."""
        regions, heights = (self.basins, self.heights) if basins is None or heights is None else (basins, heights)
        ends = np.where(is_branch, self.levels, np.where(self.forks >= 0, len(self.heights), -1))
        while (is_past := heights <= ends[regions]).any():
            regions = np.where(is_past, self.into[regions], regions)
        return regions


def _limbs(sweep: _Sweep, is_branch: Array, areas: Array, stems: Array, count: int) -> tuple[Array, Array]:
    """Each vertex's part, and the new parts' parents. The sweep let the longer branch go on; this picks the heavier."""
    branches = np.flatnonzero(is_branch)
    branches = branches[np.argsort(-sweep.levels[branches], kind="stable")]
    levels, top = sweep.levels[branches], len(sweep.heights)
    starts = np.arange(len(sweep.tips), dtype=np.int64) * (top + 1)
    hosts = sweep.regions(is_branch, sweep.into[branches], levels + 1)
    # A stretch runs from a tip or a fork down to the next fork. Sorted by these keys, the one above a vertex is next.
    keys = np.concatenate([starts + top, starts[hosts] + levels])
    order = np.lexsort((-np.arange(len(keys)), keys))
    stretches = order[np.searchsorted(keys[order], starts[sweep.regions(is_branch)] + sweep.heights)]
    weights = np.bincount(stretches, areas, len(keys))
    below, is_side, lowest = np.arange(len(keys)), np.zeros(len(keys), bool), list(range(len(sweep.tips)))
    for stretch, (branch, host) in enumerate(zip(branches.tolist(), hosts.tolist(), strict=True), len(sweep.tips)):
        lighter, heavier = sorted((lowest[branch], lowest[host]), key=weights.__getitem__)
        below[[lighter, heavier]], is_side[lighter], lowest[host] = stretch, True, stretch
        weights[stretch] += weights[lighter] + weights[heavier]
    firsts = followed(np.where(is_side, np.arange(len(keys)), below))
    numbers = stems[sweep.tips[np.concatenate([np.arange(len(sweep.tips)), hosts])]]
    numbers[is_side] = count + np.arange(is_side.sum())
    return numbers[firsts][stretches], numbers[firsts][below[is_side]]
