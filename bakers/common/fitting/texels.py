"""Points of a low mesh, with the tangent space that the target will compute at each."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, normalized
from ....core.mesh import Mesh, area_vectors
from ....core.raster import covered_texels
from ....core.tangents import tangents, uv_areas
from ....core.targets import Target


@dataclass(frozen=True)
class Points:
    """On a mesh."""

    mesh: Mesh
    triangle: Array
    shares: Array
    """(points, 3): barycentric coordinates."""

    def __getitem__(self, chosen: slice | Array) -> "Points":
        return Points(self.mesh, self.triangle[chosen], self.shares[chosen])

    def between(self, corners: Array) -> Array:
        """Values at the mesh's corners, interpolated."""
        return np.einsum("ni,nij->nj", self.shares, corners.astype(np.float32).take(self.triangle, axis=0))

    @property
    def positions(self) -> Array:
        return self.between(self.mesh.positions[self.mesh.triangles])

    @property
    def face_normals(self) -> Array:
        faces = normalized(area_vectors(self.mesh.positions[self.mesh.triangles]))
        return faces.astype(np.float32).take(self.triangle, axis=0)

    def frames(self, target: Target) -> tuple[Array, Array, Array]:
        """The tangent, the bitangent and the normal. Godot alone makes its bitangent at the vertices."""
        signed, normals = tangents(self.mesh), self.mesh.corner_normals()
        tangent, normal = normalized(self.between(signed[..., :3])), normalized(self.between(normals))
        if target == Target.GODOT:
            return tangent, normalized(self.between(np.cross(normals, signed[..., :3]) * signed[..., 3:])), normal
        return tangent, normalized(np.cross(normal, tangent)) * signed[self.triangle, 0, 3:].astype(np.float32), normal


def texels_of(mesh: Mesh, size: int) -> tuple[Points, Array]:
    """The centres of the texels that the mesh covers, and their flat places in the image.

    A triangle that covers none gets the texel under its middle, if that is free.
    """
    uv = next(iter(mesh.uvs.values())).astype(np.float64)
    triangle, row, column = covered_texels(uv, size, size)
    shares = barycentric(uv, triangle, np.stack([column + 0.5, size - row - 0.5], axis=1) / size)
    small = np.flatnonzero(np.bincount(triangle, minlength=len(uv)) == 0)
    x, y = (uv[small].mean(axis=1) * size).astype(int).clip(0, size - 1).T
    places, own = row * size + column, (size - 1 - y) * size + x
    is_free = ~np.isin(own, places)
    shares = np.vstack([shares, np.full((is_free.sum(), 3), 1 / 3)]).astype(np.float32)
    return Points(mesh, np.append(triangle, small[is_free]), shares), np.append(places, own[is_free])


def texel_width(mesh: Mesh, size: int) -> float:
    """On the mesh, on average."""
    area = mesh.areas().sum()
    return float(np.sqrt(area / max(np.abs(uv_areas(next(iter(mesh.uvs.values())))).sum(), 1e-30)) / size)


def barycentric_in_space(corners: Array, points: Array) -> Array:
    """Of points, each on its own triangle of (points, 3, 3)."""
    along = np.einsum("nj,nji->ni", points - corners[:, 0], np.linalg.pinv(corners[:, 1:] - corners[:, :1]))
    return np.column_stack([1 - along.sum(axis=1), along])


def barycentric(flat: Array, triangle: Array, points: Array) -> Array:
    """Of points in the plane, each in one of some (triangles, 3, 2)."""
    doubled = 2 * uv_areas(flat)
    opposite = (flat[:, [2, 0, 1]] - flat[:, [1, 2, 0]]) / np.where(doubled == 0, np.inf, doubled)[:, None, None]
    x, y = (points - flat[triangle, 0]).T
    return opposite[triangle, :, 0] * y[:, None] - opposite[triangle, :, 1] * x[:, None] + (1, 0, 0)
