"""A triangle mesh that a baker makes, or passes through from its source."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, normalized
from .skin import Skin

DATA_COLORS = "bakehouse_data"
"""A colour layer of this name holds numbers, which no file may convert to sRGB."""


@dataclass(frozen=True)
class Mesh:
    """Indexed triangles. All else is stored at their corners, as (triangles, 3, components)."""

    positions: Array
    triangles: Array
    uvs: dict[str, Array] = field(default_factory=dict)
    """By name, in the order of their channels. V is up, as in Blender."""
    normals: Array | None = None
    """With none, it shades smooth."""
    colors: dict[str, Array] = field(default_factory=dict)
    """Linear RGBA, by name."""
    materials: tuple[Any, ...] = ()
    """Blender's, with None for an empty slot; their names, once read from a file. With none, it gets a plain one."""
    slots: Array | None = None
    """Each triangle's index into `materials`."""
    reach: float = 0.0
    """How far past its bounds the vertex shader may move it. Engines cull by the bounds."""
    has_tangents: bool = False
    """Its file holds MikkTSpace tangents for the first UVs, because a normal map was baked against them."""
    maps: tuple[str, ...] = ()
    """The roles of its colour map, then any normal and mask maps. With no materials, it gets one that reads them."""
    skin: Skin | None = None
    tangents: Array | None = None
    """With `has_tangents`: its own, as `core.tangents` gives them, because vertex data is stored in their frames."""

    def transformed(self, matrix: Array) -> "Mesh":
        """By a rotation or reflection and a uniform scale, applied to row vectors. Triangles keep their order."""
        scale = float(np.linalg.norm(matrix[0]))
        normals = None if self.normals is None else self.normals @ (matrix / scale).astype(np.float32)
        skin = self.skin and self.skin.transformed(matrix)
        moved = replace(self, positions=self.positions @ matrix, normals=normals, reach=self.reach * scale, skin=skin)
        if self.tangents is None:
            return moved
        whole = np.diag(np.full(4, np.sign(np.linalg.det(matrix)), np.float32))  # A mirror changes the handedness.
        whole[:3, :3] = matrix / scale
        return replace(moved, tangents=self.tangents @ whole)

    def picked(self, triangles: Array) -> "Mesh":
        """Only these, with the vertices and the materials that they use."""
        used, corners = np.unique(self.triangles[triangles], return_inverse=True)
        uvs, colors = ({name: each[triangles] for name, each in layers.items()} for layers in (self.uvs, self.colors))
        normals = self.corner_normals()[triangles]
        part = Mesh(self.positions[used], corners.reshape(-1, 3), uvs, normals, colors)
        if self.slots is None:
            return part
        worn, slots = np.unique(self.slots[triangles], return_inverse=True)
        return replace(part, materials=tuple(self.materials[slot] for slot in worn), slots=slots)

    def areas(self) -> Array:
        return triangle_areas(self.positions[self.triangles])

    def corner_normals(self) -> Array:
        if self.normals is not None:
            return self.normals
        sums = np.zeros_like(self.positions)
        np.add.at(sums, self.triangles, area_vectors(self.positions[self.triangles])[:, None])
        return normalized(sums)[self.triangles]


@dataclass(frozen=True)
class Chain:
    """Levels of detail for one file, from the finest. Those that have materials all have the first one's."""

    levels: tuple[Mesh, ...]
    distances: tuple[float, ...] = ()
    """In metres: from where each level is drawn."""
    screen_sizes: tuple[float, ...] = ()
    """The share of the screen's height that the model fills there."""


class MapFiles(NamedTuple):
    """They lie beside the mesh's file."""

    color: Path
    cuts_out: bool
    has_mips: bool
    normal: Path | None = None
    mask: Path | None = None
    """Occlusion, roughness and metallic."""


def level_name(name: str, level: int) -> str:
    return f"{name}_LOD{level}"


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal times its area, from (triangles, 3, 3)."""
    (ax, ay, az), (bx, by, bz) = (corners[:, 1] - corners[:, 0]).T, (corners[:, 2] - corners[:, 0]).T
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=1) * 0.5


def triangle_areas(corners: Array) -> Array:
    return np.linalg.norm(area_vectors(corners), axis=1)


def longest_side(points: Array) -> float:
    """Of the box round (count, axes) points. One axis at a time is several times quicker."""
    return float(np.max([np.ptp(each) for each in points.T]))


def surface_samples(corners: Array, count: int) -> tuple[Array, Array]:
    """Points spread evenly by area, and each one's triangle. Within those, they follow Roberts' sequence."""
    areas = np.cumsum(triangle_areas(corners))
    owners = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    pairs = np.arange(count)[:, None] * (0.7548776662, 0.5698402910) % 1
    pairs = np.where(pairs.sum(axis=1, keepdims=True) > 1, 1 - pairs, pairs)
    return np.einsum("nc,nci->ni", np.column_stack([pairs, 1 - pairs.sum(axis=1)]), corners[owners]), owners


def cone_volumes(corners: Array) -> Array:
    """Between each triangle and the origin. Those of a closed surface sum to its volume."""
    return np.einsum("ij,ij->i", area_vectors(corners), corners[:, 0]) / 3


def edge_vectors(corners: Array) -> Array:
    """From each corner to the next."""
    return corners[:, [1, 2, 0]] - corners


def corner_angles(corners: Array) -> Array:
    onward = normalized(edge_vectors(corners))
    return np.arccos(np.clip(-np.einsum("tij,tij->ti", onward, onward[:, [2, 0, 1]]), -1, 1))


def grid_quads(rows: int, columns: int) -> Array:
    """The corners of so many cells, whose vertices are counted along rows. Each quad goes to the next row first."""
    first = np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)
    return first.reshape(-1, 1) + np.array([0, columns + 1, columns + 2, 1])


def halved(quads: Array) -> Array:
    """Two triangles for each."""
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
