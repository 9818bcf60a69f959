"""Which faces of the grid the obstacles close: those whose two cells' centres a triangle parts, however thin it is."""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Array
from ...core.mesh import area_vectors
from ...core.motion import Body
from ...core.raster import fragments
from ...core.sphere import Sphere
from ...core.views import Views
from ..common.winds.staggered import AXES, Faces, extended, lower, upper


def outward_triangles(bodies: Iterable[Body]) -> Array:
    """At the first frame. A mirrored body's still face out."""
    each = (body.triangles(0)[:, :: 1 if np.linalg.det(body.matrices[0]) > 0 else -1] for body in bodies)
    return np.concatenate([np.zeros((0, 3, 3)), *each])


def open_faces(triangles: Array, shape: tuple[int, int, int], drivers: Array) -> tuple[Faces, Array]:
    """Also gives the solid cells. The triangles and the drivers' places are in cells from the corner.

    A cell is solid if it is under more tops than bottoms, or the reverse, and is shut off from the open air. So a
    hill or a box with no bottom is solid, and the air under an awning or in a house with thick walls is not. A room
    whose walls face inwards is air if something drives it.
    """
    crossings = [_crossings(triangles, shape, axis) for axis in AXES]
    is_open = [counts == 0 for counts, _ in crossings]
    is_open[2][..., 0] = False
    covers = np.cumsum(crossings[2][1][..., :0:-1], axis=2)[..., ::-1]
    is_air = covers == 0
    cells = tuple(np.clip(drivers, 0, np.subtract(shape, 1)).astype(np.intp).T)
    is_air[cells] |= covers[cells] < 0
    _spread(is_air, is_open)
    for axis in AXES:
        sides = extended(is_air, axis)
        is_open[axis] &= lower(sides, axis) & upper(sides, axis)
    return is_open, ~is_air


def _crossings(triangles: Array, shape: tuple[int, int, int], axis: int) -> tuple[Array, Array]:
    """For each face across an axis: how many triangles cross there, and how many more face along it than against it.

    The latter takes all that is beyond the box at the last face.
    """
    side, order = max(shape), [(axis + 1) % 3, (axis + 2) % 3, axis]
    centers = ((np.arange(side) + 0.5) * 2 / side - 1)[None]
    views = Views(Sphere(np.full(3, side / 2), side / 2), np.eye(3)[order][None], centers, centers)
    counts, facing = np.zeros((2, side * side, shape[axis] + 1), np.int32)
    signs = np.sign(area_vectors(triangles)[:, axis]).astype(np.int32)
    for triangle, pixel, depth in fragments(triangles, views) if len(triangles) else ():
        face = np.ceil(depth + (side - 1) / 2)
        at = pixel, np.clip(face, 0, shape[axis]).astype(np.intp)
        np.add.at(counts, at, face == at[1])
        np.add.at(facing, at, signs[triangle])
    to_xyz, box = (
        np.argsort([order[1], order[0], axis]).tolist(),
        tuple(slice(shape[each] + (each == axis)) for each in AXES),
    )
    return counts.reshape(side, side, -1).transpose(to_xyz)[box], facing.reshape(side, side, -1).transpose(to_xyz)[box]


def _spread(is_air: Array, is_open: Faces) -> None:
    """In place, through the open faces."""
    inner, known = [lower(upper(is_open[axis], axis), axis) for axis in AXES], -1
    while known != (known := np.count_nonzero(is_air)):
        for axis in AXES:
            joined = (lower(is_air, axis) | upper(is_air, axis)) & inner[axis]
            lower(is_air, axis)[...] |= joined
            upper(is_air, axis)[...] |= joined
