"""What the artist needs to judge a skeleton and to mend it: a diagram, and a copy as parented objects."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import members
from ...core.mesh import Mesh
from ...core.poses import beside
from ...scene import meshes
from ...scene.extract import PREFIX
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.library.pivots import LEVELS
from ...shading.studio import diffuse_material
from ..common.plants.choices import Hierarchy
from ..common.plants.hierarchy import STILL, skeleton_of
from ..common.plants.skeleton import Skeleton
from .settings import Settings

STEM_NAMES = ("Trunk", "Branch", "Twig")
LEVEL_COLORS = ((0.35, 0.16, 0.07), (0.9, 0.45, 0.03), (0.05, 0.3, 0.85), (0.12, 0.55, 0.1))
SHADES = (0.55, 0.78, 1.0)
"""So that neighbours of one level can be told apart."""
MOST_OBJECTS = 20_000
# A dart from the pivot along X, in lengths of its element: an octahedron with one long point.
DART = np.array([(0, 0, 0), (0, 1, 0), (0, 0, 1), (0, -1, 0), (0, 0, -1), (0, 0, 0)]) * 1.0
DART_FACES = np.array([(end, side + 1, (side + turn) % 4 + 1) for end, turn in ((0, -1), (5, 1)) for side in range(4)])


def show_parts(model: Model, settings: Settings, bearing: float, collection: bpy.types.Collection) -> None:
    source = merged(model)
    skeleton = skeleton_of(model, source, settings.hierarchy).limited(LEVELS)
    pose = model.place() @ beside(source.mesh.positions, bearing)
    for level in range(int(skeleton.levels.max()) + 1):
        add_diagram(collection, f"Level {level}", source.mesh, skeleton, pose, skeleton.levels == level)


def add_diagram(
    collection: bpy.types.Collection,
    name: str,
    mesh: Mesh,
    skeleton: Skeleton,
    pose: Array,
    shown: Array,
    toward: Array | None = None,
) -> None:
    """The shown elements in their level's colour, and a dart from each pivot along its axis, drawn in front.

    A render cannot draw in front, so there the darts are moved `toward` its orthographic camera.
    """
    is_shown = shown[skeleton.of_triangle]
    slots = skeleton.levels * len(SHADES) + np.arange(skeleton.count) % len(SHADES)
    used, triangles = np.unique(mesh.triangles[is_shown], return_inverse=True)
    worn, slots = np.unique(slots[skeleton.of_triangle[is_shown]], return_inverse=True)
    parts = meshes.to_blender(Mesh(mesh.positions[used], triangles.reshape(-1, 3), slots=slots), name)
    parts.shade_flat()
    for level, shade in zip(*np.divmod(worn, len(SHADES)), strict=True):
        parts.materials.append(
            diffuse_material(f"Level {level}", tuple(each * SHADES[shade] for each in LEVEL_COLORS[level]))
        )
    darts = meshes.to_blender(_darts(mesh, skeleton, shown, toward), f"{name} pivots")
    darts.materials.append(diffuse_material("Pivots", (0.9, 0.02, 0.1)))
    add_object(collection, name, parts, pose)
    add_object(collection, f"{name} pivots", darts, pose).show_in_front = True


def _darts(mesh: Mesh, skeleton: Skeleton, shown: Array, toward: Array | None) -> Mesh:
    lengths = skeleton.farthest(skeleton.along(mesh))[shown, None, None]
    widths = np.minimum(0.025 * lengths, 0.005 * np.ptp(mesh.positions, axis=0).max())
    local = DART * widths
    local[:, 0, 0], local[:, 5, 0] = -widths[:, 0, 0], 0.3 * lengths[:, 0, 0]
    points = skeleton.pivots[shown, None] + local @ skeleton.frames[shown] + (0 if toward is None else toward)
    return Mesh(points.reshape(-1, 3), (DART_FACES + len(DART) * np.arange(len(points))[:, None, None]).reshape(-1, 3))


def editable_copy(model: Model, settings: Settings, bearing: float, collection: bpy.types.Collection) -> dict[str, Any]:
    """An object for each element, with its origin at the pivot and its X along the axis. Faces stay as they were."""
    source = merged(model)
    mesh, skeleton = source.mesh, skeleton_of(model, source, settings.hierarchy).ordered()
    if skeleton.count > MOST_OBJECTS:
        raise InputError(f"It has {skeleton.count:,} parts, and a copy may have {MOST_OBJECTS:,}. Copy it in pieces.")
    # A fork may run through a polygon, which must go one way.
    of_face = np.empty(int(source.faces.max()) + 1, np.intp)
    of_face[source.faces] = skeleton.of_triangle
    labels = of_face[source.faces]
    triangles = members(labels, skeleton.count)
    poses = np.tile(np.eye(4), (skeleton.count, 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = skeleton.frames.transpose(0, 2, 1), skeleton.pivots / model.scale
    base = model.place() @ beside(mesh.positions, bearing) @ np.diag([model.scale] * 3 + [1])
    root = add_object(collection, collection.name, None, base)
    made: list[bpy.types.Object] = []
    for index, (chosen, parent, level) in enumerate(zip(triangles, skeleton.parents, skeleton.levels, strict=True)):
        is_leaf = level and not (skeleton.has_children[index] or skeleton.is_slender[index])
        name = f"{'Leaf' if is_leaf else STEM_NAMES[min(level, 2)]} {index}"
        piece = source.picked(chosen)
        local = replace(piece.mesh, positions=piece.mesh.positions - skeleton.pivots[index])
        data = meshes.to_blender(local.transformed(skeleton.frames[index].T / model.scale), name, piece.polygons())
        for material in piece.mesh.materials:
            data.materials.append(material)
        made.append(
            add_object(collection, name, data, np.linalg.inv(poses[parent]) @ poses[index] if level else poses[index])
        )
        made[-1].parent = made[parent] if level else root
        if skeleton.is_still[index]:
            made[-1][PREFIX + STILL] = True
    return {"hierarchy": Hierarchy.OBJECTS.value}
