"""Trees of more and more parts, and a baseline that hangs each part from what is nearest to its centre."""

from pathlib import Path

from benchmarks.pivot_painter import measured, nearest_centres
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._plants import add_tree, crooked_tree


def build(size: Size, _folder: Path) -> Work:
    return Work(add_tree(size.pick(300, 2500, 25_000)))


def peers(folder: Path) -> list[Rivalry]:
    tree, peer = crooked_tree(5000), "Pivots at centres, nearest parent"
    ours, theirs = measured(tree, folder), nearest_centres(tree)
    return [
        Rivalry("Wrong parents of 5,000, %", peer, 100 - ours["parents"], 100 - theirs["parents"]),
        Rivalry("Median error of a leaf's pivot, cm", peer, ours["leaf"], theirs["leaf"]),
    ]
