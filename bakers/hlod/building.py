"""What draws a proxy towards its building: the building's outlines from many sides, and its shell. All is in voxels."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array, dots, in_threads
from ...core.mesh import Mesh
from ...core.padding import grown
from ...core.raster import projection, silhouettes
from ...core.views import CUBE_DIRECTIONS, Views, spread_directions
from ..common.fitting.low import Shape
from ..common.fitting.pulls import Pulls, outline_points, surface_points
from ..common.surface_trees import surface_tree

DIRECTIONS = np.vstack([CUBE_DIRECTIONS[CUBE_DIRECTIONS @ (1, 2, 4) > 0], spread_directions(29, 0.0, 0.85)])
"""An outline is the same from behind. Buildings line up along the axes, where small faults show the most."""
MOST_PIXELS, FINEST_PIXEL = 256, 0.3
"""Along a picture's side, and in voxels. Finer pixels would fall between the points."""
PROBES = np.array([0.25, 0.75, 1.25, 2, 3, 4.5, 6.5, 9, 12, 16])
"""How far from the proxy's outline the building's is looked for, in pixels."""
PROBE_STEPS = np.gradient(PROBES)
SPREAD = 0.6
"""How much too wide an outline is that was drawn from points, in pixels."""
OUTLINE_SPACING, SURFACE_POINTS = 4.0, 400
"""In pixels, and over the whole proxy."""
SURFACE_WEIGHT = 1.5
"""How much the shell pulls, against the outlines."""
CROSSING = 0.7
"""How far a face is pushed back out that is nearest to the far side of a thin wall."""


class Building:
    def __init__(self, points: Array, shell: Mesh) -> None:
        self.views = _views_of(shell.positions)
        side, columns = self.views.shape[1], np.ascontiguousarray(points.T, np.float32)

        def drawn(view: tuple[Array, Array]) -> Array:
            (matrix, offset), mask = view, np.zeros((side, side), bool)
            x, y = (matrix[:2].astype(np.float32) @ columns + np.float32(offset[:2, None] + 0.5)).astype(np.int32)
            mask.put(y * side + x, True, mode="clip")
            return mask

        masks = np.array(in_threads(drawn, zip(*projection(self.views), strict=True)))
        self.masks = ~grown(~grown(masks))
        self.pixels = np.maximum(self.masks.sum(axis=(1, 2)), 0.05 * masks[0].size)
        self.tree = surface_tree(shell.positions, shell.triangles)
        self.area = float(shell.areas().sum())

    def pulls(self, proxy: Mesh) -> Pulls:
        shape = Shape(proxy.positions, proxy.triangles)
        return Pulls(*map(np.concatenate, zip(self._by_outlines(shape), self._by_shell(shape), strict=True)))

    def _by_outlines(self, proxy: Shape) -> Pulls:
        own = silhouettes(proxy.corners, self.views)
        points = outline_points(proxy, self.views, own, OUTLINE_SPACING)
        is_missed, is_excess = points.probed(self.masks, PROBES), ~points.probed(self.masks, -PROBES)
        is_missed[:, 3:] &= ~points.probed(own, PROBES[3:])
        beyond, short = (np.logical_and.accumulate(each, axis=1) @ PROBE_STEPS for each in (is_missed, is_excess))
        return points.pulls(self.views, beyond - short - SPREAD, 1 / self.pixels / len(DIRECTIONS))

    def _by_shell(self, proxy: Shape) -> Pulls:
        points, pulls = surface_points(proxy, SURFACE_POINTS)
        found: list[Any] = list(map(self.tree.find_nearest, points.tolist()))
        nearest, facing = np.array([(*each[0], *each[1]) for each in found]).reshape(-1, 2, 3).swapaxes(0, 1)
        has_crossed = dots(facing, pulls.directions) < -0.5
        distances = dots(nearest - points, pulls.directions) + CROSSING * has_crossed
        return pulls._replace(distances=distances, weights=pulls.weights * (SURFACE_WEIGHT / self.area**1.5))


def _views_of(points: Array) -> Views:
    side = min(int(np.linalg.norm(np.ptp(points, axis=0)) / FINEST_PIXEL) + 16, MOST_PIXELS)
    views = Views.tight(points[:: len(points) // 5000 + 1], DIRECTIONS, side, margin=0.08)

    def widened(centers: Array) -> Array:
        middles, pixels = centers.mean(axis=1, keepdims=True), np.abs(np.diff(centers[:, :2])) * views.sphere.radius
        return middles + (centers - middles) * np.maximum(FINEST_PIXEL / pixels, 1)

    return replace(views, xs=widened(views.xs), ys=widened(views.ys))
