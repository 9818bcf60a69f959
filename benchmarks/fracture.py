"""Every figure of docs/fracture.md: python -m benchmarks.fracture [FIRST WORD OF A ROW]..."""

import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

from bakehouse import api
from bakehouse.scene import meshes
from bakehouse.scene.console import quiet
from benchmarks.running import bakehouse_costs, print_table

SAMPLE = Path(__file__).parents[1] / "sample_blends" / "breaking.blend"


def saved(path: Path) -> Path:
    with quiet():
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def slab(path: Path, *sides: float) -> Path:
    bpy.ops.mesh.primitive_cube_add(size=1, scale=sides)
    return saved(path)


def scan(path: Path) -> Path:
    """A lumpy rock of 327,680 triangles."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=8)
    data, random = bpy.context.object.data, np.random.default_rng(0)
    points = meshes.positions(data)
    lumps = sum(
        np.sin(points @ random.normal(0, 2**octave, 3) + octave) / 1.8**octave for octave in (1, 1, 2, 2, 3, 4, 5)
    )
    meshes.write(data.vertices, "co", points * (1 + 0.15 * lumps[:, None]) * (1, 0.7, 1.2))
    data.shade_smooth()
    return saved(path)


def keyed_shards(path: Path) -> Path:
    """200 bricks, each on curves of its own for 120 frames."""
    random, scene = np.random.default_rng(0), bpy.context.scene
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    first, scene.frame_end = bpy.context.object, 120
    bricks = [first, *(first.copy() for _ in range(199))]
    for index, brick in enumerate(bricks):
        if index:
            scene.collection.objects.link(brick)
        brick.location = index % 20 * 0.2, 0, index // 20 * 0.2
        for frame in (1 + index % 20, 50, 80, 120):
            brick.keyframe_insert("location", frame=frame)
            brick.keyframe_insert("rotation_euler", frame=frame)
            brick.location, brick.rotation_euler = random.uniform(-4, 4, 3), random.uniform(-6, 6, 3)
    return saved(path)


def measured(out: Path, source: Path, *flags: object) -> dict[str, float]:
    costs = bakehouse_costs("fracture", source, "--out", out, "--name", "timed", *flags)
    bake = api.load(out / "timed")
    start = time.perf_counter()
    findings = api.check(bake).findings
    checking, metrics = time.perf_counter() - start, bake.metrics
    assert all(each.passed for each in findings), [each for each in findings if not each.passed]
    volume, replay = (
        max(each.measured for each in findings if each.name.startswith(name)) for name in ("volume", "replay")
    )
    return {
        "Shards": metrics["shards"],
        "Frames": round(metrics["seconds"] * 24) + 1,
        **costs,
        "Check, s": round(checking, 1),
        "Volume error, %": round(volume, 3),
        "Replay, mm/m": round(replay, 2),
        "Keys a shard": round(metrics["keys"] / metrics["shards"]),
    }


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    with tempfile.TemporaryDirectory() as name:
        out, usual = Path(name), ("--shards", 200, "--frames", 120)
        wall = slab(out / "wall.blend", 4, 0.3, 2.5)
        # A child's peak memory is at least this process's, so the large ones come last.
        jobs = {
            "Wall": lambda: (wall, *usual),
            "Wall, FBX": lambda: (wall, *usual, "--target", "unreal"),
            "Cube": lambda: (slab(out / "cube.blend", 2, 2, 2), *usual),
            "The sample's urn": lambda: (SAMPLE, "--objects", "Urn", *usual),
            "Keyed bricks": lambda: (keyed_shards(out / "bricks.blend"),),
            "Ten times the wall's shards": lambda: (wall, "--shards", 2000, "--frames", 120),
            "Rock of 327,680 triangles": lambda: (scan(out / "rock.blend"), *usual),
        }
        chosen = [title for title in jobs if title.startswith(tuple(sys.argv[1:] or [""]))]
        print_table("Source", {title: measured(out, *jobs[title]()) for title in chosen})


if __name__ == "__main__":
    main()
