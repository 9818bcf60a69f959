"""A lightmap of 50 objects beside Blender's bake operator, in time and in error."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.lightmap.measuring import Surface
from bakehouse.bakers.lightmap.texels import texels_of
from bakehouse.bakers.lightmap.unwrap import lightmap_uvs
from bakehouse.core.arrays import Array
from bakehouse.core.mesh import area_vectors
from bakehouse.core.progress import Progress
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.console import quiet
from bakehouse.scene.light_meter import Setup, Share
from bakehouse.scene.merge import merged
from bakehouse.scene.scratch import add_object
from benchmarks.light_rivals import BOUNCES, SAMPLES, Rows, error, in_cycles, timed

SIZE = 1024


def against_operator(room: Any, out: Path) -> Rows:
    """The operator is handed our UVs, and so does no unwrapping, smoothing, mending or writing."""
    scene = in_cycles()
    assert len(room.objects) == 50
    ours, times = timed(lambda: api.bake("lightmap", room, out=out, size=SIZE, samples=SAMPLES))
    stored = read_files(ours)
    mesh = stored.mesh_in_blender("mesh")
    with loaded_source(ours.job) as model:
        texels = texels_of(mesh, lightmap_uvs(mesh), SIZE)
        surface, chosen = (
            Surface(model, mesh, texels.width),
            np.random.default_rng(0).permutation(len(texels.places))[:1500],
        )
        meter = surface.meter(model.lightings[0], Setup(Share.ALL, BOUNCES, 0.0), 7)
        wanted = meter.read(surface.rays(texels)[chosen], 1024, Progress()).light
        source = merged(model)
        owners = _owners(mesh.positions[mesh.triangles], source.mesh.positions[source.mesh.triangles], source.owners)
    places, image = texels.places[chosen], _as_objects(scene, room, mesh, owners)
    with quiet():
        _, theirs = timed(lambda: bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=1))
    pixels = np.empty(SIZE * SIZE * 4, np.float32)
    image.pixels.foreach_get(pixels)
    is_open = wanted.any(axis=1)
    results = pixels.reshape(SIZE, SIZE, 4)[::-1, :, :3], stored.baked.textures["light"].pixels
    errors = [error(each.reshape(-1, 3)[places][is_open], wanted[is_open]) for each in results]
    return {"The bake operator": theirs | {"error, %": errors[0]}, "lightmap": times | {"error, %": errors[1]}}


def _owners(exported: Array, source: Array, owners: Array) -> Array:
    """An export reorders triangles."""
    keys = [
        each.mean(axis=1) @ (0.81, 0.53, 0.37) + area_vectors(each) @ (0.7, 0.2, 0.1) for each in (exported, source)
    ]
    return owners[np.argsort(keys[1])][np.argsort(np.argsort(keys[0]))]


def _as_objects(scene: Any, room: Any, mesh: Any, owners: Array) -> Any:
    """Puts the baked mesh in the room's place, as 50 selected objects. Gives the image that they bake into."""
    image = bpy.data.images.new("Light", SIZE, SIZE, float_buffer=True)
    for material in (bpy.data.materials[name] for name in mesh.materials):
        target = material.node_tree.nodes.new("ShaderNodeTexImage")
        target.image, target.select, material.node_tree.nodes.active = image, True, target
    bpy.data.batch_remove(list(room.objects))
    for owner in range(50):
        part = mesh.picked(np.flatnonzero(owners == owner))
        data = meshes.to_blender(part, "Part")
        data.uv_layers.active_index = 1
        for name in part.materials:
            data.materials.append(bpy.data.materials[name])
        scene.view_layers[0].objects.active = added = add_object(room, "Part", data)
        added.select_set(True)
    return image
