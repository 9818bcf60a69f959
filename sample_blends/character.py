"""Builds Pip, the rigged character that the toon kinds share. She is 1.1 m tall, and faces -Y."""

import tempfile
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np

from bakehouse.core.arrays import Array
from bakehouse.core.images import write_image
from bakehouse.core.texture import from_srgb, to_bytes
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from sample_blends import character_face as face
from sample_blends.character_body import BONES, body, brass
from sample_blends.character_hair import hair
from sample_blends.patches import MIRROR, Patch, packed

COLORS = {
    "Face": face.SKIN,
    "Skin": face.SKIN,
    "Eyes": (0.13, 0.6, 0.68),
    "Lashes": (0.27, 0.12, 0.13),
    "Mouth": (0.86, 0.36, 0.38),
    "Hair": (0.98, 0.58, 0.42),
    "Coat": (0.17, 0.45, 0.56),
    "Cloth": (0.98, 0.95, 0.89),
    "Ribbon": (0.87, 0.24, 0.29),
    "Boots": (0.45, 0.27, 0.21),
    "Metal": (1.0, 0.8, 0.36),
}
"""sRGB, by material."""
ROUGHNESS = {"Eyes": 0.3, "Hair": 0.5, "Boots": 0.5, "Metal": 0.3}
# A frame, and the turns of bones about their own axes, in degrees. The first and the last are the rest pose.
WAVE = {
    1: {},
    14: {"Arm.L": (15, 0, 14), "Forearm.L": (20, 0, 62), "Head": (0, 14, -7), "Spine": (0, 6, 3), "Shin.R": (35, 0, 0)},
    24: {"Arm.L": (15, 0, 10), "Forearm.L": (20, 0, 25), "Head": (0, 16, -9), "Spine": (0, 6, 4), "Shin.R": (45, 0, 0)},
    34: {"Arm.L": (15, 0, 14), "Forearm.L": (20, 0, 62), "Head": (0, 14, -7), "Spine": (0, 6, 3), "Shin.R": (35, 0, 0)},
    48: {},
}


def build_character() -> bpy.types.Object:
    """Into the current scene. Gives the armature, whose children are Face, Eyes, Lashes, Mouth, Hair, Body, Metal."""
    parts = {
        "Face": face.head(),
        "Eyes": face.eyes(),
        "Lashes": face.lashes(),
        "Mouth": face.mouth(),
        "Hair": hair(),
        "Body": body(),
        "Metal": brass(),
    }
    placed = iter(packed([patch for patches in parts.values() for patch in patches], 0.5))
    rig, materials = _rig(), {name: _material(name) for name in COLORS}
    for name, patches in parts.items():
        made = _sewn(name, [next(placed) for _ in patches], materials)
        made.parent, made.modifiers.new("Armature", "ARMATURE").object = rig, rig
    return rig


def add_wave(rig: Any) -> None:
    """Keys a wave of the hand, which starts from the rest pose."""
    for name in sorted({name for turns in WAVE.values() for name in turns}):
        bone = rig.pose.bones[name]
        bone.rotation_mode = "XYZ"
        for frame, turns in WAVE.items():
            bone.rotation_euler = np.radians(turns.get(name, (0, 0, 0)))
            bone.keyframe_insert("rotation_euler", frame=frame)
    rig.animation_data.action.name, bpy.context.scene.frame_end = "Wave", max(WAVE)


def _linked(name: str, data: Any) -> Any:
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def _rig() -> Any:
    rig = bpy.context.view_layer.objects.active = _linked("Pip", bpy.data.armatures.new("Pip"))
    rig.data.display_type, bones = "STICK", rig.data.edit_bones
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head, tail) in BONES.items():
        for side, flip in ((".L", 1), (".R", MIRROR))[: 1 + name.endswith(".L")]:
            bone = bones.new(name.replace(".L", side))
            bone.head, bone.tail = np.multiply(head, flip), np.multiply(tail, flip)
            bone.parent = parent and bones[parent.replace(".L", side)]
            bone.align_roll((0, -1, 0))
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _sewn(name: str, patches: list[Patch], materials: dict[str, bpy.types.Material]) -> Any:
    firsts = np.cumsum([0] + [patch.points[..., 0].size for patch in patches])
    quads = np.concatenate([patch.quads() + first for patch, first in zip(patches, firsts, strict=False)])
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata(_joined([patch.points for patch in patches]), [], quads.tolist(), shade_flat=False)
    uvs = np.concatenate([face.eye_uvs(patch) if name == "Eyes" else patch.uvs() for patch in patches])
    meshes.write(mesh.uv_layers.new().uv, "vector", np.round(uvs[quads] * 2**13) / 2**13)
    worn = list(dict.fromkeys(patch.material for patch in patches))
    for each in worn:
        mesh.materials.append(materials[each])
    mesh.polygons.foreach_set("material_index", [worn.index(each.material) for each in patches for _ in each.quads()])
    made = _linked(name, mesh)
    for patch, first in zip(patches, firsts.tolist(), strict=False):
        _weigh(made, patch, first)
    if any(patch.blink is not None for patch in patches):
        made.shape_key_add(name="Basis")
        blink = made.shape_key_add(name="Blink")
        blink.value = 0.0
        meshes.write(blink.data, "co", _joined([each.points if each.blink is None else each.blink for each in patches]))
    _weld(mesh, firsts)
    if name == "Metal":
        mesh.set_sharp_from_angle(angle=np.radians(29))
    return made


def _joined(grids: list[Array]) -> Array:
    """Rounded to a sixteenth of a millimetre, which makes the file far smaller."""
    return np.round(np.concatenate([grid.reshape(-1, 3) for grid in grids]) * 2**14) / 2**14


def _weigh(made: Any, patch: Patch, first: int) -> None:
    rows, columns, _ = patch.points.shape
    for bone, weights in patch.bones.items():
        group = made.vertex_groups.get(bone) or made.vertex_groups.new(name=bone)
        for row, weight in enumerate(np.broadcast_to(weights, rows)):
            if weight:
                group.add(range(first + row * columns, first + (row + 1) * columns), weight, "REPLACE")


def _weld(mesh: bpy.types.Mesh, firsts: Array) -> None:
    """Each patch's seam and tips, but never one patch to another."""
    solid = bmesh.new()
    solid.from_mesh(mesh)
    vertices = list(solid.verts)
    for own in np.split(np.array(vertices, object), firsts[1:-1]):
        bmesh.ops.remove_doubles(solid, verts=list(own), dist=4e-5)
    solid.to_mesh(mesh)
    solid.free()
    for name in [each.name for each in mesh.attributes if each.name.startswith(".select")]:
        mesh.attributes.remove(mesh.attributes[name])


def _material(name: str) -> bpy.types.Material:
    material, color = bpy.data.materials.new(name), tuple(from_srgb(np.array(COLORS[name])))
    material.diffuse_color, material.metallic = (*color, 1.0), float(name == "Metal")
    nodes = Nodes(versions.empty_tree(material))
    surface = nodes.add("BsdfPrincipled", color, material.metallic, ROUGHNESS.get(name, 0.8), location=(-300, 0))
    nodes.add("OutputMaterial", surface.outputs[0])
    paints = {}
    if name == "Face":
        paints = {"Base Color": ("face_color", face.face_paint(256))}
    elif name == "Eyes":
        iris, shine = face.eye_paint(1024)
        paints = {"Emission Color": ("eye_highlights", shine), "Base Color": ("eye_color", iris)}
        surface.inputs["Emission Strength"].default_value = 1.0
    for index, (socket, paint) in enumerate(paints.items()):
        nodes.tree.nodes.active = image = nodes.add("TexImage", image=_image(*paint), location=(-650, 300 * index))
        nodes.feed(surface.inputs[socket], image.outputs[0])
    return material


def _image(name: str, paint: Array) -> bpy.types.Image:
    with tempfile.TemporaryDirectory() as folder:
        write_image(path := Path(folder) / "paint.png", to_bytes(paint))
        content = path.read_bytes()
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=content, data_len=len(content))  # pyright: ignore[reportArgumentType]
    image.source = "FILE"
    return image
