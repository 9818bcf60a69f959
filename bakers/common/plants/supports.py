"""The surfaces that a part can be attached to, and how far a point is from them."""

import itertools
from dataclasses import dataclass

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array
from ..parts import Parts
from .shapes import Shapes

BURIED = 0.1
"""A point inside a solid is attached to it. Its depth counts this much as a gap, to choose between two."""


@dataclass(frozen=True)
class Contacts:
    triangles: Array
    """-1 where none was within reach."""
    gaps: Array
    """Negative inside a solid."""
    costs: Array


class Supports:
    """Some of the parts, ready to be searched."""

    def __init__(self, parts: Parts, shapes: Shapes, members: Array) -> None:
        self.parts, self.shapes = parts, shapes
        self.triangles = np.flatnonzero(members[parts.of_triangle] & parts.is_front)
        is_used = members[parts.of_point]
        corners = (np.cumsum(is_used) - 1)[parts.triangles[self.triangles]]
        self.tree = BVHTree.FromPolygons(_rows(parts.points[is_used]), _rows(corners), all_triangles=True)
        self.touch = 0.7 * float(np.median(shapes.radii[members]))
        self.depth = float(np.max(3 * shapes.radii, where=members & ~shapes.is_sheet, initial=0))

    def nearest(self, points: Array, reach: Array) -> Contacts:
        """The nearest triangle, for those points whose gap may be less than their reach."""
        limits = np.maximum(reach, np.minimum(reach / BURIED, self.depth)).clip(0, 1e18)
        found, distances, asked = np.full(len(points), -1), np.full(len(points), np.inf), np.arange(len(points))
        # Most points touch what holds them, and a short search is several times quicker.
        for radii in (np.minimum(limits, self.touch), limits):
            hits = [hit[2:] for hit in map(self.tree.find_nearest, _rows(points[asked]), radii[asked].tolist())]
            indices, gaps = np.array(hits, float).reshape(-1, 2).T
            is_hit = ~np.isnan(gaps)
            found[asked[is_hit]], distances[asked[is_hit]] = indices[is_hit], gaps[is_hit]
            asked = asked[~is_hit & (limits > self.touch)[asked]]
        return self._contacts(points, found, distances)

    def nearest_before(self, points: Array, reach: Array, ranks: Array, own_ranks: Array) -> Contacts:
        """The same among the parts that rank before each point's own. Slower, and only within the reach."""
        found, distances = np.full(len(points), -1), np.full(len(points), np.inf)
        rank_of = ranks[self.parts.of_triangle[self.triangles]].tolist()
        for index, (point, limit, own) in enumerate(
            zip(_rows(points), reach.tolist(), own_ranks.tolist(), strict=True)
        ):
            allowed = ((hit[3], hit[2]) for hit in self.tree.find_nearest_range(point, limit) if rank_of[hit[2]] < own)
            distances[index], found[index] = min(allowed, default=(np.inf, -1))
        return self._contacts(points, found, distances)

    def _contacts(self, points: Array, found: Array, distances: Array) -> Contacts:
        parts, shapes, triangles = self.parts, self.shapes, self.triangles[found]
        owner = parts.of_triangle[triangles]
        heights = np.einsum("ij,ij->i", points - parts.middles[triangles], parts.area_vectors[triangles])
        heights *= shapes.facing[owner] / parts.areas[triangles]
        # Right behind the face, and not merely behind its plane, as past a tube's open end.
        is_inside = ~shapes.is_sheet[owner] & (heights < -0.7 * distances) & (distances < 4 * shapes.radii[owner])
        gaps, costs = (np.where(is_inside, weight, 1.0) * distances for weight in (-1.0, BURIED))
        return Contacts(np.where(found >= 0, triangles, -1), gaps, costs)


def _rows(values: Array) -> list[tuple]:
    """As tuples, which mathutils reads faster than arrays, and the garbage collector soon ignores."""
    items = iter(values.ravel().tolist())
    return list(zip(*itertools.repeat(items, 3), strict=True))
