"""Two kilometres of islands, in more and more triangles."""

from pathlib import Path

import numpy as np

from bakehouse.core.arrays import Array
from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add_terrain


def islands(x: Array, y: Array) -> Array:
    return 12 * np.sin(x / 90 + np.sin(y / 70)) * np.cos(y / 110) - 3


def build(size: Size, _folder: Path) -> Work:
    triangles = size.pick(20_000, 200_000, 2_000_000)
    add_terrain(islands, 2000, triangles)
    return Work(f"Islands of {triangles:,} triangles")
