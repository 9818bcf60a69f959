"""One outline normal for each place, and the tangent frames in which its corners store it.

Faces count by their angle at the place (Thürmer and Wüthrich, 1998), so their triangulation does not matter.
"""

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.groups import group_sums
from ...core.mesh import Mesh, area_vectors, corner_angles, edge_vectors
from ...core.tangents import tangents
from ..common.characters.hulls import bitangents
from .places import Places

CANCELLED = 0.05
"""Where less than this share of its faces' normals is left in their sum, a place is on a plate with two sides."""
SQUARE, PARALLEL = 1e-3, 0.9999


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
    onward = normalized(edge_vectors(corners))
    away = normalized(onward[:, [2, 0, 1]] - onward) * np.sin(corner_angles(corners) / 2)[..., None]
    away *= area_vectors(corners).any(axis=1)[:, None, None]
    sides = np.tile([0.0, 0.0, 1e-6], (len(places.points), 1))
    sides[triangles] += 1e-3 * normalized(area_vectors(corners))[:, None]
    return group_sums(triangles.ravel(), away.reshape(-1, 3), len(places.points)) + sides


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


def distorted_corners(mesh: Mesh, places: Places, directions: Array) -> Array:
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
