"""What stands in the water. A bridge or a tree's crown over it does not, and a wall does, however thin it is."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...core.arrays import Array
from ...core.groups import regions
from ...core.height_grid import Area, between_texels, without_walls
from ...core.mesh import area_vectors
from ...core.raster import fragments
from .lines import points_along, texels_under

FILM = 0.002
"""In metres. The cut is this far over the water, so that what rests on the plane counts, and the plane does not."""
ROOFED = 0.9
"""Of a region inside a waterline, this share must be under a top for it to be solid. Less is a pool, or a canopy."""


def over_water(triangles: Iterable[Array], level: Array, area: Area) -> Iterator[Array]:
    """Those that rise out of it, with their heights counted from it."""
    for batch in triangles:
        lowered = batch.copy()
        lowered[..., 2] -= between_texels(level, *area.cells(batch[..., 0], batch[..., 1])) + FILM
        yield lowered[lowered[..., 2].max(axis=1) > 0]


def waterline(triangles: Array) -> Array:
    """(pieces, 2, 3), where they pass through height 0."""
    is_dry = triangles[..., 2] > 0
    is_cut = is_dry != np.roll(is_dry, -1, axis=1)
    starts, ends = triangles[is_cut], np.roll(triangles, -1, axis=1)[is_cut]
    return (starts + (ends - starts) * (starts[:, 2:] / (starts[:, 2:] - ends[:, 2:]))).reshape(-1, 2, 3)


def solid_texels(triangles: Iterable[Array], level: Array, area: Area) -> Array:
    walls, tops = np.zeros(level.shape, bool), np.zeros(level.size, np.int32)
    for batch in over_water(triangles, level, area):
        walls[texels_under(points_along(waterline(batch), area)[1], area)] = True
        seen = without_walls(batch)
        facing = np.sign(area_vectors(seen)[:, 2]).astype(np.int32)
        for triangle, texel, height in fragments(seen, area.views()):
            np.add.at(tops, texel, facing[triangle] * (height > 0))
    if not walls.any():
        return walls
    labels = regions(~walls).ravel()
    is_solid = np.bincount(labels, tops != 0) >= ROOFED * np.bincount(labels)
    return walls | is_solid[labels].reshape(level.shape)
