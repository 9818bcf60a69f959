"""Mesh data as arrays, and arrays as meshes."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.mesh import Mesh
from . import versions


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
    """From the attribute, which is many times quicker than from the loops."""
    corners: Any = mesh.attributes.get(".corner_vert")
    return read(corners.data, "value", dtype=np.int32).ravel() if corners else np.empty(0, np.int32)


def face_slots(mesh: bpy.types.Mesh) -> Array:
    """Each face's material index, as (faces, 1). From the attribute too, which a mesh of one slot may lack."""
    slots: Any = mesh.attributes.get("material_index")
    return read(slots.data, "value", dtype=np.int32) if slots else np.zeros((len(mesh.polygons), 1), np.int32)


def smooth_faces(mesh: bpy.types.Mesh) -> Array:
    sharp: Any = mesh.attributes.get("sharp_face")
    return ~read(sharp.data, "value", dtype=bool) if sharp else np.ones((len(mesh.polygons), 1), bool)


def surface_points(mesh: bpy.types.Mesh) -> Array:
    """The vertices that faces use. Loose ones do not render."""
    return positions(mesh)[np.bincount(corner_vertices(mesh), minlength=len(mesh.vertices)) > 0]


def triangle_corners(mesh: bpy.types.Mesh) -> Array:
    return positions(mesh)[read(mesh.loop_triangles, "vertices", 3, np.int32).ravel()]


def to_blender(mesh: Mesh, name: str, polygons: tuple[Array, Array] | None = None) -> bpy.types.Mesh:
    """With its UVs, colours and normals, but no materials.

    `polygons` makes other faces than the triangles. It gives their corners, as indices into the triangles' corners,
    and where each face starts among those.
    """
    count = mesh.triangles.size
    corners, starts = polygons or (np.arange(count), np.arange(0, count, 3))

    def at_corners(values: Array) -> Array:
        return values.reshape(count, -1)[corners if polygons else slice(None)]

    made: Any = bpy.data.meshes.new(name)
    for items, size in ((made.vertices, len(mesh.positions)), (made.loops, len(corners)), (made.polygons, len(starts))):
        items.add(size)
    write(made.attributes["position"].data, "vector", mesh.positions)
    if len(corners):
        made.attributes[".corner_vert"].data.foreach_set("value", at_corners(mesh.triangles).astype(np.int32).ravel())
    made.polygons.foreach_set("loop_start", starts.astype(np.int32))
    if mesh.slots is not None:
        slots = made.attributes.new("material_index", "INT", "FACE")
        slots.data.foreach_set("value", mesh.slots[corners[starts] // 3].astype(np.int32))
    made.update(calc_edges=True)
    for key, uv in mesh.uvs.items():
        write(made.uv_layers.new(name=key, do_init=False).uv, "vector", at_corners(uv))
    for key, color in mesh.colors.items():
        write(made.color_attributes.new(key, "FLOAT_COLOR", "CORNER").data, "color", at_corners(color))
    if mesh.colors:
        made.color_attributes.active_color_index = made.color_attributes.render_color_index = 0
    if mesh.normals is not None:
        versions.set_normals(made, at_corners(mesh.normals))
    return made


def worn(mesh: Mesh, name: str) -> bpy.types.Mesh:
    """As `to_blender`, in its materials, which must be Blender's."""
    made = to_blender(mesh, name)
    for material in mesh.materials:
        made.materials.append(material)
    return made


class Dresser:
    """Gives materials to thousands of scratch meshes that no object uses.

    For each, Blender searches all objects by name until it has found the mesh's users. So the first one holds it.
    """

    def __init__(self) -> None:
        self.holder: Any = None

    def dress(self, mesh: Any, materials: Iterable[Any]) -> None:
        self.holder = self.holder or bpy.data.objects.new(" ", mesh)
        self.holder.data = mesh
        for index, material in enumerate(materials):
            if index == len(mesh.materials):
                mesh.materials.append(None)
            mesh.materials[index] = material
