"""The space that a subject fills, as voxels, and their closed surface. The subject may be open or overlap itself."""

import numpy as np

from ....core.arrays import Array
from ....core.raster import pixel_points
from ....core.voxels import halved, relaxed, voxel_surface
from .low import Shape
from .pictures import enclosed
from .subject import SIDE, Subject

LONGEST, SHORTEST = 32, 8


def carved(subject: Subject) -> Array:
    """Voxels over the bounds: all that no picture sees past. A view into an open shell carves nothing."""
    counts = np.maximum(np.round(LONGEST * np.sqrt(subject.half / subject.half.max())), SHORTEST).astype(int)
    cell = 2 * subject.half / counts
    kept = np.arange(counts.prod())
    centers = ((np.indices(tuple(counts)).reshape(3, -1).T + 0.5) * cell - subject.half).T
    depths = np.where(subject.sides.shows_back, np.inf, subject.sides.depths)
    for view, (matrix, offset) in enumerate(zip(*subject.projection, strict=True)):
        x, y, z = matrix @ centers[:, kept] + offset[:, None]
        near, far = depths[:, view, (y + 0.5).astype(int).clip(0, SIDE - 1), (x + 0.5).astype(int).clip(0, SIDE - 1)]
        slack = 0.0 if view < 3 else 0.7 / SIDE  # A slanted view's pixels are steps in depth.
        kept = kept[(z <= near + slack) & (-z <= far + slack)]
    solid = np.zeros(counts, bool)
    solid.ravel()[kept] = True
    # What is thinner than a voxel would fall between their centres.
    near, far = subject.sides.depths[:, :3]
    view, row, column = np.nonzero(subject.masks[:3] & (near + far < cell[:, None, None]))
    points = pixel_points(subject.views, view, row, column, near[view, row, column])
    solid[tuple(((points + subject.half) / cell).astype(int).clip(0, counts - 1).T)] = True
    return _with_grates_filled(solid, subject)


def surface(solid: Array, subject: Subject) -> Shape:
    points, quads = voxel_surface(solid)
    return Shape((relaxed(points, quads) / solid.shape * 2 - 1) * subject.half, halved(quads))


def _with_grates_filled(solid: Array, subject: Subject) -> Array:
    """Each small hole would keep vertices that no edge collapse can take away."""
    small = enclosed(subject.masks[:3], subject.views[:3]) & ~subject.masks[:3] & (subject.openings == 0)
    for axis in np.flatnonzero(small.any(axis=(1, 2))):
        rows, columns = np.nonzero(small[axis])
        points = pixel_points(subject.views, 0 * rows + axis, rows, columns, 0.0 * rows)
        cells = ((points / subject.half + 1) / 2 * solid.shape).astype(int).clip(0, np.array(solid.shape) - 1)
        layers = np.moveaxis(solid, axis, -1)
        holes = np.zeros(layers.shape[:2], bool)
        holes[tuple(np.delete(cells, axis, axis=1).T)] = True
        for _ in range(LONGEST // 8):
            wide = np.pad(layers, ((1, 1), (1, 1), (0, 0)))
            around = wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]
            layers |= around & (holes & ~layers.any(axis=2))[..., None]
    return solid
