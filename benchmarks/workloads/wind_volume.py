"""A yard with stones, a fan, a whirl and a walker, for more and more frames."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add_stones, add_terrain, add_walker


def slope(x: Any, y: Any) -> Any:
    return 0.03 * x + 0.2 * np.sin(y / 3)


def build(size: Size, _folder: Path) -> Work:
    frames = size.pick(24, 120, 1200)
    add_terrain(slope, 30, 5000)
    add_stones(np.array([(-2, 1, 0.5), (1, -2, 0.5), (6, 4, 1), (-5, -6, 0)]), 1.3)
    add_walker(4.5, 0, slope, frames)
    for kind, place, tilt in (("WIND", (-7, 0, 2), np.pi / 2), ("VORTEX", (3, 3, 1), 0)):
        bpy.ops.object.effector_add(type=kind, location=place, rotation=(0, tilt, 0))
        added: Any = bpy.context.object
        added.field.strength, added.field.use_max_distance, added.field.distance_max = 7, True, 3
    return Work(f"A yard for {frames:,} frames")
