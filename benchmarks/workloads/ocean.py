"""Seas of more and more texels, and the Ocean modifier's bake."""

from pathlib import Path

from benchmarks.water import beside_the_modifier
from benchmarks.workloads import Rivalry, Size, Work


def build(size: Size, _folder: Path) -> Work:
    """The large one is at the limit of texels, which is four times the usual."""
    side, frames = size.pick((128, 32), (512, 64), (1024, 64))
    return Work(f"{side}², {frames} frames", {"size": side, "frames": frames, "target": "godot"})


def peers(folder: Path) -> list[Rivalry]:
    return [Rivalry("Seconds of CPU for 512², 64 frames", "The Ocean modifier's bake", *beside_the_modifier(folder))]
