"""The space that a subject fills, as voxels, and their closed surface. The subject may be open or overlap itself."""

import numpy as np

from ....core.arrays import Array
from ....core.groups import connected
from ....core.mesh import halved
from ....core.raster import pixel_points
from ....core.voxels import closed, relaxed, voxel_surface
from .low import Shape
from .subject import SIDE, Subject

LONGEST, SHORTEST = 32, 8
CRUMB = 0.004
"""A lump with less than this share of the voxels is dropped."""


def carved(subject: Subject) -> Array:
    """Voxels over the bounds: all that no picture sees past. A view into an open shell carves nothing."""
    counts = np.maximum(np.round(LONGEST * np.sqrt(subject.half / subject.half.max())), SHORTEST).astype(int)
    cell = 2 * subject.half / counts
    kept = np.arange(counts.prod())
    centers = ((np.indices(tuple(counts)).reshape(3, -1).T + 0.5) * cell - subject.half).T
    depths = np.where(subject.sides.shows_back, np.inf, subject.sides.depths)
    for view, (matrix, offset) in enumerate(zip(*subject.projection, strict=True)):
        slack = 0.0 if view < 3 else 0.7 / SIDE  # A slanted view's pixels are steps in depth.
        kept = _between(kept, centers, matrix, offset, depths[:, view] + slack)
    solid = np.zeros(counts, bool)
    solid.ravel()[kept] = True
    # What is thinner than a voxel would fall between their centres.
    near, far = subject.sides.depths[:, :3]
    view, row, column = np.nonzero(subject.masks[:3] & (near + far < cell[:, None, None]))
    points = pixel_points(subject.views, view, row, column, near[view, row, column])
    solid[tuple(((points + subject.half) / cell).astype(int).clip(0, counts - 1).T)] = True
    return solid


def _between(chosen: Array, centers: Array, matrix: Array, offset: Array, depths: Array) -> Array:
    """Those that lie behind both of a view's depth maps."""
    x, y, z = matrix @ centers[:, chosen] + offset[:, None]
    near, far = depths[:, (y + 0.5).astype(int).clip(0, SIDE - 1), (x + 0.5).astype(int).clip(0, SIDE - 1)]
    return chosen[(z <= near) & (-z <= far)]


def surface(solid: Array, subject: Subject) -> Shape:
    """Narrow tunnels are closed first. Each would keep vertices that no edge collapse can take away."""
    points, quads, handles = _net(closed(solid, 1))
    if handles > subject.openings.max():
        points, quads, _ = _net(closed(solid, 2))
    return Shape((relaxed(points, quads) / solid.shape * 2 - 1) * subject.half, halved(quads))


def _net(solid: Array) -> tuple[Array, Array, int]:
    """The surface of all but the crumbs, and how many handles it has."""
    labels = lumps(solid)
    sizes = np.bincount(labels[solid], minlength=1)
    is_kept = sizes >= min(CRUMB * sizes.sum(), sizes.max())
    points, quads = voxel_surface(is_kept[labels])
    return points, quads, int(is_kept.sum()) - (len(points) - len(quads)) // 2


def lumps(solid: Array) -> Array:
    """A label from 1 for each set of voxels that touch by their faces, and 0 elsewhere."""
    numbers = np.cumsum(solid).reshape(solid.shape) * solid
    pairs = [(along[1:], along[:-1]) for along in (np.moveaxis(numbers, axis, 0) for axis in range(3))]
    first, second = np.hstack([np.stack([a, b])[:, (a > 0) & (b > 0)] for a, b in pairs])
    return connected(int(numbers.max()) + 1, first, second)[numbers]
