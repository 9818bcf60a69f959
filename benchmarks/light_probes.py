"""512 light probes beside a panoramic render for each, in time and in noise."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.common.light.obstacles import Obstacles
from bakehouse.bakers.light_probes.bake import harmonics_of
from bakehouse.bakers.light_probes.capturing import Gatherer
from bakehouse.bakers.light_probes.checks import NORMALS, light_at_probes
from bakehouse.bakers.light_probes.harmonics import shown
from bakehouse.bakers.light_probes.placing import places_of
from bakehouse.bakers.light_probes.settings import Settings
from bakehouse.bakers.light_probes.volumes import volumes_of
from bakehouse.core.arrays import Array
from bakehouse.core.baked import blender_matrix
from bakehouse.core.progress import Progress
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import versions
from bakehouse.scene.portal import render_passes
from bakehouse.scene.scratch import add_object
from benchmarks.light_rivals import SAMPLES, Rows, error, in_cycles, timed

PANORAMA = 32, 16
TIMED_PANORAMAS = 64
"""Of the 512, picked at random. Their time is scaled up."""


def against_panoramas(room: Any, out: Path, thorough: bool = False) -> Rows:
    """The panoramas' rows come first. A panorama sees no sun, so direct light is left out of both."""
    scene, rows, found = in_cycles(), {}, {}
    counts = ("at the defaults", Settings().samples), ("with as many paths", 512 * SAMPLES)
    for name, samples in counts[: 1 + thorough]:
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
    for name, keeps in (("A render each", False), ("The same with persistent data", True))[: 1 + thorough]:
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
        settings = bake.job.settings
        gatherer = Gatherer(model, model.lightings[0], volumes[0].spacing, settings, 1)
        light = gatherer.captured(points[known], 16 * 512 * SAMPLES, Progress())
    ours = shown(harmonics_of(light, settings, bake.job.common.target), NORMALS)
    noises = {name: error(each[known], ours if "probes" in name else theirs) for name, each in found.items()}
    if thorough:
        print(f"With 16 times the panoramas' paths, the two differ by {error(ours, theirs):.1f}%.")
    return {name: rows[name] | {"noise, %": noises[name]} for name in sorted(rows, key=lambda name: "probes" in name)}


def _aim_panorama(scene: Any) -> None:
    camera = scene.camera = add_object(scene.collection, "Panorama", bpy.data.cameras.new("Panorama"))
    camera.data.type, camera.data.panorama_type, camera.data.clip_start = "PANO", "EQUIRECTANGULAR", 0.001
    camera.rotation_euler = (np.pi / 2, 0, -np.pi / 2)
    scene.render.resolution_x, scene.render.resolution_y = PANORAMA
    scene.cycles.pixel_filter_type, scene.cycles.use_adaptive_sampling = "BOX", False
    versions.write_multilayer_exr(scene.render.image_settings)


def _panorama(scene: Any, point: Array, normals: Array) -> Array:
    """The irradiance over π for each normal."""
    scene.camera.location = point.tolist()
    rows, columns = np.indices(PANORAMA[::-1]).reshape(2, -1) + 0.5
    up, around = (rows / PANORAMA[1] - 0.5) * np.pi, (0.5 - columns / PANORAMA[0]) * 2 * np.pi
    directions = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    weights = np.maximum(normals @ directions, 0) * np.cos(up)
    return weights @ render_passes(scene)["Combined"][:, :3] / weights.sum(axis=1, keepdims=True)
