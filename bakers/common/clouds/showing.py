"""A cloud's mesh under its runtime shader, in Blender."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy

from ....core.arrays import Array
from ....scene import meshes
from ....scene.scratch import add_object
from ....shading.eevee import eevee_material
from ....shading.material import Material
from ...stored import Stored


def add_painted(
    stored: Stored,
    role: str,
    material: Material,
    values: Mapping[str, Any],
    collection: bpy.types.Collection,
    pose: Array,
) -> bpy.types.Object:
    """`values` are the dials', and `pose` leads from bake space to the world."""
    mesh, scale = stored.mesh_in_blender(role), 1 / pose[0, 0]
    bindings = replace(stored.bindings(material, values, {}), uv_names=list(mesh.uvs), world_scale=scale)
    reach = stored.imports[role].get("bounds_margin", 0.0) / stored.target.conventions.units_per_metre / scale
    name = stored.name if role == "mesh" else f"{stored.name} {role}"
    data = meshes.to_blender(mesh, name)
    data.materials.append(eevee_material(name, material, bindings, reach, 1.0))
    added = add_object(collection, f"{name} preview", data, pose)
    added.visible_shadow = False
    return added
