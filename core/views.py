"""Orthographic views of a sphere, and which of their pixels a model can possibly cover."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import Array, in_threads
from .padding import grown
from .rays import Rays
from .sphere import Sphere

VOXELS = 128
POINTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Views:
    """Square pictures. In each, the sphere spans -1 to 1."""

    sphere: Sphere
    axes: Array
    """(views, 3, 3): each view's right, its up, and the direction towards its camera."""
    xs: Array
    """(views, side): the centre of each column."""
    ys: Array
    """(views, side): the centre of each row, from the top down."""

    @classmethod
    def filling(cls, sphere: Sphere, axes: Array, side: int) -> Self:
        """Pictures that the sphere just fills."""
        centers = np.broadcast_to((np.arange(side) + 0.5) * 2 / side - 1, (len(axes), side))
        return cls(sphere, axes, centers, -centers)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.axes), self.ys.shape[1], self.xs.shape[1]

    @property
    def pixel(self) -> float:
        """A pixel's width, in metres."""
        return float(self.xs[0, 1] - self.xs[0, 0]) * self.sphere.radius

    def __getitem__(self, chosen: slice | Array) -> Self:
        return replace(self, axes=self.axes[chosen], xs=self.xs[chosen], ys=self.ys[chosen])

    def rays(self, view: Array, row: Array, column: Array) -> Rays:
        """The bundle that each of these pixels sees, from just outside the sphere."""
        axes, radius = self.axes.astype(np.float32), self.sphere.radius
        by_column = (axes[:, None, 0] * self.xs[..., None] * radius).astype(np.float32)
        by_row = (axes[:, None, 1] * self.ys[..., None] + axes[:, None, 2] * 1.01) * radius + self.sphere.center
        side = self.xs.shape[1]
        origins = by_row.reshape(-1, 3).take(view * side + row, axis=0)
        origins += by_column.reshape(-1, 3).take(view * side + column, axis=0)
        return Rays(origins, (-axes[:, 2]).take(view, axis=0), (axes[:, 0] * self.pixel).take(view, axis=0))


def spread_directions(count: int, lowest: float = -1.0, highest: float = 1.0, turn: float = 0.0) -> Array:
    """A Fibonacci spiral of unit vectors, evenly between two heights."""
    index = np.arange(count)
    z = lowest + (highest - lowest) * (index + 0.5) / count
    angle = turn + index * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], axis=1)


class Occupancy:
    """The voxels that a model's triangles touch. Rays that pass none of them need not be traced."""

    def __init__(self, triangles: Iterable[Array], sphere: Sphere) -> None:
        """`triangles` comes in batches of (count, 3, 3), all within the sphere."""
        cell = 2 * sphere.radius / VOXELS
        touched = np.zeros(VOXELS**3, bool)
        for batch in triangles:
            for points in _unit_spaced(((batch - sphere.center) / cell + VOXELS / 2).astype(np.float32)):
                x, y, z = np.clip(points.astype(np.int32), 0, VOXELS - 1).T
                touched[(x * VOXELS + y) * VOXELS + z] = True
        centers = np.array(np.unravel_index(np.flatnonzero(touched), (VOXELS,) * 3)) + 0.5 - VOXELS / 2
        self.centers, self.sphere, self.cell = centers.astype(np.float32), sphere, cell

    def of(self, views: Views) -> Array:
        """A mask of `views.shape` that holds every pixel that the model covers, and a few more."""
        shifts = views.axes[:, :2] @ (views.sphere.center - self.sphere.center) / self.cell + VOXELS / 2
        scale = views.sphere.radius / self.cell
        # A surface is within 0.71 cells of a point, that within 0.87 of its voxel's centre, and a pixel has width.
        margin = int(np.ceil(1.58 + views.pixel / self.cell / 2))

        def of_view(index: int) -> Array:
            right, up = views.axes[index, :2].astype(np.float32)
            shadow = np.zeros((VOXELS, VOXELS), bool)
            row, column = (_cells(np.einsum("i,ij->j", axis, self.centers) + VOXELS / 2) for axis in (up, right))
            shadow.ravel()[row * VOXELS + column] = True
            rows, columns = (
                _cells(at[index] * scale + shifts[index, axis]) for at, axis in ((views.ys, 1), (views.xs, 0))
            )
            return grown(shadow, margin)[np.ix_(rows, columns)]

        return np.array(in_threads(of_view, range(len(views.axes))))


def _cells(coordinates: Array) -> Array:
    return np.clip(coordinates.astype(np.int32), 0, VOXELS - 1)


def _unit_spaced(triangles: Array) -> Iterator[Array]:
    """Points on the triangles, at most 1 apart, in fans from the corner opposite each one's shortest edge."""
    lengths = np.linalg.norm(triangles[:, [1, 2, 0]] - triangles[:, [2, 0, 1]], axis=2)
    is_small = lengths.max(axis=1) <= 1
    yield triangles[is_small].reshape(-1, 3)
    triangles, lengths = triangles[~is_small], lengths[~is_small]
    order = (lengths.argmin(axis=1)[:, None] + np.arange(3)) % 3
    triangles = np.take_along_axis(triangles, order[..., None], axis=1)
    # Rounding the counts up to half octaves leaves few distinct lattices, each of which is one matrix product.
    counts = np.ceil(2 ** (np.ceil(2 * np.log2(np.maximum([lengths.max(axis=1), lengths.min(axis=1)], 1))) / 2))
    keys = (counts[0] * 1024 + counts[1]).astype(np.int64)
    for key in np.unique(keys):
        along, across = (grid.ravel() for grid in np.meshgrid(*(np.linspace(0, 1, n + 1) for n in divmod(key, 1024))))
        weights = np.stack([1 - along, along * (1 - across), along * across], axis=1).astype(np.float32)
        alike = triangles[keys == key]
        for batch in np.array_split(alike, len(alike) * len(weights) // POINTS_AT_ONCE + 1):
            yield (weights @ batch).reshape(-1, 3)
