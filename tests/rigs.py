"""Small rigged sources, and Blender's own word on where their vertices are."""

import bpy
import build
import numpy as np
from mathutils import Quaternion

from bakehouse.scene import meshes

BONES = (("Hip", None, 0.0, 1.0), ("Spine", "Hip", 1.0, 2.0), ("Head", "Spine", 2.0, 2.5))


def armature(bones=BONES, name="Rig", **properties):
    """A chain up Z, each bone as its name, parent, and the heights of its ends."""
    made = build.linked(name, bpy.data.armatures.new(name), **properties)
    bpy.context.view_layer.objects.active = made
    bpy.ops.object.mode_set(mode="EDIT")
    for bone, parent, low, high in bones:
        added = made.data.edit_bones.new(bone)
        added.head, added.tail, added.roll = (0, 0, low), (0, 0, high), 0.3
        added.parent = parent and made.data.edit_bones[parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    return made


def column(name="Body", rings=9, half=0.25):
    """A flat-shaded square post, 2 m tall."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
    points = [(x, y, z) for z in np.linspace(0, 2, rings) for x, y in square]
    sides = [
        (at + side, at + (side + 1) % 4, at + 4 + (side + 1) % 4, at + 4 + side)
        for at in range(0, 4 * rings - 4, 4)
        for side in range(4)
    ]
    data = bpy.data.meshes.new(name)
    data.from_pydata(points, [], [*sides, (3, 2, 1, 0), range(len(points) - 4, len(points))])
    data.materials.append(build.principled(build.RED))
    return build.linked(name, data)


def bind(body, rig):
    """To Hip and Spine, blended round their joint, with weights that do not sum to 1."""
    hip, spine = (body.vertex_groups.new(name=name) for name in ("Hip", "Spine"))
    for vertex in body.data.vertices:
        share = float(np.clip(vertex.co.z - 0.5, 0, 1))
        hip.add([vertex.index], 0.8 * (1 - share), "REPLACE")
        spine.add([vertex.index], 0.8 * share, "REPLACE")
    body.parent, body.modifiers.new("Armature", "ARMATURE").object = rig, rig
    return body


def add_key(body, name, move):
    """`move` takes the vertices, and gives their offsets."""
    if not body.data.shape_keys:
        body.shape_key_add(name="Basis")
    key, points = body.shape_key_add(name=name, from_mix=False), meshes.positions(body.data)
    meshes.write(key.data, "co", points + move(points))
    key.value = 0
    return key


def figure(**place):
    """A hard-edged post on three bones, with a shape key, and a box that hangs from its last bone."""
    rig = armature(**place)
    body = bind(column(), rig)
    add_key(body, "Belly", lambda points: points * (1, 1, 0) * (abs(points[:, 2:] - 0.5) < 0.1))
    head = build.cube("Head", build.principled(build.BLUE), size=0.6)
    head.parent, head.parent_type, head.parent_bone, head.location = rig, "BONE", "Head", (0.05, -0.2, 0)
    return rig, body, head


def bend(rig, angle=0.6, seed=1):
    """Every bone, each round an axis of its own."""
    for bone in sorted(rig.pose.bones, key=lambda each: each.name):
        axis = np.random.default_rng([seed, *bone.name.encode()]).normal(size=3)
        bone.rotation_mode, bone.rotation_quaternion = "QUATERNION", Quaternion(axis, angle)


def shown_points():
    """The vertices of the scene's meshes that render, in the world, as Blender deforms them."""
    depsgraph, found = bpy.context.evaluated_depsgraph_get(), []
    for item in bpy.context.scene.objects:
        if item.type == "MESH" and not item.hide_render:
            shown = item.evaluated_get(depsgraph)
            matrix = np.array(shown.matrix_world)
            found.append(meshes.surface_points(shown.data) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(found)


def distance(first, second):
    """The farthest that a point of either set is from the other set."""
    first, second = np.float64(first), np.float64(second)
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return float(np.sqrt(max(squares.min(axis=0).max(), squares.min(axis=1).max(), 0)))
