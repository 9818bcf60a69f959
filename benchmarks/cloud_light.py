"""A cloud's sunlight by Cycles, to hold the solver's time and result against. It needs bpy's OpenVDB."""

import importlib
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from bakehouse.bakers.cloud_volume.light import ALBEDO
from bakehouse.core.arrays import Array
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.portal import cycles_scene, render_passes
from bakehouse.scene.scratch import add_object


def traced_from_above(extinction: Array, to_sun: Array, folder: Path, renders: int) -> tuple[Array, float]:
    """(renders, X, Y): one path into each column of voxels. Also gives the CPU seconds of a render.

    Lengths are in voxels, and the cloud scatters evenly.
    """
    scene, (width, depth, height) = cycles_scene("Cloud", bpy.context.scene), extinction.shape
    scene.cycles.max_bounces = scene.cycles.volume_bounces = 1024
    scene.cycles.sample_clamp_indirect, scene.cycles.samples = 0.0, 1
    scene.world = bpy.data.worlds.new("Black")  # With none, Cycles 5.2 lets no ray enter a Volume object.
    versions.empty_tree(scene.world)
    add_object(scene.collection, "Cloud", _volume(extinction, folder))
    sun: Any = bpy.data.lights.new("Sun", "SUN")
    sun.energy, sun.angle = np.pi, 0.0
    add_object(scene.collection, "Sun", sun).rotation_euler = Vector(to_sun).to_track_quat("Z", "Y").to_euler()
    scene.camera.location = ((width - 1) / 2, (depth - 1) / 2, height + 10)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", max(width, depth)
    scene.render.resolution_x, scene.render.resolution_y = width, depth
    pictures, seconds = [], []
    for scene.cycles.seed in range(renders):
        start = time.process_time()
        pictures.append(render_passes(scene)["Combined"][:, 0].reshape(depth, width).T)
        seconds.append(time.process_time() - start)
    return np.array(pictures), min(seconds)  # The first also loads the volume.


def _volume(extinction: Array, folder: Path) -> Any:
    bpy.utils.expose_bundled_modules()
    openvdb = importlib.import_module("openvdb")
    grid = openvdb.FloatGrid()
    grid.name = "density"
    grid.copyFromArray(np.ascontiguousarray(extinction))
    openvdb.write(str(folder / "cloud.vdb"), [grid])
    volume: Any = bpy.data.volumes.new("Cloud")
    volume.filepath, volume.render.clipping, volume.render.precision = str(folder / "cloud.vdb"), 0.0, "FULL"
    volume.materials.append(material := bpy.data.materials.new("Cloud"))
    nodes = Nodes(versions.empty_tree(material))
    cloud = nodes.add("VolumePrincipled", (ALBEDO,) * 3)
    nodes.add("OutputMaterial", None, cloud.outputs[0])
    return volume
