"""An artist's fields of more and more blades. They cost more than built-in blades do, since each must be found."""

from pathlib import Path

from benchmarks.grass_cluster import ranking, thinned
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._plants import add_field


def build(size: Size, _folder: Path) -> Work:
    return Work(add_field(size.pick(1000, 10_000, 100_000)))


def peers(folder: Path) -> list[Rivalry]:
    gaps, seconds = thinned({}, 300, folder), ranking(50_000)
    return [
        Rivalry("Bare radius with a quarter kept, cm", "Random thinning", gaps["quarter, cm"], gaps["random, cm"]),
        Rivalry("CPU seconds to rank 50,000 blades", "Farthest points, one at a time", *seconds.values()),
    ]
