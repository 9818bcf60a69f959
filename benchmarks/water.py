"""The sea against theory, and against the bake of Blender's Ocean modifier: `python -m benchmarks.water`."""

import tempfile
import time
from pathlib import Path
from typing import Any

import bpy

from bakehouse import api
from bakehouse.scene.console import quiet
from benchmarks.running import print_table

SEAS = {"The default": {}, "A storm, 256²": {"size": 256, "wind": 27, "fetch": 400_000, "depth": 2000}}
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


def beside_the_modifier(folder: Path) -> tuple[float, float]:
    """Seconds of CPU up to the written files: ours at the defaults, and the modifier's."""
    api.bake("ocean", out=folder, size=32, frames=16)  # The first pays for the imports.
    start = time.process_time()
    api.bake("ocean", out=folder)
    with quiet():
        return time.process_time() - start, modifier_seconds(folder / "modifier")


def errors(folder: Path, settings: dict[str, Any]) -> dict[str, float]:
    found = {each.name: each.measured or 0.0 for each in api.check(api.bake("ocean", out=folder, **settings)).findings}
    return {f"{name}, %": 100 * found[name] for name in ("wave height", "speed", "speeds", "table")}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        print_table("Error", {sea: errors(Path(name), settings) for sea, settings in SEAS.items()})
        ours, theirs = beside_the_modifier(Path(name))
        print_table("512², 64 frames", {"Ours": {"CPU, s": ours}, "The Ocean modifier": {"CPU, s": theirs}})


if __name__ == "__main__":
    main()
