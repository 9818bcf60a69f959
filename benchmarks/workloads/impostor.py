"""Trees of more and more parts, and one Cycles render for each frame."""

from pathlib import Path

import bpy

from benchmarks.impostor import speed
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._plants import add_tree


def build(size: Size, _folder: Path) -> Work:
    return Work(add_tree(size.pick(300, 2000, 20_000)))


def peers(folder: Path) -> list[Rivalry]:
    add_tree(2000)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "tree.blend"))
    found, peer = speed(folder / "tree.blend", folder), "64 Cycles renders of colour alone"
    return [
        Rivalry("Seconds to capture all maps", peer, found["capture, s"], found["baseline, s"]),
        Rivalry("Seconds for the whole bake", peer, found["bake, s"], found["baseline, s"]),
    ]
