"""Fits of capsules: `python -m benchmarks.capsules`. docs/capsules.md gives the method."""

import os
import tempfile
from pathlib import Path

import numpy as np

from bakehouse import api
from bakehouse.bakers.capsules.floors import Floor, shaded_light, traced_light
from bakehouse.bakers.capsules.listing import as_listed, in_blender
from bakehouse.bakers.capsules.subject import bare_mesh, coarsened
from bakehouse.core.arrays import normalized
from bakehouse.core.placement import Placement
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.files import open_sources
from bakehouse.scene.resting import extract_at_rest
from bakehouse.scene.selection import pick_objects, scene_named
from benchmarks.running import print_table
from benchmarks.toon_mesh import PIP, variant

OTHERS = {"Godette": "props/godette.blend", "House": "props/fantasy_house_quaternius.glb"}
OTHERS |= {"Stairs": "kit_dungeon/stairs_wood.glb", "Gated wall": "kit_dungeon/wall_gated.glb"}
TO_SUN = normalized(np.array([-0.6, -0.3, 0.7]))


def figures(path: Path, out: Path, count: int = 16) -> dict[str, float]:
    stored = read_files(api.bake("capsules", path, out=out, name="fit", count=count))
    open_sources([path])
    mesh = coarsened(bare_mesh(extract_at_rest(scene_named(""), pick_objects(scene_named("")), Placement())))
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    floor = Floor(np.append((low + high)[:2] / 2, low[2]), 1.6 * float((high - low).max()), 96)
    capsules, lamp = in_blender(as_listed(stored.baked.documents)[0], stored.target), (TO_SUN, 15.0)
    lights = traced_light(floor, mesh.positions[mesh.triangles], *lamp), shaded_light(floor, capsules, *lamp)
    sun, sky = (float(abs(found - wanted).sum() / (1 - wanted).sum()) for wanted, found in zip(*lights, strict=True))
    metrics = stored.baked.metrics
    return {
        "Capsules": metrics["capsules"],
        "IoU": metrics["shadow_iou"],
        "Posed": metrics.get("posed_shadow_iou", np.nan),
        "Soft shadow's error": sun,
        "Occlusion's error": sky,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, assets = Path(folder), os.environ.get("BAKEHOUSE_ASSETS")
        rows = {"Pip": figures(PIP, out), **{f"Pip, --count {each}": figures(PIP, out, each) for each in (6, 32)}}
        rows["Pip, subdivided"] = figures(variant(out / "fine.blend", 2), out)
        rows |= {name: figures(Path(assets) / path, out) for name, path in OTHERS.items()} if assets else {}
        print_table("Fits", rows)


if __name__ == "__main__":
    main()
