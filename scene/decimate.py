"""Blender's edge collapse, on arrays."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..core.mesh import Mesh
from . import meshes
from .scratch import add_object, scratch_data


def decimations(mesh: Mesh, counts: Iterable[int]) -> list[Mesh]:
    """With about these counts of triangles, each from the one before. UVs, colours, normals and slots come along."""
    found = []
    with scratch_data():
        scene = bpy.data.scenes.new("Decimate")
        data = meshes.to_blender(mesh, "Decimate")
        for _ in mesh.materials:
            data.materials.append(None)
        holder: Any = add_object(scene.collection, "Decimate", data)
        modifier = holder.modifiers.new("Decimate", "DECIMATE")
        for count in counts:
            modifier.ratio = min((count + 0.5) / max(len(holder.data.polygons), 1), 1.0)
            scene.view_layers[0].update()
            holder.data = bpy.data.meshes.new_from_object(holder.evaluated_get(scene.view_layers[0].depsgraph))
            found.append(_like(mesh, holder.data))
    return found


def _like(source: Mesh, data: Any) -> Mesh:
    loops = meshes.read(data.loop_triangles, "loops", 3, np.int32)
    return Mesh(
        meshes.positions(data),
        meshes.corner_vertices(data)[loops],
        {name: meshes.read(data.uv_layers[name].uv, "vector", 2)[loops] for name in source.uvs},
        None if source.normals is None else meshes.read(data.corner_normals, "vector", 3)[loops],
        {name: meshes.read(data.color_attributes[name].data, "color", 4)[loops] for name in source.colors},
        source.materials,
        None if source.slots is None else meshes.read(data.loop_triangles, "material_index", dtype=np.int32).ravel(),
    )
