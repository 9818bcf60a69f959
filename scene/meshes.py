"""Mesh data as arrays, and arrays as meshes."""

from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.mesh import Mesh


def read(items: Any, field: str, width: int = 1, dtype: Any = np.float32) -> Array:
    """One field of every item of a Blender collection, as a (count, width) array."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(field, values)
    return values.reshape(-1, width)


def write(items: Any, field: str, values: Array) -> None:
    items.foreach_set(field, np.ascontiguousarray(values, np.float32).ravel())


def positions(mesh: bpy.types.Mesh) -> Array:
    return read(mesh.attributes["position"].data, "vector", 3)  # pyright: ignore[reportAttributeAccessIssue]


def corner_vertices(mesh: bpy.types.Mesh) -> Array:
    return read(mesh.loops, "vertex_index", dtype=np.int32).ravel()


def surface_points(mesh: bpy.types.Mesh) -> Array:
    """The vertices that faces use. Loose ones do not render."""
    return positions(mesh)[np.bincount(corner_vertices(mesh), minlength=len(mesh.vertices)) > 0]


def triangle_corners(mesh: bpy.types.Mesh) -> Array:
    return positions(mesh)[read(mesh.loop_triangles, "vertices", 3, np.int32).ravel()]


def to_blender(mesh: Mesh, name: str) -> bpy.types.Mesh:
    made = bpy.data.meshes.new(name)
    made.from_pydata(mesh.positions.tolist(), [], mesh.triangles.tolist())
    for index, uv in enumerate(mesh.uvs):
        write(made.uv_layers.new(name=f"UV{index}").uv, "vector", uv[mesh.triangles])
    return made
