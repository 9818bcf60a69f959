"""More and more skinned walkers in grass."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add_terrain, add_walker


def knolls(x: Any, y: Any) -> Any:
    return 0.3 * np.sin(x / 2.3) * np.cos(y / 3.1)


def build(size: Size, _folder: Path) -> Work:
    count, frames = size.pick((1, 48), (1, 250), (10, 250))
    add_terrain(knolls, 30, 20_000)
    for index in range(count):
        add_walker(3 + 0.6 * index, 2.4 * index, knolls, frames)
    return Work(f"{count} skinned walker{'s' * (count > 1)} for {frames} frames")
