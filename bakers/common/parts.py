"""A mesh's loose parts, after welding what glTF and FBX split at seams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.groups import connected, group_argmax, group_means, group_sums
from ...core.mesh import Mesh

WELD = 2.0**-22
"""As a share of the mesh's size: the last bits of a float."""


@dataclass(frozen=True)
class Parts:
    """Welded triangles, in the mesh's order. No vertex belongs to two parts."""

    points: Array
    triangles: Array
    of_triangle: Array
    count: int

    @classmethod
    def labelled(cls, points: Array, triangles: Array, labels: Array) -> "Parts":
        """A vertex that several parts share is doubled."""
        pairs = np.stack([triangles, np.broadcast_to(labels[:, None], triangles.shape)], axis=-1).astype(np.int32)
        kept, corners = distinct_rows(pairs.reshape(-1, 2))
        return cls(points[triangles.ravel()[kept]], corners.reshape(-1, 3), labels, int(labels.max()) + 1)

    @cached_property
    def of_point(self) -> Array:
        labels = np.empty(len(self.points), np.intp)
        labels[self.triangles] = self.of_triangle[:, None]
        return labels

    @cached_property
    def is_front(self) -> Array:
        """False for one shell of a part whose faces are doubled back to back. Together they would enclose nothing."""
        firsts, twins = distinct_rows(np.sort(self.triangles, axis=1).astype(np.int32))
        if len(firsts) == len(twins):
            return np.ones(len(twins), bool)
        edges, of_corner = distinct_rows(edge_ends(self.triangles))
        twin = np.repeat(twins, 3)
        # Two faces of one shell run along their edge in opposite directions, and so do a face and its twin.
        sides = (self.triangles < np.roll(self.triangles, -1, axis=1)).ravel() ^ (twin == twin[edges][of_corner])
        shells = _joined(np.stack([of_corner, sides], axis=1).astype(np.int32))
        largest = shells[group_argmax(self.of_triangle, np.bincount(shells)[shells], self.count)]
        # Of each set of twins, that in the largest shell is the front.
        is_front = np.zeros(len(twins), bool)
        is_front[group_argmax(twins, shells == largest[self.of_triangle], len(firsts))] = True
        return is_front

    @cached_property
    def area_vectors(self) -> Array:
        first, second, third = self.points[self.triangles.T]
        return np.cross(second - first, third - first) * (0.5 * self.is_front[:, None])

    @cached_property
    def areas(self) -> Array:
        """Never quite 0, so that a part with no area still has a centre."""
        return np.sqrt(np.einsum("ij,ij->i", self.area_vectors, self.area_vectors)) + 1e-30

    @cached_property
    def middles(self) -> Array:
        first, second, third = self.points[self.triangles.T]
        return (first + second + third) / 3

    @cached_property
    def centers(self) -> Array:
        """Of each part's surface."""
        return group_means(self.of_triangle, self.middles, self.areas, self.count)

    def sums(self, per_triangle: Array) -> Array:
        return group_sums(self.of_triangle, per_triangle, self.count)


def loose_parts(mesh: Mesh, owners: Array) -> Parts:
    """Triangles of one owner belong together where they share an edge. Leaves that meet in a point stay apart."""
    triangles = welded(mesh, owners)
    return Parts.labelled(mesh.positions, triangles, _joined(edge_ends(triangles)))


def _joined(keys: Array) -> Array:
    """A label for each triangle, from three rows each. Triangles that share a row share a label."""
    first, same = distinct_rows(keys)
    own, across = np.arange(len(keys)) // 3, first[same] // 3
    return connected(len(keys) // 3, own[own != across], across[own != across])


def welded(mesh: Mesh, owners: Array) -> Array:
    """The triangles, on one vertex for each place within an owner."""
    owner = np.zeros(len(mesh.positions), np.int32)
    owner[mesh.triangles] = owners[:, None]
    low = mesh.positions.min(axis=0)
    cells = np.rint((mesh.positions - low) / ((mesh.positions.max(axis=0) - low).max() * WELD))
    kept, same = distinct_rows(np.column_stack([cells.astype(np.int32), owner]))
    return kept[same][mesh.triangles]


def edge_ends(triangles: Array) -> Array:
    """(3 per triangle, 2), the lower index first."""
    following = np.roll(triangles, -1, axis=1)
    return (
        np.stack([np.minimum(triangles, following), np.maximum(triangles, following)], axis=-1)
        .reshape(-1, 2)
        .astype(np.int32)
    )
