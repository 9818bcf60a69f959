"""Which way a baked character's head points, at rest and as its bone turns."""

from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ....core.arrays import Array, normalized
from ....core.baked import blender_matrix, target_matrix
from ....core.mesh import Mesh
from ....scene.model import Model
from ....scene.rigged import Follower, pose_of
from ....scene.scratch import add_object
from ....shading.sun_turn import to_light_of
from ...stored import Stored

AXES = {"face_forward": "rest_forward", "face_up": "rest_up"}
"""Each control, and the bake's value that it starts from."""


def head_bone(mesh: Mesh, face: Array) -> str:
    """The one that carries most of these triangles, if there are bones."""
    if not (mesh.skin and mesh.skin.names and len(face)):
        return ""
    vertices = mesh.triangles[face].ravel()
    return mesh.skin.names[
        np.bincount(mesh.skin.joints[vertices].ravel(), mesh.skin.weights[vertices].ravel()).argmax()
    ]


def front_angle(stored: Stored) -> float:
    """How far the character is turned about Z from facing -Y, in radians."""
    x, y, _ = _rest_axes(stored).get("face_forward", (0.0, -1.0, 0.0))
    return float(np.arctan2(x, -y))


def posed_head(stored: Stored, model: Model) -> dict[str, Any]:
    """The controls' values for the source's present pose."""
    turn = pose_of((_bone(stored),), model)[0, :3, :3]
    axes = {name: normalized(turn @ axis @ target_matrix(stored.target)) for name, axis in _rest_axes(stored).items()}
    return {name: tuple(axis.tolist()) for name, axis in axes.items()}


def following_head(stored: Stored, follower: Follower) -> dict[str, Any]:
    """The same as nodes, which follow the preview's armature if it has one."""
    bone = follower.twin and follower.twin.data.bones.get(_bone(stored))
    if not bone:
        return posed_head(stored, follower.model)
    to_bone, values = (follower.twin.matrix_world @ bone.matrix_local).to_3x3().inverted_safe(), {}
    for name, axis in _rest_axes(stored).items():
        pointer: Any = add_object(follower.collection, name.replace("_", " ").title(), None)
        pointer.parent, pointer.parent_type, pointer.parent_bone = follower.twin, "BONE", bone.name
        turn = (to_bone @ Vector(axis.tolist())).to_track_quat("Z", "Y")
        pointer.matrix_basis, pointer.empty_display_size = Matrix.LocRotScale(None, turn, None), 0.0
        values[name] = to_light_of(pointer, stored.target)
    return values


def _rest_axes(stored: Stored) -> dict[str, Array]:
    shader, back = stored.baked.shader, blender_matrix(stored.target)
    return {name: normalized(np.array(shader[rest]) @ back) for name, rest in AXES.items() if rest in shader}


def _bone(stored: Stored) -> str:
    return stored.baked.documents.get("head", {}).get("bone", "")
