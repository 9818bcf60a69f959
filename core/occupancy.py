"""Which pixels of a view a model can possibly cover."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from .arrays import Array, in_threads
from .padding import grown
from .sphere import Sphere
from .views import Views

VOXELS = 128
POINTS_AT_ONCE = 1 << 20


class Occupancy:
    """The voxels that a model's triangles touch. Rays that pass none of them need not be traced."""

    def __init__(self, triangles: Iterable[Array], sphere: Sphere) -> None:
        """`triangles` comes in batches of (count, 3, 3), all within the sphere."""
        self.sphere, self.cell = sphere, 2 * sphere.radius / VOXELS
        touched: Array = np.zeros((VOXELS,) * 3, bool)
        for batch in triangles:
            for points in unit_spaced(self._in_cells(batch - sphere.center).astype(np.float32)):
                _mark(touched, *_cells(points).T)
        self.centers: Array = np.array(np.nonzero(touched), np.float32) + np.float32(0.5 - VOXELS / 2)

    def of(self, views: Views) -> Array:
        """A mask of `views.shape` that holds every pixel that the model covers, and a few more."""
        offset: Array = views.sphere.center - self.sphere.center
        shifts, scale = self._in_cells(views.axes[:, :2] @ offset), views.sphere.radius / self.cell
        # A surface is within 0.71 cells of a point, that within 0.87 of its voxel's centre, and a pixel has width.
        margin = math.ceil(1.58 + views.pixel / self.cell / 2)

        def of_view(index: int) -> Array:
            shadow: Array = np.zeros((VOXELS, VOXELS), bool)
            _mark(shadow, self._cells_along(views.axes[index, 1]), self._cells_along(views.axes[index, 0]))
            rows = _cells(_scaled(views.ys[index], scale, shifts[index, 1]))
            columns = _cells(_scaled(views.xs[index], scale, shifts[index, 0]))
            return grown(shadow, margin)[np.ix_(rows, columns)]

        return np.array(in_threads(of_view, range(len(views.axes))))

    def _in_cells(self, offsets: Array) -> Array:
        """From the sphere's centre, in metres, to the grid's own coordinates."""
        return offsets / self.cell + VOXELS / 2

    def _cells_along(self, axis: Array) -> Array:
        along: Array = np.einsum("i,ij->j", axis.astype(np.float32), self.centers)
        return _cells(along + VOXELS / 2)


def _mark(grid: Array, *cells: Array) -> None:
    """By flat indices, which is quicker than by one an axis."""
    grid.ravel()[reduce(_joined, cells)] = True


def _joined(outer: Array, inner: Array) -> Array:
    return outer * VOXELS + inner


def _scaled(values: Array, scale: float, shift: float) -> Array:
    return values * scale + shift


def _cells(coordinates: Array) -> Array:
    return np.clip(coordinates.astype(np.int32), 0, VOXELS - 1)


def unit_spaced(triangles: Array) -> Iterator[Array]:
    """Points on the triangles, at most 1 apart, in fans from the corner opposite each one's shortest edge."""
    opposite: Array = triangles[:, [1, 2, 0]] - triangles[:, [2, 0, 1]]
    lengths: Array = np.linalg.norm(opposite, axis=2)
    is_large: Array = lengths.max(axis=1) > 1
    yield triangles[~is_large].reshape(-1, 3)
    yield from _fans(triangles[is_large], lengths[is_large])


def _fans(triangles: Array, lengths: Array) -> Iterator[Array]:
    order: Array = np.add.outer(lengths.argmin(axis=1), np.arange(3))
    from_tips: Array = np.take_along_axis(triangles, order[..., None] % 3, axis=1)
    keys: Array = _steps(lengths.max(axis=1)) * 1024 + _steps(lengths.min(axis=1))
    for key in np.unique(keys).tolist():
        weights, alike = _lattice(*divmod(key, 1024)), from_tips[keys == key]
        for batch in np.array_split(alike, len(alike) * len(weights) // POINTS_AT_ONCE + 1):
            yield np.matmul(weights, batch).reshape(-1, 3)


def _steps(lengths: Array) -> Array:
    """Rounded up to half octaves, which leaves few distinct lattices. Each is one matrix product."""
    octaves: Array = np.log2(np.maximum(lengths, 1))
    halves: Array = np.ceil(2 * octaves)
    return np.ceil(2 ** (halves / 2)).astype(np.int64)


def _lattice(steps_along: int, steps_across: int) -> Array:
    """(points, 3): the weights of a triangle's corners."""
    along: Array = np.repeat(np.linspace(0, 1, steps_along + 1), steps_across + 1)
    across: Array = np.tile(np.linspace(0, 1, steps_across + 1), steps_along + 1)
    return np.stack([1 - along, along * (1 - across), along * across], axis=1).astype(np.float32)
