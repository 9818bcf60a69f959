"""Terrains, stones, and skinned walkers that cross them."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from bakehouse.core.arrays import Array
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh, grid_quads, halved
from bakehouse.scene import meshes
from bakehouse.scene.scratch import add_object

Heights = Callable[[Any, Any], Any]
"""From X and Y."""
HIP, STRIDE_FRAMES, METRES_A_FRAME = 0.9, 26, 0.05


def add(name: str, data: Any = None) -> Any:
    return add_object(bpy.context.scene.collection, name, data)


def add_terrain(heights: Heights, side: float, triangles: int) -> None:
    """A square about the origin, named Terrain."""
    cells = round((triangles / 2) ** 0.5)
    x, y = (np.indices((cells + 1,) * 2).reshape(2, -1) / cells - 0.5) * side
    ground = Mesh(np.column_stack([x, y, heights(x, y)]), halved(grid_quads(cells, cells)))
    add("Terrain", meshes.to_blender(ground, "Terrain"))


def add_stones(places: Array, radius: float) -> list[str]:
    """Of unlike sizes. Gives their names."""
    shape, random = meshes.to_blender(sphere_mesh(radius, 16, 8), "Stone"), np.random.default_rng(1)
    stones = [add("Stone", shape) for _ in places]
    for stone, place in zip(stones, places, strict=True):
        stone.location, stone.scale = place, random.uniform(0.6, 1.4, 3)
    return [each.name for each in stones]


def add_walker(radius: float, start: float, heights: Heights, frames: int) -> None:
    """A skinned body of 9,000 triangles on two legs. It goes round the origin at 1.2 m/s, from an angle."""
    bpy.context.scene.frame_end = frames
    rig = _rigged_body()
    for frame in range(frames):
        angle, swing = start + frame * METRES_A_FRAME / radius, 0.4 * np.sin(2 * np.pi * frame / STRIDE_FRAMES)
        x, y = radius * np.cos(angle), radius * np.sin(angle)
        rig.location, rig.rotation_euler.z = (x, y, heights(x, y) + HIP * (np.cos(swing) - 1)), angle
        for path in ("location", "rotation_euler"):
            rig.keyframe_insert(path, frame=frame + 1)
        for leg, side in zip(rig.pose.bones, (-1, 1), strict=True):
            leg.rotation_quaternion = np.cos(swing / 2), side * np.sin(swing / 2), 0, 0
            leg.keyframe_insert("rotation_quaternion", frame=frame + 1)


def _rigged_body() -> Any:
    """It faces +Y. Gives its armature."""
    ball = sphere_mesh(1.0, 48, 32)
    count = len(ball.positions)
    legs = [ball.positions * (0.08, 0.14, HIP / 2) + (side * 0.12, 0, HIP / 2) for side in (-1, 1)]
    points = np.vstack([*legs, ball.positions * (0.25, 0.16, 0.45) + (0, 0, HIP + 0.35)])
    triangles = np.vstack([ball.triangles + part * count for part in range(3)])
    body = add("Walker", meshes.to_blender(Mesh(points, triangles), "Walker"))
    body.parent = rig = add("Rig", bpy.data.armatures.new("Rig"))
    body.modifiers.new("Rig", "ARMATURE").object = bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for part, side in enumerate((-1, 1)):
        bone = rig.data.edit_bones.new(f"Leg {part}")
        bone.head, bone.tail = (side * 0.12, 0, HIP), (side * 0.12, 0, 0)
        body.vertex_groups.new(name=bone.name).add(range(part * count, (part + 1) * count), 1.0, "REPLACE")
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig
