"""Proxies beside Decimate: `python -m benchmarks.shadow_proxy`. docs/shadow-proxy.md gives the method."""

import os
import tempfile
from pathlib import Path

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.shadow_proxy.checks import decimated_shadows
from bakehouse.bakers.shadow_proxy.shadows import cast_by_model, framing, sun_views
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.raster import silhouette_iou
from bakehouse.core.views import Views
from bakehouse.scene.extract import extract
from bakehouse.scene.files import open_sources
from bakehouse.scene.merge import merged
from bakehouse.scene.model import Model
from bakehouse.scene.selection import pick_objects, scene_named
from benchmarks.running import bakehouse_costs, print_table
from tests.camera import Camera


def open_model() -> Model:
    return extract(scene_named(""), pick_objects(scene_named("")), Placement(Origin.WORLD))


def decimated_objects(path: Path, weld: bool) -> Model:
    """A modifier on each object. glTF splits faces at seams, which an artist might weld first."""
    open_sources([path])
    for item in (each for each in bpy.data.objects if each.type == "MESH"):
        if weld:
            item.modifiers.new("Weld", "WELD").merge_threshold = 1e-5 * np.ptp(item.bound_box, axis=0).max()
        item.modifiers.new("Decimate", "DECIMATE").ratio = 0.2
    return open_model()


def rendered(path: Path, views: Views) -> np.ndarray:
    """By a plain camera, through each pixel's centre. The capture would not filter the cut-out, as a GPU does."""
    open_sources([path])
    camera = Camera(scene_named(""), views.sphere.center, views.sphere.radius, views.shape[1])
    camera.scene.cycles.pixel_filter_type, camera.scene.cycles.filter_width = "GAUSSIAN", 0.01
    return np.array([camera.picture(toward, samples=1)[..., 3] > 0.5 for toward in views.axes[:, 2]])


def figures(path: Path, out: Path) -> dict[str, float]:
    seconds = bakehouse_costs("shadow-proxy", path, "--origin", "world", "--out", out)["CPU, s"]
    bake = api.load(out / f"{path.stem}_shadow-proxy")
    open_sources([path])
    source = merged(model := open_model()).mesh
    views = sun_views(framing(source.positions), 16, 256, 10.0, turn=2.5)
    wanted = cast_by_model(model, views)
    joined = 1 - silhouette_iou(wanted, decimated_shadows(model, source, int(bake.metrics["triangles"]), views))
    apart = min(1 - silhouette_iou(wanted, cast_by_model(decimated_objects(path, weld), views)) for weld in (0, 1))
    error = 1 - silhouette_iou(wanted, rendered(bake.files["mesh"].path, views))
    return {
        "triangles": bake.metrics["triangles"],
        "error": error,
        "Decimate": apart,
        "ratio": error / apart,
        "joined first": joined,
        "ratio to that": error / joined,
        "area": bake.metrics["area_over_source"],
        "CPU, s": seconds,
    }


def main() -> None:
    assets = os.environ.get("BAKEHOUSE_ASSETS")
    paths = [path for folder in ("trees", "plants") if assets for path in sorted(Path(assets, folder).iterdir())]
    with tempfile.TemporaryDirectory() as out:
        sample = Path(__file__).parents[1] / "sample_blends" / "tree.blend"
        print_table("Plant", {path.stem: figures(path, Path(out)) for path in paths or [sample]})


if __name__ == "__main__":
    main()
