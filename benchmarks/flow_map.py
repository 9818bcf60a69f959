"""Flow maps against potential theory, and their pulse beside a cross-fade's: `python -m benchmarks.flow_map`."""

import tempfile
from pathlib import Path

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.flow_map.pulse import all_in_step, cross_faded, pulse_of
from bakehouse.bakers.flow_map.reading import velocities
from bakehouse.core.height_grid import between_texels
from bakehouse.pipeline.storage import read_files
from benchmarks.running import print_table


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
        print_table("Error round a pillar", round_a_pillar(Path(folder)))
        print_table("Swing through a cycle", pulses(Path(folder)))


if __name__ == "__main__":
    main()
