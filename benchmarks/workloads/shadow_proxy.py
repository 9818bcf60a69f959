"""Trees of more and more parts, and Blender's Decimate at the same count of triangles."""

from pathlib import Path

import bpy

from benchmarks.shadow_proxy import figures
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._plants import add_tree


def build(size: Size, _folder: Path) -> Work:
    return Work(add_tree(size.pick(300, 2000, 20_000)))


def peers(folder: Path) -> list[Rivalry]:
    add_tree(2000)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "tree.blend"))
    found = figures(folder / "tree.blend", folder)
    best = min(found["Decimate"], found["joined first"])
    return [Rivalry("Shadow's error at a fifth of the triangles, 1 - IoU", "Decimate", found["error"], best)]
