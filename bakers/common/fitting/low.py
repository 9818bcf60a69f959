"""What the fitting makes: bare shapes at first, and low meshes with charts in the end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, distinct_rows
from ....core.edges import twins_of
from ....core.mesh import Mesh

UV = "UVMap"


class Shape(NamedTuple):
    positions: Array
    triangles: Array

    @property
    def corners(self) -> Array:
        return self.positions[self.triangles]

    @property
    def is_closed(self) -> bool:
        return len(self.triangles) >= 4 and bool((twins_of(self.triangles) >= 0).all())

    def picked(self, chosen: Array | slice) -> "Shape":
        """Only these triangles, and their vertices."""
        used, triangles = np.unique(self.triangles[chosen], return_inverse=True)
        return Shape(self.positions[used], triangles.reshape(-1, 3))


class Offer(NamedTuple):
    """A shape that is made only if it is asked for."""

    family: str
    corners: int
    make: Callable[[], Shape | None]


@dataclass(frozen=True)
class Low:
    mesh: Mesh
    """Its UVs are in metres, and its charts overlap until they are packed."""
    charts: Array
    """Each triangle's, from 0."""
    vertices: int
    """As exported, after the splits for normals, UVs and tangents."""
    error: float = 0.0
    """How far it is from its source, in metres; see `Gauge`."""
    unlikeness: float = 0.0
    """What the fitting makes small: the silhouettes' mismatch, the error in depth over the diagonal, and faults."""


def joined(shapes: list[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(shape.positions) for shape in shapes)])
    triangles = [shape.triangles + start for shape, start in zip(shapes, starts, strict=False)]
    return Shape(np.concatenate([shape.positions for shape in shapes]), np.concatenate(triangles))


def welded(corners: Array) -> Shape:
    """Corners in the same place become one vertex, and the triangles that this flattens go."""
    points = corners.reshape(-1, 3)
    kept, index = distinct_rows(points.astype(np.float32) + np.float32(0))
    triangles = index.reshape(-1, 3)
    return Shape(points[kept], triangles).picked((triangles != triangles[:, [1, 2, 0]]).all(axis=1))
