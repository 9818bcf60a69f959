"""Walls of more and more stones, and edge collapse under the same cap."""

from pathlib import Path

import bpy

from benchmarks.last_lod import shape_rows
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._masonry import add_wall

CAP = 36


def build(size: Size, _folder: Path) -> Work:
    return Work(add_wall(size.pick(7, 44, 139)))


def peers(folder: Path) -> list[Rivalry]:
    add_wall(10)
    rows = shape_rows(list(bpy.data.objects), folder, (CAP,))
    ours, measure = rows.pop(f"{CAP}: Bakehouse"), f"Silhouette's error at {CAP} vertices, 1 - IoU"
    return [Rivalry(measure, name.partition(": ")[2], 1 - ours["IoU"], 1 - row["IoU"]) for name, row in rows.items()]
