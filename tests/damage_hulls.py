"""The damage cases of toon meshes and capsules."""

import bpy
import rigs
from build import cube
from damage_cases import Case, painted


def character(folder, target):
    """With UVs, colours, eyes, and bones that hold different vertices."""
    rig, body, head = rigs.figure(rotation_euler=(0.1, 0.2, 0.5))
    eye = cube("Eye", size=0.2, location=(0.1, -0.3, 0.2))
    eye.parent, body.data.shape_keys.key_blocks["Belly"].value = head, 0.3
    for each in (body, head, eye):
        painted(each)
    bpy.context.view_layer.update()
    return rig


CASES = {
    "toon-mesh": Case("toon-mesh", character, {"feature_width": 0.4}),
    "capsules": Case("capsules", character, {"count": 3}),
}
