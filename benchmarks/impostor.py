"""The impostor's figures, beside their baselines, in one run: `python -m benchmarks.impostor [quality|speed]...`.

Takes its trees from the folder in BAKEHOUSE_ASSETS, or else the sample. docs/impostor.md gives the method.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.impostor.atlas import Atlas, view_axes
from bakehouse.bakers.impostor.drawing import Drawing
from bakehouse.bakers.impostor.layouts import hemi_direction, hemi_frames, view_basis
from bakehouse.bakers.impostor.likeness import Look
from bakehouse.bakers.impostor.masks import channels_for
from bakehouse.bakers.impostor.settings import Settings
from bakehouse.bakers.impostor.shader import Lookup, Ray, frame_uv, parallax_step
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.placement import Placement
from bakehouse.core.raster import silhouette_iou
from bakehouse.core.sphere import Sphere, smallest_sphere
from bakehouse.core.views import Views
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.extract import extract
from bakehouse.scene.files import open_sources
from bakehouse.scene.model import Model
from bakehouse.scene.rendering import new_scene
from bakehouse.scene.scratch import scratch_data
from bakehouse.scene.selection import pick_objects
from bakehouse.scene.stand_ins import add_stand_ins
from bakehouse.scene.surface import read_surface
from bakehouse.scene.view_capture import ViewCapture
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.functions import shader
from bakehouse.shading.language import Float, Sampler, Vec3, constant, dot, vec3
from benchmarks.running import print_table
from tests.camera import Camera

TREES = ("tree_sanchez", "tree_tanishaberry", "tree_ustal", "tree_xillute", "shrub_arnklit")
SAMPLE = Path(__file__).parents[1] / "sample_blends" / "tree.blend"
DEFAULTS = Settings()
ATLAS = Atlas(DEFAULTS.layout, DEFAULTS.frames, DEFAULTS.size)
SIDE = DEFAULTS.size // DEFAULTS.frames
JUDGED_FRAMES = slice(3, None, 8)
Row = dict[str, float]


@shader
def one_step_alpha(point: Vec3, view: Vec3, frames: Float, color: Sampler, normal: Sampler) -> Float:
    """Three frames, blended by fixed weights after one parallax step each, as the open runtimes do."""
    *cells, shares = hemi_frames(view, frames)
    lookup, alpha = Lookup(frames, constant(0), constant(1 - 1 / SIDE)), constant(0)
    for cell, share in zip(cells, (shares.x, shares.y, shares.z), strict=True):
        frame = view_basis(hemi_direction(cell, frames))
        ray = Ray(*(vec3(*(dot(vector, axis) for axis in frame)) for vector in (point, view)))
        along = parallax_step(-ray.start.z / ray.toward.z, ray, cell, lookup, normal)
        alpha += share * color.sample(frame_uv(ray.start + ray.toward * along, cell, lookup)).w
    return alpha


def timed(work: Callable[[], Any]) -> tuple[Array, Any]:
    """Seconds on the clock and of CPU, and the result."""
    start = np.array([time.perf_counter(), time.process_time()])
    result = work()
    return np.array([time.perf_counter(), time.process_time()]) - start, result


def source_model() -> Model:
    return extract(bpy.context.scene, pick_objects(bpy.context.scene), Placement())


def colour_camera(model: Model, sphere: Sphere) -> Camera:
    """The baseline: the same cut-outs, emitting their colour and writing nothing else."""
    scene, materials = new_scene("Baseline", model.scene), {}
    for used in model.materials():
        materials[used], nodes, output, bundle = read_surface(used, model.engine)
        glow = nodes.value("Emission", bundle["color"], 1.0)
        nodes.feed(output.inputs[0], nodes.value("MixShader", bundle["opacity"], nodes.value("BsdfTransparent"), glow))
        materials[used].cycles.emission_sampling = "NONE"
    add_stand_ins(scene.collection, model, materials)
    return Camera(scene, model.to_world(sphere.center), sphere.radius / model.scale, SIDE)


def coverages(camera: Camera, directions: Array, samples: int) -> Array:
    return np.array([camera.picture(direction, samples)[..., 3] for direction in directions])


def quality(path: Path, out: Path) -> Row:
    """Against camera renders of the source with its own materials."""
    open_sources([path])
    bake = api.bake("impostor", pick_objects(bpy.context.scene), out=out)
    stored = read_files(bake)
    drawing = Drawing(DEFAULTS.layout, stored.baked, stored.target)
    directions = normalized(np.random.default_rng(0).normal(size=(32, 3)))
    directions[:, 2] = abs(directions[:, 2])
    views = Views.filling(drawing.sphere, view_axes(directions), SIDE)
    camera = Camera(bpy.context.scene, drawing.sphere.center + bake.origin, drawing.sphere.radius, SIDE)
    source = coverages(camera, directions, 64) >= 0.5
    right, up, toward = views.axes.transpose(1, 0, 2)[:, :, None, None]
    points = views.xs[:, None, :, None] * right + views.ys[:, :, None, None] * up
    peer = evaluate(one_step_alpha, {**drawing.inputs, "point": points, "view": toward})["result"] >= 0.5
    return {
        "IoU": silhouette_iou(Look.of_impostor(drawing, views).shown, source),
        "IoU, one step": silhouette_iou(peer, source),
        "card area": bake.metrics["card_area"],
    }


def speed(path: Path, out: Path) -> Row:
    open_sources([path])
    with scratch_data():
        model = source_model()
        tight = smallest_sphere(model.points())
        sphere, directions = ATLAS.with_gutter(tight), ATLAS.directions()
        channels = channels_for(DEFAULTS.mask, model)
        capture_time, pictures = timed(
            lambda: ViewCapture(model, tight, channels).pictures(ATLAS.views(sphere), DEFAULTS.samples)
        )
        judge = colour_camera(model, sphere)
        truth = coverages(judge, directions[JUDGED_FRAMES], 256)
        judge.scene.cycles.seed = 1

        def edge_error(coverage: Array) -> float:
            return float(np.sqrt(((coverage - truth) ** 2).sum() / ((truth > 0) & (truth < 1)).sum()))

        @cache
        def theirs(samples: int) -> float:
            return edge_error(coverages(judge, directions[JUDGED_FRAMES], samples))

        # The baseline gets the most samples that still leave its edges no better than ours.
        ours, samples = edge_error(pictures.coverage[JUDGED_FRAMES]), DEFAULTS.samples + 2
        while theirs(samples) < ours:
            samples -= 1
        while theirs(samples + 1) >= ours:
            samples += 1
        baseline_time, _ = timed(lambda: coverages(colour_camera(model, sphere), directions, samples))
    open_sources([path])  # So that the bake has to decode its images.
    bake_time, _ = timed(lambda: api.bake("impostor", pick_objects(bpy.context.scene), out=out))
    row = {"edge error": ours, "baseline's": theirs(samples), "its samples": samples}
    for clock, unit in enumerate(("s", "CPU s")):
        times = {"baseline": baseline_time[clock], "capture": capture_time[clock], "bake": bake_time[clock]}
        row |= {f"{name}, {unit}": seconds for name, seconds in times.items()}
        row |= {f"{name} speed by {unit}": times["baseline"] / times[name] for name in ("capture", "bake")}
    return row


def main() -> None:
    assets = os.environ.get("BAKEHOUSE_ASSETS")
    paths = [Path(assets) / "trees" / f"{name}.glb" for name in TREES] if assets else [SAMPLE]
    parts = {part.__name__: part for part in (quality, speed)}
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or parts:
        rows = {}
        for path in paths:
            with tempfile.TemporaryDirectory() as out:
                rows[path.stem] = parts[part](path, Path(out))
        columns = list(rows[paths[0].stem])
        rows["mean"] = {column: float(np.mean([row[column] for row in rows.values()])) for column in columns}
        print_table(part, rows)


if __name__ == "__main__":
    main()
