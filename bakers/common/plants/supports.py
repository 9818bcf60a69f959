"""The surfaces that a part can be attached to, and how far a point is from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array, dots
from ..parts import Parts
from ..surface_trees import as_tuples, part_tree
from .neighbours import may_be_near
from .shapes import Shapes

BURIED = 0.1
"""A point inside a solid is attached to it. Its depth counts this much as a gap, to choose between two."""
MANY = 20_000
"""Triangles. A tree of fewer is built in no time."""


@dataclass(frozen=True)
class Contacts:
    triangles: Array
    """-1 where none was within reach."""
    gaps: Array
    """Negative inside a solid."""
    costs: Array


class Supports:
    """Some of the parts, ready to be searched."""

    def __init__(self, parts: Parts, shapes: Shapes, members: Array, seekers: Array | None = None) -> None:
        """`seekers` says which parts alone will search, from points of their own."""
        self.parts, self.shapes = parts, shapes
        self.triangles = np.flatnonzero(members[parts.of_triangle] & parts.is_front)
        self.touch = 0.7 * float(np.median(shapes.radii[members]))
        self.depth = float(np.max(3 * shapes.radii, where=members & ~shapes.is_sheet, initial=0))
        self.zone, self._close = np.inf, None
        if seekers is not None and len(self.triangles) > max(MANY, 50 * seekers.sum()):
            # A few petals in a large field need only the blades round them, unless one of them finds nothing there.
            radius = float(np.linalg.norm(parts.offsets[seekers[parts.of_point]], axis=1).max()) + 1e-9
            self.zone, corners = 2 * radius, parts.triangles.take(self.triangles, axis=0)
            is_close = may_be_near(parts.points, corners, parts.centers[seekers], self.zone + 1.3 * radius)
            self._close = self._search_among(self.triangles[is_close])

    def nearest(self, points: Array, reach: Array) -> Contacts:
        """The nearest triangle, for those points whose gap may be less than their reach."""
        limits = np.maximum(reach, np.minimum(reach / BURIED, self.depth)).clip(0, 1e18)
        found, distances, asked = np.full(len(points), -1), np.full(len(points), np.inf), np.arange(len(points))
        # Most points touch what holds them, and a short search is several times quicker.
        for radius in (min(self.touch, self.zone), self.zone, np.inf):
            if not len(asked):
                break
            tree, triangles = self._close if self._close and radius <= self.zone else self._whole
            radii = np.minimum(limits[asked], radius).tolist()
            hits = [hit[2:] for hit in map(tree.find_nearest, as_tuples(points[asked]), radii)]
            indices, gaps = np.array(hits, float).T
            is_hit = ~np.isnan(gaps)
            found[asked[is_hit]], distances[asked[is_hit]] = triangles[indices[is_hit].astype(np.intp)], gaps[is_hit]
            asked = asked[~is_hit & (limits > radius)[asked]]
        return self._contacts(points, found, distances)

    def nearest_before(self, points: Array, reach: Array, ranks: Array, own_ranks: Array) -> Contacts:
        """The same among the parts that rank before each point's own. Slower, and only within the reach."""
        found, distances = np.full(len(points), -1), np.full(len(points), np.inf)
        rank_of, within = ranks[self.parts.of_triangle[self.triangles]].tolist(), self._whole[0].find_nearest_range
        for index, (point, limit, own) in enumerate(
            zip(as_tuples(points), reach.tolist(), own_ranks.tolist(), strict=True)
        ):
            allowed = ((hit[3], hit[2]) for hit in within(point, limit) if rank_of[hit[2]] < own)
            distances[index], found[index] = min(allowed, default=(np.inf, -1))
        return self._contacts(points, np.where(found >= 0, self.triangles[found], -1), distances)

    @cached_property
    def _whole(self) -> tuple[BVHTree, Array]:
        return self._search_among(self.triangles)

    def _search_among(self, triangles: Array) -> tuple[BVHTree, Array]:
        return part_tree(self.parts.points, self.parts.triangles[triangles]), triangles

    def _contacts(self, points: Array, triangles: Array, distances: Array) -> Contacts:
        parts, shapes = self.parts, self.shapes
        owner = parts.of_triangle[triangles]
        heights = dots(points - parts.middles[triangles], parts.area_vectors[triangles])
        heights *= shapes.facing[owner] / parts.areas[triangles]
        # Right behind the face, and not merely behind its plane, as past a tube's open end.
        is_inside = ~shapes.is_sheet[owner] & (heights < -0.7 * distances) & (distances < 4 * shapes.radii[owner])
        gaps, costs = (np.where(is_inside, weight, 1.0) * distances for weight in (-1.0, BURIED))
        return Contacts(triangles, gaps, costs)
