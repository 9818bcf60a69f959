"""Times height maps and flow maps, and measures their errors and the pulse: `python -m benchmarks.grounds`."""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.flow_map.pulse import all_in_step, cross_faded, pulse_of
from bakehouse.bakers.flow_map.reading import velocities
from bakehouse.core.height_grid import between_texels
from bakehouse.core.mesh import Mesh, halved
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from benchmarks.running import bakehouse_costs, command, print_table
from sample_blends import make_river

SAMPLE = Path(make_river.__file__).with_name("river.blend")
VALLEY, CELLS, STONES = 500.0, 708, 400


def valley(path: Path) -> Path:
    """A million triangles over half a kilometre, with a river, a tributary and 400 stones."""
    bpy.ops.wm.read_homefile(use_empty=True)
    x, y = (np.indices((CELLS + 1,) * 2).reshape(2, -1) / CELLS - 0.5) * VALLEY
    aside = np.minimum(abs(y - 60 * np.sin(x / 50)) / 14, np.where(y > 0, abs(x) / 6, 99))
    heights = 3 * np.tanh(aside - 1) + np.minimum(aside, 9) * (1 + np.sin(x / 17) * np.cos(y / 23)) * 0.6 - 0.004 * x
    first = np.arange(len(x)).reshape(CELLS + 1, -1)[:-1, :-1].reshape(-1, 1)
    ground = Mesh(np.column_stack([x, y, heights]), halved(first + np.array([0, CELLS + 1, CELLS + 2, 1])))
    data, level = meshes.to_blender(ground, "Ground"), bpy.context.scene.collection
    data.materials.append(make_river.ground_material())
    level.objects.link(bpy.data.objects.new("Ground", data))
    along = np.linspace(-VALLEY / 2, VALLEY / 2, 30)
    make_river.add_curve("River", np.column_stack([along, 60 * np.sin(along / 50), -0.004 * along]), level)
    make_river.add_curve("Brook", np.array([(0, 250, 0), (0, 120, 0), (0, 5, 0)]), level)
    shape, random = make_river.boulder_mesh(0, make_river.stone_material(), 3), np.random.default_rng(0)
    for place in random.uniform(-VALLEY / 2, VALLEY / 2, STONES):
        level.objects.link(stone := bpy.data.objects.new("Stone", shape))
        stone.location = place, 60 * np.sin(place / 50) + random.normal(0, 12), -0.004 * place
        stone.scale = (1.3,) * 3
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def measured(out: Path, findings: dict[str, tuple[str, float]], *words: object) -> dict[str, float]:
    """Of the whole command, with Blender's start. `findings` names those of the check to show, each with a factor."""
    row = bakehouse_costs(*words, "--out", out, "--name", "timed")
    report = api.check(out / "timed")
    assert report.passed, report
    found = {each.name: each.measured or 0.0 for each in report.findings}
    return row | {label: found.get(name, 0.0) * factor for label, (name, factor) in findings.items()}


def round_a_pillar(out: Path) -> dict[str, dict[str, float]]:
    """Against potential flow, as a share of the wind's speed."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_cylinder_add(vertices=96)
    bake = api.bake("flow-map", bpy.data.objects[0], out=out, extent=24.0, speed=1.0, wake=0.0, drag=0.0)
    flow, rows = velocities(read_files(bake)), {}
    for radius in (1.25, 2.0, 4.0):
        places = radius * np.exp(2j * np.pi * np.arange(360) / 360)
        at = (0.5 - places.imag / 24) * len(flow) - 0.5, (0.5 + places.real / 24) * len(flow) - 0.5
        errors = abs(between_texels(flow, *at) - (1 - 1 / places.conj() ** 2))
        rows[f"{radius} radii"] = {"Mean, %": 100 * errors.mean(), "Largest, %": 100 * errors.max()}
    return rows


def pulses(out: Path) -> dict[str, dict[str, float]]:
    rows = {}
    for shape in ("plane", "dome"):
        pattern = read_files(api.bake("flow-map", out=out, size=16, shape=shape)).sampler("pattern")
        for name, flowing in (("ours", all_in_step), ("cross-fade", cross_faded)):
            pulse = pulse_of(pattern, flowing, side=512)
            rows[f"{shape}, {name}"] = {"Contrast, %": 100 * pulse.contrast, "Cover, points": 100 * pulse.cover}
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        large, ground, bed = out / "valley.blend", ("--objects", "Ground"), ("--terrain", "Ground")
        command(
            sys.executable,
            "-c",
            f"from benchmarks.grounds import *; import os; valley(Path({str(large)!r})); os._exit(0)",
        )
        heights = {
            "The sample": (SAMPLE, *ground),
            "The valley": (large, *ground),
            "The valley, 4096²": (large, *ground, "--size", 4096),
        }
        shown = {"Error, mm": ("fit", 1000.0)}
        print_table("height-map", {name: measured(out, shown, "height-map", *each) for name, each in heights.items()})
        flows = {
            "Wind alone": (),
            "The sample's river": (SAMPLE, "--objects", "Stream", *bed, "--obstacles-collection", "Rocks"),
            "The sample's sky": (SAMPLE, "--collection", "Sky", "--shape", "dome"),
            "The valley": (large, *bed),
            "The valley, 2048²": (large, *bed, "--size", 2048),
        }
        shown = {"Heading, °": ("heading", 1.0), "Into obstacles, %": ("obstacles", 100.0)}
        print_table("flow-map", {name: measured(out, shown, "flow-map", *each) for name, each in flows.items()})
        print_table("Error round a pillar", round_a_pillar(out))
        print_table("Swing through a cycle", pulses(out))


if __name__ == "__main__":
    main()
