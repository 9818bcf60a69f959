"""Which pixels of a view a model can possibly cover."""

from collections.abc import Iterable, Iterator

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
        cell = 2 * sphere.radius / VOXELS
        touched = np.zeros(VOXELS**3, bool)
        for batch in triangles:
            for points in unit_spaced(((batch - sphere.center) / cell + VOXELS / 2).astype(np.float32)):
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


def unit_spaced(triangles: Array) -> Iterator[Array]:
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
    for key in np.unique(keys).tolist():
        along, across = (grid.ravel() for grid in np.meshgrid(*(np.linspace(0, 1, n + 1) for n in divmod(key, 1024))))
        weights = np.stack([1 - along, along * (1 - across), along * across], axis=1).astype(np.float32)
        alike = triangles[keys == key]
        for batch in np.array_split(alike, len(alike) * len(weights) // POINTS_AT_ONCE + 1):
            yield (weights @ batch).reshape(-1, 3)
