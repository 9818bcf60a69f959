"""Grass clusters' figures in one run: `python -m benchmarks.grass_cluster`. docs/grass-cluster.md gives the method."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.kdtree import KDTree

from bakehouse import api
from bakehouse.bakers.common.plants.blowing import Wind
from bakehouse.bakers.common.ranking import even_order
from bakehouse.bakers.declaration import Run, Sources
from bakehouse.bakers.grass_cluster.bake import bake
from bakehouse.bakers.grass_cluster.checks import Blades
from bakehouse.bakers.grass_cluster.settings import Settings
from bakehouse.bakers.grass_cluster.shader import material
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.progress import Progress
from bakehouse.core.raster import silhouettes
from bakehouse.core.targets import Target
from bakehouse.core.views import Views
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.model import Model, Part
from benchmarks.running import print_table

SEEDS, PROBES = range(100, 105), 300
PATCHES: dict[str, dict[str, Any]] = {
    "default": {},
    "no pull": {"pull": 0},
    "full pull": {"pull": 1},
    "2,000 blades": {"blades": 2000},
    "clumps of 1 m": {"clump_size": 1},
}
SPEEDS = {
    "100,000": (100_000, ""),
    "1,000,000": (1_000_000, ""),
    "plain field of 100,000": (100_000, "plain"),
    "flowering field of 100,000": (100_000, "flowering"),
}
DIRECTIONS = normalized(np.array([(1, 0.2, 0.15), (0.3, 1, 0.6), (-1, 0.5, 1), (0, 0.2, 1)]))


def bare_radius(roots: Array, extent: float) -> float:
    """The largest empty circle on the tile, by Blender's own tree, at a grid of centres."""
    tiled = (roots[:, None] + (np.mgrid[-1:2, -1:2, :1].reshape(3, -1).T * extent)).reshape(-1, 3)
    near = tiled[abs(tiled).max(axis=1) < 0.7 * extent]
    tree = KDTree(len(near))
    for index, root in enumerate(near.tolist()):
        tree.insert(root, index)
    tree.balance()
    probes = (np.mgrid[:PROBES, :PROBES, :1].reshape(3, -1).T / PROBES - (0.5, 0.5, 0)) * extent
    return max(tree.find(probe)[2] or 0.0 for probe in probes.tolist())


def farthest_points(roots: Array, count: int, extent: float) -> list[int]:
    """The usual way, one point at a time."""
    (x, y), gaps, order = np.ascontiguousarray(roots.T[:2], np.float32), np.full(len(roots), np.inf, np.float32), [0]
    while len(order) < count:
        across, along = abs(x - x[order[-1]]), abs(y - y[order[-1]])
        np.minimum(gaps, np.minimum(across, extent - across) ** 2 + np.minimum(along, extent - along) ** 2, out=gaps)
        order.append(int(gaps.argmax()))
    return order


def thinned(settings: dict[str, Any], seed: int, out: Path) -> dict[str, float]:
    stored = read_files(api.bake("grass-cluster", out=out, seed=seed, **settings))
    blades, extent = Blades.read(stored), stored.settings.extent
    roots, count = blades.roots, int(np.sum(blades.ranks < 0.25))
    kept = (
        roots[:count],
        np.random.default_rng(seed).permutation(roots)[:count],
        roots[farthest_points(roots, count, extent)],
    )
    own, chance, exact = (bare_radius(each, extent) for each in kept)
    row = {"quarter, cm": 100 * own, "random, cm": 100 * chance, "smaller, %": 100 * (1 - own / chance)}
    return row | {"exact order smaller, %": 100 * (1 - exact / chance)}


def coverage(settings: dict[str, Any], out: Path) -> dict[str, float]:
    stored = read_files(api.bake("grass-cluster", out=out, seed=SEEDS[0], **settings))
    mesh, wind = stored.mesh_in_blender("mesh"), Wind(stored, material=material(stored.settings, stored.baked))
    corners, views = mesh.positions[mesh.triangles], Views.tight(mesh.positions, DIRECTIONS, 384, 0.05)
    covered = []
    for octaves in np.arange(7) / 2:
        wind.inputs |= {"lod_scale": 1e3, "viewer": np.array([0, 1e3 * stored.settings.thin_start * 2**octaves, 0])}
        moved = wind.moved(corners, np.arange(mesh.triangles.size), (0, 0, 0), 0.0)
        covered.append(silhouettes(moved, views).sum(axis=(1, 2)))
    return {"worst change, %": 100 * float(abs(np.array(covered) / covered[0] - 1).max())}


def ranking(count: int) -> dict[str, float]:
    roots, start = np.random.default_rng(0).random((count, 2)), time.process_time()
    even_order(roots, period=1)
    middle = time.process_time()
    farthest_points(roots, count, 1.0)
    return {"own, CPU s": middle - start, "one at a time, CPU s": time.process_time() - middle}


def speed(count: int, field: str) -> dict[str, float]:
    """Run in a process of its own, for its peak memory."""
    run, sources = Run(SEEDS[0], Target.GLTF, Progress()), Sources(None, {})
    size: dict[str, Any] = {"blades": count, "extent": (count / 1000) ** 0.5}
    if field:
        plain: dict[str, Any] = {"flowers": 0, "seed_heads": 0} if field == "plain" else {}
        data = meshes.to_blender(bake(sources, Settings(**size, **plain, pull=0, lean=5), run).meshes["mesh"], "Field")
        data.materials.append(None)
        sources = Sources(Model([Part("Field", data, np.eye(4), {})], np.zeros(3), 1.0, bpy.context.scene), {})
    start, used = time.perf_counter(), time.process_time()
    bake(sources, Settings(**size), run)
    row = {"s": time.perf_counter() - start, "CPU, s": time.process_time() - used}
    return row | {"GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}


def main() -> None:
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        out, again = Path(folder), (sys.executable, "-m", "benchmarks.grass_cluster")
        # First, since a child's peak memory starts at its parent's.
        printed = {name: subprocess.check_output([*again, str(count), kind]) for name, (count, kind) in SPEEDS.items()}
        print_table("before export", {name: json.loads(each.splitlines()[-1]) for name, each in printed.items()})
        runs = {name: [thinned(each, seed, out) for seed in SEEDS] for name, each in PATCHES.items()}
        means = {
            name: {key: float(np.mean([row[key] for row in rows])) for key in rows[0]} for name, rows in runs.items()
        }
        print_table("patch", {name: means[name] | coverage(each, out) for name, each in PATCHES.items()})


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(speed(int(sys.argv[1]), sys.argv[2])))
    else:
        main()
