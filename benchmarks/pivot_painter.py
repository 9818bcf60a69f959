"""Pivot Painter's figures in one run: `python -m benchmarks.pivot_painter`. docs/pivot-painter.md gives the method."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.kdtree import KDTree

from bakehouse import api
from bakehouse.bakers.common.plants.decoding import decoded
from bakehouse.bakers.common.plants.finding import found_skeleton
from bakehouse.bakers.pivot_painter.bake import stored_as
from bakehouse.bakers.pivot_painter.settings import Settings
from bakehouse.core.baked import for_target
from bakehouse.core.targets import Target
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.scratch import add_object
from benchmarks.running import print_table
from tests.generated_trees import Tree, generated_tree, scores

SEEDS = range(100, 105)
LARGE = (200, 2000, 17_799)
VARIANTS: dict[str, dict[str, Any]] = {
    "set into the bark": {},
    "no UVs": {"uvs": False},
    "curved by up to 50°": {"bend": 0.9},
    "closed ends": {"closed": True},
    "gaps of 0.5-1 cm": {"gap": 0.01},
    "gaps of 1-2 cm, no UVs": {"gap": 0.02, "uvs": False},
    "20,000 parts": {"counts": LARGE},
}


def in_blender(tree: Tree) -> bpy.types.Object:
    bpy.ops.wm.read_homefile(use_empty=True)
    return add_object(bpy.context.scene.collection, "Tree", meshes.to_blender(tree.mesh, "Tree"))


def measured(tree: Tree, out: Path) -> dict[str, float]:
    """The scores come from the exported files, so they include what half floats and bytes lose."""
    start = time.process_time()
    skeleton = found_skeleton(tree.mesh, np.zeros(len(tree.of_triangle), int), np.zeros((1, 3)))
    for_target(stored_as(tree.mesh, skeleton, Settings(), 0, Target.UNREAL), Target.UNREAL)
    seconds = time.process_time() - start
    found = decoded(read_files(api.bake("pivot-painter", in_blender(tree), out=out)))
    row = scores(tree, found.of_triangle, found.parents, found.pivots, found.axes)
    return {**row, "parents": 100 * row["parents"], "CPU, s": seconds}


def nearest_centres(tree: Tree) -> dict[str, float]:
    """A baseline that is told the parts and their levels: pivots at centres, and the nearest vertex above as parent."""
    corners = tree.mesh.positions[tree.mesh.triangles]
    centers = np.stack([np.bincount(tree.of_triangle, each) for each in corners.mean(axis=1).T], axis=1)
    centers /= np.bincount(tree.of_triangle)[:, None]
    parents = np.zeros(len(centers), int)
    for level in (1, 2, 3):
        above = np.flatnonzero(tree.levels[tree.of_triangle] == level - 1)
        search = KDTree(len(above))
        for index in above:
            search.insert(corners[index, 0], tree.of_triangle[index])
        search.balance()
        parents[tree.levels == level] = [search.find(each)[1] for each in centers[tree.levels == level]]
    row = scores(tree, tree.of_triangle, parents, centers, centers - centers[parents] + 1e-9)
    return {**row, "parents": 100 * row["parents"], "CPU, s": float("nan")}


def main() -> None:
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        runs = {
            name: [measured(generated_tree(seed, **each), Path(folder)) for seed in SEEDS]
            for name, each in VARIANTS.items()
        }
    runs["baseline"] = [nearest_centres(generated_tree(seed)) for seed in SEEDS]
    print_table(
        "trees",
        {name: {key: float(np.mean([row[key] for row in rows])) for key in rows[0]} for name, rows in runs.items()},
    )


if __name__ == "__main__":
    main()
