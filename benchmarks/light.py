"""The quality of lightmaps and light probes: `python -m benchmarks.light [PART]...`.

The parts are probes, analytic and dungeon. The last needs BAKEHOUSE_ASSETS. The pages give the
method.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from bakehouse import api
from bakehouse.bakers.common.light.obstacles import Obstacles
from bakehouse.bakers.light_probes.harmonics import shown
from bakehouse.bakers.lightmap.checks import light_at
from bakehouse.bakers.lightmap.seams import seams_of, without_creases
from bakehouse.bakers.lightmap.texels import texels_of
from bakehouse.bakers.lightmap.unwrap import lightmap_uvs
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.baked import blender_matrix
from bakehouse.core.mesh import area_vectors
from bakehouse.core.poses import placed
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import versions
from benchmarks.dungeon import build_hall
from benchmarks.light_probes import against_panoramas
from benchmarks.light_rivals import SAMPLES, error, timed
from benchmarks.running import print_table
from sample_blends.room import add_lamp, add_volume, build_room, even_world


def empty_file() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def with_gains(rows: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    first = next(iter(rows.values()))
    return {
        name: row | {"x": first["s"] / row["s"], "x by CPU": first["CPU s"] / row["CPU s"]}
        for name, row in rows.items()
    }


def probes(out: Path) -> None:
    scene, room = empty_file(), build_room()
    scene.view_layers.remove(scene.view_layers["Night"])
    add_volume("Room", placed((0, -0.15, 1.4), 0, (3, 2.15, 1.4)), (8, 8, 8))
    print_table("512 probes in the room", with_gains(against_panoramas(room, out, thorough=True)))


def spread_over(bake: api.Bake, count: int = 200_000) -> tuple[Array, Array, Array]:
    """Points of a lightmap's mesh, their normals, and their light."""
    stored, random = read_files(bake), np.random.default_rng(0)
    mesh = stored.mesh_in_blender("mesh")
    areas = np.linalg.norm(area_vectors(mesh.positions[mesh.triangles].astype(np.float64)), axis=1)
    triangles, shares = random.choice(len(areas), count, p=areas / areas.sum()), random.dirichlet((1, 1, 1), count)
    layers = mesh.positions[mesh.triangles], mesh.corner_normals(), lightmap_uvs(mesh)
    points, normals, uv = (np.einsum("ni,nij->nj", shares, each[triangles]) for each in layers)
    return points, normalized(normals), light_at(stored, 0, uv)


def analytic(out: Path) -> None:
    """A white ball in a white furnace, and a black one in a sun whose light is the cosine."""
    rows, to_sun = {}, spread_directions(7)[5]
    for name in ("White furnace", "Sun"):
        scene = empty_file()
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, location=(0, 0, -50))
        ball = bpy.context.view_layer.objects.active
        ball.data.shade_smooth()
        ball.data.materials.append(worn := bpy.data.materials.new("Ball"))
        tree = versions.empty_tree(worn)
        shader, output = tree.nodes.new("ShaderNodeBsdfDiffuse"), tree.nodes.new("ShaderNodeOutputMaterial")
        shader.inputs[0].default_value = (float(name != "Sun"),) * 4
        tree.links.new(shader.outputs[0], output.inputs[0])
        add_volume("Probe", placed((2, 0, -49)), (1, 1, 1))
        if name == "Sun":
            _add_sun(scene, np.pi, to_sun).data.angle = 0.0
        else:
            scene.world = even_world("Furnace", (1, 1, 1))

        def worst(normals: Array, light: Array, name: str = name) -> float:
            return float(abs(light[:, 0] - (np.maximum(normals @ to_sun, 0) if name == "Sun" else 1)).max())

        rows[name] = {"lightmap": worst(*spread_over(api.bake("lightmap", ball, out=out, size=96))[1:])}
        for label, dering in (("light-probes", True), ("with --no-dering", False)):
            stored = read_files(api.bake("light-probes", ball, out=out, dering=dering))
            normals = spread_directions(500)
            harmonics = stored.baked.textures["probes"].pixels.astype(np.float32)
            rows[name][label] = worst(normals @ blender_matrix(stored.target), shown(harmonics, normals)[0])
    print_table("The largest error, of a light of 1", rows)


def _add_sun(scene: Any, energy: float, toward: Any) -> Any:
    sun = add_lamp(scene.collection, "Sun", "SUN", energy, (1, 1, 1), (0, 0, 9))
    sun.rotation_euler = Vector(toward).to_track_quat("Z", "Y").to_euler()
    return sun


def light_hall() -> None:
    scene = bpy.context.scene
    _add_sun(scene, 12.0, (-1, -0.4, 0.6)).data.color = (1, 0.9, 0.75)
    add_lamp(scene.collection, "Torch", "POINT", 250.0, (1, 0.5, 0.2), (6.6, 2.5, 2.3)).data.shadow_soft_size = 0.1
    scene.world = even_world("Sky", (0.45, 0.56, 0.78))


def cell_leak(bake: api.Bake) -> tuple[float, float]:
    """On what is seen from inside the sealed cell: the mean light over that outdoors, and the share with 1% of it."""
    (points, normals, light), eye = spread_over(bake), np.array([10.0, 2.0, 2.0])
    brightness = light.mean(axis=1) / np.quantile(light.mean(axis=1), 0.9)
    near = np.flatnonzero((abs(points - eye).max(axis=1) < 2.1) & (np.einsum("ij,ij->i", eye - points, normals) > 0))
    with loaded_source(bake.job) as model:
        ways = points[near] - eye
        lengths = np.linalg.norm(ways, axis=1) - 0.002
        seen = near[Obstacles(model, model.lightings[0]).facing(0 * ways + eye, normalized(ways), lengths) == 0]
    assert len(seen) > 1000
    return float(brightness[seen].mean()), float(np.mean(brightness[seen] > 0.01))


def dungeon(out: Path) -> None:
    if not (assets := os.environ.get("BAKEHOUSE_ASSETS")):
        return
    scene = empty_file()
    build_hall(Path(assets) / "kit_dungeon")
    light_hall()
    bake, times = timed(lambda: api.bake("lightmap", list(scene.objects), out=out, samples=SAMPLES))
    stored, (leak, leaking) = read_files(bake), cell_leak(bake)
    mesh = stored.mesh_in_blender("mesh")
    uv, size, faces = lightmap_uvs(mesh), stored.settings.size, normalized(area_vectors(mesh.positions[mesh.triangles]))
    every = seams_of(mesh, uv, size)
    gentle = without_creases(every, texels_of(mesh, uv, size), faces)
    sides = light_at(stored, 0, gentle.uv).sum(axis=2)
    row = times | {"leak": leak, "share with 1%": leaking, "seam gap, %": error(sides[:, 0], sides[:, 1])}
    row["seams left sharp"] = 1 - len(gentle.uv) / len(every.uv)
    print_table("The dungeon's hall, 512², 16 samples", {"lightmap": row | bake.metrics})
    assert api.check(bake).passed


PARTS = {each.__name__: each for each in (probes, analytic, dungeon)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](Path(folder))
