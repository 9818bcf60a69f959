"""Which of each triangle its material leaves solid, so that numpy can draw foliage wherever its vertices move."""

import math
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, distinct_rows, normalized
from ...core.channels import Channel
from ...core.groups import group_argmax
from ...core.mapped_fragments import mapped_fragments
from ...core.mesh import Mesh
from ...core.raster import fragments, silhouettes
from ...core.rays import Rays
from ...core.views import Views
from ...scene.capture import Capture
from ...scene.materials import used_nodes
from ...scene.model import Model
from ...scene.scratch import scratch_data
from ...scene.surface import cuts_out

RAYS, FINEST = 100_000, 64
"""The rays that all triangles share, and the most cells along an edge of one."""


class CutOuts:
    """`mesh` must lie on the model's faces, and have its materials. Triangles with the same UVs share one pattern."""

    def __init__(self, model: Model, mesh: Mesh) -> None:
        self.of_triangle, self.patterns = np.zeros(len(mesh.triangles), np.intp), np.ones((1, 1, 1), bool)
        self.solid_shares = np.ones(len(mesh.triangles))
        slots = [slot for slot, each in enumerate(mesh.materials) if any(map(cuts_out, used_nodes(each, model.engine)))]
        if mesh.slots is None or not len(cut := np.flatnonzero(np.isin(mesh.slots, slots))):
            return
        layers = list(mesh.uvs.values())[:1] or [mesh.positions[mesh.triangles]]
        kept, same = distinct_rows(
            np.column_stack([mesh.slots[cut], layers[0][cut].reshape(len(cut), -1)]).astype("f4")
        )
        side = int(np.clip(np.sqrt(2 * RAYS / len(kept)), 1, FINEST))
        first, second = np.nonzero(np.add.outer(np.arange(side), np.arange(side)) < side)
        solid = _solid(model, mesh.positions[mesh.triangles[cut[kept]]], (np.stack([first, second], 1) + 0.45) / side)
        self.patterns = np.ones((len(kept) + 1, side, side), bool)
        self.patterns[1:, first, second] = solid
        self.of_triangle[cut], self.solid_shares[cut] = same + 1, solid.mean(axis=1)[same]

    def silhouettes(self, chosen: Array, corners: Array, views: Views) -> Array:
        """Of the mesh's `chosen` triangles, with their (count, 3, 3) corners moved anywhere."""
        is_cut = self.of_triangle[chosen] > 0
        if not is_cut.any():
            return silhouettes(corners, views)
        covered = silhouettes(corners[~is_cut], views)
        for _, pixel, _ in self._fragments(chosen[is_cut], corners[is_cut], views):
            covered.flat[pixel] = True
        return covered

    def drawn(self, chosen: Array, corners: Array, views: Views) -> Array:
        """(views, rows, columns): the nearest of them that is solid there, as an index into `chosen`, or -1."""
        batches = [(np.zeros(0, np.intp),) * 3, *self._fragments(chosen, corners, views)]
        triangles, pixels, depths = map(np.concatenate, zip(*batches, strict=True))
        return np.append(triangles, -1)[group_argmax(pixels, depths, math.prod(views.shape))].reshape(views.shape)

    def _fragments(self, chosen: Array, corners: Array, views: Views) -> Iterator[tuple[Array, Array, Array]]:
        if len(self.patterns) == 1:
            yield from fragments(corners, views)
            return
        side = self.patterns.shape[1]
        starts, cells = (
            self.of_triangle[chosen] * side**2,
            np.broadcast_to(np.eye(3, 2, -1) * side, (len(chosen), 3, 2)),
        )
        for triangle, pixel, depth, across, along in mapped_fragments(corners, cells, views):
            first = across.clip(0, side - 1).astype(np.intp)
            second = along.clip(0, side - 1 - first).astype(np.intp)
            solid = np.flatnonzero(self.patterns.take(starts[triangle] + first * side + second))
            yield triangle[solid], pixel[solid], depth[solid]


def _solid(model: Model, corners: Array, weights: Array) -> Array:
    """(triangles, weights): a ray from just before each such point stops there, unless the point is cut away."""
    edges = corners[:, 1:] - corners[:, :1]
    points = (corners[:, :1] + weights @ edges).reshape(-1, 3)
    normals = normalized(np.cross(edges[:, 0], edges[:, 1]))
    normals = np.repeat(np.where(normals.any(axis=1, keepdims=True), normals, (0, 0, 1)), len(weights), axis=0)
    farthest = np.abs(model.to_world(points)).max() * model.scale
    gap = max(1e-4 * np.ptp(points, axis=0).max(), 4e-6 * farthest)
    with scratch_data():
        hits = Capture(model, [Channel.POSITION]).shoot(Rays(points + normals * gap, -normals, normals * 0), 1)
    is_there = np.linalg.norm(hits.values[Channel.POSITION] - points, axis=1) < 2 * gap
    return (is_there & (hits.coverage > 0.5)).reshape(len(corners), -1)
