"""The sea against Blender's Ocean modifier, and the shore: `python -m benchmarks.water`."""

import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.scene import meshes
from bakehouse.scene.console import quiet
from benchmarks.running import bakehouse_costs, print_table
from benchmarks.wind import Row, timed
from sample_blends.make_island import build

SEAS = {
    "512², 64 frames": {},
    "The same for `unreal`": {"target": "unreal"},
    "With caustics": {"caustics": True},
    "256², a storm": {"size": 256, "wind": 27, "fetch": 400_000, "depth": 2000},
}
SHORES = {"The sample, 1024²": {}, "The same for `unreal`": {"target": "unreal"}, "2048²": {"size": 2048}}
ROOT_OF_SIDE, FRAMES = 23, 64
"""The modifier's side is its resolution squared. 529 is the nearest to 512."""


def modifier_seconds(folder: Path) -> float:
    """Its displacement, normals and foam. It bakes in a thread of its own, so this waits until that rests."""
    bpy.ops.mesh.primitive_plane_add()
    plane: Any = bpy.context.object
    ocean = plane.modifiers.new("Ocean", "OCEAN")
    ocean.resolution = ocean.viewport_resolution = ROOT_OF_SIDE
    ocean.spectrum, ocean.wind_velocity, ocean.spatial_size = "TEXEL_MARSEN_ARSLOE", 10, 136
    ocean.use_normals = ocean.use_foam = True
    ocean.frame_start, ocean.frame_end, ocean.filepath = 1, FRAMES, str(folder)
    plane.evaluated_get(bpy.context.evaluated_depsgraph_get())
    start = time.process_time()
    bpy.ops.object.ocean_bake(modifier=ocean.name)
    while len(list(folder.glob("*.exr"))) < 3 * FRAMES:
        time.sleep(0.1)
    return time.process_time() - start


def as_command(words: list[Any], settings: dict[str, Any], folder: Path) -> Row:
    flags = [word for name, value in settings.items() for word in (f"--{name}", value) if word is not True]
    return bakehouse_costs(*words, *flags, "--out", folder)


def in_process(kind: str, source: Any, settings: dict[str, Any], folder: Path) -> Row:
    """From the open file to the written files."""
    bake, seconds = timed(lambda: api.bake(kind, source, out=folder, **settings))
    report, checking = timed(lambda: api.check(bake))
    assert report.passed, report
    megabytes = sum(each.path.stat().st_size for each in bake.files.values()) / 1e6
    row, found = (
        {"Bake, s": seconds, "Check, s": checking, "MB": megabytes},
        {each.name: each for each in report.findings},
    )
    names = ("wave height", "speed", "speeds", "table") if kind == "ocean" else ()
    return row | {f"{name}, %": 100 * (found[name].measured or 0) for name in names}


def dense_terrain() -> Any:
    """Two million triangles over two kilometres, with many islands."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=1000, y_subdivisions=1000, size=2000, calc_uvs=False)
    terrain: Any = bpy.context.object
    points = meshes.positions(terrain.data)
    points[:, 2] = 12 * np.sin(points[:, 0] / 90 + np.sin(points[:, 1] / 70)) * np.cos(points[:, 1] / 110) - 3
    meshes.write(terrain.data.attributes["position"].data, "vector", points)
    return terrain


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        build()
        with quiet():
            bpy.ops.wm.save_as_mainfile(filepath=str(level := (folder := Path(name)) / "level.blend"))
        # A process starts with its parent's peak of memory, so the commands come first.
        seas = {name: as_command(["ocean"], each, folder) for name, each in SEAS.items()}
        shores = {name: as_command(["shore", level], each, folder) for name, each in SHORES.items()}
        api.bake("ocean", out=folder, size=32, frames=16)  # The first pays for the imports.
        seas = {name: in_process("ocean", None, SEAS[name], folder) | row for name, row in seas.items()}
        print_table("ocean", seas)
        island = bpy.data.objects["Island"]
        print_table(
            "shore", {name: in_process("shore", island, SHORES[name], folder) | row for name, row in shores.items()}
        )
        print_table("shore", {"Two million triangles": in_process("shore", dense_terrain(), {}, folder)})
        with quiet():
            seconds = modifier_seconds(folder / "modifier")
        rows = {name: {"s": seconds, "Times ours": seconds / seas[name]["Bake, s"]} for name in list(SEAS)[:2]}
        print_table("The Ocean modifier", rows)


if __name__ == "__main__":
    main()
