"""Tangents as MikkTSpace makes them (Mikkelsen, 2008), and the vertices that an engine counts."""

import numpy as np

from .arrays import Array, blocks, distinct_rows, dots, in_threads, normalized
from .edges import fans, twins_of
from .groups import group_sums
from .mesh import Mesh, edge_vectors

TRIANGLES_AT_ONCE = 1 << 13


def tangents(mesh: Mesh) -> Array:
    """(triangles, 3, 4), for the first UVs. The bitangent is the normal cross the tangent, times the fourth value."""
    if mesh.tangents is not None:
        return mesh.tangents
    corners, normals, uv = mesh.positions[mesh.triangles], mesh.corner_normals(), next(iter(mesh.uvs.values()))
    signs = np.where(uv_areas(uv) < 0, -1.0, 1.0)
    parts = blocks(len(corners), TRIANGLES_AT_ONCE)
    shares = np.concatenate(
        in_threads(lambda some: _shares(corners[some], normals[some], uv[some], signs[some]), parts)
    )
    twins = twins_of(_distinct([corners, normals, uv])[1].reshape(-1, 3))
    fan = fans(twins, np.repeat(signs, 3) == signs[twins // 3])
    sums = group_sums(fan, shares.reshape(-1, 3), fan.max() + 1)
    sums[~sums.any(axis=1)] = (1, 0, 0)
    return np.dstack([normalized(sums)[fan].reshape(-1, 3, 3), np.repeat(signs[:, None], 3, axis=1)])


def _shares(corners: Array, normals: Array, uv: Array, signs: Array) -> Array:
    """What each corner adds to its vertex's tangent: the way along U, square to its normal, times its angle."""
    edges, steps = edge_vectors(corners.astype(np.float64)), edge_vectors(uv.astype(np.float64))
    along_u, exact = (
        (edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:]) * signs[:, None],
        normals.astype(float),
    )

    def flattened(vectors: Array) -> Array:
        return normalized(vectors - exact * dots(vectors, exact)[..., None])

    cosines = dots(flattened(edges), flattened(-edges[:, [2, 0, 1]]))
    return flattened(np.repeat(along_u[:, None], 3, axis=1)) * np.arccos(np.clip(cosines, -1, 1))[..., None]


def uv_areas(uv: Array) -> Array:
    """Of (triangles, 3, 2). Negative where the image is mirrored."""
    first, second = uv[:, 1] - uv[:, 0], uv[:, 2] - uv[:, 0]
    return (first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2


def exported_vertices(mesh: Mesh) -> int:
    """A vertex splits wherever its normal, a UV, a colour, its tangent or its material differs."""
    layers = [mesh.positions[mesh.triangles], mesh.corner_normals(), *mesh.uvs.values(), *mesh.colors.values()]
    layers += [tangents(mesh)] if mesh.has_tangents else []
    layers += [] if mesh.slots is None else [np.repeat(mesh.slots, 3).reshape(-1, 3, 1)]
    return len(_distinct(layers)[0])


def _distinct(layers: list[Array]) -> tuple[Array, Array]:
    rows = np.concatenate(layers, axis=2, dtype=np.float32) + np.float32(0)  # Adding zero turns -0 into 0.
    return distinct_rows(rows.reshape(-1, rows.shape[2]))
