"""A plant as elements: the triangles that turn together, with each one's parent, pivot and axes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....core.arrays import Array, blocks, dots, normalized
from ....core.groups import depths, followed, group_max, group_min
from ....core.mesh import Mesh
from ..parts import AT_ONCE

UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Skeleton:
    of_triangle: Array
    is_held: Array
    """(triangles, 3): corners that only follow their parent, since they are welded to it or never move."""
    parents: Array
    """A root is its own."""
    pivots: Array
    frames: Array
    """X, which runs along the element, then Y and Z."""
    is_slender: Array
    """It would curve in the wind, where a leaf turns as a whole."""
    orders: Array
    """Where the artist has numbered it, else infinity."""

    @property
    def count(self) -> int:
        return len(self.parents)

    @property
    def axes(self) -> Array:
        return self.frames[:, 0]

    @cached_property
    def levels(self) -> Array:
        """0 for a root."""
        return depths(self.parents)

    @cached_property
    def has_children(self) -> Array:
        return np.bincount(self.parents[self.levels > 0], minlength=self.count) > 0

    @cached_property
    def is_still(self) -> Array:
        return self.farthest(~self.is_held) == 0

    def along(self, mesh: Mesh, axis: int = 0) -> Array:
        """(triangles, 3): how far each corner is from its pivot, along one of its element's axes."""
        directions = np.ascontiguousarray(self.frames[:, axis])
        starts = dots(self.pivots, directions)
        return self._at_corners(mesh, lambda points, own: dots(points, directions.take(own, axis=0)) - starts[own])

    def farthest(self, along: Array) -> Array:
        """Each element's highest value, of one at each corner."""
        return group_max(self.of_triangle, np.maximum(np.maximum(along[:, 0], along[:, 1]), along[:, 2]), self.count)

    def distances(self, mesh: Mesh) -> Array:
        """(triangles, 3): how far each corner is from its pivot."""

        def distance(points: Array, own: Array) -> Array:
            offsets = points - self.pivots.take(own, axis=0)
            return np.sqrt(dots(offsets, offsets))

        return self._at_corners(mesh, distance)

    def spans(self, mesh: Mesh) -> Array:
        """How far each element reaches from its pivot."""
        return self.farthest(self.distances(mesh))

    def is_beside_root(self, spans: Array) -> Array:
        """Children that stand where their root does and are as large, as a tuft's cards or a fern's fronds."""
        is_near = np.linalg.norm(self.pivots - self.pivots[self.parents], axis=1) < 0.2 * spans
        return (self.levels == 1) & is_near & (spans > spans[self.parents] / 2)

    def limited(self, levels: int | Array) -> "Skeleton":
        """Deeper elements ride on their ancestor."""
        is_kept = self.levels < levels
        carriers = followed(np.where(is_kept, np.arange(self.count), self.parents))
        riding = replace(self, is_held=self.is_held & is_kept[self.of_triangle, None])
        return riding._picked(np.flatnonzero(is_kept), carriers)

    def ordered(self) -> "Skeleton":
        """Parents first, and then by place, so that the order of the source's faces has no say.

        What never moves comes last, so that a stray face changes no other element's number or random value.
        """
        keys = np.round(np.vstack([self.axes.T, self.pivots.T]), 4)
        return self._picked(np.lexsort([*keys, self.levels, self.is_still & ~self.has_children]), np.arange(self.count))

    def _at_corners(self, mesh: Mesh, measure: Callable[[Array, Array], Array]) -> Array:
        """A measure of points and their elements, taken in blocks that stay in the processor's cache."""
        values = np.empty(mesh.triangles.shape)
        for some in blocks(len(values), AT_ONCE):
            points = mesh.positions.take(mesh.triangles[some].ravel(), axis=0)
            values[some] = measure(points, np.repeat(self.of_triangle[some], 3)).reshape(-1, 3)
        return values

    def _picked(self, kept: Array, carriers: Array) -> "Skeleton":
        numbers = np.empty(self.count, np.intp)
        numbers[kept] = np.arange(len(kept))
        return Skeleton(
            numbers[carriers][self.of_triangle],
            self.is_held,
            numbers[self.parents[kept]],
            self.pivots[kept],
            self.frames[kept],
            self.is_slender[kept],
            self.orders[kept],
        )


def seams(triangles: Array, labels: Array, parents: Array) -> Array:
    """The corners of welded triangles that an element shares with one above it, or with a sibling at their crotch."""
    corners, owners, count = triangles.ravel(), np.repeat(labels, 3), int(triangles.max()) + 1
    levels = depths(parents)[owners]
    is_highest = levels == group_min(corners, levels, count)[corners]
    first, last = (extreme(corners[is_highest], owners[is_highest], count) for extreme in (group_min, group_max))
    return (~is_highest | (first != last)[corners]).reshape(-1, 3)


def frames_along(axes: Array, normals: Array) -> Array:
    """Right-handed, with X along the axis and Z as near the normal as it can be. No axis at all points up."""
    axes = normalized(np.where(np.any(axes, axis=1, keepdims=True), axes, UP))
    across = np.cross(normals, axes)
    spare = np.cross(np.eye(3)[abs(axes).argmin(axis=1)], axes)
    across = normalized(np.where(np.linalg.norm(across, axis=1, keepdims=True) > 1e-3, across, spare))
    return np.stack([axes, across, np.cross(axes, across)], axis=1)
