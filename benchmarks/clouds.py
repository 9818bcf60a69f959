"""The two kinds of cloud: `python -m benchmarks.clouds [light]`. Their pages give the method."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.cloud_volume.density import cloud_density
from bakehouse.bakers.cloud_volume.grid import Grid
from bakehouse.bakers.cloud_volume.heap import heap_triangles
from bakehouse.bakers.cloud_volume.light import ALBEDO, SIMILARITY, cloud_light, sun_beam
from bakehouse.bakers.cloud_volume.settings import Settings
from bakehouse.bakers.cloud_volume.texels import extinction_of, to_sun
from bakehouse.core.arrays import Array
from bakehouse.core.voxels import half_as_fine
from bakehouse.scene.console import quiet
from benchmarks.cloud_light import traced_from_above
from benchmarks.running import bakehouse_costs, print_table

CASES: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "cloud-layers": {"1024²": ("", {}), "256²": ("", {"size": 256}), "2048²": ("", {"size": 2048})},
    "cloud-volume": {
        "No source": ("", {}),
        "With 16 billboards": ("", {"billboards": 16}),
        "A cube, which fills its box": ("Cube", {}),
        "Suzanne, 250,000 triangles": ("Suzanne", {}),
        "The same at 64": ("Suzanne", {"size": 64}),
        "The same at 320": ("Suzanne", {"size": 320}),
    },
}
FINDINGS = {"cloud-layers": ("cover", "shadow"), "cloud-volume": ("ball", "march")}
RENDERS, NOISE = 16, 0.05


def sources(path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.mesh.primitive_monkey_add()
    smooth: Any = bpy.data.objects["Suzanne"].modifiers.new("Smooth", "SUBSURF")
    smooth.levels = 4
    with quiet():
        bpy.ops.object.convert(target="MESH")
        bpy.ops.wm.save_as_mainfile(filepath=str(path))


def as_command(kind: str, name: str, settings: dict[str, Any], file: Path) -> dict[str, float]:
    flags = [word for key, value in settings.items() for word in (f"--{key}", value)]
    source = [file, "--objects", name] if name else []
    return bakehouse_costs(kind, *source, *flags, "--out", file.with_name("baked"))


def in_process(kind: str, name: str, settings: dict[str, Any], file: Path) -> dict[str, float]:
    start = time.process_time()
    bake = api.bake(kind, bpy.data.objects.get(name), out=file.with_name("own"), **settings)
    row = {"Bake, s": time.process_time() - start}
    report = api.check(bake)
    assert report.passed, report
    row["Files, MB"] = sum(each.path.stat().st_size for each in bake.files.values()) / 1e6
    return row | {each.name: each.measured or 0.0 for each in report.findings if each.name in FINDINGS[kind]}


def against_cycles(folder: Path) -> dict[str, float]:
    """The default cloud's sunlight, seen from above, in patches of 8 x 8 voxels that it covers."""
    settings, triangles = Settings(), heap_triangles(0)
    grid = Grid.around(triangles, settings)
    extinction = extinction_of(cloud_density(triangles, grid, settings, 0), grid, settings)
    start = time.process_time()
    scattered = cloud_light(extinction, to_sun(settings)).scattered
    seconds, reduced = time.process_time() - start, extinction * np.float32(SIMILARITY)
    glow = ALBEDO * (scattered + sun_beam(reduced, to_sun(settings)) / 4)
    above = np.cumsum(reduced[..., ::-1], axis=2)[..., ::-1] - reduced
    solved = (glow * np.exp(-above) * -np.expm1(-reduced)).sum(axis=2)
    paths, tracing = traced_from_above(reduced, to_sun(settings), folder, RENDERS)
    is_covered = reduced.sum(axis=2) > 1
    whole = patches(is_covered) == 1
    found, traced = patches(solved)[whole], patches(paths.mean(axis=0))[whole]
    spread = float(np.sqrt(paths.var(axis=0, ddof=1)[is_covered].mean()) / traced.mean())
    cells = np.count_nonzero(half_as_fine(((reduced > 0) & (reduced < reduced.max())).astype(np.float32)))
    a_path = tracing / np.count_nonzero(reduced.any(axis=2))
    return {
        "Solver, s": seconds,
        "Cycles, µs a path": 1e6 * a_path,
        "Paths for 5% noise": (spread / NOISE) ** 2,
        "Edge cells": cells,
        "Cycles for those, s": a_path * (spread / NOISE) ** 2 * cells,
        "Mean ratio": found.mean() / traced.mean(),
        "RMS difference": np.sqrt(np.mean((found - traced) ** 2)) / traced.mean(),
        "Cycles' own noise": spread / np.sqrt(RENDERS * 64),
    }


def patches(picture: Array) -> Array:
    rows, columns = np.array(picture.shape) // 8
    return picture[: rows * 8, : columns * 8].reshape(rows, 8, columns, 8).mean(axis=(1, 3))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] != ["light"]:
            sources(file := Path(folder) / "sources.blend")
            # A process starts with its parent's peak of memory, so the commands come first.
            commands = {
                (kind, name): as_command(kind, *case, file) for kind in CASES for name, case in CASES[kind].items()
            }
            for kind, cases in CASES.items():
                api.bake(kind, out=folder, size=64)  # The first pays for the imports.
                print_table(
                    kind, {name: in_process(kind, *case, file) | commands[kind, name] for name, case in cases.items()}
                )
        print_table("Sunlight", {"No source": against_cycles(Path(folder))})


if __name__ == "__main__":
    main()
