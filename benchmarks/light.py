"""Lightmaps and light probes against Blender's own ways: `python -m benchmarks.light [PART]...`.

The parts are lightmap, probes, defaults, analytic and dungeon. The last needs BAKEHOUSE_ASSETS. The pages give the
method.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from bakehouse import api
from bakehouse.bakers.common.light.obstacles import Obstacles
from bakehouse.bakers.light_probes.bake import harmonics_of
from bakehouse.bakers.light_probes.capturing import captured
from bakehouse.bakers.light_probes.checks import NORMALS, light_at_probes
from bakehouse.bakers.light_probes.harmonics import shown
from bakehouse.bakers.light_probes.placing import places_of
from bakehouse.bakers.light_probes.settings import Settings
from bakehouse.bakers.light_probes.volumes import volumes_of
from bakehouse.bakers.lightmap.checks import light_at
from bakehouse.bakers.lightmap.measuring import Surface
from bakehouse.bakers.lightmap.seams import seams_of
from bakehouse.bakers.lightmap.texels import texels_of
from bakehouse.bakers.lightmap.unwrap import lightmap_uvs
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.baked import blender_matrix
from bakehouse.core.mesh import area_vectors
from bakehouse.core.poses import placed
from bakehouse.core.progress import Progress
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.scene.console import quiet
from bakehouse.scene.light_meter import Setup, Share
from bakehouse.scene.merge import merged
from bakehouse.scene.portal import render_passes
from bakehouse.scene.scratch import add_object
from benchmarks.dungeon import build_hall
from benchmarks.running import command, print_table
from sample_blends.room import add_lamp, add_volume, build_room, even_world

ROOM = Path(__file__).parents[1] / "sample_blends" / "room.blend"
SIZE, SAMPLES, BOUNCES = 1024, 16, 4
PANORAMA = 32, 16
TIMED_PANORAMAS = 64
"""Of the 512, picked at random. Their time is scaled up."""


def timed(work: Callable[[], Any]) -> tuple[Any, dict[str, float]]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), {"s": time.perf_counter() - wall, "CPU s": time.process_time() - cpu}


def empty_file() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene: Any = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", SAMPLES, False
    return scene


def error(found: Array, wanted: Array) -> float:
    return float(abs(found - wanted).sum() / wanted.sum())


def with_gains(rows: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    first = next(iter(rows.values()))
    return {
        name: row | {"x": first["s"] / row["s"], "x by CPU": first["CPU s"] / row["CPU s"]}
        for name, row in rows.items()
    }


def lightmap(out: Path) -> None:
    """The operator is handed our UVs, and so does no unwrapping, smoothing, mending or writing."""
    scene, room = empty_file(), build_room()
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
    rows = {"The bake operator": theirs | {"error": errors[0]}, "lightmap": times | {"error": errors[1]}}
    print_table("50 objects, 1024², 16 samples", with_gains(rows))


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


def probes(out: Path) -> None:
    """A panorama sees no sun, so direct light is left out of both."""
    scene, room = empty_file(), build_room()
    add_volume("Room", placed((0, -0.15, 1.4), 0, (3, 2.15, 1.4)), (8, 8, 8))
    counts, rows, found = {"at the defaults": Settings().samples, "with as many paths": 512 * SAMPLES}, {}, {}
    for name, samples in counts.items():
        bake, rows[f"light-probes, {name}"] = timed(
            lambda samples=samples: api.bake("light-probes", room, out=out, samples=samples, direct=False)
        )
        with loaded_source(bake.job) as model:
            volumes = volumes_of(model, bake.job.settings, bake.job.common.target)
            places = places_of(volumes, Obstacles(model, model.lightings[0]))
        found[f"light-probes, {name}"] = light_at_probes(read_files(bake), volumes, 0)
    points, normals = volumes[0].points(), NORMALS @ blender_matrix(bake.job.common.target)
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(~places.is_suspect & ~places.is_pushed))[
        :TIMED_PANORAMAS
    ]
    _aim_panorama(scene)
    for name, keeps in (("A render each", False), ("The same with persistent data", True)):
        scene.render.use_persistent_data = keeps
        light, times = timed(lambda: np.array([_panorama(scene, point, normals) for point in points[chosen]]))
        rows[name], found[name] = (
            {key: each * len(points) / len(chosen) for key, each in times.items()},
            np.zeros((512, *light.shape[1:])),
        )
        found[name][chosen] = light
    scene.cycles.samples, scene.cycles.seed, known = 16 * SAMPLES, 1, chosen[:12]
    theirs = np.array([_panorama(scene, point, normals) for point in points[known]])
    with loaded_source(bake.job) as model:
        settings = replace(bake.job.settings, samples=16 * 512 * SAMPLES)
        light = captured(model, model.lightings[0], points[known], volumes[0].spacing, settings, 1, Progress())
    ours = shown(harmonics_of(light, settings, bake.job.common.target), NORMALS)
    noises = {name: error(each[known], ours if "probes" in name else theirs) for name, each in found.items()}
    order = [*list(rows)[2:], *list(rows)[:2]]
    print_table("512 probes", with_gains({name: rows[name] | {"noise": noises[name]} for name in order}))
    print(f"With 16 times the panoramas' paths, the two differ by {error(ours, theirs):.3f}.")


def _aim_panorama(scene: Any) -> None:
    camera = scene.camera
    camera.data.type, camera.data.panorama_type, camera.data.clip_start = "PANO", "EQUIRECTANGULAR", 0.001
    camera.rotation_euler = (np.pi / 2, 0, -np.pi / 2)
    scene.render.resolution_x, scene.render.resolution_y = PANORAMA
    scene.cycles.pixel_filter_type, scene.cycles.use_adaptive_sampling = "BOX", False
    scene.view_layers.remove(scene.view_layers["Night"])
    versions.write_multilayer_exr(scene.render.image_settings)


def _panorama(scene: Any, point: Array, normals: Array) -> Array:
    """The irradiance over π for each normal."""
    scene.camera.location = point.tolist()
    rows, columns = np.indices(PANORAMA[::-1]).reshape(2, -1) + 0.5
    up, around = (rows / PANORAMA[1] - 0.5) * np.pi, (0.5 - columns / PANORAMA[0]) * 2 * np.pi
    directions = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    weights = np.maximum(normals @ directions, 0) * np.cos(up)
    return weights @ render_passes(scene)["Combined"][:, :3] / weights.sum(axis=1, keepdims=True)


def defaults(out: Path) -> None:
    rows = {}
    for kind in ("lightmap", "light-probes"):
        seconds, gigabytes = command(sys.executable, "-m", "bakehouse", kind, ROOM, "--out", out)
        checking, _ = command(sys.executable, "-m", "bakehouse", "check", out / f"room_{kind}")
        rows[kind] = {"s": seconds, "GB": gigabytes, "check s": checking}
    print_table("The sample by day, as a command", rows)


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
    sides = light_at(stored, 0, seams_of(mesh, lightmap_uvs(mesh), stored.settings.size).uv).sum(axis=2)
    row = times | {"leak": leak, "share with 1%": leaking, "seam gap": error(sides[:, 0], sides[:, 1])}
    print_table("The dungeon's hall, 512², 16 samples", {"lightmap": row | bake.metrics})
    assert api.check(bake).passed


PARTS = {each.__name__: each for each in (lightmap, probes, defaults, analytic, dungeon)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](Path(folder))
