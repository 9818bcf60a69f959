"""Where each texel of a lightmap lies on the mesh."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, normalized
from ...core.edges import following
from ...core.mesh import Mesh, area_vectors
from ...core.raster import covered_texels, runs
from ...core.tangents import uv_areas
from ..common.fitting.texels import Points, barycentric
from .unwrap import islands

INWARDS = 0.05
"""In texels: how far inside its border a point of a chart's rim is taken."""


@dataclass(frozen=True)
class Texels:
    """In the order of the image's rows."""

    size: int
    places: Array
    """Flat indices into the image."""
    points: Points
    positions: Array
    normals: Array
    charts: Array
    is_whole: Array
    """Its centre is on the mesh. Any other stands for a sliver or a rim that passes through it."""
    steps: Array
    """(triangles, 2, 3): in metres, from a texel to the next column and to the next row."""
    width: float
    """Of the usual texel, in metres."""

    def image(self, values: Array) -> Array:
        pixels = np.zeros((self.size**2, values.shape[1]), np.float32)
        pixels[self.places] = values
        return pixels.reshape(self.size, self.size, -1)


def in_texels(uv: Array, size: int) -> Array:
    """Columns and rows, with texels' centres at halves."""
    return np.stack([uv[..., 0], 1 - uv[..., 1].astype(np.float64)], axis=-1) * size


def texels_of(mesh: Mesh, uv: Array, size: int) -> Texels:
    corners, flat = mesh.positions[mesh.triangles], in_texels(uv, size)
    has_area = area_vectors(corners).any(axis=1) & (uv_areas(flat) != 0)
    charts, is_border = islands(mesh, uv)
    triangle, row, column = covered_texels(uv[has_area].astype(np.float64), size, size)
    rim, on_rim = _rim(flat, np.flatnonzero(is_border & has_area.repeat(3)))
    triangles = np.concatenate([rim, np.flatnonzero(has_area)[triangle]])
    at = np.concatenate([on_rim, np.stack([column, row], axis=1) + 0.5])
    chosen = np.full(size * size, -1, np.int32)
    chosen[at.astype(np.int32).clip(0, size - 1) @ np.array([1, size])] = np.arange(len(at))  # The last wins.
    places = np.flatnonzero(chosen >= 0)
    triangles, at = triangles[chosen[places]], at[chosen[places]]
    shares = barycentric(flat, triangles, at).astype(np.float32).clip(1e-3, None)
    points, steps = Points(mesh, triangles, shares / shares.sum(axis=1, keepdims=True)), _steps(corners, flat)
    width = float(np.sqrt(np.median(np.linalg.norm(np.cross(*steps[triangles[::7]].swapaxes(0, 1)), axis=1))))
    normals, is_whole = normalized(points.between(mesh.corner_normals())), chosen[places] >= len(rim)
    return Texels(size, places, points, points.positions, normals, charts[triangles], is_whole, steps, width)


def _rim(flat: Array, edges: Array) -> tuple[Array, Array]:
    """Points just inside the charts' borders, two to a texel, with their triangles."""
    corners = flat.reshape(-1, 2)
    starts, along = corners[edges], corners[following(edges)] - corners[edges]
    counts = np.ceil(2 * np.linalg.norm(along, axis=1)).astype(np.int64).clip(1, None)
    which, step = runs(np.zeros_like(counts), counts)
    points, triangles = starts[which] + along[which] * ((step + 0.5) / counts[which])[:, None], edges[which] // 3
    inwards = flat.mean(axis=1)[triangles] - points
    return triangles, points + inwards * np.minimum(INWARDS / np.linalg.norm(inwards, axis=1).clip(1e-9), 1)[:, None]


def _steps(corners: Array, flat: Array) -> Array:
    (a, b), (c, d) = (flat[:, 1] - flat[:, 0]).T, (flat[:, 2] - flat[:, 0]).T
    doubled = a * d - b * c
    inverse = np.array([[d, -b], [-c, a]]) / np.where(doubled == 0, np.inf, doubled)
    return (inverse.transpose(2, 0, 1) @ (corners[:, 1:] - corners[:, :1])).astype(np.float32)
