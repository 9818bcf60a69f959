"""The bones of the armatures that move some objects, as one list."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array, normalized
from ..core.errors import InputError
from .selection import lineage

STILL = "still"
"""The name of an added bone, which holds what no other bone moves."""
Bone = tuple[bpy.types.Object, str]


def deformer_of(item: Any) -> bpy.types.Object | None:
    """The armature that bends an object by its vertex groups."""
    modifiers = [each for each in item.modifiers if each.type == "ARMATURE" and each.show_render and each.object]
    if any(each.use_bone_envelopes and not each.use_vertex_groups for each in modifiers):
        raise InputError(
            f"Object {item.name!r} is bent by bone envelopes, which no engine has. "
            "Use Weights > Assign from Bone Envelopes, and tick Vertex Groups in its Armature modifier."
        )
    found = {each.object for each in modifiers} | ({item.parent} if item.parent_type == "ARMATURE" else set())
    if len(found) > 1:
        raise InputError(f"Object {item.name!r} is bent by {len(found)} armatures, and engines take one. Join them.")
    return next(iter(found), None)


def carrier_of(item: bpy.types.Object) -> Bone | None:
    """The bone that an object hangs from: by its parents, or by a Child Of or Armature constraint."""
    for each in lineage(item):
        holding: list[Any] = [one for one in each.constraints if one.enabled and one.influence > 0.5]
        targets = [one for one in holding if one.type == "CHILD_OF"]
        targets += [target for one in holding if one.type == "ARMATURE" for target in one.targets]
        held = [(one.target, one.subtarget) for one in targets]
        for armature, name in [*held, *([(each.parent, each.parent_bone)] if each.parent_type == "BONE" else [])]:
            if armature and armature.type == "ARMATURE" and name in armature.data.bones:
                return armature, name
    return None


def armatures_of(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those that bend or carry any of them, each after the one that carries it."""
    found: list[bpy.types.Object] = []

    def add(armature: bpy.types.Object | None, below: tuple[bpy.types.Object, ...] = ()) -> None:
        if armature and armature not in (*found, *below):
            add((carrier_of(armature) or [None])[0], (*below, armature))
            found.append(armature)

    for item in objects:
        add(deformer_of(item))
        add((carrier_of(item) or [None])[0])
    return found


class Skeleton:
    def __init__(self, armatures: Sequence[Any]) -> None:
        self.armatures = armatures
        self.places: dict[Bone | None, int] = {}
        self.names: list[str] = []
        self.parents: list[int] = []
        for armature in armatures:
            for bone in armature.data.bones:  # Blender lists a parent before its children.
                above = (armature, bone.parent.name) if bone.parent else carrier_of(armature)
                self._add((armature, bone.name), bone.name, self.places.get(above, -1))

    def place_of(self, bone: Bone | None) -> int:
        """None stands for the still bone, which is added when it is first asked for."""
        if bone not in self.places:
            self._add(None, STILL, -1)
        return self.places[bone]

    def deforming(self, armature: Any) -> dict[str, int]:
        return {bone.name: self.places[armature, bone.name] for bone in armature.data.bones if bone.use_deform}

    def matrices(self, evaluated: Sequence[Any]) -> Array:
        """(bones, 4, 4) in the world, from an evaluated object for each armature. It lacks the still bone."""
        each = [
            np.array(item.matrix_world, np.float64) @ np.array(item.pose.bones[bone.name].matrix, np.float64)
            for armature, item in zip(self.armatures, evaluated, strict=True)
            for bone in armature.data.bones
        ]
        return np.reshape(each, (-1, 4, 4))

    def _add(self, bone: Bone | None, name: str, parent: int) -> None:
        self.places[bone] = len(self.names)
        while name in self.names:
            name += "_"
        self.names.append(name)
        self.parents.append(parent)


def unscaled(matrices: Array) -> Array:
    """Rotations at the same places, with the same Y. A mirrored bone's X is turned round."""
    y = normalized(matrices[:, :3, 1])
    x = normalized(np.cross(y, matrices[:, :3, 2]))
    rigid = matrices.copy()
    rigid[:, :3, :3] = np.stack([x, y, np.cross(x, y)], axis=-1)
    return rigid
