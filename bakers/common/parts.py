"""A mesh's loose parts, after welding what glTF and FBX split at seams."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array, blocks, distinct_rows, dots
from ...core.groups import connected, group_argmax, group_means, group_sums
from ...core.mesh import Mesh, area_vectors

WELD = 2.0**-22
"""As a share of the mesh's size: the last bits of a float."""
AT_ONCE = 1 << 13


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
        kept, corners = distinct_corners(triangles.ravel(), np.repeat(labels.astype(np.int32), 3))
        return cls(points.take(triangles.take(kept), axis=0), corners.reshape(-1, 3), labels, int(labels.max()) + 1)

    @cached_property
    def of_point(self) -> Array:
        labels = np.empty(len(self.points), np.intp)
        labels[self.triangles.ravel()] = np.repeat(self.of_triangle, 3)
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
        vectors = at_triangles(area_vectors, self.points, self.triangles)
        vectors[~self.is_front] = 0
        return vectors

    @cached_property
    def areas(self) -> Array:
        """Never quite 0, so that a part with no area still has a centre."""
        return np.sqrt(dots(self.area_vectors, self.area_vectors)) + 1e-30

    @cached_property
    def middles(self) -> Array:
        return at_triangles(lambda corners: np.einsum("tcj->tj", corners) / 3, self.points, self.triangles)

    @cached_property
    def centers(self) -> Array:
        """Of each part's surface."""
        return group_means(self.of_triangle, self.middles, self.areas, self.count)

    @cached_property
    def offsets(self) -> Array:
        """Of each point from its part's centre."""
        return self.points - self.centers.take(self.of_point, axis=0)

    def of_parts(self, per_triangle: Array) -> Array:
        """Each part's value, where all its triangles have the same."""
        values = np.empty(self.count, per_triangle.dtype)
        values[self.of_triangle] = per_triangle
        return values

    def sums(self, per_triangle: Array) -> Array:
        return group_sums(self.of_triangle, per_triangle, self.count)


def loose_parts(mesh: Mesh, owners: Array) -> Parts:
    """Triangles of one owner belong together where they share an edge. Leaves that meet in a point stay apart."""
    triangles = welded(mesh, owners)
    return Parts.labelled(mesh.positions, triangles, _joined(edge_ends(triangles)))


def at_triangles(measure: Callable[[Array], Array], points: Array, triangles: Array) -> Array:
    """A measure of (triangles, 3, 3) corners, taken in blocks that stay in the processor's cache."""
    return np.concatenate([measure(points.take(triangles[some], axis=0)) for some in blocks(len(triangles), AT_ONCE)])


def distinct_corners(vertices: Array, *layers: Array) -> tuple[Array, Array]:
    """As `distinct_rows` of each corner's vertex and 32-bit values. Most corners are like their vertex's first."""
    corners, firsts = np.arange(len(vertices)), np.full(int(vertices.max()) + 1, len(vertices))
    np.minimum.at(firsts, vertices, corners)
    same, words = firsts.take(vertices), [each.view(np.int32).reshape(len(vertices), -1) for each in layers]
    is_unlike = np.zeros(len(vertices), bool)
    for each in words:
        is_unlike[np.flatnonzero(each != each.take(same, axis=0)) // each.shape[1]] = True
    if len(unlike := np.flatnonzero(is_unlike)):
        kept, rows = distinct_rows(np.column_stack([each[unlike] for each in (vertices.astype(np.int32), *words)]))
        same[unlike] = unlike[kept][rows]
    is_first = same == corners
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1).take(same)


def _joined(keys: Array) -> Array:
    """A label for each triangle, from three rows each. Triangles that share a row share a label."""
    first, same = distinct_rows(keys)
    across = first.take(same)
    later = np.flatnonzero(across != np.arange(len(keys)))
    return connected(len(keys) // 3, later // 3, across[later] // 3)


def welded(mesh: Mesh, owners: Array) -> Array:
    """The triangles, on one vertex for each place within an owner."""
    owner = np.zeros(len(mesh.positions), np.int32)
    owner[mesh.triangles.ravel()] = np.repeat(owners, 3)
    offsets = np.array([each - each.min() for each in mesh.positions.T])
    cells = np.rint(offsets / (offsets.max() * WELD)).astype(np.int32)
    kept, same = distinct_rows(np.column_stack([*cells, owner]))
    return kept[same][mesh.triangles]


def edge_ends(triangles: Array) -> Array:
    """(3 per triangle, 2), the lower index first."""
    starts = triangles.astype(np.int32)
    stops = np.roll(starts, -1, axis=1)
    return np.stack([np.minimum(starts, stops).ravel(), np.maximum(starts, stops).ravel()], axis=1)
