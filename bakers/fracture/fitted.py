"""Shards that the artist made: where they touch, and how they look as one surface.

Such shards are often shaded smooth over their broken edges, and shrunk by a margin. Both would show as cracks.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array, normalized
from ...core.groups import group_max, group_sums
from ...core.mesh import Mesh, area_vectors, corner_angles, longest_side
from ...core.raster import runs
from ..common.parts import welded
from .closing import near_labels
from .columns import Columns
from .shards import SINK, Shards, apart
from .solid import MOST_PROBES

GAPS = 2e-5 * 2 ** np.arange(0, 8.5, 0.5)
"""As shares of the size: how far from a face to look for its neighbour."""
SMOOTH = np.cos(np.radians(35))
SAME = np.cos(np.radians(1))


class Fit:
    """How some shards lie against each other, found by looking just past their faces."""

    def __init__(self, mesh: Mesh, of_triangle: Array) -> None:
        corners, self._of_triangle = mesh.positions[mesh.triangles], of_triangle
        vectors, self._columns = area_vectors(corners), Columns(mesh.positions, mesh.triangles)
        self._middles, self._normals = corners.mean(axis=1), normalized(vectors)
        self._areas = areas = np.linalg.norm(vectors, axis=1)
        steps = GAPS * longest_side(mesh.positions)
        probes = np.arange(0, len(areas), len(areas) * 10 // MOST_PROBES + 1)
        covered = np.array([areas[probes] @ (self._covering(probes, step) >= 0) for step in steps])
        self.gap = float(steps[(covered >= 0.9 * covered.max()).argmax()])
        self._only_touch = areas[probes] @ (self._covering(probes, -steps[-3]) >= 0) < 0.25 * covered.max()

    @cached_property
    def facing(self) -> Array:
        """For each triangle, the shard that covers it, or -1."""
        return self._covering(np.arange(len(self._areas)), 1.5 * self.gap)

    @cached_property
    def contacts(self) -> Array:
        pairs = np.stack([self._of_triangle, self.facing], axis=1)[self.facing >= 0]
        return np.unique(np.sort(pairs, axis=1), axis=0)

    @property
    def is_snug(self) -> bool:
        """They look like pieces of one thing: none overlap, and nearly all touch, broadly or in a mesh of contacts."""
        if not self._only_touch:  # Which spares a look past every face.
            return False
        count = int(self._of_triangle.max()) + 1
        is_broad = self._areas[self.facing >= 0].sum() > 0.2 * self._areas.sum() or len(self.contacts) >= count
        return bool(is_broad and len(np.unique(self.contacts)) >= 0.9 * count)

    def _covering(self, chosen: Array, reach: float) -> Array:
        points = self._middles[chosen] + self._normals[chosen] * reach
        return _holders(self._columns, points, self._of_triangle, self._of_triangle[chosen])


def fitted_shards(source: Mesh, of_triangle: Array, names: tuple[str, ...], fit: Fit) -> Shards:
    mesh = apart(replace(source, triangles=welded(source, of_triangle)), of_triangle)
    corners, is_inside = mesh.positions[mesh.triangles], fit.facing >= 0
    faces, angles = normalized(area_vectors(corners)), corner_angles(corners)
    spreads, outwards = _spreads(mesh, faces, angles, is_inside)
    seal = (0.6 * fit.gap * spreads)[mesh.triangles]
    seal[is_inside] -= SINK * longest_side(mesh.positions) * outwards[mesh.triangles[is_inside]]
    is_rim = outwards.any(axis=1) & spreads.any(axis=1)
    places = np.zeros(len(is_rim), int)
    met = mesh.positions[is_rim] + 0.5 * fit.gap * spreads[is_rim]
    places[is_rim] = near_labels(met, 2 * fit.gap)
    rim = np.nonzero(is_rim[mesh.triangles] & ~is_inside[:, None] & faces.any(axis=1)[:, None])
    smooth = mesh.corner_normals().copy()
    if len(rim[0]):
        smooth[rim] = _smoothed(
            places[mesh.triangles[rim]], of_triangle[rim[0]], smooth[rim], faces[rim[0]], angles[rim]
        )
    return Shards(mesh, of_triangle, names, smooth, seal.astype(np.float32), fit.contacts, np.zeros(len(names), int))


def _holders(columns: Columns, points: Array, of_triangle: Array, askers: Array) -> Array:
    """The shard that holds each point, other than the one that asks; or -1. It must close both above and below it."""
    found, count = columns.crossings(points), int(of_triangle.max()) + 1
    keys, pairs = np.unique(found.points.astype(np.int64) * count + of_triangle[found.triangles], return_inverse=True)
    above, below = (np.bincount(pairs, found.signs * (side * found.heights > 0), len(keys)) for side in (1, -1))
    held, shards = np.divmod(keys[above * below < 0], count)
    holders, is_other = np.full(len(points), -1), shards != askers[held]
    holders[held[is_other]] = shards[is_other]
    return holders


def _spreads(mesh: Mesh, faces: Array, angles: Array, is_inside: Array) -> tuple[Array, Array]:
    """For each vertex: the step that moves its inside faces out by 1 and its outer ones not at all; and the way out."""
    vertices, count, shares = mesh.triangles.ravel(), len(mesh.positions), faces[:, None] * angles[..., None]
    inner, outer = (
        group_sums(vertices, (shares * (is_inside == side)[:, None, None]).reshape(-1, 3), count)
        for side in (True, False)
    )
    planes = group_sums(vertices, (shares[..., None] * faces[:, None, None]).reshape(-1, 3, 3), count)
    return np.linalg.solve(planes + 2e-3 * np.eye(3), inner[..., None])[..., 0], normalized(outer)


def _smoothed(places: Array, owners: Array, normals: Array, faces: Array, angles: Array) -> Array:
    """For outer corners on a rim. Flat ones stay, and so do those that the shard across the crack shares."""
    order, sizes = np.argsort(places, kind="stable"), np.bincount(places)
    own, others = runs((np.cumsum(sizes) - sizes)[places], sizes[places])
    others = order[others]
    is_near = (faces[own] * faces[others]).sum(axis=1) > SMOOTH
    agrees = is_near & (owners[own] != owners[others]) & ((normals[own] * normals[others]).sum(axis=1) > SAME)
    is_good = (np.bincount(own, agrees) > 0) | ((normals * faces).sum(axis=1) > SAME)
    # One bent corner spoils its place, or the two sides of the crack would differ.
    is_spoiled = group_max(own, is_near & ~is_good[others], len(places)) > 0
    means = normalized(group_sums(own, faces[others] * (angles[others] * is_near)[:, None], len(places)))
    return np.where(is_spoiled[:, None], means, normals)
