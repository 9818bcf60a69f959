"""Balls, sky spheres and domes."""

import numpy as np

from .mesh import Mesh, grid_quads, halved
from .panoramas import direction_at


def sphere_mesh(
    radius: float = 1.0, segments: int = 48, rings: int = 24, lowest: float = -90.0, inward: bool = False
) -> Mesh:
    """About the origin, from the zenith down to `lowest` degrees over the horizon. Its UVs are Blender's panorama's."""
    u, v = np.meshgrid(np.linspace(0, 1, segments + 1), np.linspace(0, (90 - lowest) / 180, rings + 1))
    corners = halved(grid_quads(rings, segments))[:, :: 1 if inward else -1]
    # The seam and each pole are one vertex to the mesh, and several to its UVs.
    ring, segment = np.divmod(corners, segments + 1)
    is_pole = (ring == 0) | ((ring == rings) & (lowest <= -90))
    welded = ring * (segments + 1) + np.where(is_pole, 0, segment % segments)
    has_area = is_pole.sum(axis=1) < 2
    used, triangles = np.unique(welded[has_area], return_inverse=True)
    directions, triangles = direction_at(u, v).reshape(-1, 3)[used], triangles.reshape(-1, 3)
    uvs = np.dstack([u, 1 - v]).reshape(-1, 2)[corners[has_area]].astype(np.float32)
    normals = (directions[triangles] * (-1 if inward else 1)).astype(np.float32)
    return Mesh(directions * radius, triangles, {"UVMap": uvs}, normals)
