"""What a mesh's corners carry, handed on to the triangles that are cut from it."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.groups import group_sums
from ...core.mesh import Mesh, area_vectors, corner_angles
from .filling import plane_axes

BARE = -1
"""The slot of a face that the source did not have. It gets the inside material."""


def interpolated(mesh: Mesh, parents: Array, shares: Array | None = None) -> Mesh:
    """These triangles, of which the last take their corners' values by `shares` of their parents' three.

    Their normals are left short, so that cutting them again gives what one cut would.
    """
    assert mesh.slots is not None
    mixing = np.zeros((0, 3, 3), np.float32) if shares is None else shares.astype(np.float32)
    whole = len(parents) - len(mixing)

    def mixed(values: Array) -> Array:
        taken = values[parents]
        taken[whole:] = mixing @ taken[whole:]
        return taken

    uvs, colors = ({name: mixed(each) for name, each in layers.items()} for layers in (mesh.uvs, mesh.colors))
    normals = mixed(mesh.corner_normals())
    return Mesh(mesh.positions, mesh.triangles[parents], uvs, normals, colors, mesh.materials, mesh.slots[parents])


def turned(corners: Array, is_flipped: Array) -> Array:
    result = corners.copy()
    result[is_flipped] = corners[is_flipped, ::-1]
    return result


def flipped(mesh: Mesh, is_flipped: Array) -> Mesh:
    if not is_flipped.any():
        return mesh
    uvs, colors = (
        {name: turned(each, is_flipped) for name, each in layers.items()} for layers in (mesh.uvs, mesh.colors)
    )
    normals = turned(mesh.corner_normals(), is_flipped)
    normals[is_flipped] *= -1
    for each in uvs.values():  # Or a lid's would be mirrored.
        each[is_flipped & (mesh.slots == BARE), :, 0] *= -1
    return replace(mesh, triangles=turned(mesh.triangles, is_flipped), uvs=uvs, colors=colors, normals=normals)


def shares_of(points: Array, corners: Array) -> Array:
    """For (triangles, points, 3) that lie in the planes of (triangles, 3, 3): their barycentric coordinates."""
    normals, spokes = area_vectors(corners), corners[:, None] - points[:, :, None]
    weights = np.einsum("tpcx,tx->tpc", np.cross(spokes[:, :, [1, 2, 0]], spokes[:, :, [2, 0, 1]]), normals) + 1e-300
    return weights / weights.sum(axis=-1, keepdims=True)


def with_whole_normals(mesh: Mesh) -> Mesh:
    """Those of faces that lie back to back, or have no area, can cancel to nothing. They become their faces'."""
    normals = mesh.corner_normals().copy()
    triangles, corners = np.nonzero(np.einsum("tci,tci->tc", normals, normals) < 0.9)
    normals[triangles, corners] = _face_normals(mesh.positions[mesh.triangles[triangles]])
    return replace(mesh, normals=normals)


def vertex_normals(mesh: Mesh, chosen: Array) -> Array:
    """The mean normal of the chosen triangles at each vertex, weighted by their angles."""
    corners = mesh.positions[mesh.triangles[chosen]]
    shares = normalized(area_vectors(corners))[:, None] * corner_angles(corners)[..., None]
    return normalized(group_sums(mesh.triangles[chosen].ravel(), shares.reshape(-1, 3), len(mesh.positions)))


def _face_normals(corners: Array) -> Array:
    normals = normalized(area_vectors(corners))
    return np.where(np.square(normals).sum(axis=1, keepdims=True) > 0.9, normals, (0.0, 0.0, 1.0))


def bare_faces(like: Mesh, points: Array, triangles: Array, facing: Array | None = None) -> Mesh:
    """Flat and white, with the other mesh's layers. Their UVs are projected squarely on them, in metres."""
    corners = points[triangles]
    normals = _face_normals(corners) if facing is None else facing
    uv: Array = (corners @ plane_axes(normals)).astype(np.float32)
    return Mesh(
        points,
        triangles,
        dict.fromkeys(like.uvs, uv),
        np.repeat(normals[:, None], 3, axis=1).astype(np.float32),
        dict.fromkeys(like.colors, np.ones((len(triangles), 3, 4), np.float32)),
        slots=np.full(len(triangles), BARE),
    )


def joined(first: Mesh, second: Mesh) -> Mesh:
    """Of two that share the first's positions and materials."""
    assert first.slots is not None and second.slots is not None
    return replace(
        first,
        triangles=np.concatenate([first.triangles, second.triangles]),
        uvs={name: np.concatenate([each, second.uvs[name]]) for name, each in first.uvs.items()},
        normals=np.concatenate([first.corner_normals(), second.corner_normals()]),
        colors={name: np.concatenate([each, second.colors[name]]) for name, each in first.colors.items()},
        slots=np.concatenate([first.slots, second.slots]),
    )
