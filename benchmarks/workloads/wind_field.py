"""Loops of more and more texels, over hills, with a gust, a tornado and a blast."""

from pathlib import Path

import numpy as np

from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add, add_terrain

PLACED = {"Gust": (-20, 10, 0), "Tornado": (15, -12, 0), "Blast": (5, 25, 0)}


def build(size: Size, _folder: Path) -> Work:
    side, frames = size.pick((64, 24), (128, 64), (256, 160))
    add_terrain(lambda x, y: 4 * np.sin(x / 11) * np.cos(y / 14 + 1), 100, 50_000)
    for name, place in PLACED.items():
        empty = add(name)
        empty.location, empty.empty_display_size, empty.rotation_euler.y = place, 6, np.pi / 2 * (name == "Gust")
    return Work(
        f"{side}², {frames} frames", {"size": side, "frames": frames}, [*PLACED], inputs={"terrain": ["Terrain"]}
    )
