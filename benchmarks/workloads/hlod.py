"""Buildings of more and more pieces, and one box for each piece."""

from pathlib import Path

import bpy

from benchmarks.hlod import shape_rows
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._masonry import add_block


def build(size: Size, _folder: Path) -> Work:
    return Work(add_block(size.pick(40, 400, 4000)))


def peers(folder: Path) -> list[Rivalry]:
    add_block(400)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "block.blend"))
    rows, peer = shape_rows(folder / "block.blend", folder, {"Default": 0}), "One box a piece"
    return [
        Rivalry(measure, peer, rows["Default, whole"][column], rows[f"{peer}, whole"][column])
        for measure, column in (("Silhouette's error, 1 - IoU", "1 - IoU"), ("Error in depth, m", "Depth, m"))
    ]
