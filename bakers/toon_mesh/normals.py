"""One outline normal for each place, and the tangent frames in which its corners store it.

Faces count by their angle at the place (Thürmer and Wüthrich, 1998), so their triangulation does not matter.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows, dots, normalized
from ...core.groups import group_sums
from ...core.mesh import Mesh, area_vectors, corner_angles, edge_vectors
from ...core.tangents import tangents
from ..common.characters.hulls import bitangents
from .places import Places

CANCELLED = 0.05
"""Where less than this share of its faces' normals is left in their sum, a place is on a plate with two sides."""
SQUARE, PARALLEL = 1e-3, 0.9999
OVERLAP = 0.12
"""How far the hull reaches over a hard edge that bends, as a share of its width. Sheared frames part it by less."""


class Sealed(NamedTuple):
    directions: Array
    """At each corner."""
    is_tangent: Array
    """The corners whose tangent is to be that direction."""


def outline_normals(places: Places) -> Array:
    """From the faces alone: normals that were edited for shading do not point out of the silhouette."""
    corners, labels = places.points.astype(np.float32)[places.triangles], places.triangles.ravel()
    faces, angles = normalized(area_vectors(corners)), corner_angles(corners)
    sums = group_sums(labels, (faces[:, None] * angles[..., None]).reshape(-1, 3), len(places.points))
    totals = np.bincount(labels, (angles * faces.any(axis=1)[:, None]).ravel(), len(places.points))
    is_flat = np.linalg.norm(sums, axis=1) <= CANCELLED * totals
    if is_flat.any():
        sums[is_flat] = _outwards(places, is_flat[places.triangles].any(axis=1))[is_flat]
    return normalized(sums).astype(np.float32)


def _outwards(places: Places, chosen: Array) -> Array:
    """Within a plate, away from its faces. Amid them that is nowhere, and a trace of one side's normal decides."""
    triangles = places.triangles[chosen]
    corners = places.points[triangles]
    sides = np.tile([0.0, 0.0, 1e-6], (len(places.points), 1))
    sides[triangles] += 1e-3 * normalized(area_vectors(corners))[:, None]
    return group_sums(triangles.ravel(), _away(corners).reshape(-1, 3), len(places.points)) + sides


def _away(corners: Array) -> Array:
    """At each corner, out of its triangle and within its plane. A fan's sum does not depend on how it is cut."""
    onward = normalized(edge_vectors(corners))
    away = normalized(onward[:, [2, 0, 1]] - onward) * np.sin(corner_angles(corners) / 2)[..., None]
    return away * area_vectors(corners).any(axis=1)[:, None, None]


def frames_of(mesh: Mesh) -> Array:
    """MikkTSpace's tangents. Where the UVs give none, as on a palette, any that is square to the normal."""
    normals = mesh.corner_normals()
    frames = tangents(mesh).astype(np.float32) if mesh.uvs else np.zeros((*normals.shape[:2], 4), np.float32)
    along = frames[..., :3]
    is_lacking = (abs(dots(along, normals)) > SQUARE) | (abs(dots(along, along) - 1) > SQUARE)
    own = normals[is_lacking]
    frames[is_lacking, :3] = normalized(np.cross(np.where(abs(own[:, 2:]) < 0.9, (0, 0, 1), (0, 1, 0)), own))
    frames[frames[..., 3] == 0, 3] = 1
    return frames


def in_tangent_space(directions: Array, normals: Array, frames: Array) -> Array:
    axes = frames[..., :3], bitangents(normals, frames), normals
    return np.stack([dots(directions, axis) for axis in axes], axis=-1)


def sealed(mesh: Mesh, places: Places, smooth: Array, has_line: Array, may_seal: Array) -> Sealed:
    """Keeps the hull shut where a pose would crack it. `may_seal` has the triangles that can give up their tangents.

    A tangent that is the outline normal itself is skinned alike on both sides of an edge. Elsewhere the sides overlap.
    """
    is_distorted = _distorted_corners(mesh, places, smooth) & has_line
    is_tangent = is_distorted & may_seal[:, None]
    chosen, directions = is_distorted & ~is_tangent, smooth.copy()
    if chosen.any():
        directions[chosen] = normalized(smooth[chosen] + _overlaps(mesh, places, smooth, chosen))
    return Sealed(directions, is_tangent)


def _overlaps(mesh: Mesh, places: Places, smooth: Array, chosen: Array) -> Array:
    """For the chosen corners. Those that share a place and a normal move as one, and more at a sharper edge."""
    normals, is_touched = mesh.corner_normals()[chosen], chosen.any(axis=1)
    away = _away(places.points[places.triangles[is_touched]])[chosen[is_touched]]
    first, fans = distinct_rows(np.column_stack([places.triangles[chosen], np.rint(normals * 1024)]).astype(np.int32))
    sines = np.linalg.norm(np.cross(normals, smooth[chosen]), axis=1, keepdims=True)
    return OVERLAP * sines * normalized(group_sums(fans, away, len(first)))[fans]


def _distorted_corners(mesh: Mesh, places: Places, directions: Array) -> Array:
    """Those at hard edges that several bones or a morph move. Their frames shear, each in its own way."""
    if not (skin := mesh.skin):
        return np.zeros(mesh.triangles.shape, bool)
    is_bent = np.any([(skin.weights > 0).sum(axis=1) > 1, *(each.normals.any(axis=1) for each in skin.morphs)], axis=0)
    normals, one = mesh.corner_normals(), np.empty(places.points.shape)
    one[places.triangles] = normals
    is_hard, is_moved = np.zeros((2, len(one)), bool)
    is_hard[places.triangles[dots(normals, one[places.triangles]) < PARALLEL]] = True
    is_moved[places.triangles[is_bent[mesh.triangles]]] = True
    # A tangent along the normal would leave no bitangent. There the normal carries the direction as well.
    return (is_hard & is_moved)[places.triangles] & (abs(dots(normals, directions)) < PARALLEL)
