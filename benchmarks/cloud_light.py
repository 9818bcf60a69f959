"""A cloud's sunlight by the solver and by Cycles: `python -m benchmarks.cloud_light`. It needs bpy's OpenVDB."""

import importlib
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from bakehouse.bakers.cloud_volume.density import cloud_density
from bakehouse.bakers.cloud_volume.grid import Grid
from bakehouse.bakers.cloud_volume.heap import heap_triangles
from bakehouse.bakers.cloud_volume.light import ALBEDO, SIMILARITY, cloud_light, sun_beam
from bakehouse.bakers.cloud_volume.settings import Settings
from bakehouse.bakers.cloud_volume.texels import extinction_of, to_sun
from bakehouse.core.arrays import Array
from bakehouse.core.voxels import half_as_fine
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.portal import cycles_scene, render_passes
from bakehouse.scene.scratch import add_object
from benchmarks.running import print_table

RENDERS, NOISE = 16, 0.05


def against_cycles(folder: Path) -> dict[str, float]:
    """The default cloud's sunlight, seen from above, in patches of 8 x 8 voxels that it covers."""
    settings, triangles = Settings(), heap_triangles(0)
    grid = Grid.around(triangles, settings)
    extinction = extinction_of(cloud_density(triangles, grid, settings, 0), grid, settings)
    start = time.process_time()
    scattered = cloud_light(extinction, to_sun(settings)).scattered
    seconds, reduced = time.process_time() - start, extinction * np.float32(SIMILARITY)
    glow = ALBEDO * (scattered + sun_beam(reduced, to_sun(settings)) / 4)
    above = np.cumsum(reduced[..., ::-1], axis=2)[..., ::-1] - reduced
    solved = (glow * np.exp(-above) * -np.expm1(-reduced)).sum(axis=2)
    paths, tracing = traced_from_above(reduced, to_sun(settings), folder, RENDERS)
    is_covered = reduced.sum(axis=2) > 1
    whole = patches(is_covered) == 1
    found, traced = patches(solved)[whole], patches(paths.mean(axis=0))[whole]
    spread = float(np.sqrt(paths.var(axis=0, ddof=1)[is_covered].mean()) / traced.mean())
    cells = np.count_nonzero(half_as_fine(((reduced > 0) & (reduced < reduced.max())).astype(np.float32)))
    a_path = tracing / np.count_nonzero(reduced.any(axis=2))
    return {
        "Solver, s": seconds,
        "Cycles, µs a path": 1e6 * a_path,
        "Paths for 5% noise": (spread / NOISE) ** 2,
        "Edge cells": cells,
        "Cycles for those, s": a_path * (spread / NOISE) ** 2 * cells,
        "Mean ratio": found.mean() / traced.mean(),
        "RMS difference": np.sqrt(np.mean((found - traced) ** 2)) / traced.mean(),
        "Cycles' own noise": spread / np.sqrt(RENDERS * 64),
    }


def patches(picture: Array) -> Array:
    rows, columns = np.array(picture.shape) // 8
    return picture[: rows * 8, : columns * 8].reshape(rows, 8, columns, 8).mean(axis=(1, 3))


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table("Sunlight", {"No source": against_cycles(Path(scratch))})
