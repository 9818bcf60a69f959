"""A low mesh's error in metres."""

import bpy  # noqa: F401 (mathutils exists only after it)
import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array
from ....core.raster import pixel_points
from ....core.views import Views, spread_directions
from ..surface_trees import surface_tree
from .low import welded
from .pictures import SIDES, both_sides

WORST_SHARE = 0.05


class Gauge:
    """The error is the mean distance to the other mesh, over the worst twentieth of what is seen of either.

    Faces that close an open shell of the source do not count. `turn` gives other views and other points.
    """

    def __init__(self, triangles: Array, points: int = 700, turn: float = 0.0) -> None:
        self.center, self.points = triangles.mean(axis=(0, 1)), points
        triangles = triangles - self.center
        corners = triangles.reshape(-1, 3)
        directions = spread_directions(7, lowest=0.0, turn=turn)
        self.views = Views.tight(corners, directions, int(np.sqrt(points)), margin=0.05)
        depths, self.is_hollow = both_sides(triangles, self.views)
        if self.is_hollow.sum() > 0.75 * np.isfinite(depths).sum():  # It is inside out.
            self.is_hollow = np.isfinite(depths) & ~self.is_hollow
        self.seen, self.tree = self._seen(depths), tree_of(triangles)

    def error(self, triangles: Array) -> float:
        triangles = triangles - self.center
        seen = self._seen(both_sides(triangles, self.views).depths)
        return max(_worst(self.seen, tree_of(triangles)), _worst(seen, self.tree))

    def _seen(self, depths: Array) -> Array:
        places = np.argwhere(np.isfinite(depths) & ~self.is_hollow)
        side, view, row, column = places[np.random.default_rng(0).permutation(len(places))[: self.points]].T
        return pixel_points(self.views, view, row, column, depths[side, view, row, column] * SIDES[side])


def tree_of(triangles: Array) -> BVHTree:
    return surface_tree(*welded(triangles))


def _worst(points: Array, tree: BVHTree) -> float:
    distances = np.sort([tree.find_nearest(point)[3] or 0.0 for point in points.tolist()] or [0.0])
    return float(distances[-int(np.ceil(WORST_SHARE * len(distances))) :].mean())
