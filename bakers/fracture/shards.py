"""Shards in their unbroken places, however they came about."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_max, group_means, group_sums, members
from ...core.mesh import Mesh, cone_volumes, longest_side
from ..common.parts import Parts

SINK = 2e-4
"""As a share of the object's size. An inside face that ended at the very surface would sparkle through it."""


@dataclass(frozen=True)
class Shards:
    mesh: Mesh
    """With the shards' own normals. No vertex belongs to two of them."""
    of_triangle: Array
    names: tuple[str, ...]
    smooth: Array
    """At each corner, the unbroken surface's normal."""
    seal: Array
    """How far each corner is moved while the object is whole: across any gap, and inside faces below the surface."""
    contacts: Array
    """Pairs of shards that touch."""
    cells: Array
    """For each shard, a convex region that holds it. The hulls of shards in different ones cannot overlap."""
    edge: Array | None = None
    """At each corner: 1 on a broken edge, falling to 0 away from it."""

    @property
    def count(self) -> int:
        return len(self.names)

    @cached_property
    def size(self) -> float:
        return longest_side(self.mesh.positions)

    @cached_property
    def of_point(self) -> Array:
        labels = np.zeros(len(self.mesh.positions), int)
        labels[self.mesh.triangles] = self.of_triangle[:, None]
        return labels

    @cached_property
    def points(self) -> list[Array]:
        """Each shard's vertices, about its pivot."""
        about = self.mesh.positions - self.pivots[self.of_point]
        return [about[each] for each in members(self.of_point, self.count)]

    @cached_property
    def _masses(self) -> tuple[Array, Array]:
        return masses(self.mesh.positions[self.mesh.triangles], self.of_triangle, self.count)

    @property
    def volumes(self) -> Array:
        return self._masses[0]

    @property
    def pivots(self) -> Array:
        return self._masses[1]

    @cached_property
    def radii(self) -> Array:
        distances = np.linalg.norm(self.mesh.positions - self.pivots[self.of_point], axis=1)
        return np.maximum(group_max(self.of_point, distances, self.count), 1e-9 * self.size)


def apart(mesh: Mesh, of_triangle: Array) -> Mesh:
    """With a vertex of its own for each shard that uses one."""
    parts = Parts.labelled(mesh.positions, mesh.triangles, of_triangle)
    return replace(mesh, positions=parts.points, triangles=parts.triangles)


def masses(corners: Array, labels: Array, count: int) -> tuple[Array, Array]:
    """Each group's volume and centre of mass. One that encloses nothing has the mean of its corners."""
    sums = corners[:, 0].astype(np.float64) + corners[:, 1] + corners[:, 2]
    middles = group_means(labels, sums / 3, np.ones(len(labels)), count)
    cones = cone_volumes(corners - middles[labels, None])
    volumes, gross = np.bincount(labels, cones, count), np.bincount(labels, abs(cones), count)
    moments = group_sums(labels, (sums - 3 * middles[labels]) / 4 * cones[:, None], count)
    is_solid = abs(volumes) > 1e-3 * gross + 1e-30
    return volumes, middles + moments / np.where(is_solid, volumes, np.inf)[:, None]
