"""The HLOD's and the proxy's figures: `python -m benchmarks.hlod [shape|proxy]...`.

Takes `kit_dungeon` and a house from the folder in BAKEHOUSE_ASSETS.
docs/hlod.md gives the method.
"""

import os
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.hlod.encoding import ids_in
from bakehouse.bakers.stored import Stored
from bakehouse.core.arrays import Array
from bakehouse.core.mesh import halved
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.poses import placed_points
from bakehouse.core.raster import depth_maps, silhouette_iou, silhouettes
from bakehouse.core.views import CUBE_DIRECTIONS, Views, spread_directions
from bakehouse.core.voxels import voxel_surface
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.extract import extract
from bakehouse.scene.files import open_sources
from bakehouse.scene.model import Model
from bakehouse.scene.selection import pick_objects
from benchmarks.dungeon import assemble
from benchmarks.running import print_table
from benchmarks.simplifiers import SIMPLIFIERS, simplified

ASSETS = Path(os.environ.get("BAKEHOUSE_ASSETS", "no such folder"))
SAMPLE = Path(__file__).parents[1] / "sample_blends" / "house.blend"
SIDE = 512
OTHER_DIRECTIONS = spread_directions(13, -0.2, 0.8, turn=0.4)
"""The proxy is fitted to none of these."""


def opened(path: Path) -> Model:
    open_sources([path])
    return extract(bpy.context.scene, pick_objects(bpy.context.scene), Placement(Origin.WORLD))


def baked(out: Path, **settings: object) -> Stored:
    """Maps play no part in a shape's figures."""
    collection = bpy.context.scene.collection
    return read_files(api.bake("hlod", collection, out=out, size=256, proxy_size=256, **settings))


def placed(model: Model, standing: set[str], as_boxes: bool = False) -> Array:
    """A box is the piece's bounds along its own axes."""
    corners, quads = voxel_surface(np.ones((1, 1, 1), bool))
    shapes = {mesh: meshes.triangle_corners(mesh) for mesh in model.meshes()}
    if as_boxes:
        shapes = {
            mesh: own.min(0) + corners[halved(quads).ravel()] * np.ptp(own, axis=0) for mesh, own in shapes.items()
        }
    parts = (part for part in model.parts if part.name in standing)
    return np.concatenate([placed_points(shapes[part.mesh], part.matrix[None]) for part in parts], 1).reshape(-1, 3, 3)


def errors(triangles: Array, truth: Array, views: Views) -> Array:
    depths = depth_maps(triangles, views)
    both = np.isfinite(depths) & np.isfinite(truth)
    return np.array(
        [1 - silhouette_iou(np.isfinite(depths), np.isfinite(truth)), np.abs(depths[both] - truth[both]).mean()]
    )


def shape_rows(path: Path, out: Path, reductions: dict[str, int]) -> dict[str, dict[str, float]]:
    """`reductions` are source triangles over the HLOD's, or 0 for the default."""
    model, rows = opened(path), {}
    names, views = [part.name for part in model.parts], Views.around(model.points(), CUBE_DIRECTIONS, SIDE)
    count = len(placed(model, set(names)))
    bakes = {label: baked(out, triangles=each and count // each) for label, each in reductions.items()}
    for state, standing in (("whole", names), ("half", np.random.default_rng(0).permutation(names)[::2].tolist())):
        truth = depth_maps(placed(model, set(standing)), views)
        boxes = errors(placed(model, set(standing), as_boxes=True), truth, views)
        found = {"One box a piece": (12 * len(names), boxes)}
        for label, stored in bakes.items():
            mesh, table = stored.mesh_in_blender("mesh"), stored.baked.documents["pieces"]["pieces"]
            ids = ids_in(next(iter(mesh.colors.values())))[:, 0]
            stands = np.isin(ids, [row["id"] for row in table if row["name"] in standing])
            found[label] = len(ids), errors(mesh.positions[mesh.triangles[stands]], truth, views)
        columns = ("Triangles", "Source over it", "1 - IoU", "Depth, m", "1 - IoU over boxes'", "Depth over boxes'")
        for label, (triangles, own) in found.items():
            rows[f"{label}, {state}"] = dict(
                zip(columns, (triangles, count / triangles, *own, *own / boxes), strict=True)
            )
    return rows


def shape(folder: Path) -> None:
    print_table("HLOD", shape_rows(folder / "keep.blend", folder, {"Default": 0, "A 35th": 35}))


def proxy(folder: Path) -> None:
    keep, house, rows = folder / "keep.blend", ASSETS / "props" / "fantasy_house_quaternius.glb", {}
    for path, most in ((keep, 412), (keep, 600), (house, 412), (SAMPLE, 412)):
        model = opened(path)
        source, own = (
            np.concatenate(list(model.triangles())),
            baked(folder, proxy_triangles=most).mesh_in_blender("proxy"),
        )
        views = [Views.around(model.points(), each, SIDE) for each in (CUBE_DIRECTIONS, OTHER_DIRECTIONS)]
        truths = [silhouettes(source, each) for each in views]
        tries = {"Bakehouse": own} | {name: simplified(name, source, [most])[0] for name in SIMPLIFIERS}
        for label, mesh in tries.items():
            triangles = mesh.positions[mesh.triangles]
            overlaps = (
                silhouette_iou(silhouettes(triangles, each), truth) for each, truth in zip(views, truths, strict=True)
            )
            values = zip(
                ("Triangles", "IoU, 14 directions", "IoU, 13 others"), (len(triangles), *overlaps), strict=True
            )
            rows[f"{path.stem} at {most}: {label}"] = dict(values)
    print_table("Proxy", rows)


def main() -> None:
    parts = {part.__name__: part for part in (shape, proxy)}
    with tempfile.TemporaryDirectory() as folder:
        assemble(ASSETS / "kit_dungeon", Path(folder) / "keep.blend")
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
