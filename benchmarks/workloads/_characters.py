"""A rigged troll of any fineness: a smiling face, eyes, a mane, a patterned coat and a hard-edged club."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from bakehouse.core.arrays import Array, normalized
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh
from bakehouse.core.views import axes_toward, spread_directions
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import add_object
from benchmarks.workloads import Size, Work

HEAD, HEAD_RADIUS = np.array([0.0, -0.05, 1.72]), 0.2
LOCKS, WEIGHT_STEPS = 40, 8


class Bone(NamedTuple):
    parent: str
    head: tuple[float, ...]
    tail: tuple[float, ...]
    radius: float


def _limbs(side: str, x: int) -> dict[str, Bone]:
    return {
        f"Arm.{side}": Bone("Chest", (0.25 * x, 0, 1.42), (0.58 * x, 0.03, 1.2), 0.1),
        f"Forearm.{side}": Bone(f"Arm.{side}", (0.58 * x, 0.03, 1.2), (0.8 * x, -0.1, 0.85), 0.085),
        f"Thigh.{side}": Bone("Belly", (0.16 * x, 0, 0.85), (0.24 * x, -0.06, 0.45), 0.13),
        f"Shin.{side}": Bone(f"Thigh.{side}", (0.24 * x, -0.06, 0.45), (0.24 * x, 0.02, 0.05), 0.1),
    }


BONES = {
    "Belly": Bone("", (0, 0, 0.8), (0, 0, 1.15), 0.3),
    "Chest": Bone("Belly", (0, 0, 1.15), (0, 0, 1.52), 0.27),
    "Skull": Bone("Chest", (0, 0, 1.52), (0, -0.05, 1.9), 0.0),
    **_limbs("L", 1),
    **_limbs("R", -1),
}


def troll_work(size: Size) -> Work:
    return Work(f"A rigged character of {add_troll(size.pick(2_000, 20_000, 200_000)):,} triangles")


def add_troll(triangles: int) -> int:
    """Of about so many triangles. Gives their count."""
    rig, random = _add_rig(), np.random.default_rng(14)
    coat, hair = _coat(random), _plain("Mane hair", (0.5, 0.12, 0.03))
    fleshy = {name: bone for name, bone in BONES.items() if bone.radius}
    for name, bone in fleshy.items():
        _add(name, _spindle(bone.head, bone.tail, bone.radius, triangles * 0.45 / len(fleshy)), coat, rig, name, True)
    face = _add("Face", _face(triangles * 0.2), _plain("Hide", (0.35, 0.5, 0.25)), rig, "Skull")
    _add_smile(face)
    white = _plain("Eyeball", (0.9, 0.8, 0.2))
    for x in (-0.075, 0.075):
        eye = _ball(triangles * 0.01)
        _add("Eye", replace(eye, positions=0.035 * eye.positions + HEAD + (x, -0.17, 0.03)), white, rig, "Skull")
    for way in normalized(spread_directions(LOCKS, 0.35, 1.0) + np.array([0, 0.3, 0])):
        root, tip = HEAD + 0.8 * HEAD_RADIUS * way, HEAD + random.uniform(1.6, 2.1) * HEAD_RADIUS * way
        _add("Lock", _spindle(root, tip, 0.03, triangles * 0.3 / LOCKS), hair, rig, "Skull")
    club = _spindle((0.8, -0.1, 0.85), (0.85, -0.7, 0.6), 0.07, triangles * 0.03)
    _add("Club", club, _plain("Iron", (0.6, 0.6, 0.65), 1.0), rig, "Forearm.L").data.shade_flat()
    return sum(len(each.polygons) for each in bpy.data.meshes)


def _ball(triangles: float) -> Mesh:
    rings = max(round(np.sqrt(triangles / 4) + 0.5), 3)
    return replace(sphere_mesh(1.0, 2 * rings, rings), normals=None)


def _spindle(start: Any, end: Any, radius: float, triangles: float) -> Mesh:
    ball, along = _ball(triangles), np.subtract(end, start)
    stretched = ball.positions * (radius, radius, np.linalg.norm(along) / 2 + radius / 2)
    return replace(ball, positions=stretched @ axes_toward(normalized(along)[None])[0] + np.add(start, end) / 2)


def _face(triangles: float) -> Mesh:
    ball = _ball(triangles)
    x, y, z = ball.positions.T
    nose = 0.35 * np.exp(-((x / 0.16) ** 2) - ((z + 0.15) / 0.22) ** 2) * (y < 0)
    return replace(ball, positions=HEAD + HEAD_RADIUS * np.column_stack([x, y - nose, z]))


def _add_smile(face: Any) -> None:
    face.shape_key_add(name="Basis")
    key, points = face.shape_key_add(name="Smile"), meshes.positions(face.data)
    nearness = (1 - np.linalg.norm(points - HEAD - (0, -0.17, -0.1), axis=1) / 0.08).clip(0)
    meshes.write(key.data, "co", points + np.outer(nearness, (0, 0, 0.02)))
    key.value = 0


def _add_rig() -> Any:
    rig: Any = add_object(bpy.context.scene.collection, "Troll", bpy.data.armatures.new("Troll"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, bone in BONES.items():
        added = rig.data.edit_bones.new(name)
        added.head, added.tail, added.parent = bone.head, bone.tail, rig.data.edit_bones.get(bone.parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _add(name: str, mesh: Mesh, material: Any, rig: Any, bone: str, blends: bool = False) -> Any:
    """One that blends is partly held by its bone's parent, near their joint."""
    item: Any = add_object(bpy.context.scene.collection, name, meshes.worn(replace(mesh, materials=(material,)), name))
    item.parent, item.modifiers.new("Armature", "ARMATURE").object = rig, rig
    own, shares = item.vertex_groups.new(name=bone), np.ones(len(mesh.positions))
    above = item.vertex_groups.new(name=BONES[bone].parent) if blends and BONES[bone].parent else None
    if above:
        shares = _stepped(0.5 + 2 * np.linalg.norm(mesh.positions - BONES[bone].head, axis=1))
    for share in np.unique(shares).tolist():
        held = np.flatnonzero(shares == share).tolist()
        own.add(held, share, "REPLACE")
        if above and share < 1:
            above.add(held, 1 - share, "REPLACE")
    return item


def _stepped(shares: Array) -> Array:
    return np.rint(shares.clip(0, 1) * WEIGHT_STEPS) / WEIGHT_STEPS


def _plain(name: str, color: Any, metallic: float = 0.0) -> Any:
    made = bpy.data.materials.new(name)
    nodes = Nodes(versions.empty_tree(made))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, metallic, 0.4))
    return made


def _coat(random: np.random.Generator) -> Any:
    """Patches of four colours, in a packed image."""
    patches = np.insert(random.uniform(0.1, 0.9, (4, 3)), 3, 1, axis=1)[random.integers(4, size=(8, 8))]
    image: Any = bpy.data.images.new("Patches", 512, 512)
    image.pixels.foreach_set(patches.repeat(64, axis=0).repeat(64, axis=1).astype(np.float32).ravel())
    image.pack()
    made = bpy.data.materials.new("Coat")
    nodes = Nodes(versions.empty_tree(made))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", nodes.value("TexImage", image=image), 0.0, 0.8))
    return made
