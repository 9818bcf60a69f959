"""The figures of docs/fracture.md: python -m benchmarks.fracture [FIRST WORD OF A ROW]..."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from benchmarks.running import print_table
from benchmarks.workloads.fracture import add_stone

USUAL = {"shards": 200, "frames": 120}


def add_wall() -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, scale=(4, 0.3, 2.5))


def add_keyed_bricks() -> None:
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


def measured(build: Callable[[], None], settings: dict[str, Any], out: Path) -> dict[str, float]:
    bpy.ops.wm.read_homefile(use_empty=True)
    build()
    start = time.process_time()
    bake = api.bake("fracture", bpy.context.scene.collection, out=out, name="timed", **settings)
    seconds, findings = time.process_time() - start, api.check(bake).findings
    assert all(each.passed for each in findings), [each for each in findings if not each.passed]
    volume, replay = (
        max(each.measured for each in findings if each.name.startswith(name)) for name in ("volume", "replay")
    )
    return {
        "Shards": bake.metrics["shards"],
        "CPU, s": round(seconds, 1),
        "Volume error, %": round(volume, 3),
        "Replay, mm/m": round(replay, 2),
        "Keys a shard": round(bake.metrics["keys"] / bake.metrics["shards"]),
    }


def main() -> None:
    jobs = {
        "Wall": (add_wall, USUAL),
        "Wall, FBX": (add_wall, USUAL | {"target": "unreal"}),
        "Stone of 20,164 triangles": (partial(add_stone, 71), USUAL),
        "Keyed bricks": (add_keyed_bricks, {}),
        "Ten times the wall's shards": (add_wall, USUAL | {"shards": 2000}),
    }
    chosen = [title for title in jobs if title.startswith(tuple(sys.argv[1:] or [""]))]
    with tempfile.TemporaryDirectory() as out:
        print_table("Source", {title: measured(*jobs[title], Path(out)) for title in chosen})


if __name__ == "__main__":
    main()
