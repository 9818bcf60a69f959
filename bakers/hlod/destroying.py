"""Destroys and restores the pieces of a preview, as a game would: by changing the state texture and nothing else."""

import json
from collections.abc import Collection, Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Array
from ...core.errors import InputError
from ...scene import meshes
from ...scene.previews import PREVIEW_MARK
from ..common.surface_trees import surface_tree
from .encoding import WIDTH, ids_in

STATE, OWNERS = "bakehouse_state", "bakehouse_owners"
"""Properties of a preview's HLOD: its state image, and as JSON, the IDs that each source object has a part in."""


def destroy(job: str, objects: Collection[bpy.types.Object] | None, restore: bool) -> int:
    """The pieces of these source objects, or with None, all. Gives how many that changed."""
    hlod = _preview_of(job)
    owners = json.loads(hlod[OWNERS])
    names = owners if objects is None else [item.name for item in objects]
    return set_state(hlod[STATE], (number for name in names for number in owners.get(name, ())), restore)


def pick(job: str, origin: Vector, direction: Vector, restore: bool) -> int:
    """Destroy the first standing piece on a ray, or restore the first destroyed one. Gives its ID, or 0."""
    hlod = _preview_of(job)
    mesh, to_mesh = hlod.data, hlod.matrix_world.inverted_safe()
    loops = meshes.read(mesh.loop_triangles, "loops", 3, np.int32)
    ids = ids_in(meshes.read(mesh.color_attributes[0].data, "color", 4))[loops[:, 0]]
    chosen = np.flatnonzero(standing(hlod[STATE])[ids] != restore)
    tree = surface_tree(meshes.positions(mesh), meshes.corner_vertices(mesh)[loops[chosen]])
    hit = tree.ray_cast(to_mesh @ origin, to_mesh.to_3x3() @ direction)[2]
    number = 0 if hit is None else int(ids[chosen[hit]])
    set_state(hlod[STATE], [number], restore)
    return number


def standing(image: Any) -> Array:
    """By ID."""
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(-1, WIDTH, 4)[::-1, :, 0].ravel() > 0.5


def set_state(image: Any, ids: Iterable[int], stands: bool) -> int:
    """Gives how many pieces that changed."""
    before = standing(image)
    after = before.copy()
    after[[number for number in ids if number]] = stands
    pixels = np.ones((len(after) // WIDTH, WIDTH, 4), np.float32)
    pixels[::-1, :, :3] = after.reshape(-1, WIDTH, 1)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()  # Or it would count as unsaved, which stops a bake.
    image.update_tag()
    return int((before != after).sum())


def _preview_of(job: str) -> Any:
    for item in bpy.data.objects:
        if item.get(PREVIEW_MARK) == job and item.get(STATE):
            return item
    raise InputError(f"{job} has no preview. Press Preview first.")
