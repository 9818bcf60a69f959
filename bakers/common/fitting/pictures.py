"""Depth maps from both ends of each view's line, and the openings in a silhouette."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.groups import regions
from ....core.mesh import area_vectors
from ....core.raster import fragments
from ....core.views import Views

SIDES = np.array([1.0, -1.0])
"""The camera's own end of a line, and the far one."""


class Sides(NamedTuple):
    """Arrays are (2, views, rows, columns). The far side's pictures are not mirrored."""

    depths: Array
    """Towards that side's camera, or minus infinity."""
    shows_back: Array
    """The nearest face is turned away, as where one looks into an open shell."""


def both_sides(triangles: Array, views: Views) -> Sides:
    count, rows, columns = views.shape
    size = count * rows * columns
    offsets = (views.axes[:, 2] @ area_vectors(triangles).T < 0).ravel() * size
    nearest, farthest = np.full((2, 2 * size), -np.inf, np.float32)
    for triangle, pixel, depth in fragments(triangles, views):
        place = pixel + offsets[pixel // (rows * columns) * len(triangles) + triangle]
        np.maximum.at(nearest, place, depth)
        np.maximum.at(farthest, place, -depth)
    fronts, backs = np.stack([nearest[:size], farthest[size:]]), np.stack([nearest[size:], farthest[:size]])
    shows_back = backs > fronts + 1e-3 * views.sphere.radius
    return Sides(*(each.reshape(2, *views.shape) for each in (np.maximum(fronts, backs), shows_back)))


def enclosed(masks: Array, views: Views) -> Array:
    """The silhouettes with their windows and doorways filled: all that cannot be reached from above or the sides."""
    # Seen from the side, the ground closes a doorway. It lies under the lowest row of the silhouette.
    is_level = np.abs(views.axes[:, 2, 2]) < 0.7
    is_ground = ~np.logical_or.accumulate(masks.any(axis=2)[:, ::-1], axis=1)[:, ::-1] & is_level[:, None]
    empty = np.pad(~masks & ~is_ground[..., None], ((0, 0), (1, 1), (1, 1)), constant_values=True)
    empty[is_level, -1] = False
    labels = regions(empty)
    return (labels != labels[:, :1, :1])[:, 1:-1, 1:-1] & ~is_ground[..., None]
