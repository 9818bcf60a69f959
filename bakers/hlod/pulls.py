"""What draws a proxy towards its building: the building's outlines from many sides, and its shell. All is in voxels."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy  # noqa: F401 (mathutils exists only after it)

# isort: split
import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Array, normalized
from ...core.edges import following, twins_of
from ...core.mesh import Mesh, area_vectors
from ...core.padding import grown
from ...core.raster import projection, runs, silhouettes
from ...core.views import CUBE_DIRECTIONS, Views, spread_directions

DIRECTIONS = np.vstack([CUBE_DIRECTIONS[CUBE_DIRECTIONS @ (1, 2, 4) > 0], spread_directions(29, 0.0, 0.85)])
"""An outline is the same from behind. Buildings line up along the axes, where small faults show the most."""
MOST_PIXELS, FINEST_PIXEL = 256, 0.3
"""Along a picture's side, and in voxels. Finer pixels would fall between the points."""
PROBES = np.array([0.25, 0.75, 1.25, 2, 3, 4.5, 6.5, 9, 12, 16])
"""How far from the proxy's outline the building's is looked for, in pixels."""
PROBE_STEPS = np.gradient(PROBES)
SPREAD = 0.6
"""How much too wide an outline is that was drawn from points, in pixels."""
OUTLINE_SPACING, SURFACE_POINTS = 3.0, 800
"""In pixels, and over the whole proxy."""
SURFACE_WEIGHT = 1.5
"""How much the shell pulls, against the outlines."""
CROSSING = 0.7


class Pulls(NamedTuple):
    """Points of the proxy that should each move some way along a direction."""

    vertices: Array
    shares: Array
    """(points, 3), as `vertices` is: the point's barycentric coordinates."""
    directions: Array
    distances: Array
    weights: Array
    """About the error that a unit of distance adds."""


class Building:
    def __init__(self, points: Array, shell: Mesh) -> None:
        self.views = _views_of(shell.positions)
        self.matrices, self.offsets = projection(self.views)
        masks, columns = np.zeros(self.views.shape, bool), np.ascontiguousarray(points.T, np.float32)
        for mask, matrix, offset in zip(masks, self.matrices, self.offsets, strict=True):
            x, y = (matrix[:2].astype(np.float32) @ columns + np.float32(offset[:2, None] + 0.5)).astype(np.int32)
            mask.put(y * len(mask) + x, True, mode="clip")
        self.masks = ~grown(~grown(masks))
        self.pixels = np.maximum(self.masks.sum(axis=(1, 2)), 0.05 * masks[0].size)
        self.tree = BVHTree.FromPolygons(shell.positions.tolist(), shell.triangles.tolist(), all_triangles=True)
        self.area = float(np.linalg.norm(area_vectors(shell.positions[shell.triangles]), axis=1).sum())

    def pulls(self, proxy: Mesh) -> Pulls:
        return Pulls(*map(np.concatenate, zip(self._by_outlines(proxy), self._by_shell(proxy), strict=True)))

    def _by_outlines(self, proxy: Mesh) -> Pulls:
        corners, twins = proxy.positions[proxy.triangles], twins_of(proxy.triangles)
        faces = self.views.axes[:, 2] @ area_vectors(corners).T > 0
        view, edge = np.nonzero(np.repeat(faces, 3, axis=1) & ~faces[:, twins // 3])
        ends = proxy.triangles.ravel()[np.stack([edge, following(edge), edge], axis=1)]
        flat = proxy.positions @ self.matrices[:, :2].transpose(0, 2, 1) + self.offsets[:, None, :2] + 0.5
        starts, along = flat[view, ends[:, 0]], flat[view, ends[:, 1]] - flat[view, ends[:, 0]]
        lengths, outward = np.hypot(*along.T), normalized(along[:, ::-1] * (-1, 1))
        counts = (lengths / OUTLINE_SPACING).astype(int) + 1
        which, place = runs(np.zeros_like(counts), counts)
        share = (place + 0.5) / counts[which]
        points = starts[which] + along[which] * share[:, None]
        own = silhouettes(corners, self.views)
        is_outer = ~_probed(own, view[which], points, outward[which], np.ones(1))[:, 0]
        which, share, points = which[is_outer], share[is_outer], points[is_outer]
        view, outward = view[which], outward[which]
        is_missed = _probed(self.masks, view, points, outward, PROBES)
        is_missed[:, 3:] &= ~_probed(own, view, points, outward, PROBES[3:])
        is_excess = ~_probed(self.masks, view, points, outward, -PROBES)
        beyond, short = (np.logical_and.accumulate(each, axis=1) @ PROBE_STEPS for each in (is_missed, is_excess))
        directions = np.einsum("ni,nij->nj", outward, self.matrices[view, :2])
        per_voxel = np.linalg.norm(directions, axis=1)
        return Pulls(
            ends[which],
            np.stack([1 - share, share, 0 * share], axis=1),
            directions / per_voxel[:, None],
            (beyond - short - SPREAD) / per_voxel,
            (lengths / counts)[which] * per_voxel / self.pixels[view] / len(DIRECTIONS),
        )

    def _by_shell(self, proxy: Mesh) -> Pulls:
        corners = proxy.positions[proxy.triangles]
        vectors = area_vectors(corners)
        areas = np.linalg.norm(vectors, axis=1)
        counts = (areas / areas.sum() * SURFACE_POINTS).astype(int) + 1
        triangle, place = runs(np.zeros_like(counts), counts)
        far, across = np.sqrt((place + 0.45) / counts[triangle]), (place * 0.618034 + 0.5) % 1
        shares = np.stack([1 - far, far * across, far * (1 - across)], axis=1)
        points, normals = np.einsum("ni,nij->nj", shares, corners[triangle]), normalized(vectors)[triangle]
        found: list[Any] = list(map(self.tree.find_nearest, points.tolist()))
        nearest, facing = np.array([(*each[0], *each[1]) for each in found]).reshape(-1, 2, 3).swapaxes(0, 1)
        # A face that is nearest to the far side of a thin wall has crossed it, and must come back out.
        has_crossed = np.einsum("ij,ij->i", facing, normals) < -0.5
        distances = np.einsum("ij,ij->i", nearest - points, normals) + CROSSING * has_crossed
        weights = (areas / counts)[triangle] * (SURFACE_WEIGHT / self.area**1.5)
        return Pulls(proxy.triangles[triangle], shares, normals, distances, weights)


def _views_of(points: Array) -> Views:
    side = min(int(np.linalg.norm(np.ptp(points, axis=0)) / FINEST_PIXEL) + 16, MOST_PIXELS)
    views = Views.tight(points[:: len(points) // 5000 + 1], DIRECTIONS, side, margin=0.08)

    def widened(centers: Array) -> Array:
        middles, pixels = centers.mean(axis=1, keepdims=True), np.abs(np.diff(centers[:, :2])) * views.sphere.radius
        return middles + (centers - middles) * np.maximum(FINEST_PIXEL / pixels, 1)

    return replace(views, xs=widened(views.xs), ys=widened(views.ys))


def _probed(masks: Array, view: Array, points: Array, directions: Array, distances: Array) -> Array:
    """(points, distances): the masks, that far from each point."""
    side = masks.shape[1]
    x, y = (
        (points[:, at, None] + directions[:, at, None] * distances).astype(np.intp).clip(0, side - 1) for at in (0, 1)
    )
    return masks.take((view[:, None] * side + y) * side + x)
