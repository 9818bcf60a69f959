"""Meadows of more and more blades, in a default wind field."""

from pathlib import Path

from bakehouse import api
from benchmarks.workloads import Size, Work


def build(size: Size, folder: Path) -> Work:
    blades = size.pick(1000, 10_000, 100_000)
    api.bake("grass-cluster", out=folder, name="meadow", blades=blades, extent=(blades / 1000) ** 0.5, seed=300)
    api.bake("wind-field", out=folder, name="wind")
    return Work(f"A meadow of {blades:,} blades", files=[folder / "meadow"], inputs={"field": folder / "wind"})
