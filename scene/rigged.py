"""A preview's meshes, bent by the user's own armature as it is posed and played."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..core.arrays import Array
from ..core.deforming import deformed
from ..core.groups import members
from ..core.mesh import Mesh
from ..core.skin import Skin
from . import meshes
from .model import Model
from .scratch import add_object

WEIGHT_STEPS = 255
"""Blender takes one weight a call, for any number of vertices."""


def pose_of(names: tuple[str, ...], model: Model) -> Array:
    """The source's present pose, for the bones of a bake. One that it no longer has stays at rest."""
    known = dict(zip(model.rig.names, model.rig.pose, strict=True)) if model.rig else {}
    return np.reshape([known.get(name, np.eye(4)) for name in names], (-1, 4, 4))


def as_posed(mesh: Mesh, model: Model) -> Mesh:
    return deformed(mesh, mesh.skin and pose_of(mesh.skin.names, model))


class Follower:
    """A twin of the source's armature. Where the source has several, or is another file, meshes keep their pose."""

    def __init__(self, model: Model, collection: bpy.types.Collection, offset: Array) -> None:
        """`offset` moves the preview, in bake space."""
        self.model, self.collection, self.place = model, collection, model.place() @ offset
        armatures = model.rig.armatures if model.rig else ()
        self.twin: Any = None
        if len(armatures) == 1 and any(each == armatures[0] for each in model.scene.objects):
            self.twin = _twin(armatures[0], self.place @ np.linalg.inv(model.place()))
            collection.objects.link(self.twin)

    def add(self, name: str, mesh: Mesh) -> Any:
        """An object of a mesh in bake space, which has Blender's materials."""
        shown = deformed(mesh) if self.twin else as_posed(mesh, self.model)
        data: Any = meshes.worn(replace(shown, normals=None), name)
        data.normals_split_custom_set(shown.corner_normals().reshape(-1, 3))  # Only these turn with the bones.
        added: Any = add_object(self.collection, name, data, self.place)
        if self.twin and mesh.skin:
            _add_groups(added, mesh.skin)
            added.modifiers.new("Armature", "ARMATURE").object = self.twin
        return added


def _twin(armature: Any, moved: Array) -> bpy.types.Object:
    twin = armature.copy()
    twin.animation_data_clear()
    twin.constraints.clear()
    twin.parent, twin.hide_render, twin.hide_viewport = None, False, False
    twin.matrix_world = Matrix((moved @ np.array(armature.matrix_world)).tolist())
    twin.data = armature.data.copy()
    for bone in twin.data.bones:  # An engine moves what hangs from any bone, and has no bendy ones.
        bone.use_deform, bone.bbone_segments = True, 1
    twin.display_type, twin.show_in_front, twin.hide_select = "WIRE", False, True
    for bone in twin.pose.bones:
        for constraint in list(bone.constraints):
            bone.constraints.remove(constraint)
        copying = bone.constraints.new("COPY_TRANSFORMS")
        copying.target, copying.subtarget = armature, bone.name
        copying.owner_space = copying.target_space = "POSE"
    return twin


def _add_groups(item: Any, skin: Skin) -> None:
    vertices, slots = np.nonzero(skin.weights)
    steps = np.rint(skin.weights[vertices, slots] * WEIGHT_STEPS).astype(int)
    keys, labels = np.unique(skin.joints[vertices, slots] * (WEIGHT_STEPS + 1) + steps, return_inverse=True)
    groups = [item.vertex_groups.new(name=name) for name in skin.names]
    for key, own in zip(keys.tolist(), members(labels, len(keys)), strict=True):
        bone, step = divmod(key, WEIGHT_STEPS + 1)
        groups[bone].add(vertices[own].tolist(), step / WEIGHT_STEPS, "REPLACE")
