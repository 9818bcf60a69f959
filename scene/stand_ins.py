"""Scratch objects that stand where a model's parts do, with other materials."""

from collections.abc import Mapping
from typing import Any

import bpy
from mathutils import Matrix

from ..core.arrays import Array
from .model import Model


def add_stand_ins(
    collection: bpy.types.Collection, model: Model, materials: Mapping[bpy.types.Material | None, bpy.types.Material]
) -> list[Any]:
    copies = {mesh: mesh.copy() for mesh in model.meshes()}
    for mesh, copy in copies.items():
        for index, used in enumerate(mesh.materials):
            copy.materials[index] = materials[used]
    stand_ins = []
    for index, part in enumerate(model.parts):
        # Blender is slow to make many equal names unique.
        stand_in = add_placed(collection, f"{index} {part.name}", copies[part.mesh], part.matrix)
        for name, value in part.inputs.items():
            stand_in[name] = value
        stand_ins.append(stand_in)
    return stand_ins


def add_placed(
    collection: bpy.types.Collection, name: str, data: bpy.types.ID | None, matrix: Array
) -> bpy.types.Object:
    """An object's own transform cannot hold the shear that a scaled parent gives, but its parent inverse can."""
    added = bpy.data.objects.new(name, data)
    collection.objects.link(added)
    wanted = Matrix(matrix.tolist())
    if wanted.to_3x3().normalized().is_orthogonal:
        added.matrix_world = wanted
    else:
        added.parent = bpy.data.objects.new("Shear", None)
        collection.objects.link(added.parent)
        added.matrix_parent_inverse = wanted
    return added
